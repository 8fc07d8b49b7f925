"""Past questions put to the signals as if they were new, for learning how the parts combine."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from cgef_model.evaluation.groups import Groups
from cgef_model.parallel import in_parallel
from cgef_model.ranking.full.chance import circumstances
from cgef_model.ranking.full.graph import GraphWeights
from cgef_model.ranking.full.records import answer_quality
from cgef_model.ranking.full.signals import Moments, Signals
from cgef_model.ranking.question_encoding import BATCH, compare
from cgef_model.ranking.scorer import Asked
from cgef_model.results import Query
from cgef_model.settings import FullSettings
from cgef_model.store.history import Floats, History, Ints
from cgef_model.store.vectors import TitleVectors
from cgef_model.times import DAY

LIKELY, OTHERS = 64, 32  # people kept per example: the likeliest, and a sample that stands for the rest
ABSENT = -1e4
_TITLE_ONLY, _NO_CLOCK = 0.3, 0.15
_STALE_PER_CUT = 4  # stale examples share their facts, which are most of the cost


class Case(NamedTuple):
    """A question, seeing the facts before `cut`."""

    row: int
    cut: int
    title_only: bool = False
    clock: bool = True


@dataclass(frozen=True)
class Examples:
    tables: Floats  # [examples, signals, people], half precision
    log_weights: Floats  # [examples, people]: how many people each stands for; ABSENT pads
    labels: Floats  # [examples, people]: the quality of their answer, or 0
    user_rows: Ints  # [examples, people]
    rows: Ints  # [examples]
    stale_days: Floats  # [examples]
    contexts: Floats  # [examples, 2]: the circumstances that a chance depends on

    def only(self, keep: np.ndarray) -> "Examples":
        return Examples(*(getattr(self, each.name)[keep] for each in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))


def longest_gap(history: History) -> int:
    """The stalest data that a model of this history learns to allow for."""
    return min(2 * 365 * DAY, (history.end - int(history.asked[0])) // 3)


class Rehearsal:
    def __init__(self, history: History, vectors: TitleVectors, weights: GraphWeights, settings: FullSettings) -> None:
        self._history, self._vectors, self._weights = history, vectors, weights
        self._moments = Moments(weights, vectors, settings)
        self._random = np.random.default_rng(settings.seed)
        self._edges_of = Groups(history.question_rows)
        self._quality = answer_quality(history, upvoted=0.6, unvoted=0.2)  # as a label, acceptance counts for more
        self.names: list[str] = []

    def cases(self, rows: Ints, count: int) -> list[Case]:
        """Up to `count` cases from these questions, half fresh and half stale, with details left out at random."""
        history, random = self._history, self._random
        rows = rows[history.asked[rows] > history.answered[0]]
        fresh, stale = (np.sort(random.permutation(rows)[: count // 2]).tolist() for _ in range(2))
        cuts = [(row, int(history.asked[row])) for row in fresh]
        earliest = int(history.answered[len(history.answered) // 20]) + 1
        for start in range(0, len(stale), _STALE_PER_CUT):
            asked = int(history.asked[stale[start]])
            cut = min(asked, max(earliest, asked - int(longest_gap(history) * random.random() ** 3)))
            cuts += [(row, cut) for row in stale[start : start + _STALE_PER_CUT]]
        return [Case(row, cut, random.random() < _TITLE_ONLY, random.random() >= _NO_CLOCK) for row, cut in cuts]

    def signals(self, cases: Sequence[Case]) -> Generator[tuple[Signals, Floats], None, None]:
        """Each case's signals and circumstances, computed by the code that serves."""
        return in_parallel(self._signals, zip(cases, self._compared(cases), strict=True))

    def examples(self, cases: Sequence[Case], report: Callable[[float], None]) -> Examples:
        found = []
        for case, (signals, context) in zip(cases, self.signals(cases), strict=True):
            found.append(self._example(case, signals, context))
            report(len(found) / len(cases))
        return Examples(*map(np.array, zip(*found, strict=True)))

    def _compared(self, cases: Sequence[Case]) -> Iterator[Asked]:
        for start in range(0, len(cases), BATCH):
            batch = cases[start : start + BATCH]
            encoded = self._vectors.dense(np.array([case.row for case in batch]))
            queries = [self._query(case) for case in batch]
            yield from compare(queries, encoded, self._history, self._vectors, self._weights.directions, with_tags=True)

    def _signals(self, pair: tuple[Case, Asked]) -> tuple[Signals, Floats]:
        case, asked = pair
        now = int(self._history.asked[case.row])
        gap = now - asked.past.end
        signals = self._moments.of(asked).signals(asked, gap, now if case.clock else None)
        self.names = signals.names
        return signals, circumstances(asked.past, gap)

    def _query(self, case: Case) -> Query:
        if case.title_only:
            return Query("-", as_of=case.cut)
        asker_id = int(self._history.asker_ids[case.row]) or None
        return Query("-", self._history.tags_of(case.row), asker_id=asker_id, as_of=case.cut)

    def _example(self, case: Case, signals: Signals, context: Floats) -> tuple[object, ...]:
        history, table = self._history, signals.table
        labels = np.zeros(len(history.user_ids), np.float32)
        edges = self._edges_of[case.row]
        np.maximum.at(labels, history.user_rows[edges], self._quality[edges])
        activity, topic = signals.availability, signals.topic
        promise = activity["answers, 200 later"] + activity["answers, 1000 later"] + 1000 * labels[: table.shape[1]]
        promise = promise + 2 * topic["very like, amount"].value + topic["tags, amount"].value
        people = np.flatnonzero(history.user_ids[: table.shape[1]] != history.asker_ids[case.row])
        if len(people) > LIKELY:
            people = people[np.argpartition(-promise[people], LIKELY)]
        others = self._random.choice(people[LIKELY:], min(OTHERS, len(people[LIKELY:])), replace=False)
        kept = np.concatenate([people[:LIKELY], others])
        log_weights = np.full(LIKELY + OTHERS, ABSENT, np.float32)
        log_weights[: len(kept)] = 0
        log_weights[LIKELY : len(kept)] = np.log(max(1, len(people) - LIKELY) / max(1, len(others)))
        kept = np.pad(kept, (0, len(log_weights) - len(kept)))
        return (
            table[:, kept].astype(np.float16),
            log_weights,
            labels[kept] * (log_weights > ABSENT),
            kept,
            case.row,
            (history.asked[case.row] - case.cut) / DAY,
            context,
        )
