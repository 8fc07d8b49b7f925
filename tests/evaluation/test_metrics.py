"""The metrics agree with scikit-learn's, ties included."""

import math

import numpy as np
import pytest
from scipy.stats import bootstrap
from sklearn.metrics import coverage_error, label_ranking_average_precision_score, ndcg_score, top_k_accuracy_score

from cgef_model.evaluation.metrics import estimate, first_rank, hit, ndcg, reciprocal_rank

PEOPLE = 20


@pytest.fixture(params=[2, 5, 10**9], ids=["mostly ties", "some ties", "no ties"])
def lists(request):
    """Scores of 20 people for 200 questions, each question's label, and its rank."""
    random = np.random.default_rng(request.param)
    scores = random.integers(request.param, size=(200, PEOPLE)).astype(float)
    labels = random.integers(PEOPLE, size=200)
    return scores, labels, np.array([first_rank(each, [label]) for each, label in zip(scores, labels, strict=True)])


def test_rank_and_mrr_match_scikit_learn_on_the_tied_scores(lists):
    # Both of these give a tied label the last of the tied places, as cgef does.
    scores, labels, ranks = lists
    relevant = np.eye(PEOPLE)[labels]
    assert ranks.mean() == pytest.approx(coverage_error(relevant, scores))
    assert reciprocal_rank(ranks).mean() == pytest.approx(label_ranking_average_precision_score(relevant, scores))


def test_ndcg_and_hits_match_scikit_learn_when_the_label_loses_its_ties(lists):
    scores, labels, ranks = lists
    relevant = np.eye(PEOPLE)[labels]
    losing = scores - 0.5 * relevant
    assert ndcg(ranks).mean() == pytest.approx(ndcg_score(relevant, losing, k=10))
    assert ndcg(ranks).mean() <= ndcg_score(relevant, scores, k=10) + 1e-12  # which averages over ties
    for depth in 1, 5:
        expected = top_k_accuracy_score(labels, losing, k=depth, labels=range(PEOPLE))
        assert hit(ranks, depth).mean() == pytest.approx(expected)


def test_a_ranker_that_scores_everyone_alike_comes_last():
    assert first_rank(np.zeros(PEOPLE), [0]) == PEOPLE


def test_wanted_people_do_not_hold_each_other_back():
    assert first_rank(np.array([3.0, 2, 2, 2, 1]), [1, 2, 2, 4]) == 3


@pytest.mark.parametrize("wanted", [[], [-1], [1], [2], [3]])
def test_someone_unranked_scores_nothing(wanted):
    ranks = np.array([first_rank(np.array([1, -np.inf, np.nan]), wanted)])
    assert ranks[0] == math.inf
    assert [reciprocal_rank(ranks)[0], hit(ranks, 5)[0], ndcg(ranks)[0]] == [0, 0, 0]


def test_the_interval_matches_scipy_and_is_repeatable():
    values = 1 / np.random.default_rng(1).integers(1, 30, 700)
    expected = bootstrap((values,), np.mean, method="percentile", n_resamples=3000, random_state=2).confidence_interval
    found = estimate(values)
    assert found.mean == pytest.approx(values.mean())
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=0.002)
    assert estimate(values) == found
