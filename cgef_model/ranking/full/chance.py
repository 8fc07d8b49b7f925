"""From scores to the chance that each person answers unprompted: a logistic model of four features."""

import numpy as np

from cgef_model.store.history import Floats, History
from cgef_model.times import DAY

_RECENT_QUESTIONS = 150
_TYPICAL_LOG_SHARE = -3


def circumstances(past: History, gap: int) -> Floats:
    """[2]: how stale the data is, and the recent answers per question by people who had answered before."""
    recent = past.asked[-_RECENT_QUESTIONS:]
    earlier = int(np.searchsorted(past.answered, recent[0]))
    newcomers = len(past.user_ids) - 1 - past.user_rows[:earlier].max(initial=-1)
    returning = len(past.answered) - earlier - newcomers
    return np.array([np.log1p(gap / DAY) / 4, np.log((returning + 5) / (len(recent) + 5))])


def chance_features(log_shares: Floats, context: Floats) -> Floats:
    """[people, 4], from each one's log softmax score and the `circumstances`."""
    features = np.ones((len(log_shares), 4), order="F")
    features[:, 1], features[:, 2:] = log_shares - _TYPICAL_LOG_SHARE, context
    return features


def chances(features: Floats, weights: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.einsum("pf,f", features, weights).clip(-50)))
