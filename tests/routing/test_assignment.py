from itertools import product

import numpy as np
import pytest

from cgef_model.routing.assignment import assign
from tests.routing.greedy import greedy_value


def problem(seed, questions, people, pairs, ties=False):
    random = np.random.default_rng(seed)
    cells = random.choice(questions * people, pairs, replace=False)
    values = random.integers(1, 3, pairs).astype(float) if ties else random.random(pairs) ** 4
    return cells // people, cells % people, values, random.integers(0, 3, questions), random.integers(-1, 4, people)


def within_limits(chosen, questions, people, _, places, room):
    return all(
        (np.bincount(side[chosen], minlength=len(limit)) <= limit.clip(0)).all()
        for side, limit in ((questions, places), (people, room))
    )


@pytest.mark.parametrize("seed", range(12))
def test_it_equals_the_best_of_every_subset(seed):
    posed = problem(seed, 4, 3, 9, ties=seed % 2)
    subsets = map(np.array, product([False, True], repeat=9))
    best = max(posed[2][subset].sum() for subset in subsets if within_limits(subset, *posed))
    chosen = assign(*posed)
    assert within_limits(chosen, *posed)
    assert posed[2][chosen].sum() == pytest.approx(best)


@pytest.mark.parametrize("ties", [False, True])
def test_a_large_one_keeps_the_limits_and_beats_greedy(ties):
    posed = problem(0, 800, 300, 4000, ties)
    chosen = assign(*posed)
    assert within_limits(chosen, *posed)
    assert posed[2][chosen].sum() > greedy_value(*posed)


def test_the_top_person_is_saved_for_the_question_that_only_they_fit():
    ones = np.ones(2, int)
    chosen = assign(np.array([0, 0, 1]), np.array([0, 1, 0]), np.array([0.9, 0.8, 0.7]) * 1e-9, ones, ones)
    assert chosen.tolist() == [False, True, True]
