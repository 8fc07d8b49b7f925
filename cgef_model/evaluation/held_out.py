"""The short result that training ends with: the model beside the best simple list."""

from collections.abc import Callable

import numpy as np

from cgef_model.evaluation.baselines import SimpleLists
from cgef_model.evaluation.metrics import hit, reciprocal_rank
from cgef_model.evaluation.outcomes import TOP, AnswerKey, Outcomes
from cgef_model.store.history import Floats, History, Ints
from cgef_model.store.model_card import HeldOut
from cgef_model.store.vectors import TitleVectors


def held_out_result(
    history: History,
    question_rows: Ints,
    score: Callable[[int], Floats],
    cut: int | None = None,
    vectors: TitleVectors | None = None,
) -> HeldOut | None:
    """Rank everyone but the asker for those of `question_rows` that someone else answered, if there are any.

    `score(question_row)` covers the first n of `history.user_ids`; anyone later, or scored -inf, is a miss.
    `cut` freezes the simple lists' facts; without it they see everything up to each question.
    With `vectors`, "similar titles" is among them. If no answer was accepted, MRR looks for any answerer.
    """
    rows = np.asarray(question_rows, np.int64)
    key = AnswerKey(history, np.sort(rows[np.isin(rows, history.question_rows)]))
    if not len(key.question_rows):
        return None
    mrr, hit_at_5 = _means(key.mark(score(int(row)) for row in key.question_rows))
    lists = {name: _means(outcomes) for name, outcomes in key.mark_lists(SimpleLists(history, vectors), cut).items()}
    best = max(lists, key=lists.__getitem__)
    return HeldOut(len(key.question_rows), mrr, hit_at_5, best, *lists[best])


def _means(outcomes: Outcomes) -> tuple[float, float]:
    ranks = outcomes.labelled_ranks if len(outcomes.labelled_ranks) else outcomes.answerer_ranks
    return float(reciprocal_rank(ranks).mean()), float(hit(outcomes.answerer_ranks, TOP).mean())
