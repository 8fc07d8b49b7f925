"""Compare rankings of everyone with who really answered."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cgef_model.evaluation.baselines import SimpleLists
from cgef_model.evaluation.groups import Groups
from cgef_model.evaluation.metrics import first_rank
from cgef_model.store.history import Flags, Floats, History, Ints, rows_of

TOP = 5


@dataclass(frozen=True)
class Outcomes:
    """One ranker's results, an entry per question. A person who was not ranked has an infinite place."""

    accepted_ranks: Floats  # the accepted answerer's place; NaN where nobody else's answer was accepted
    answerer_ranks: Floats  # the best place of anyone who answered
    top_rows: Ints  # [questions, TOP]: the user rows put first, padded with -1

    @property
    def labelled_ranks(self) -> Floats:
        """The accepted answerers' places, for the questions that have one."""
        return self.accepted_ranks[~np.isnan(self.accepted_ranks)]

    def only(self, keep: Flags) -> "Outcomes":
        return Outcomes(self.accepted_ranks[keep], self.answerer_ranks[keep], self.top_rows[keep])


class AnswerKey:
    """Who answered each of some questions. Scores cover the first n of `history.user_ids`; -inf is unranked."""

    def __init__(self, history: History, question_rows: Ints) -> None:
        self.history, self.question_rows = history, np.asarray(question_rows, np.int64)
        edges_of = Groups(history.question_rows)
        self.edges = [edges_of[row] for row in self.question_rows]
        self._askers = rows_of(history.asker_ids[self.question_rows], history.user_ids)

    def mark(self, scores: Iterable[Floats]) -> Outcomes:
        """Mark one array of scores per question, in order."""
        outcomes = self._blank()
        for index, each in enumerate(scores):
            self._mark(outcomes, index, each)
        return outcomes

    def mark_lists(self, lists: SimpleLists, cut: int | None = None) -> dict[str, Outcomes]:
        """Mark every simple list, with its facts frozen at `cut` if there is one."""
        outcomes: dict[str, Outcomes] = {}
        for index, by_name in enumerate(lists.scores(self.question_rows, cut)):
            outcomes = outcomes or {name: self._blank() for name in by_name}
            for name, scores in by_name.items():
                self._mark(outcomes[name], index, scores)
        return outcomes

    def _blank(self) -> Outcomes:
        count = len(self.question_rows)
        return Outcomes(np.full(count, np.nan), np.full(count, np.inf), np.full((count, TOP), -1))

    def _mark(self, outcomes: Outcomes, index: int, scores: Floats) -> None:
        scores = np.fmax(scores, -np.inf, dtype=np.float64)  # a copy, in which NaN is unranked too
        if 0 <= self._askers[index] < len(scores):
            scores[self._askers[index]] = -np.inf
        edges = self.edges[index]
        answerers = self.history.user_rows[edges]
        if len(accepted := answerers[self.history.accepted[edges]]):
            outcomes.accepted_ranks[index] = first_rank(scores, accepted)
        outcomes.answerer_ranks[index] = first_rank(scores, answerers)
        top = _take_best(scores)
        outcomes.top_rows[index, : len(top)] = top


def _take_best(scores: Floats) -> Ints:
    """The TOP ranked rows with the highest scores, best first. Their scores are overwritten."""
    rows: list[np.intp] = []
    # A few passes of argmax beat a partition, which crawls through the long runs of equal scores that lists have.
    while len(rows) < min(TOP, len(scores)) and scores[row := scores.argmax()] > -np.inf:
        rows.append(row)
        scores[row] = -np.inf
    return np.array(rows, np.int64)
