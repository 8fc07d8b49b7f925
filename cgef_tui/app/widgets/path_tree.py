"""Paths arranged as a tree that grows from the expert, which fixes the order of both the tree and the picture."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from cgef_model.results import Node, Path


@dataclass(frozen=True)
class Spot:
    """One node of one path, `depth` hops from the expert."""

    path: Path
    depth: int

    @property
    def node(self) -> Node:
        return self.path.nodes[-1 - self.depth]

    @property
    def attention(self) -> float:
        """On the hop from this node towards the expert."""
        return self.path.attention[-self.depth]

    @property
    def is_far_end(self) -> bool:
        return self.depth == self.path.hops

    @property
    def route(self) -> Hashable:
        """Equal where paths go on by the same answers with the same attention. Direct paths stand alone."""
        start = self.path.hops - self.depth
        return self.path.hops == 1, self.path.answer_ids[start:], self.path.attention[start:]


@dataclass(frozen=True)
class Branch:
    """A row of the tree. It stands for the path that starts there, or else for the best that passes through."""

    spot: Spot
    guides: str


def branches(paths: Sequence[Path], depth: int = 1, indent: str = "") -> Iterator[Branch]:
    """The rows of the tree, given paths that come best first."""
    groups: dict[Hashable, list[Path]] = {}
    for path in paths:
        if path.hops >= depth:
            groups.setdefault(Spot(path, depth).route, []).append(path)
    for number, group in enumerate(groups.values(), 1):
        fork, stem = ("╰ ", "  ") if number == len(groups) else ("├ ", "│ ")
        own = next((path for path in group if path.hops == depth), group[0])
        yield Branch(Spot(own, depth), indent + fork)
        yield from branches(group, depth + 1, indent + stem)


def left_to_right(paths: Sequence[Path]) -> list[Path]:
    """Direct paths, then the others in the tree's order, which keeps those that merge side by side."""
    in_tree = (branch.spot.path for branch in branches(paths) if branch.spot.is_far_end)
    return sorted(in_tree, key=lambda path: path.hops > 1)


def on_show(paths: Sequence[Path], selected: Path, room: int) -> list[Path]:
    """The paths to draw: the best, the best of three hops, the best high-order and direct ones, then the next best.

    High-order paths are small beside direct ones, so going by size alone would never show them. The selected path
    takes the place of the weakest of its own length, which leaves the rest of the picture still.
    """
    leaders = ([path for path in paths if path.hops in lengths][:1] for lengths in ((3,), (2, 3, 4), (1,)))
    chosen = list(dict.fromkeys(chain(paths[:1], *leaders, paths)))[:room]
    if selected not in chosen:
        chosen.remove(next((path for path in reversed(chosen) if path.hops == selected.hops), chosen[-1]))
        chosen.append(selected)
    return [path for path in left_to_right(paths) if path in chosen]
