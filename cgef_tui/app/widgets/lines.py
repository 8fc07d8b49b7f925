"""A widget that lays out its own lines. It skips Textual's wrapping, which is most of the cost of drawing text."""

from itertools import pairwise

from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.content import Content
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget


class Lines(Widget, can_focus=True):
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.auto_links = False
        self._looks: dict[tuple[Style | str, ...], RichStyle] = {}

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._looks.clear()

    def strip(self, pieces: list[Content], base: Style, width: int) -> Strip:
        """For `render_line`, given pieces that together are exactly `width` cells."""
        segments = []
        for piece in pieces:
            words, spans = piece.plain, piece.spans
            cuts = sorted({0, len(words), *(cut for span in spans for cut in span[:2])}) if spans else (0, len(words))
            for start, end in pairwise(cuts):
                if start < end:
                    look = self._look(base, *[style for first, last, style in spans if first <= start < last])
                    segments.append(Segment(words[start:end], look))
        return Strip(segments, width)

    def _look(self, *styles: Style | str) -> RichStyle:
        """A few combinations make up every line, so each is worked out once for a theme."""
        look = self._looks.get(styles)
        if look is None:
            look = self._looks[styles] = Style.combine(map(self._get_style, styles)).rich_style
        return look
