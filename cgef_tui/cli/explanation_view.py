"""One person's score as a tree: each branch is a walk from a past question to them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.console import RenderableType
from rich.text import Text
from rich.tree import Tree

from cgef_model import Explanation
from cgef_model.results import Node, Path
from cgef_tui import wording
from cgef_tui.cli.output import link
from cgef_tui.cli.paragraph import Paragraph

_LEGEND = (
    "A path leads from a past question or person that is matched with the new question, through real answers. "
    "It shows what it adds, its share of the score, and [the attention on each hop]. For more, add --paths N."
)
_OWN_ANSWERS = 3
_WORTH_LISTING = 0.01  # of the score


def main_paths(explanation: Explanation) -> Explanation:
    """Their best few answers, the best path of each greater length however small, and any other that matters."""
    kept: list[Path] = []
    for path in explanation.paths:
        ahead = sum(other.hops == path.hops for other in kept)
        if ahead < (_OWN_ANSWERS if path.hops == 1 else 1) or path.share >= _WORTH_LISTING:
            kept.append(path)
    return replace(explanation, paths=tuple(kept), rest=explanation.score - sum(path.contribution for path in kept))


def explanation_view(explanation: Explanation, rank: int | None, ranked: int) -> Iterator[RenderableType]:
    expert = explanation.expert
    place = f" is number {rank:,} of {ranked:,}" if rank else ""
    yield Paragraph(link(expert.name, expert.url, "bold") + Text(f" ({expert.user_id}){place}") + _address(expert.url))
    parts = ", ".join(f"{name} {part:+.3f}" for name, part in explanation.parts.items())
    yield Paragraph(Text(f"Score {explanation.score:.3f}: {parts}"))
    direct = [path for path in explanation.paths if path.hops == 1]
    indirect = [path for path in explanation.paths if path.hops > 1]
    yield from ("", _branches("First-order paths: their own answers", direct, "None add to this score."))
    yield from ("", _branches("High-order paths: through co-answerers", indirect, "There are none for this person."))
    yield ""
    pathless = "availability, their own vector" if "availability" in explanation.parts else "their own vector"
    yield Paragraph(f"The rest, {_amount(explanation.rest)}, is {pathless} and the paths not listed.")
    yield Paragraph(Text(_LEGEND, "dim"))


def _branches(title: str, paths: Sequence[Path], otherwise: str) -> Tree:
    heading = Text(title, "bold")
    if paths:
        total, share = sum(path.contribution for path in paths), sum(path.share for path in paths)
        heading = Text.assemble(heading, f" (those listed: {_amount(total)}, {wording.share(share)})")
    tree = Tree(Paragraph(heading), guide_style="dim")
    for path in paths:
        worth = f"{_amount(path.contribution)} {wording.share(path.share)} "
        branch = tree.add(
            Paragraph(Text.assemble((worth, "green" if path.contribution >= 0 else "red"), _node(path.nodes[0])))
        )
        for hop, (node, attention) in enumerate(zip(path.nodes[1:], path.attention, strict=True)):
            verb = f"{'also ' if hop else ''}answered{' by' if node.kind == 'user' else ''} "
            label = link(node.label, node.url, "bold") if hop == path.hops - 1 else _node(node)
            branch = branch.add(Paragraph(Text.assemble((f"[{wording.attention(attention)}] ", "cyan"), verb, label)))
    if not paths:
        tree.add(Text(otherwise))
    return tree


def _node(node: Node) -> Text:
    if node.kind == "user":
        return link(node.label, node.url, "bold") + Text(f" ({node.id})") + _address(node.url)
    return link(f"“{node.label}”", node.url) + (_address(node.url) or Text(f" #{node.id}", "dim"))


def _address(url: str | None) -> Text:
    return link(f" {url}", url, "dim") if url else Text()


def _amount(value: float) -> str:
    """Small amounts keep two digits, so that none reads as nothing."""
    decimals = max(3, 1 - math.floor(math.log10(abs(value) or 1)))
    return f"{value:+.{decimals}f}" if decimals <= 7 else f"{value:+.1e}"
