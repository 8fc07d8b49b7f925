"""Serve the paper's model as it was trained: score = final expert · encoded question."""

from functools import cached_property, partial

import numpy as np

from cgef_model.ranking.scorer import Asked, Scores, Walks
from cgef_model.results import RankBy
from cgef_model.store.history import Floats, History, Ints, rows_of
from cgef_model.store.model_folder import Model
from cgef_model.store.vectors import TitleVectors

PARTS = ("own vector", "first-order", "high-order")


class PaperScorer:
    """The model's users, questions and answers are matched to the live ones by id.

    People whom it was not trained on are not ranked, and answers that it was not trained on carry no attention.

    experts     [parts, users, d]: the final vector's terms from layer 0, layer 1 and any layers above
    questions   [questions, d]
    outputs     [layers, d, d]: takes the far end of a walk of that many hops into the final vector
    attention   [2 × layers − 1, answers]: the users' in each layer, then the questions' in all but the last
    """

    reads_details = False
    directions = None

    def __init__(self, model: Model, history: History, vectors: TitleVectors) -> None:
        self._arrays, self._history = model.arrays, history
        self._users = rows_of(history.user_ids, model.arrays["user_ids"])

    def score(self, asked: Asked, by: RankBy) -> Scores:
        """The model has no clock, so fit and chance give the same order."""
        question = asked.vector.astype(np.float32) @ self._arrays["title_weight"] + self._arrays["title_bias"]
        users = self._users[: len(asked.past.user_ids)]
        terms = self._arrays["experts"] @ question
        return Scores(
            parts={name: _at(term, users) for name, term in zip(PARTS, terms, strict=False)},
            walks=partial(self._walks, asked.past, question),
            layers=len(self._arrays["outputs"]),
            ranked=np.flatnonzero(users >= 0),
        )

    def _walks(self, past: History, question: Floats, user_row: int, hops: int) -> Walks:
        attention, outputs = self._arrays["attention"], self._arrays["outputs"]
        edges = self._edges[: len(past.answer_ids)]
        # The hop at the expert was the last one propagated, so a walk reads the layers backwards.
        per_hop = tuple(_at(attention[hops - 1 - hop + hop % 2 * len(outputs)], edges) for hop in range(hops))
        if hops % 2:
            far_ends, rows = self._arrays["questions"], self._questions[: len(past.question_ids)]
        else:
            far_ends, rows = self._arrays["experts"][0], self._users[: len(past.user_ids)]
        return Walks(per_hop, _at(far_ends @ (outputs[hops - 1] @ question), rows))

    @cached_property
    def _questions(self) -> Ints:
        return rows_of(self._history.question_ids, self._arrays["question_ids"])

    @cached_property
    def _edges(self) -> Ints:
        """An answer that has since moved to another question or account is no longer the edge that was trained."""
        edges = rows_of(self._history.answer_ids, self._arrays["answer_ids"])
        same_user = self._arrays["user_rows"][edges] == self._users[self._history.user_rows]
        same_question = self._arrays["question_rows"][edges] == self._questions[self._history.question_rows]
        return np.where(same_user & same_question, edges, -1)


def _at(values: Floats, rows: Ints) -> Floats:
    """The values at the model's rows, and 0 where the row is -1."""
    return np.where(rows >= 0, values[rows], 0).astype(np.float64)
