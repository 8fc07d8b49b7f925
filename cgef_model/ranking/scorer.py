"""What the finder needs from a model, whichever it is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from cgef_model.results import Query, RankBy
from cgef_model.store.history import Floats, History, Ints


@dataclass(frozen=True)
class Asked:
    """A new question, encoded, with the facts that it may see."""

    query: Query
    past: History  # cut at the query's `as_of`
    vector: Floats  # [width], of unit length
    similarity: Floats  # [past questions]: cosine with each title
    projections: Floats  # [directions, past questions]: each title along the scorer's own directions
    own_row: int | None = None  # the question's own row, if it is already on the site

    @cached_property
    def standard_similarity(self) -> Floats:
        """Standard deviations above the mean, which unlike cosines mean the same for every encoder and site."""
        similarity = self.similarity
        if not len(similarity):
            return similarity
        return (similarity - similarity.mean()) / max(similarity.std(), np.float32(1e-6))

    def without_own(self, values: Floats) -> Floats:
        """Clear, in place, the question's own entry in [past questions]: it is no evidence about itself."""
        if self.own_row is not None:
            values[self.own_row] = 0
        return values


@dataclass(frozen=True)
class Walks:
    """The walks of one length that end at one expert, over the edges of `Asked.past`.

    A walk is worth the product of `attention[hop][edge]` along it, times `match[far end]`. Hop 0 is at the expert,
    so even hops are a user's attention to a question. The far end is a question if the number of hops is odd.
    """

    attention: tuple[Floats, ...]  # per hop, [past edges]; 0 for an edge that the model does not know
    match: Floats  # [past questions] or [past users]


@dataclass(frozen=True)
class Scores:
    """One question's score for everyone in `Asked.past.user_ids`."""

    parts: dict[str, Floats]  # name to [past users]
    walks: Callable[[int, int], Walks]  # (user row, hops from 1 to `layers`)
    layers: int
    chance: Floats | None = None
    ranked: Ints | None = None  # the user rows that the model can rank, if not all

    @cached_property
    def total(self) -> Floats:
        return np.sum(list(self.parts.values()), axis=0, dtype=np.float64)

    def parts_of(self, user_row: int) -> dict[str, float]:
        return {name: float(part[user_row]) for name, part in self.parts.items()}


class Scorer(Protocol):
    @property
    def reads_details(self) -> bool:
        """Whether the body and tags go into the question's vector."""

    @property
    def directions(self) -> Callable[[Floats], Floats] | None:
        """From a question's vector, the [directions, width] for `Asked.projections`."""

    def score(self, asked: Asked, by: RankBy) -> Scores: ...
