"""A sparkline with labels beneath it."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from cgef_tui.app.widgets.cells import MUTED, text

_EIGHTHS = " ▁▂▃▄▅▆▇█"


class Chart(Widget):
    """Bars rise from zero, and a zero stays empty; Textual's Sparkline starts from the lowest value."""

    values: Sequence[float] = ()
    labels = ("", "", "")

    def show(self, values: Sequence[float], first: str, caption: str, last: str) -> None:
        self.values, self.labels = values, (first, caption, last)
        self.refresh()

    def render(self) -> Content:
        width, rows, count = self.size.width, self.size.height - 1, len(self.values)
        first, caption, last = self.labels
        if not count:
            return text(caption, MUTED)
        starts = [x * count // width for x in range(width + 1)]
        peaks = [max(self.values[starts[x] : max(starts[x + 1], starts[x] + 1)]) for x in range(width)]
        highest = max(peaks) or 1
        heights = [max(round(peak / highest * rows * 8), peak > 0) for peak in peaks]
        lines = [
            Content.styled("".join(_EIGHTHS[min(max(height - row * 8, 0), 8)] for height in heights), "$primary")
            for row in reversed(range(rows))
        ]
        axis = f"{first} {f' {caption} '.center(width - len(first) - len(last) - 2, '─')} {last}"
        return Content("\n").join([*lines, Content.styled(axis, MUTED).truncate(width, ellipsis=True)])
