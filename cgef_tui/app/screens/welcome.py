"""The first run, with no site yet."""

from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widgets import Static

from cgef_tui.app.keys import key
from cgef_tui.app.screens.page import Page
from cgef_tui.app.widgets.cells import CHOSEN, MUTED, PERSON, text
from cgef_tui.app.widgets.table import Column, Table


class Choice(NamedTuple):
    label: str
    detail: str
    action: str


CHOICES = (
    Choice("Try the demo", "A small made-up site; it first fetches the title encoder", "demo"),
    Choice("Read a dump", "A .7z, a .zip, a folder, a Posts.xml or a CSV of posts", "app.ingest"),
)


class WelcomeScreen(Page):
    section = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "choose", "Choose", "Start with the highlighted choice", show=True),
        key("d", "demo", "Demo", "Make the demo site", show=True),
        key("i", "app.ingest", "Dump", "Read a dump", show=True),
    ]

    def body(self) -> ComposeResult:
        self.choices: Table[Choice] = Table(
            [Column("", lambda choice: text(choice.label, "bold"))], detail=lambda choice: text(choice.detail, MUTED)
        )
        self.choices.show(CHOICES)
        hop = (" ──▶ ", CHOSEN)
        with Container(id="welcome"), Vertical():
            yield Static(text("Find who can answer a Stack Exchange question, and see why.", "bold"))
            yield Static(Content.assemble("your question", hop, "past questions", hop, ("★ expert", PERSON)))
            yield self.choices
            yield Static(
                text(
                    "A site's dump is under your profile's settings there. Older ones are at "
                    "archive.org/download/stackexchange.",
                    MUTED,
                )
            )

    async def action_choose(self) -> None:
        await self.run_action(CHOICES[self.choices.index].action)

    def action_demo(self) -> None:
        self.app.start_job("demo")
