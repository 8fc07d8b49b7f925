"""Ranking metrics with bootstrap intervals. Ties always count against the person being looked for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cgef_model.store.history import Floats, Ints

RESAMPLES = 2000
_DRAWS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Estimate:
    """A mean over questions, and its 95% interval."""

    mean: float
    low: float
    high: float


def first_rank(scores: Floats, wanted: Ints | Sequence[int]) -> float:
    """The place, from 1, of the best of the `wanted` rows, behind every other row with an equal score.

    A row past the end of `scores`, or scored -inf or NaN, is not ranked. If no wanted row is, the place is infinite.
    """
    rows = np.unique(np.asarray(wanted, np.int64))
    own = scores[rows[(rows >= 0) & (rows < len(scores))]]
    own = own[own > -np.inf]
    if not len(own):
        return math.inf
    best = own.max()
    return float(1 + np.count_nonzero(scores >= best) - np.count_nonzero(own == best))


def reciprocal_rank(ranks: Floats) -> Floats:
    return 1 / ranks


def hit(ranks: Floats, depth: int) -> Floats:
    """1 within the first `depth` places, else 0. At depth 1 this is P@1."""
    return (ranks <= depth).astype(np.float64)


def ndcg(ranks: Floats, depth: int = 10) -> Floats:
    """With one relevant person, the ideal gain is 1 and NDCG is 1 / log2(1 + rank)."""
    return hit(ranks, depth) / np.log2(1 + ranks)


def estimate(values: Floats) -> Estimate:
    """The mean of one value per question, with a percentile bootstrap interval. There must be a question."""
    random = np.random.default_rng(0)
    batch = max(1, _DRAWS_AT_ONCE // len(values))
    sizes = [min(batch, RESAMPLES - start) for start in range(0, RESAMPLES, batch)]
    means = np.concatenate([random.choice(values, (size, len(values))).mean(axis=1) for size in sizes])
    low, high = np.quantile(means, [0.025, 0.975])
    return Estimate(float(values.mean()), float(low), float(high))
