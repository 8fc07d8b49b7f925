"""One expert's explanation: the tree of paths and their picture, which share a cursor."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from cgef_model.results import Explanation
from cgef_tui import wording
from cgef_tui.app.keys import key
from cgef_tui.app.widgets.cells import MUTED, dotted, frame, node_label, text
from cgef_tui.app.widgets.path_tree import Branch, Spot, branches, left_to_right
from cgef_tui.app.widgets.picture import Picture, Sentence
from cgef_tui.app.widgets.table import Column, Table


def _signed(value: float) -> str:
    """In six cells, and never rounded to nothing."""
    if abs(value) >= 0.01 or not value:
        return f"{value:+.3f}"[:6]
    return f"{value:+.4f}".replace("0.", ".") if abs(value) >= 0.0001 else f"{value:+.0e}"


def _tree_columns() -> list[Column[Branch]]:
    """A path's worth stands on the row of its far end."""
    return [
        Column("from the expert outwards", lambda row: Content.styled(row.guides, MUTED) + node_label(row.spot.node)),
        Column("attn", lambda row: text(wording.attention(row.spot.attention), MUTED), 6, right=True, needs=44),
        Column("adds", lambda row: _signed(row.spot.path.contribution) * row.spot.is_far_end, 6, right=True),
        Column("share", lambda row: wording.share(row.spot.path.share) * row.spot.is_far_end, 7, right=True, needs=70),
    ]


class PathTable(Table[Branch]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "screen.explore", "Explore")]


class Why(Horizontal):
    """`above` goes over the tree, in the left column."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("l", "next_length", "Length", "Show only the paths of one length, then the next", show=True),
    ]

    def __init__(self, *above: Widget) -> None:
        super().__init__()
        self.above = above
        self.explanation: Explanation | None = None
        self.hops: int | None = None
        self.paths = PathTable(_tree_columns(), node=lambda row: row.spot.node, id="tree")
        self.picture = Picture()

    def compose(self) -> ComposeResult:
        with Vertical(id="left"):
            yield from self.above
            with Vertical(id="tree-pane", classes="pane"):
                yield self.paths
                yield Static(id="sum")
                yield Sentence()
        with Vertical(id="picture-pane", classes="pane"):
            yield self.picture
            yield Sentence()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_length" or self.picture.is_on_screen or self.paths.is_on_screen

    def show(self, title: str, explanation: Explanation | None, empty: Content | None = None) -> None:
        """Without an explanation, `empty` stands in the picture's place."""
        self.explanation, self.picture.title = explanation, title
        self.picture.empty = empty or Content()
        self._fill()

    def action_next_length(self) -> None:
        if self.explanation:
            lengths = sorted({1, 3} | {path.hops for path in self.explanation.paths})
            self.hops = next((hops for hops in lengths if hops > (self.hops or 0)), None)
            self._fill()

    @on(Table.Moved)
    def follow_tree(self, event: Table.Moved) -> None:
        if event.table is self.paths and self.paths.current:
            self._point_at(self.paths.current.spot)

    @on(Picture.Moved)
    def follow_picture(self, event: Picture.Moved) -> None:
        spot = event.spot
        if spot.path in self.picture.paths:
            route = Spot(spot.path, max(spot.depth, 1)).route
            self.paths.point_at([row.spot.route for row in self.paths.items].index(route))
            self._point_at(spot)

    def _fill(self) -> None:
        explanation = self.explanation
        every = explanation.paths if explanation else ()
        paths = self.picture.paths = [path for path in every if self.hops in (None, path.hops)]
        length = f"{wording.count(self.hops, 'hop')} only" if self.hops else "all lengths"
        none = ""
        if explanation:
            kind = f"of {wording.count(self.hops, 'hop')} " if self.hops else ""
            none = f"No path {kind}leads to {explanation.expert.name}."
            self.picture.empty = text(none, MUTED)
        if every and not self.hops and all(path.hops == 1 for path in every):
            length = "there are no high-order paths"
        self.paths.show(list(branches(paths)), empty=none)
        name = f"Why {explanation.expert.name}" if explanation else "Why"
        frame(self.query_one("#picture-pane"), dotted([name, length if explanation else ""]))
        frame(self.query_one("#tree-pane"), dotted(["Paths", length if explanation else ""]))
        self.query_one("#sum", Static).update(self._sum() if explanation else "", layout=False)
        self._point_at(self.paths.current.spot if self.paths.current else None)

    def _sum(self) -> Content:
        """The score twice over: by part, and by what is listed."""
        assert self.explanation
        score, listed = self.explanation.score, sum(path.contribution for path in self.picture.paths)
        parts = text(", ".join(f"{name} {value:.2f}" for name, value in self.explanation.parts.items()))
        split = f"score {score:.2f} = these paths {_signed(listed)}, the rest {score - listed:+.2f}"
        return Content("\n").join([text(split, MUTED), parts])

    def _point_at(self, spot: Spot | None) -> None:
        self.picture.point_at(spot)
        for sentence in self.query(Sentence):
            sentence.path = spot.path if spot else None
            sentence.refresh()
        caption = Content()
        if spot:
            order = left_to_right(self.picture.paths)
            place = f"path {order.index(spot.path) + 1} of {len(order)}"
            # Not "x% of the score": where a part is negative, a share is of more than the score.
            caption = dotted([place, f"adds {_signed(spot.path.contribution)}", "edges show attention"])
        frame(self.query_one("#picture-pane"), subtitle=caption)
