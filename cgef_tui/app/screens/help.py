"""The keys of the screen beneath, and what its marks mean."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen, Screen
from textual.widgets import Static

from cgef_tui.app.keys import offers, spelled
from cgef_tui.app.widgets.cells import CHOSEN, fit, paragraphs, text

_MOVING = (
    ("↑ ↓ j k", "Move in a list, or along a path in the picture"),
    ("← →", "Go to another path in the picture"),
    ("tab", "Go to the next box or pane"),
    ("mouse", "Click to highlight, double-click for Enter"),
    ("^p", "Command palette, with the themes"),
)
_MARKS = (
    ("match", "Beside the first person's, split into the score's parts"),
    ("chance", "Of answering unprompted; a word where that is unknown"),
    ("good", "The share of their answers accepted or upvoted"),
    ("last ans.", "How long before the end of the data they last answered"),
    ("┃ │ ┊", "An edge's attention: strong, middling or faint"),
    ("╎ 12%", "A path's share of the score"),
    ("hops", "1 is their own answer; 3 runs through a co-answerer"),
)


class HelpScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,f1,q", "dismiss", "Close"),
        Binding("j", "scroll(1)", "Down"),
        Binding("k", "scroll(-1)", "Up"),
    ]

    def __init__(self, about: Screen[Any]) -> None:
        super().__init__()
        keys = [(offer.owner is about.app, (spelled(offer), offer.binding.tooltip)) for offer in offers(about)]
        self.sections = {
            "On this screen, outside a text box": [row for everywhere, row in keys if not everywhere],
            "Everywhere": [*(row for everywhere, row in keys if everywhere), *_MOVING],
            "Reading the results": list(_MARKS),
        }

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Help", "↑↓ scroll · esc close"
            for heading, rows in self.sections.items():
                lines = [Content.assemble(fit(text(keys, f"bold {CHOSEN}"), 10), meaning) for keys, meaning in rows]
                yield Static(paragraphs([text(heading, "bold"), *lines]))

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)
