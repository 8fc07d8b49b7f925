"""Everyone's record of answers at one moment, laid out so that a sum per person is one pass over memory."""

from functools import cached_property

import numpy as np

from cgef_model.store.history import Floats, History, Ints
from cgef_model.times import DAY

_MONTH = 30  # days
_POOR = 0.0625


def answer_quality(history: History) -> Floats:
    """Per edge: how much an answer counts, as evidence and as a label. A poor one hardly does."""
    quality = np.where(history.accepted, 2.0, np.where(history.scores > 0, 1.0, 0.5))
    return np.where(history.scores < 0, _POOR, quality).astype(np.float32)


class Records:
    """The edges of `past`, grouped by person. Every per-answer array here is in that order.

    A person's further answers to one question are left out. With `timeless`, every answer counts as given today.
    """

    def __init__(self, past: History, timeless: bool = False) -> None:
        self.past, self.timeless = past, timeless
        self.users, self.questions = len(past.user_ids), len(past.question_ids)
        # Sorting numbers that carry their own index is several times as fast as a stable argsort.
        count = len(past.user_rows)
        order = np.sort(past.user_rows << 32 | np.arange(count)) & 0xFFFFFFFF
        self.edges: Ints = order[past.first_of_pair[order]]
        self.user_rows, self.question_rows = past.user_rows[self.edges], past.question_rows[self.edges]
        self.starts: Ints = np.searchsorted(self.user_rows, np.arange(self.users + 1))
        self.answered = past.answered[self.edges]
        self.days_ago = (past.end - self.answered).astype(np.float32) * np.float32(0 if timeless else 1 / DAY)
        self.quality = answer_quality(past)[self.edges]

    def per_user(self, values: Floats) -> Floats:
        """[..., answers] summed to [..., users]. Everyone has at least one answer."""
        return np.add.reduceat(values, self.starts[:-1], axis=-1)

    def per_question(self, values: Floats) -> Floats:
        return np.bincount(self.question_rows, values, self.questions).astype(np.float32)

    def of(self, user_row: int) -> slice:
        return slice(self.starts[user_row], self.starts[user_row + 1])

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
        return ((self.per_user(capped / capped.mean()) + 2) / (np.diff(self.starts) + 2)).clip(max=1).astype(np.float32)

    @cached_property
    def log_age(self) -> Floats:
        return np.log1p(self.days_ago / _MONTH)


def fading(age: Floats, half_life: float) -> Floats:
    # The floor keeps clear of subnormal numbers, which are very slow.
    return np.exp(np.maximum(age * np.float32(-np.log(2) / half_life), -30))
