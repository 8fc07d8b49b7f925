"""The running totals of the simple lists equal a count from scratch, and never see the future."""

from collections import Counter

import numpy as np
import pytest

from cgef_model.evaluation.baselines import NEIGHBOURS, SimpleLists, recently_accepted
from cgef_model.evaluation.held_out import held_out_result
from cgef_model.evaluation.outcomes import AnswerKey
from cgef_model.records import Answer, Question
from cgef_model.store.facts import Facts
from cgef_model.store.vectors import TitleVectors
from cgef_model.times import DAY
from tests.evaluation.made_up import START, made_up_records, made_up_site


class RandomEncoder:
    fingerprint, width = "random", 16

    def encode(self, texts):
        return np.random.default_rng(0).normal(size=(len(texts), self.width))


def history_of(records=None):
    with Facts(made_up_site(records).facts_file) as facts:
        return facts.history


def counted(history, vectors, row, moment):
    edges = [edge for edge in range(len(history.answered)) if history.answered[edge] < moment]
    similarity = vectors.dense() @ vectors.dense()[row]
    nearest = sorted({history.question_rows[edge] for edge in edges}, key=lambda other: -similarity[other])[:NEIGHBOURS]
    lists = {name: Counter() for name in ("most answers", "top in tags", "recently active", "similar titles")}
    for edge in edges:
        user, other = history.user_rows[edge], history.question_rows[edge]
        lists["most answers"][user] += 1
        lists["top in tags"][user] += len(set(history.tags_of(row)) & set(history.tags_of(other)))
        lists["recently active"][user] += 0.5 ** ((history.end - history.answered[edge]) / (30 * DAY))
        lists["similar titles"][user] += max(similarity[other], 0) * (other in nearest)
    return {name: [totals[user] for user in range(len(totals))] for name, totals in lists.items()}


@pytest.mark.parametrize("cut", [None, START + 100 * DAY])
def test_lists_equal_a_count_from_scratch_in_any_order(cut):
    site = made_up_site()
    with Facts(site.facts_file) as facts:
        history, vectors = facts.history, TitleVectors(site, RandomEncoder(), facts, facts.history)
    rows = np.array([200, 239, 0, 3, 150, 20, 151])
    for row, lists in zip(rows, list(SimpleLists(history, vectors).scores(rows, cut)), strict=True):
        expected = counted(history, vectors, row, min(history.asked[row], cut or np.inf))
        assert list(lists) == list(expected)
        for name, scores in lists.items():
            assert scores.tolist() == pytest.approx(expected[name], abs=1e-5), name


def question(id, day, asker=None, accepted=None, tags="x"):
    return Question(id, START + day * DAY, asker, f"Question {id}", tags, 0, accepted, None, None)


def answer(id, question_id, day, user_id):
    return Answer(id, question_id, START + day * DAY + 60, user_id, 0)


# 7 has the most answers, and 8 the newest. 7 asks question 40, 9 first answers question 50, and nobody answers 60.
SMALL = [
    *(question(10, 0, accepted=11), answer(11, 10, 0, 7)),
    *(question(20, 1), answer(21, 20, 1, 7)),
    *(question(30, 200, accepted=31), answer(31, 30, 200, 8)),
    *(question(40, 201, asker=7, accepted=41), answer(41, 40, 201, 8)),
    *(question(50, 202, accepted=51), answer(51, 50, 202, 9)),
    question(60, 203),
]


def test_the_asker_is_not_ranked_and_a_first_time_answerer_is_a_miss():
    history = history_of(SMALL)
    outcomes = AnswerKey(history, np.array([1, 3, 4])).mark_lists(SimpleLists(history))["most answers"]
    np.testing.assert_array_equal(outcomes.accepted_ranks, [np.nan, 1, np.inf])
    np.testing.assert_array_equal(outcomes.answerer_ranks, [1, 1, np.inf])
    assert outcomes.top_rows[1].tolist() == [1, -1, -1, -1, -1]


def test_recently_accepted_fades():
    assert np.argsort(-recently_accepted(history_of(SMALL))).tolist() == [1, 2, 0]


def test_held_out_result_skips_the_unanswered_and_freezes_the_lists_at_the_cut():
    history, rows = history_of(SMALL), np.array([3, 4, 5])
    fresh = held_out_result(history, rows, lambda row: np.array([3.0, 2.0, 1.0]))
    assert (fresh.questions, fresh.hit_at_5, fresh.best_list_mrr) == (2, 1, 0.5)
    assert fresh.mrr == pytest.approx((1 + 1 / 3) / 2)
    assert held_out_result(history, rows, lambda row: np.zeros(3), cut=START + 100 * DAY).best_list_mrr == 0
    assert held_out_result(history, rows[:0], lambda row: np.zeros(3)) is None


def test_held_out_result_names_the_list_that_knows_the_topic():
    history = history_of()
    result = held_out_result(history, np.arange(180, 240), lambda row: np.zeros(len(history.user_ids)))
    assert result.best_list == "top in tags"
    assert result.best_list_hit_at_5 > 0.5 > result.hit_at_5


def test_held_out_result_without_accepted_answers_looks_for_any_answerer():
    history = history_of(
        [each._replace(accepted_answer_id=None) if isinstance(each, Question) else each for each in made_up_records()]
    )
    result = held_out_result(history, np.arange(180, 240), lambda row: np.zeros(len(history.user_ids)))
    assert result.best_list == "top in tags"
    assert result.best_list_mrr > result.mrr > 0
