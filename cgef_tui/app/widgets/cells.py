"""Pieces of styled text. Whatever comes from a site goes through `text`, so it is never read as markup."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import accumulate, cycle

from textual.content import Content
from textual.geometry import Region
from textual.widget import Widget

from cgef_model.results import Expert, Node, PastAnswer, PastQuestion, Status
from cgef_model.text import one_line

MUTED = "dim"
PERSON = "$text-secondary"
TAG = "$text-primary"
CHOSEN = "$accent"
GOOD = "$text-success"
WARNING = "$text-warning"

# Each part has a height as well as a colour, so that a bar can be read without colour.
_PART_LOOKS = (("▇", "$accent"), ("▅", "$primary"), ("▃", "$success"), ("▁", "$secondary"))
_STATUS_STYLES: dict[Status, str] = {"open": MUTED, "solved": GOOD, "closed": WARNING, "duplicate": WARNING}


@lru_cache(4096)  # most words stay from one keystroke to the next
def text(words: str, style: str = "") -> Content:
    return Content.styled(one_line(words), style)


def fit(content: Content, width: int, right: bool = False) -> Content:
    """Exactly `width` cells."""
    spare = width - content.cell_length
    if spare == 0:
        return content
    if spare < 0:
        return content.truncate(max(width, 0), ellipsis=True)
    return content.pad_left(spare) if right else content.pad_right(spare)


def centred(content: Content, width: int) -> Content:
    return fit(content.pad_left(max(width - content.cell_length, 0) // 2), width)


def wrap(content: Content, width: int, most: int) -> list[Content]:
    """At most `most` lines, the last ending in an ellipsis if more was left."""
    lines = [line.rstrip() for line in content.wrap(width)]
    if len(lines) > most:
        lines[most - 1 :] = [Content(" ").join(lines[most - 1 :]).truncate(width, ellipsis=True)]
    return lines


def dotted(pieces: Iterable[Content | str]) -> Content:
    """The pieces that are not empty, on one line."""
    return Content.styled(" · ", MUTED).join(text(each) if isinstance(each, str) else each for each in pieces if each)


def paragraphs(pieces: Iterable[Content]) -> Content:
    return Content("\n").join(each for each in pieces if each)


def frame(widget: Widget, title: Content | None = None, subtitle: Content | None = None) -> None:
    """Label a pane's border. Textual's own setters draw the whole pane again, and this only the label's line."""
    width, height = widget.outer_size
    for name, label, y in ("_border_title", title, 0), ("_border_subtitle", subtitle, height - 1):
        if label is not None and not label.is_same(getattr(widget, name) or Content()):
            setattr(widget, name, label or None)
            widget.refresh(Region(0, y, width, 1) - widget.content_offset)


def tags(names: Iterable[str]) -> Content:
    return Content(" ").join(text(f"[{name}]", TAG) for name in names)


def status(question: PastQuestion) -> Content:
    return text(question.status, _STATUS_STYLES[question.status])


def node_label(node: Node) -> Content:
    return text(f"● {node.label}", PERSON) if node.kind == "user" else text(node.label)


def person_node(expert: Expert) -> Node:
    return Node("user", expert.user_id, expert.name, expert.url)


def question_node(question: PastQuestion) -> Node:
    return Node("question", question.id, question.title, question.url)


def split_bar(strength: float, parts: Mapping[str, float], width: int) -> Content:
    """A bar as long as the strength, shared among the parts that raise the score. If none does, it is a plain line."""
    length = max(1, round(strength * width))
    gains = [max(value, 0) for value in parts.values()]
    if not any(gains):
        return Content.styled("─" * length + "·" * (width - length), MUTED)
    ends = [round(length * gain / sum(gains)) for gain in accumulate(gains)]
    pieces = [
        (glyph * (end - start), style)
        for start, end, (glyph, style) in zip([0, *ends], ends, cycle(_PART_LOOKS), strict=False)
    ]
    return Content.assemble(*pieces, ("·" * (width - length), MUTED))


def part_legend(labels: Iterable[str]) -> Content:
    """The key to `split_bar`, given a label for each part in order."""
    looks = zip(labels, cycle(_PART_LOOKS), strict=False)
    return Content("  ").join(Content.assemble(look, " ", text(label, "$foreground")) for label, look in looks)


def plain_bar(fraction: float, width: int, style: str = "$primary") -> Content:
    length = min(max(round(fraction * width), fraction > 0), width)
    return Content.assemble(("▄" * length, style), ("·" * (width - length), MUTED))


def votes(answer: PastAnswer) -> Content:
    """Its score, with a tick if it was accepted."""
    return Content.assemble(
        (f"{answer.score:+}", WARNING if answer.score < 0 else ""), (" ✓" if answer.accepted else "  ", GOOD)
    )
