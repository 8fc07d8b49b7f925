"""Paths arranged as a tree that grows from the expert, which fixes the order of both the tree and the picture."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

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
        """Equal where paths have merged. Each length has its own attention, so lengths never merge."""
        return self.path.hops, self.path.answer_ids[self.path.hops - self.depth :]


@dataclass(frozen=True)
class Branch:
    """A row of the tree. A row that several paths share stands for the best of them."""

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
        yield Branch(Spot(group[0], depth), indent + fork)
        yield from branches(group, depth + 1, indent + stem)


def in_tree_order(paths: Sequence[Path]) -> list[Path]:
    return [branch.spot.path for branch in branches(paths) if branch.spot.is_far_end]


def on_show(paths: Sequence[Path], selected: Path, room: int) -> list[Path]:
    """The paths to draw: the best one, the best of each other length from the longest down, then the next best.

    High-order paths are small beside direct ones, so going by size alone would never show them. The selected path
    takes the place of the weakest of its own length, which leaves the rest of the picture still.
    """
    leaders = {path.hops: path for path in reversed(paths)}
    by_length = sorted(leaders.values(), key=lambda path: (path.hops % 2 == 0, -path.hops))
    chosen = list(dict.fromkeys([paths[0], *by_length, *paths]))[:room]
    if selected not in chosen:
        chosen.remove(next((path for path in reversed(chosen) if path.hops == selected.hops), chosen[-1]))
        chosen.append(selected)
    return sorted(in_tree_order([path for path in paths if path in chosen]), key=lambda path: path.hops)
