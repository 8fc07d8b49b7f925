"""The graph part: CGEF over the live edges.

Attention depends on the two nodes' own vectors and on the answer's age and quality, and the layers are linear.
So each node is projected onto the new question first, and only numbers travel along the edges.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgef_model.ranking.full.channel import Channel
from cgef_model.ranking.full.records import Records, fading, log1p
from cgef_model.ranking.full.topic import with_unit_mean
from cgef_model.ranking.scorer import Asked
from cgef_model.store.history import Floats, Ints, rows_of
from cgef_model.store.vectors import BLOCK_VALUES

SLOPE = 0.2  # of the LeakyReLU
SHRINK = 2  # someone with n answers gets n / (n + SHRINK) of what their neighbours say


@dataclass(frozen=True)
class GraphWeights:
    """A question's node is (title vector − mean) @ basis."""

    mean: Floats  # [width]
    basis: Floats  # [width, d]
    user_ids: Ints
    users: Floats  # [users, d]; anyone else has a zero vector
    layers: Floats  # [4, d, d]: what arrives after 0 to 3 hops, as it is compared with the new question
    user_attention: Floats  # [2, d]: a user's term when attending, and when attended to
    question_attention: Floats  # [2, d]: likewise
    edge_attention: Floats  # [2, 2]: of a user and of a question, for an answer's log age and log quality

    @classmethod
    def read(cls, arrays: dict[str, NDArray[Any]]) -> "GraphWeights":
        return cls(**{each.name: arrays[each.name] for each in fields(cls)})

    def matches(self, vector: Floats) -> Floats:
        """[4, d]: per number of hops, what a far end's node is multiplied by."""
        return self.layers @ ((vector - self.mean) @ self.basis)

    def directions(self, vector: Floats) -> Floats:
        """[2, width]: the match after 1 hop and after 3."""
        return self.matches(vector)[1::2] @ self.basis.T

    def question_terms(self, project: Callable[[Floats], Floats]) -> Floats:
        """[2, questions]: each one's attention terms, given a way to project every title onto directions."""
        directions = self.question_attention @ self.basis.T
        return project(directions) - (directions @ self.mean)[:, None]


def edge_features(records: Records) -> Floats:
    """[2, answers]"""
    return np.stack([records.log_age, np.log(records.quality)])


class LiveGraph:
    """The attention on every edge at one moment. Walks do not return to the expert on their second hop."""

    def __init__(self, weights: GraphWeights, records: Records, question_terms: Floats) -> None:
        self._weights, self._records = weights, records
        self._trained_rows = rows_of(records.past.user_ids, weights.user_ids)
        self._trained = self._trained_rows >= 0
        of_users = self._users(weights.user_attention).take(records.user_rows, axis=1)
        of_questions = question_terms.take(records.question_rows, axis=1)
        logits = of_users + of_questions[::-1]
        logits = np.maximum(logits, SLOPE * logits) + weights.edge_attention @ edge_features(records)
        odds = np.exp(logits.clip(-30, 30))
        self.of_users = odds[0] / records.per_user(odds[0])[records.user_rows]
        self.of_questions = odds[1] / records.per_question(odds[1])[records.question_rows]
        self._shrink = records.counts / (records.counts + SHRINK)
        active = log1p(records.per_user(fading(records.days_ago, 4))) * (not records.timeless)
        self._active = self._linear(2, active, self._through_co_answerers(active))

    def learned_channels(self, asked: Asked) -> dict[str, Channel]:
        """CGEF's own score, by the length of the walk."""
        own, second = self._users(self._weights.matches(asked.vector)[::2])
        first, third = (asked.without_own(far) for far in self._questions(asked))
        return {
            "own vector": Channel(0, own, own, own),
            "learned, 1 hop": self._linear(1, first, self._from_questions(first)),
            "learned, 2 hops": self._linear(2, second, self._through_co_answerers(second)),
            "learned, 3 hops": self._linear(3, third, self._through_co_answerers(self._from_questions(third))),
        }

    def other_channels(self, asked: Asked, kernels: dict[str, Floats]) -> dict[str, Channel]:
        """The same walks, to far ends that are picked by rule."""
        past, asker = asked.past, asked.query.asker_id or -1
        close = kernels["very like"] + kernels["tags"]
        by_asker = with_unit_mean(asked.without_own((past.asker_ids == asker).astype(np.float32)))
        is_asker = 10 * (past.user_ids == asker).astype(np.float32)
        return {
            "close, 3 hops": self._bent(3, close, self._through_co_answerers(self._from_questions(close))),
            "asker's questions": self._bent(1, by_asker, self._from_questions(by_asker)),
            "asker as co-answerer": self._bent(2, is_asker, self._through_co_answerers(is_asker)),
            "active co-answerers": self._active,
        }

    def _questions(self, asked: Asked) -> Floats:
        return asked.projections - (self._weights.directions(asked.vector) @ self._weights.mean)[:, None]

    def _users(self, directions: Floats) -> Floats:
        """[directions, users]"""
        # One large product would wake BLAS's threads, which then spin on the cores that the next steps need.
        blocks = np.array_split(self._weights.users, self._weights.users.size // BLOCK_VALUES + 1)
        products = np.concatenate([block @ directions[..., None] for block in blocks], axis=1)[..., 0]
        return products.take(self._trained_rows, axis=1) * self._trained

    def _from_questions(self, values: Floats) -> Floats:
        if not values.any():
            return np.zeros(self._records.users, np.float32)
        return self._records.per_user(self.of_users * values.take(self._records.question_rows))

    def _through_co_answerers(self, values: Floats) -> Floats:
        if not values.any():
            return values
        users, questions = self._records.user_rows, self._records.question_rows
        sent = values.take(users)
        sent *= self.of_questions
        from_others = self._records.per_question(sent).take(questions)
        from_others -= sent
        from_others *= self.of_users
        return self._records.per_user(from_others)

    def _linear(self, hops: int, far: Floats, total: Floats) -> Channel:
        return Channel(hops, far, total, total * self._shrink)

    def _bent(self, hops: int, far: Floats, total: Floats) -> Channel:
        return Channel(hops, far, total, log1p(total.clip(0) * self._shrink))
