"""The topic part: the new question attends to each person's past answers, by title and by tags."""

import numpy as np

from cgef_model.ranking.full.channel import Channel
from cgef_model.ranking.full.records import Records, fading, log1p
from cgef_model.ranking.scorer import Asked
from cgef_model.store.history import Floats


def closeness(asked: Asked) -> dict[str, Floats]:
    """Each [questions], with a mean of 1, and 0 for a question that has nothing in common with the new one."""
    above_average = asked.standard_similarity.clip(0, 6)
    kernels = {
        "like": np.exp(np.float32(0.5) * above_average) - 1,
        "very like": np.exp(np.float32(1.4) * above_average) - 1,
        "tags": _shared_tags(asked),
    }
    return {name: with_unit_mean(asked.without_own(kernel)) for name, kernel in kernels.items()}


def with_unit_mean(values: Floats) -> Floats:
    return values / max(values.mean(), np.float32(1e-9))


class Topic:
    def __init__(self, records: Records) -> None:
        self._records = records
        memories = {
            "ever": (records.quality, 3.0),
            "fading": (records.quality * np.exp(-records.log_age), 0.6),
            "this week": (records.quality * fading(records.days_ago, 4), 0.6),
        }
        # The added weight stands for unrelated answers, so that one lucky answer does not make a specialist.
        self._memories = {
            name: (weights, records.per_user(weights) + (3.0 if records.timeless else unrelated))
            for name, (weights, unrelated) in memories.items()
        }

    def channels(self, kernels: dict[str, Floats]) -> dict[str, Channel]:
        """For each kernel and memory, the share of a person's work that is close; and how much close work there is."""
        channels, nothing = {}, np.zeros(self._records.users, np.float32)
        for kind, far in kernels.items():
            per_answer = far.take(self._records.question_rows) if far.any() else None
            for memory, (weights, whole) in self._memories.items():
                total = nothing if per_answer is None else self._records.per_user(weights * per_answer)
                channels[f"{kind}, {memory}"] = Channel(1, far, total, log1p(total / whole), weights)
                if memory == "fading":
                    channels[f"{kind}, amount"] = Channel(1, far, total, log1p(total) / 3, weights)
        return channels


def _shared_tags(asked: Asked) -> Floats:
    """A rarer tag counts for more."""
    shared = np.zeros(len(asked.past.question_ids), np.float32)
    for questions in asked.past.tagged(asked.query.tags):
        shared[questions] += (len(questions) + 2) ** -0.75
    return shared
