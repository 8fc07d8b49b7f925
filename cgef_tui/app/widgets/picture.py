"""The picture of an expert's paths, and the sentence for one of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from cgef_model.results import Node, Path
from cgef_tui import wording
from cgef_tui.app.widgets.cells import centred, text, wrap
from cgef_tui.app.widgets.diagram import Diagram
from cgef_tui.app.widgets.path_tree import Spot, left_to_right


class Picture(Widget, can_focus=True):
    ALLOW_SELECT = False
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
        self.auto_links = False
        self.title = ""
        self.paths: Sequence[Path] = ()
        self.cursor: Spot | None = None
        self.empty = Content()

    @property
    def target(self) -> Node | None:
        return self.cursor.node if self.cursor else None

    def diagram(self) -> Diagram | None:
        return Diagram(self.title, self.paths, self.cursor, *self.size) if self.cursor else None

    def render(self) -> Content:
        if diagram := self.diagram():
            return Content("\n").join(diagram.lines)
        lines = [
            centred(line.rstrip(), self.size.width) for line in self.empty.wrap(max(min(self.size.width - 4, 56), 2))
        ]
        return Content("\n" * ((self.size.height - len(lines)) // 2)) + Content("\n").join(lines)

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
