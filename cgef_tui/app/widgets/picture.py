"""The picture of an expert's paths, and the sentence for one of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from cgef_model.results import Node, Path
from cgef_tui import wording
from cgef_tui.app.widgets.cells import centred, text, wrap
from cgef_tui.app.widgets.diagram import Diagram
from cgef_tui.app.widgets.lines import Lines
from cgef_tui.app.widgets.path_tree import Spot, left_to_right


class Picture(Lines):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.explore", "Explore"),
        Binding("up,k", "along(1)", "Up the path", show=False),
        Binding("down,j", "along(-1)", "Down the path", show=False),
        Binding("left", "across(-1)", "Previous path", show=False),
        Binding("right", "across(1)", "Next path", show=False),
    ]

    @dataclass
    class Moved(Message):
        spot: Spot

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.paths: Sequence[Path] = ()
        self.cursor: Spot | None = None
        self.empty = Content()

    @property
    def target(self) -> Node | None:
        return self.cursor.node if self.cursor else None

    def diagram(self) -> Diagram | None:
        return Diagram(self.title, self.paths, self.cursor, *self.size) if self.cursor else None

    def point_at(self, spot: Spot | None) -> None:
        self.cursor = spot
        self.refresh()

    def prepare(self) -> None:
        self._lines, self._width = self._draw(), self.size.width

    def render_line(self, y: int) -> Strip:
        pieces = self._lines[y] if y < len(self._lines) else [Content.blank(self._width)]
        return self.strip(pieces, self.visual_style, self._width)

    def _draw(self) -> list[list[Content]]:
        if diagram := self.diagram():
            return diagram.lines
        width, height = self.size
        lines = [[centred(line.rstrip(), width)] for line in self.empty.wrap(max(min(width - 4, 56), 2))]
        return [[Content.blank(width)]] * ((height - len(lines)) // 2) + lines

    def action_along(self, hops: int) -> None:
        if self.cursor and 0 <= self.cursor.depth + hops <= self.cursor.path.hops:
            self.post_message(self.Moved(Spot(self.cursor.path, self.cursor.depth + hops)))

    def action_across(self, step: int) -> None:
        if self.cursor:
            order = left_to_right(self.paths)
            path = order[(order.index(self.cursor.path) + step) % len(order)]
            self.post_message(self.Moved(Spot(path, path.hops)))

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2:  # the first click chose the node, and may have moved the lanes
            self.app.simulate_key("enter")
        elif diagram := self.diagram():
            for spot, region in diagram.regions.items():
                if region.contains(event.x, event.y):
                    self.post_message(self.Moved(spot))


class Sentence(Widget):
    """Keeps its height, so that the picture stays still. Long titles are cut before the sentence is."""

    path: Path | None = None

    def render(self) -> Content:
        width, height = self.size
        if self.path is None or width < 2:
            return Content()
        for longest in (150, 100, 80, 65, 50, 40, 30, 20):
            nodes = [replace(node, label=wrap(text(node.label), longest, 1)[0].plain) for node in self.path.nodes]
            sentence = text(wording.path_sentence(replace(self.path, nodes=tuple(nodes))))
            if len(sentence.wrap(width)) <= height:
                break
        return sentence
