"""A widget that lays out its own lines. It skips Textual's wrapping, which is most of the cost of drawing text."""

from rich.segment import Segment
from textual.content import Content
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget


class Lines(Widget, can_focus=True):
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.auto_links = False

    def strip(self, line: Content, base: Style) -> Strip:
        """For `render_line`, given a line that is exactly as wide as the widget."""
        pieces = line.render(base, end="", parse_style=self._get_style) if line.spans else [(line.plain, base)]
        return Strip([Segment(words, style.rich_style) for words, style in pieces], self.size.width)
