"""Who is still around, and how much they were asked lately."""

import time
from collections import Counter
from collections.abc import Iterable

import numpy as np

from cgef_model.errors import InputError
from cgef_model.store.facts import Facts
from cgef_model.store.history import Flags, History
from cgef_model.store.notes import Request
from cgef_model.times import DAY

AWAY_DAYS = 180
REQUEST_DAYS = 14  # two rounds of a weekly routine, so that last week's requests always count
PER_EXPERT = 3


def has_left(facts: Facts, history: History, away_days: float = AWAY_DAYS) -> Flags:
    """[users]: neither answered nor visited in the last `away_days` of the data."""
    if not away_days > 0:
        raise InputError(f"The number of days away must be above 0, not {away_days}.")
    since = facts.meta["data_until"] - away_days * DAY
    answered = np.bincount(history.user_rows[history.answered >= since], minlength=len(history.user_ids)) > 0
    visits = [user.last_visit or 0 for user in facts.users(history.user_ids.tolist()).values()]
    left: Flags = ~answered & (np.array(visits, np.int64) < since)
    return left


def is_recent(request: Request) -> bool:
    """By the clock, unlike every other "recently": counted from an old dump's end, a request would never lapse."""
    return request.asked > time.time() - REQUEST_DAYS * DAY


def recent_load(requests: Iterable[Request]) -> Counter[int]:
    """How many of each person's requests count against their cap."""
    return Counter(request.user_id for request in requests if is_recent(request))
