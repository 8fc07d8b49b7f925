"""What every full screen shares: the frame, loading in the background, and acting on the thing under the cursor."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Footer
from textual.worker import Worker

from cgef_model.errors import CgefError
from cgef_model.results import Node
from cgef_tui import wording
from cgef_tui.app.keys import key
from cgef_tui.app.widgets.top_bar import TopBar

if TYPE_CHECKING:
    from cgef_tui.app.application import CgefApp
    from cgef_tui.app.reader import Reader

Result = TypeVar("Result")

WIDE = 110  # columns from which panes stand side by side


class Page(Screen[None]):
    app: "CgefApp"
    section: ClassVar[str | None] = None  # None stays in the section that it was opened from

    BINDINGS: ClassVar[list[BindingType]] = [
        key("o", "open", "Open", "Open the highlighted question or person in the browser"),
        key("c", "copy", "Copy link", "Copy the link of the highlighted question or person"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.revision = -1

    def compose(self) -> ComposeResult:
        # Textual sets this only after a first layout, which would be drawn and then jump.
        self.add_class("-wide" if self.app.size.width >= WIDE else "-narrow")
        yield TopBar(self.app.section if self.section is None else self.section)
        yield from self.body()
        yield Footer(compact=True)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def reload(self) -> None:
        """Fill the screen from the site: once it is open, and again whenever its facts or model change."""

    def on_screen_resume(self) -> None:
        self.catch_up()

    def catch_up(self) -> None:
        self.query_one(TopBar).show(self.app.statuses())
        if self.app.desk and self.revision != self.app.revision:
            self.revision = self.app.revision
            self.reload()

    def load(
        self,
        work: Callable[["Reader"], Result],
        show: Callable[[Result], None],
        fail: Callable[[str], None] | None = None,
        group: str | None = "fill",
    ) -> None:
        """Do `work` on the site's thread, then `show` its result.

        A load cancels the one before it in its group, so a late result never replaces a newer one. Without a group,
        it is never cancelled.
        """

        async def run() -> None:
            try:
                result = await self.read(work)
            except (CgefError, OSError) as error:
                (fail or self.app.complain)(wording.describe(error))
            else:
                show(result)

        _: Worker[None] = self.run_worker(run, group=group or "uncancelled", exclusive=group is not None)

    async def read(self, work: Callable[["Reader"], Result]) -> Result:
        return await self.app.read(work)

    @property
    def target(self) -> Node | None:
        """The question or person under the cursor."""
        return getattr(self.focused, "target", None)

    def action_explore(self) -> None:
        if self.target:
            self.app.explore(self.target)

    def action_open(self) -> None:
        if self.target:
            self.app.browse(self.target.url)

    def action_copy(self) -> None:
        if self.target:
            self.app.copy_link(self.target.url)


EXPLORE = key("enter", "explore", "Explore", "Move to the highlighted question or person", show=True)
BACK = key("escape", "app.back", "Back", "Go back", show=True)
