"""Signals of whether a person is around, and of how their answers are received. None reads the question's text."""

import numpy as np

from cgef_model.parallel import side_by_side
from cgef_model.ranking.full.records import Records, fading, log1p
from cgef_model.store.history import Floats, rows_of
from cgef_model.times import DAY, HOUR

_WEEK_HOURS = 7 * 24
_HOURS = np.arange(_WEEK_HOURS)
_WEEKEND = (_HOURS // 24 + 3) % 7 >= 5  # Unix time starts on a Thursday
_DAYS, _LATER = (0.1, 1, 4, 15, 60, 240), (8, 40, 200, 1000)  # half-lives
_OUTLASTS = 16  # a memory counts half when the data is this many of its half-lives old

Memory = tuple[str, float, str]  # what is counted, the half-life, and its unit


class Availability:
    """Ages count back from the end of the data; how long ago that was is a signal of its own."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._weights = fading(records.days_ago, 240)
        self._recent = records.per_user(self._weights)
        asked = records.past.asked[records.question_rows]
        self._asked_hours, self._answered_hours = (times // HOUR % _WEEK_HOURS for times in (asked, records.answered))
        self._waited = (records.answered - asked).astype(np.float32) / HOUR
        self._pace = float(fading(records.days_ago, 15).sum()) * np.log(2) / 15  # the site's answers a day
        # Counting the site's answers since, in place of days, means the same on a busy site as on a quiet one.
        self._later = (len(records.past.answered) - records.edges).astype(np.float32)
        self._memories, self._lasting = side_by_side(
            len(asked), self._activity, lambda: self._career() | self._reception() | self._asking()
        )

    def signals(self, gap: int, clock: int | None) -> dict[str, Floats]:
        """Each [users], for a question asked `gap` seconds after the data ends, at the time `clock` if known."""
        days, missed = gap / DAY, gap / DAY * self._pace
        site = {
            "days stale": np.log1p(days),
            "answers missed": np.log1p(missed) / 2,
            "site's pace": np.log1p(self._pace) - 2,
            "site's size": np.log1p(len(self._weights)) / 2 - 4,
        }
        everyone = {name: np.full(self._records.users, value, np.float32) for name, value in site.items()}
        return self._recency({"days": days, "later": missed}) | self._lasting | self._habits(clock) | everyone

    def _recency(self, gap: dict[str, float]) -> dict[str, Floats]:
        """A short memory tells less, the longer ago the data ended. `gap` is that time, in each unit."""
        blur = {unit: np.float32(length / _OUTLASTS) for unit, length in gap.items()}
        signals = {
            f"{what}, {life} {unit}": amount / (1 + blur[unit] / life) - 1
            for (what, life, unit), amount in self._memories.items()
        }
        last = self._records.starts + self._records.lengths - 1
        return signals | {
            "days since last": np.log(self._records.days_ago[last] + 0.03 + blur["days"]) / 2 - 1,
            "answers since last": np.log(self._later[last] + blur["later"]) / 2 - 2,
        }

    def _activity(self) -> dict[Memory, Floats]:
        records = self._records
        faded: dict[Memory, Floats] = {
            ("answers", life, unit): fading(age, life) * records.credit
            for unit, age, lives in (("days", records.days_ago, _DAYS), ("later", self._later, _LATER))
            for life in lives
        }
        new_day = np.diff(records.answered, prepend=0) > 12 * HOUR
        new_day[records.starts] = True
        accepted = records.past.accepted[records.edges]
        for what, counted, unit, lives in (
            ("accepted", accepted, "days", (15, 60, 240)),
            ("accepted", accepted, "later", (200,)),
            ("prompt", self._waited < 48, "days", (4, 60)),
            ("visits", new_day, "days", (15, 60)),
            ("well received", records.past.well_received[records.edges], "days", (60,)),
        ):
            faded |= {(what, life, unit): faded["answers", life, unit] * counted for life in lives}
        return {memory: log1p(4 * records.per_user(weights)) for memory, weights in faded.items()}

    def _career(self) -> dict[str, Floats]:
        records = self._records
        first, last = (records.days_ago[each] for each in (records.starts, records.starts + records.lengths - 1))
        accepted = records.per_user(records.past.accepted[records.edges].astype(np.float32))
        return {
            "answers": log1p(4 * records.counts) - 1,
            "accepted": log1p(4 * accepted) - 1,
            "days since first": log1p(first) / 2 - 2,
            "answers since first": np.log(self._later[records.starts]) / 2 - 3,
            "days active": log1p(first - last) / 2 - 1,
        }

    def _reception(self) -> dict[str, Floats]:
        past, edges = self._records.past, self._records.edges
        scores = past.scores[edges].astype(np.float32)
        return {
            "share accepted": 4 * self._above_average(past.accepted[edges].astype(np.float32)),
            "share well received": 4 * self._above_average(past.well_received[edges].astype(np.float32)),
            "share downvoted": 4 * self._above_average((scores < 0).astype(np.float32)),
            "votes": 2 * self._above_average(log1p(scores.clip(0))),
            "delay": self._above_average(np.log(self._waited + np.float32(0.2))),
            "share within a day": 3 * self._above_average((self._waited < 24).astype(np.float32)),
            "share within an hour": 3 * self._above_average((self._waited < 1).astype(np.float32)),
        }

    def _asking(self) -> dict[str, Floats]:
        past = self._records.past
        recent = slice(np.searchsorted(past.asked, past.end - 240 * DAY), None)
        slots = rows_of(past.asker_ids[recent], past.user_ids) + 1  # slot 0 collects those who never answered
        days = (past.end - past.asked[recent]).astype(np.float32) / DAY
        counts = {life: np.bincount(slots, fading(days, life), self._records.users + 1)[1:] for life in (1, 30)}
        return {f"questions, {life} days": log1p(2 * count.astype(np.float32)) for life, count in counts.items()}

    def _habits(self, clock: int | None) -> dict[str, Floats]:
        """How much more than others a person answers at this time of day and week."""
        now = (clock or 0) / HOUR

        def around(hours_later: float, sharpness: float) -> Floats:
            return np.exp(sharpness * np.cos((_HOURS + 0.5 - now - hours_later) * np.pi / 12), dtype=np.float32)

        habits = {
            "answers questions of this hour": (around(0, 3), self._asked_hours),
            "answers in the next hours": (around(2, 5), self._answered_hours),
            "answers later in the day": (around(7, 2), self._answered_hours),
            "answers on such days": ((_WEEKEND[int(now) % _WEEK_HOURS] == _WEEKEND) + 0.2, self._answered_hours),
        }
        if clock is None:
            return dict.fromkeys(habits, np.zeros(self._records.users, np.float32))
        lifts = {}
        for name, (table, hours) in habits.items():
            sums = self._records.per_user(self._weights * table.astype(np.float32)[hours])
            lifts[name] = 2 * np.log((sums * (self._recent.sum() / sums.sum()) + 2) / (self._recent + 2))
        return lifts

    def _above_average(self, values: Floats) -> Floats:
        """A person's recent mean less the site's, shrunk as if they had two more average answers."""
        sums = self._records.per_user(self._weights * values)
        return (sums - self._recent * (sums.sum() / self._recent.sum())) / (self._recent + 2)
