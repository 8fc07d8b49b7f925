"""Find the walks that add most to one expert's score, without listing them all."""

from dataclasses import dataclass

import numpy as np

from cgef_model.ranking.scorer import Walks
from cgef_model.store.history import Floats, History, Ints

_SPARE = 30  # partial walks kept for each one wanted, since some can only go on by doubling back


@dataclass(frozen=True)
class Found:
    """Walks by falling worth, each read from the expert outwards."""

    edges: Ints  # [walks, hops]
    nodes: Ints  # [walks, hops + 1]: user rows in even columns, question rows in odd ones
    worth: Floats


def best_walks(past: History, walks: Walks, user_row: int, limit: int | None) -> Found:
    """The `limit` most valuable walks that visit no node twice, or with None every walk, doubling back or not.

    A beam search, guided by the exact best continuation from each node.
    """
    hops = len(walks.attention)
    ends = [(past.user_rows, past.question_rows), (past.question_rows, past.user_rows)]
    sizes = len(past.user_ids), len(past.question_ids)
    best = {hops: walks.match}
    for hop in range(hops - 1, 0, -1):
        near, far = ends[hop % 2]
        through = walks.attention[hop] * best[hop + 1].take(far)
        best[hop] = np.full(sizes[hop % 2], -np.inf, through.dtype)
        np.maximum.at(best[hop], near, through)

    edges, nodes, weights = np.empty((1, 0), np.int64), np.array([[user_row]]), np.ones(1)
    for hop, attention in enumerate(walks.attention):
        near, far = ends[hop % 2]
        parents, steps = _steps_from(nodes[:, -1], near, sizes[hop % 2])
        allowed = attention[steps] > 0
        if limit is not None:
            allowed &= (nodes[parents, 1 - hop % 2 :: 2] != far[steps, None]).all(axis=1)
        parents, steps = parents[allowed], steps[allowed]
        weights = weights[parents] * attention[steps]
        promise = weights * best[hop + 1][far[steps]]
        kept = _largest(promise, None if limit is None else limit * _SPARE)
        edges = np.column_stack([edges[parents[kept]], steps[kept]])
        nodes = np.column_stack([nodes[parents[kept]], far[steps[kept]]])
        weights = weights[kept]
    # Two answers by one person to one question would look like the same path twice.
    distinct = slice(None) if limit is None else np.sort(np.unique(nodes, axis=0, return_index=True)[1])[:limit]
    return Found(edges[distinct], nodes[distinct], (weights * walks.match[nodes[:, -1]])[distinct])


def _steps_from(frontier: Ints, near: Ints, size: int) -> tuple[Ints, Ints]:
    """Every (index into `frontier`, edge that leaves that node)."""
    wanted = np.zeros(size, bool)
    wanted[frontier] = True
    leaving = np.flatnonzero(wanted.take(near))
    leaving = leaving[np.argsort(near[leaving], kind="stable")]
    starts, stops = (np.searchsorted(near[leaving], frontier, side) for side in ("left", "right"))
    counts = stops - starts
    parents = np.repeat(np.arange(len(frontier)), counts)
    return parents, leaving[np.arange(len(parents)) + (starts - (np.cumsum(counts) - counts))[parents]]


def _largest(values: Floats, count: int | None) -> Ints:
    rows = np.arange(len(values))
    if count is not None and count < len(values):
        rows = np.sort(np.argpartition(-values, count)[:count])
    return rows[np.argsort(-values[rows], kind="stable")]
