"""Fit the weights that turn scores into chances."""

import numpy as np

from cgef_model.ranking.full.chance import chance_features, chances
from cgef_model.store.history import Floats
from cgef_model.training.full.examples import ABSENT, Examples

_PLACES = 10
# With few examples the weights stay near these, which say: the site's answers per question × the person's share,
# and less on stale data. How much less rests on a few people's leaving, so one site can tell little about it.
_USUAL = np.array([-2.9, 1.0, -0.3, 1.0])
_FIRMNESS = np.array([5.0, 30.0, 1000.0, 100.0])


def calibrate(examples: Examples, scores: Floats) -> Floats:
    """Logistic regression of whether each of the first few people answered.

    `scores` are [examples, people], each from a model that never saw that example.
    """
    features, answered = [], []
    for own, log_weights, labels, context in zip(
        scores, examples.log_weights, examples.labels, examples.contexts, strict=True
    ):
        first = np.argsort(-(own + np.minimum(log_weights, 0)))[:_PLACES]
        first = first[log_weights[first] > ABSENT]
        features.append(chance_features(own[first] - np.logaddexp.reduce(own + log_weights), context))
        answered.append(labels[first] > 0)
    table, outcomes, fitted = np.concatenate(features), np.concatenate(answered), _USUAL.copy()
    for _ in range(25):  # Newton's method
        stated = chances(table, fitted)
        slope = table.T @ (stated - outcomes) + _FIRMNESS * (fitted - _USUAL)
        fitted -= np.linalg.solve(table.T * (stated * (1 - stated)) @ table + np.diag(_FIRMNESS), slope).clip(-1, 1)
    fitted[1] = max(fitted[1], 0.1)  # a higher score must never show a lower chance
    return fitted
