"""A dialog that narrows a list as you type."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar, TypeVar

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from cgef_model.errors import CgefError
from cgef_tui import wording
from cgef_tui.app.widgets.boxes import Box
from cgef_tui.app.widgets.table import Column, Table

Item = TypeVar("Item")


class Picker(ModalScreen[Item | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel"),
        Binding("down", "move(1)", "Down"),
        Binding("up", "move(-1)", "Up"),
    ]

    def __init__(
        self,
        heading: str,
        columns: Sequence[Column[Item]],
        search: Callable[[str], Awaitable[Sequence[Item]]],
        empty: str,
        placeholder: str = "Type to narrow the list",
    ) -> None:
        super().__init__()
        self.heading, self.search, self.empty = heading, search, empty
        self.box = Box(placeholder=placeholder, select_on_focus=False)
        self.table = Table(columns)
        self.table.can_focus = False
        self._listed_for: str | None = None

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = self.heading, "↑↓ move · enter choose · esc cancel"
            yield self.box
            yield self.table

    def on_mount(self) -> None:
        self.narrow()

    @on(Input.Changed)
    def retyped(self) -> None:
        self.narrow()

    @work(exclusive=True)
    async def narrow(self) -> None:
        await self._list()

    @on(Input.Submitted)
    async def submitted(self) -> None:
        if self._listed_for != self.box.value:  # Enter came before the list caught up
            await self._list()
        if self.table.current is not None and self.is_active:
            self.choose(self.table.current)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss(None)

    def choose(self, item: Item) -> None:
        self.dismiss(item)

    def action_move(self, rows: int) -> None:
        self.table.action_move(rows)

    async def _list(self) -> None:
        words = self.box.value
        try:
            self.table.show(await self.search(words.strip()), empty=self.empty)
        except (CgefError, OSError) as error:
            self.table.show((), empty=wording.describe(error))
        self._listed_for = words
