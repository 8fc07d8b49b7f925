"""A widget that lays out its own lines. It skips Textual's wrapping, which is most of the cost of drawing text."""

from itertools import pairwise
from typing import Self

from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget


class Lines(Widget, can_focus=True):
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._looks: dict[tuple[Style | str, ...], RichStyle] = {}
        self._strips: list[Strip] = []
        self._strips_size = Size()
        self.auto_links = False

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._looks.clear()
        self._strips = []

    def refresh(self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False) -> Self:
        self._strips = []
        return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Without a border there is nothing for Textual to add to each line, and finding that out is slow."""
        size = self.size
        if self.outer_size != size or crop != size.region:
            self.prepare()
            return super().render_lines(crop)
        if not self._strips or self._strips_size != size:
            self.prepare()
            self._strips, self._strips_size = [self.render_line(y) for y in range(size.height)], size
        return self._strips

    def prepare(self) -> None:
        """Work out what every line of a frame needs."""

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
            sample = [Segment(" ", Style.combine(map(self._get_style, styles)).rich_style)]
            for line_filter in self.get_line_filters():  # they blend dim text, and apply NO_COLOR
                sample = line_filter.apply(sample, self.background_colors[1])
            look = self._looks[styles] = sample[0].style or RichStyle()
        return look
