"""Small charts with labels beneath them."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from cgef_tui.app.widgets.cells import MUTED, text

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_BRAILLE = 0x2800
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # by row, then column, within a cell


class Chart(Widget):
    """A sparkline whose bars rise from zero, so that a quiet month stays empty; Textual's starts at the lowest."""

    values: Sequence[float] = ()
    labels = ("", "", "")

    def show(self, values: Sequence[float], first: str, caption: str, last: str) -> None:
        self.values, self.labels = values, (first, caption, last)
        self.refresh()

    def render(self) -> Content:
        width, rows = self.size.width, self.size.height - 1
        first, caption, last = self.labels
        if not self.values or min(width, rows) < 1:
            return text(caption, MUTED)
        axis = f"{first} {f' {caption} '.center(width - len(first) - len(last) - 2, '─')} {last}"
        plot = Content.styled("\n".join(self.plot(width, rows)), "$primary")
        return plot + "\n" + Content.styled(axis, MUTED).truncate(width, ellipsis=True)

    def plot(self, width: int, rows: int) -> list[str]:
        starts = [x * len(self.values) // width for x in range(width + 1)]
        peaks = [max(self.values[starts[x] : max(starts[x + 1], starts[x] + 1)]) for x in range(width)]
        highest = max(peaks) or 1
        heights = [max(round(peak / highest * rows * 8), peak > 0) for peak in peaks]
        return ["".join(_EIGHTHS[min(max(each - row * 8, 0), 8)] for each in heights) for row in reversed(range(rows))]


class Curve(Chart):
    """A line that fills the height between its lowest and highest values."""

    def plot(self, width: int, rows: int) -> list[str]:
        values, cells = self.values, [[0] * width for _ in range(rows)]
        highest, spread = max(values), max(values) - min(values) or 1
        for x in range(2 * width):
            index, between = divmod(x * (len(values) - 1), 2 * width - 1)
            step = values[min(index + 1, len(values) - 1)] - values[index]
            y = round((highest - values[index] - step * between / (2 * width - 1)) / spread * (4 * rows - 1))
            cells[y // 4][x // 2] |= _DOTS[y % 4][x % 2]
        return ["".join(chr(_BRAILLE + dots) if dots else " " for dots in row) for row in cells]
