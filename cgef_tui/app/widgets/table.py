"""A list of results in columns that suit its width. Only the rows in view are drawn, however long it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.strip import Strip

from cgef_model.results import Node
from cgef_tui.app.widgets.cells import CHOSEN, MUTED, fit, text
from cgef_tui.app.widgets.lines import Lines

Item = TypeVar("Item")

_GAP, _THUMB = Content(" "), text("▕", MUTED)


@dataclass(frozen=True)
class Column(Generic[Item]):
    title: str
    cell: Callable[[Item], Content | str]
    width: int = 0  # 0 shares out what the other columns leave
    right: bool = False
    needs: int = 0  # left out of a table narrower than this


class Table(Lines, Generic[Item]):
    """`node` says which question or person a row stands for, and `detail` gives each row a second line."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"table--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("home", "jump(0)", "First", show=False),
        Binding("end", "jump(-1)", "Last", show=False),
    ]

    @dataclass
    class Moved(Message):
        """The user put the cursor on another row."""

        table: "Table[Any]"

    @dataclass
    class Ended(Message):
        """The view or the cursor has run out of rows."""

        table: "Table[Any]"

    def __init__(
        self,
        columns: Sequence[Column[Item]],
        *,
        node: Callable[[Item], Node | None] = lambda item: None,
        detail: Callable[[Item], Content] | None = None,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.columns, self.node_of, self.detail = columns, node, detail
        self.items: Sequence[Item] = ()
        self.index = 0
        self.top = 0  # the first row in view
        self.message = Content()

    @property
    def current(self) -> Item | None:
        return self.items[self.index] if self.items else None

    @property
    def target(self) -> Node | None:
        """What Enter, open and copy act on."""
        return self.node_of(self.items[self.index]) if self.items else None

    @property
    def _header_height(self) -> int:
        return int(any(column.title for column in self.columns))

    @property
    def _row_height(self) -> int:
        return 2 if self.detail else 1

    @property
    def _rows_in_view(self) -> int:
        return max((self.size.height - self._header_height) // self._row_height, 1)

    def show(self, items: Sequence[Item], index: int = 0, empty: Content | str = "") -> None:
        """Replace the rows. `empty` stands in their place if there are none."""
        self.items = items
        self.message = text(empty, MUTED) if isinstance(empty, str) else empty
        self.point_at(index)

    def point_at(self, index: int) -> None:
        self.index = max(min(index, len(self.items) - 1), 0)
        self._start_at(min(max(self.top, self.index + 1 - self._rows_in_view), self.index))

    def _start_at(self, top: int) -> None:
        self.top = max(min(top, len(self.items) - self._rows_in_view), 0)
        self.refresh()
        if self.is_mounted and 0 < len(self.items) < max(top + self._rows_in_view, self.index + 2):
            self.call_after_refresh(self.post_message, self.Ended(self))

    def extend(self, items: Sequence[Item]) -> None:
        """Add rows, and leave the cursor and the view where they are."""
        self.items = [*self.items, *items]
        self._start_at(self.top)

    def on_mouse_scroll_down(self) -> None:
        self._start_at(self.top + 2)

    def on_mouse_scroll_up(self) -> None:
        self._start_at(self.top - 2)

    def action_move(self, rows: int) -> None:
        before = self.index
        self.point_at(before + rows)
        if self.index != before:
            self.post_message(self.Moved(self))

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self._rows_in_view)

    def action_jump(self, index: int) -> None:
        self.action_move(index % max(len(self.items), 1) - self.index)

    async def on_click(self, event: events.Click) -> None:
        spot = event.get_content_offset(self)
        if spot is None or spot.y < self._header_height:
            return
        index = self.top + (spot.y - self._header_height) // self._row_height
        if index < len(self.items):
            self.action_move(index - self.index)
            if event.chain == 2:
                self.app.simulate_key("enter")

    def on_resize(self) -> None:
        self.point_at(self.index)

    def prepare(self) -> None:
        width, height = self.size
        columns = [column for column in self.columns if width > column.needs]
        spare = width - 1 - sum(column.width + 1 for column in columns)
        shared = max(spare // max(sum(not column.width for column in columns), 1), 0)
        self._widths = [(column, column.width or shared) for column in columns]
        self._message_lines = [] if self.items else self.message.wrap(max(width - 2, 2))
        self._thumb = self._scroll_thumb(height)
        self._width = width

    def render_line(self, y: int) -> Strip:
        style, margin, room = self.visual_style, _GAP, max(self._width - 2, 0)
        header = self._header_height
        row, second = divmod(y - header, self._row_height)
        index = self.top + row
        if not self.items:
            pieces = [fit(line, room) for line in self._message_lines[y : y + 1]]
        elif y < header:
            pieces = self._cells(lambda column: text(column.title, MUTED))
        elif index < len(self.items):
            item = self.items[index]
            pieces = [self.detail(item)] if second and self.detail else self._cells(lambda column: column.cell(item))
            if index == self.index:
                style, margin = self.get_visual_style("table--cursor"), text("▌", CHOSEN if self.has_focus else MUTED)
        else:
            pieces = []
        spare = room - sum(piece.cell_length for piece in pieces)
        pieces = [*pieces, Content.blank(spare)] if spare >= 0 else [fit(Content().join(pieces), room)]
        return self.strip([margin, *pieces, _THUMB if y in self._thumb else _GAP][: self._width], style, self._width)

    def _scroll_thumb(self, height: int) -> range:
        """Drawn here, since a real scrollbar would lay the screen out again for every new ranking."""
        count, in_view = len(self.items), self._rows_in_view
        if count <= in_view:
            return range(0)
        length = max(height * in_view // count, 1)
        start = self.top * (height - length) // (count - in_view)
        return range(start, start + length)

    def _cells(self, cell: Callable[[Column[Item]], Content | str]) -> list[Content]:
        pieces = []
        for column, width in self._widths:
            content = cell(column)
            pieces += [_GAP, fit(text(content) if isinstance(content, str) else content, width, column.right)]
        return pieces[1:]
