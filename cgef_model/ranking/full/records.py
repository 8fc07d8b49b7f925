"""Everyone's record of answers at one moment, laid out so that a sum per person is one pass over memory."""

from functools import cached_property

import numpy as np

from cgef_model.store.history import Floats, History, Ints
from cgef_model.times import DAY

_MONTH = 30  # days
_POOR = 0.0625


def answer_quality(history: History, upvoted: float = 1.0, unvoted: float = 0.5) -> Floats:
    """Per edge: how much an answer counts. An accepted one counts 2, and a downvoted one hardly at all."""
    table = np.array([_POOR, unvoted, upvoted, _POOR, 2, 2], np.float32)
    return table.take(np.sign(history.scores) + 1 + 3 * history.accepted)


class Records:
    """The edges of `past`, grouped by person. Every per-answer array here is in that order.

    A person's further answers to one question are left out. With `timeless`, every answer counts as given today.
    """

    def __init__(self, past: History, timeless: bool = False) -> None:
        self.past, self.timeless = past, timeless
        self.users, self.questions = len(past.user_ids), len(past.question_ids)
        kept = np.flatnonzero(past.first_of_pair)
        owners = past.user_rows.take(kept)
        self.lengths = np.bincount(owners, minlength=self.users)
        # Sums over runs are twice as fast when runs of one length lie together.
        by_length = np.argsort(self.lengths.clip(max=255).astype(np.uint8), kind="stable")
        self._places = np.empty_like(by_length)
        self._places[by_length] = np.arange(self.users)
        self._runs = np.cumsum(self.lengths[by_length]) - self.lengths[by_length]
        self.starts: Ints = self._runs.take(self._places)
        # Sorting numbers that carry their own index is several times as fast as a stable argsort.
        self.edges: Ints = np.sort(self._places.take(owners) << 32 | kept) & 0xFFFFFFFF
        self.user_rows, self.question_rows = past.user_rows[self.edges], past.question_rows[self.edges]
        self.answered = past.answered[self.edges]
        self.days_ago = (past.end - self.answered).astype(np.float32) * np.float32(0 if timeless else 1 / DAY)
        self.quality = answer_quality(past)[self.edges]

    def per_user(self, values: Floats) -> Floats:
        """[answers] summed to [users]. Everyone has at least one answer."""
        return np.add.reduceat(values, self._runs).take(self._places)

    def per_question(self, values: Floats) -> Floats:
        sums = np.zeros(self.questions, values.dtype)
        np.add.at(sums, self.question_rows, values)
        return sums

    def of(self, user_row: int) -> slice:
        return slice(self.starts[user_row], self.starts[user_row] + self.lengths[user_row])

    def by_edge(self, values: Floats) -> Floats:
        """Per-answer values in the order of `past`'s edges, with 0 for those left out."""
        spread = np.zeros(len(self.past.user_rows), values.dtype)
        spread[self.edges] = values
        return spread

    @cached_property
    def credit(self) -> Floats:
        """Per answer: 1, but next to nothing if it was downvoted. Being busy in that way earns no rank."""
        return np.where(self.quality > _POOR, np.float32(1), np.float32(_POOR))

    @cached_property
    def counts(self) -> Floats:
        return self.per_user(self.credit)

    @cached_property
    def standing(self) -> Floats:
        """Per person: their mean quality beside the site's, at most 1, as if they had two more average answers."""
        capped = self.quality.clip(max=1)
        return ((self.per_user(capped / capped.mean()) + 2) / (self.lengths + 2)).clip(max=1).astype(np.float32)

    @cached_property
    def log_age(self) -> Floats:
        return log1p(self.days_ago / _MONTH)


def fading(age: Floats, half_life: float) -> Floats:
    # The floor keeps clear of subnormal numbers, which are very slow.
    return np.exp(np.maximum(age * np.float32(-np.log(2) / half_life), -30))


def log1p(values: Floats) -> Floats:
    """NumPy's own is five times as slow on most processors, for digits that no signal needs."""
    return np.log(values + np.float32(1))
