"""Lay out paths as a picture: the new question on top, a lane for each path, and the expert at the foot."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby

from textual.content import Content
from textual.geometry import Region

from cgef_model.results import Path
from cgef_tui import wording
from cgef_tui.app.widgets.cells import CHOSEN, MUTED, PERSON, centred, fit, text, wrap
from cgef_tui.app.widgets.path_tree import Spot, on_show

NARROWEST_LANE = 21
WIDEST_LANE = 40
STRONG, FAINT = 0.25, 0.05  # attention from which an edge is heavy, and below which it is dotted

_LIGHT, _HEAVY, _DOUBLE = "╭─╮│╰╯┴┬", "┏━┓┃┗┛┷┯", "╔═╗║╚╝╧╤"


@dataclass(frozen=True)
class _Sizes:
    title_lines: int
    framed_ends: bool = False  # the new question and the expert
    framed_people: bool = False
    gap: int = 1

    def node(self, level: int) -> int:
        if level % 2:
            return self.title_lines + 2
        return 3 if self.framed_people else 1

    def height(self, levels: int) -> int:
        nodes = sum(self.node(level) + self.gap for level in range(1, levels + 1))
        return nodes + self.gap + (7 if self.framed_ends else 2)


_ROOMIEST_FIRST = (
    _Sizes(4, True, True, 2),
    _Sizes(3, True, True, 2),
    _Sizes(4, True, True),
    _Sizes(3, True, True),
    _Sizes(3, True),
    _Sizes(3),
    _Sizes(2),
    _Sizes(1),
)


class Diagram:
    """`lines` is the picture, in pieces, and `regions` says where each node is. The cursor's path has heavy frames."""

    def __init__(self, title: str, paths: Sequence[Path], cursor: Spot, width: int, height: int) -> None:
        self.cursor = cursor
        self.paths = on_show(paths, cursor.path, max(width // NARROWEST_LANE, 1))
        self.regions: dict[Spot, Region] = {}
        self._pieces: dict[int, dict[int, Content]] = defaultdict(dict)
        self._levels = max(path.hops for path in self.paths)
        self._sizes = next((each for each in _ROOMIEST_FIRST if each.height(self._levels) <= height), _Sizes(1))
        self._lane = min(width // len(self.paths), WIDEST_LANE)
        self._left = (width - self._lane * len(self.paths) + 1) // 2
        self._middle = self._centre(0, len(self.paths))

        lanes = [self._centre(lane, 1) for lane in range(len(self.paths))]
        top = max((height - self._sizes.height(self._levels)) // 2, 0)
        y = self._draw_question(title, top, width, lanes)
        exits = [(x, y) for x in lanes]  # where each path's next edge starts
        for level in range(self._levels, 0, -1):
            y += self._sizes.gap
            self._draw_level(level, y, exits)
            y += self._sizes.node(level)
        self._draw_expert(y + self._sizes.gap, width, exits)
        self.lines = [self._line(y, width) for y in range(max(self._pieces) + 1)]

    def _centre(self, first_lane: int, lanes: int) -> int:
        return self._left + first_lane * self._lane + (lanes * self._lane - 1) // 2

    def _spot(self, path: Path, level: int) -> Spot | None:
        """The questions that resemble the new one share the top row, however short their paths."""
        far_level = path.hops if path.hops % 2 == 0 else self._levels - (self._levels + 1) % 2
        if level == far_level:
            return Spot(path, path.hops)
        return Spot(path, level) if level < path.hops else None

    def _draw_question(self, title: str, y: int, width: int, lanes: list[int]) -> int:
        if not self._sizes.framed_ends:
            heading = Content.assemble(("New question  ", MUTED), text(title, "bold $text-primary"))
            self._put_centred(heading.truncate(width, ellipsis=True), self._middle, y, width)
            return y + 1
        span = min(max(self._lane * len(self.paths) - 1, text(title).cell_length + 4), width)
        box = Region(min(max(self._middle - span // 2, 0), width - span), y, span, 3)
        self._frame(box, text(title, "bold"), "new question", _LIGHT, "$primary", [], lanes)
        return box.bottom

    def _draw_level(self, level: int, y: int, exits: list[tuple[int, int]]) -> None:
        def merged(lane: int) -> Hashable:
            spot = self._spot(self.paths[lane], level)
            return spot and spot.route

        for route, group in groupby(range(len(self.paths)), merged):
            lanes = list(group)
            if route is None:
                continue
            members = [self.paths[lane] for lane in lanes]
            spot = self._spot(self.cursor.path if self.cursor.path in members else members[0], level)
            assert spot is not None
            entries = self._draw_edges(lanes, exits, y, spot.depth + 1)
            box = Region(self._left + lanes[0] * self._lane, y, len(lanes) * self._lane - 1, self._sizes.node(level))
            centre = self._centre(lanes[0], len(lanes))
            self._draw_node(spot, box, entries, centre)
            for lane in lanes:
                exits[lane] = centre, box.bottom

    def _draw_node(self, spot: Spot, box: Region, entries: list[int], centre: int) -> None:
        self.regions[spot] = box
        chosen, person = spot.path == self.cursor.path, spot.node.kind == "user"
        label = text(f"● {spot.node.label}", PERSON) if person else text(spot.node.label)
        if spot == self.cursor:
            label = label.stylize("bold underline")
        if box.height == 1:
            self._put_centred(label.truncate(box.width, ellipsis=True), centre, box.y, box.right)
            return
        glyphs = _DOUBLE if spot == self.cursor else _HEAVY if chosen else _LIGHT
        self._frame(box, label, _role(spot), glyphs, CHOSEN if chosen else MUTED, entries, [centre])

    def _draw_edges(self, lanes: Sequence[int], exits: list[tuple[int, int]], bottom: int, depth: int) -> list[int]:
        """Draw the edges down to a node from those at `depth`, or from the new question. Returns their columns."""
        edges = {exits[lane]: self.paths[lane] for lane in lanes}
        edges |= {exits[lane]: self.paths[lane] for lane in lanes if self.paths[lane] == self.cursor.path}
        for (x, top), path in edges.items():
            if depth > path.hops:
                verb, stroke = "path adds", "╎"
                figure = text(wording.share(path.share), "bold")
            else:
                attention = Spot(path, depth).attention
                verb = "answer by" if depth % 2 else "answered"
                stroke = "┃" if attention >= STRONG else "│" if attention >= FAINT else "┊"
                figure = text(wording.attention(attention))
            style = CHOSEN if path == self.cursor.path else ""
            for y in range(top, bottom):
                self._pieces[y][x] = text(stroke, style or MUTED)
            label_y = top if depth > path.hops else (top + bottom - 1) // 2
            self._pieces[label_y][x - len(verb) - 1] = text(verb, MUTED)
            self._pieces[label_y][x + 2] = figure.stylize(style)
        return [x for x, _ in edges]

    def _draw_expert(self, y: int, width: int, exits: list[tuple[int, int]]) -> None:
        entries = self._draw_edges(range(len(self.paths)), exits, y, 1)
        first, last, middle = min(entries), max(entries), self._middle
        chosen = sorted((exits[self.paths.index(self.cursor.path)][0], middle))
        for x in range(first, last + 1):
            joint = "╰" if x == first else "╯" if x == last else "┴" if x in entries else "─"
            if x == middle:
                joint = "│" if first == last else "┼" if x in entries else "┬"
            self._pieces[y][x] = text(joint, CHOSEN if chosen[0] <= x <= chosen[1] else MUTED)

        spot = Spot(self.cursor.path, 0)
        name = text(f"★ {spot.node.label}", f"bold {PERSON}").truncate(width - 6, ellipsis=True)
        if spot == self.cursor:
            name = name.stylize("underline")
        if self._sizes.framed_ends:
            span = max(name.cell_length + 4, 13) | 1
            box = Region(max(middle - span // 2, 0), y + 1, span, 3)
            self._frame(box, name, "expert", _DOUBLE if spot == self.cursor else _LIGHT, "$secondary", [], [])
        else:
            box = self._put_centred(name.pad(1, 1), middle, y, width)
        self.regions[spot] = box

    def _frame(
        self, box: Region, label: Content, caption: str, glyphs: str, style: str, entries: list[int], exits: list[int]
    ) -> None:
        top_left, level, top_right, side, bottom_left, bottom_right, entry, exit = tuple(glyphs)
        inside = range(box.x + 1, box.right - 1)
        top = "".join(entry if x in entries else level for x in inside)
        start = (len(top) - len(caption) - 2) // 2
        top = f"{top[:start]} {caption} {top[start + len(caption) + 2 :]}" if start >= 0 else top
        bottom = "".join(exit if x in exits else level for x in inside)
        lines = wrap(label, max(box.width - 4, 2), box.height - 2)
        lines = [Content()] * ((box.height - 2 - len(lines)) // 2) + lines
        self._pieces[box.y][box.x] = text(top_left + top + top_right, style)
        for row in range(box.height - 2):
            line = centred(lines[row] if row < len(lines) else Content(), box.width - 2)
            self._pieces[box.y + 1 + row][box.x] = Content.assemble((side, style), line, (side, style))
        self._pieces[box.bottom - 1][box.x] = text(bottom_left + bottom + bottom_right, style)

    def _put_centred(self, content: Content, centre: int, y: int, right: int) -> Region:
        x = max(min(centre - (content.cell_length - 1) // 2, right - content.cell_length), 0)
        for covered in range(x, x + content.cell_length):
            self._pieces[y].pop(covered, None)
        self._pieces[y][x] = content
        return Region(x, y, content.cell_length, 1)

    def _line(self, y: int, width: int) -> list[Content]:
        pieces = {0: Content()} | {max(x, 0): piece for x, piece in self._pieces[y].items() if x < width}
        starts = sorted(pieces)
        return [fit(pieces[x], end - x) for x, end in zip(starts, [*starts[1:], width], strict=True)]


def _role(spot: Spot) -> str:
    if spot.node.kind == "user":
        return "expert" if spot.node == spot.path.nodes[-1] else "co-answerer"
    return "past question" if spot.is_far_end else "shared question"
