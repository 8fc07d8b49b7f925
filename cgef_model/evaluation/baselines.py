"""The simple lists that a moderator could make without a model, and that a model has to beat."""

from collections.abc import Iterator

import numpy as np

from cgef_model.evaluation.groups import Groups
from cgef_model.store.history import Floats, History, Ints
from cgef_model.store.vectors import TitleVectors
from cgef_model.times import DAY

MOST_ANSWERS = "most answers"
TOP_IN_TAGS = "top in tags"
RECENTLY_ACTIVE = "recently active"
SIMILAR_TITLES = "similar titles"
RECENTLY_ACCEPTED = "recently accepted"

HALF_LIFE = 30 * DAY
NEIGHBOURS = 50
_TIE_BREAK = 1e-9  # per answer: among people with equal evidence, the busier comes first
_TITLES_AT_ONCE = 64


class SimpleLists:
    """Scores from each list, kept as running totals so that questions in time order cost little.

    most answers      the number of answers
    top in tags       answers, each counted once per tag shared with the new question
    recently active   answers, each halving in weight every 30 days
    similar titles    answers to the 50 answered questions nearest in title, each weighted by its cosine;
                      only with `vectors`, and among the newest questions if it holds only those
    """

    def __init__(self, history: History, vectors: TitleVectors | None = None) -> None:
        self._history, self._vectors = history, vectors
        self._first_encoded = len(history.asked) - vectors.questions if vectors else 0
        self._edges_of = Groups(history.question_rows)
        self._pairs_of = Groups(history.tagged_rows)
        # One entry per (answer, tag of its question), in time order. Each adds to a cell: a (tag, user) that occurs.
        self._tagged_edges, pairs = self._pairs_of.pairs(history.question_rows)
        keys = history.tag_rows[pairs] * len(history.user_ids) + history.user_rows[self._tagged_edges]
        self._cell_keys, self._cells = np.unique(keys, return_inverse=True)
        self._recency = _recency(history)
        self._rewind()

    def scores(self, question_rows: Ints, cut: int | None = None) -> Iterator[dict[str, Floats]]:
        """For each question, each list's scores over the first n of `history.user_ids`: those who had answered.

        The lists see the answers from before the question was asked, and none from `cut` on.
        """
        for start in range(0, len(question_rows), _TITLES_AT_ONCE):
            rows = question_rows[start : start + _TITLES_AT_ONCE]
            vectors = self._vectors
            similarity = vectors.project(vectors.dense(rows - self._first_encoded)) if vectors else None
            for index, row in enumerate(rows):
                asked = int(self._history.asked[row])
                self._move_to(asked if cut is None else min(asked, cut))
                lists = {
                    MOST_ANSWERS: self._answers[: self._users].copy(),
                    TOP_IN_TAGS: self._in_tags(row),
                    RECENTLY_ACTIVE: self._recent[: self._users].copy(),
                }
                if similarity is not None:
                    lists[SIMILAR_TITLES] = self._on_similar(similarity[index])
                yield lists

    def _rewind(self) -> None:
        self._edges = self._users = 0
        self._answers = np.zeros(len(self._history.user_ids))
        self._recent = np.zeros(len(self._history.user_ids))
        self._in_cell = np.zeros(len(self._cell_keys))
        self._was_answered = np.zeros(len(self._history.question_ids), bool)

    def _move_to(self, moment: int) -> None:
        edges = int(np.searchsorted(self._history.answered, moment))
        if edges < self._edges:
            self._rewind()
        new = slice(self._edges, edges)
        users = self._history.user_rows[new]
        np.add.at(self._answers, users, 1.0)
        np.add.at(self._recent, users, self._recency[new])
        np.add.at(self._in_cell, self._cells[slice(*np.searchsorted(self._tagged_edges, [self._edges, edges]))], 1.0)
        self._was_answered[self._history.question_rows[new]] = True
        self._edges, self._users = edges, max(self._users, int(users.max(initial=-1)) + 1)

    def _in_tags(self, question_row: int) -> Floats:
        totals = _TIE_BREAK * self._answers[: self._users]
        for tag in self._history.tag_rows[self._pairs_of[question_row]]:
            first = tag * len(self._history.user_ids)
            cells = slice(*np.searchsorted(self._cell_keys, [first, first + self._users]))
            totals[self._cell_keys[cells] - first] += self._in_cell[cells]
        return totals

    def _on_similar(self, similarity: Floats) -> Floats:
        nearest = np.flatnonzero(self._was_answered[self._first_encoded :])
        if len(nearest) > NEIGHBOURS:
            nearest = nearest[np.argpartition(similarity[nearest], -NEIGHBOURS)[-NEIGHBOURS:]]
        owners, edges = self._edges_of.pairs(nearest + self._first_encoded)
        past = edges < self._edges
        totals = _TIE_BREAK * self._answers[: self._users]
        np.add.at(totals, self._history.user_rows[edges[past]], similarity[nearest[owners[past]]].clip(0))
        return totals


def recently_accepted(history: History) -> Floats:
    """[users]: accepted answers, fading like those of "recently active". It does not read the question."""
    weights = _recency(history) * history.accepted
    return np.bincount(history.user_rows, weights, len(history.user_ids)).astype(np.float64)


def _recency(history: History) -> Floats:
    """[answers]. Decay scales everyone alike, so one reference time gives the right order at every moment."""
    return np.exp2((history.answered - history.end) / HALF_LIFE)
