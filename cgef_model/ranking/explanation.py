"""Turn one expert's walks into paths with titles, names and links."""

from typing import Literal

from cgef_model.parallel import side_by_side
from cgef_model.ranking.scorer import Scores, Walks
from cgef_model.ranking.walks import Found, best_walks
from cgef_model.results import Node, Path
from cgef_model.store.facts import Facts
from cgef_model.store.history import History


def paths_to(facts: Facts, past: History, scores: Scores, user_row: int, limit: int | None) -> tuple[Path, ...]:
    """The best `limit` paths of each length, by falling contribution."""
    whole = sum(abs(float(part[user_row])) for part in scores.parts.values())

    def search(hops: int) -> tuple[int, Walks, Found]:
        walks = scores.walks(user_row, hops)
        return hops, walks, best_walks(past, walks, user_row, limit)

    lengths, paths = range(1, scores.layers + 1), []
    longest, shorter = side_by_side(
        len(past.user_rows), lambda: [*map(search, lengths[-1:])], lambda: [*map(search, lengths[:-1])]
    )
    for hops, walks, found in shorter + longest:
        names = {id: user.name for id, user in facts.users(past.user_ids[found.nodes[:, ::2].ravel()]).items()}
        titles = facts.titles(past.question_ids[found.nodes[:, 1::2].ravel()])
        for edges, rows, worth in zip(found.edges, found.nodes, found.worth.tolist(), strict=True):
            nodes = [
                _node(facts, "question", int(past.question_ids[row]), titles)
                if depth % 2
                else _node(facts, "user", int(past.user_ids[row]), names)
                for depth, row in enumerate(rows)
            ]
            path = Path(
                nodes=tuple(reversed(nodes)),
                attention=tuple(float(walks.attention[hop][edges[hop]]) for hop in reversed(range(hops))),
                answer_ids=tuple(past.answer_ids[edges[::-1]].tolist()),
                contribution=worth,
                share=worth / whole if whole else 0.0,
            )
            paths.append(path)
    return tuple(sorted(paths, key=lambda path: -path.contribution))


def _node(facts: Facts, kind: Literal["question", "user"], id: int, labels: dict[int, str]) -> Node:
    return Node(kind, id, labels[id], facts.url("q" if kind == "question" else "users", id))
