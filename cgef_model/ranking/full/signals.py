"""Everything that the full model knows about each person for one question. Training and serving share this."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from cgef_model.parallel import side_by_side
from cgef_model.ranking.full.availability import Availability
from cgef_model.ranking.full.channel import Channel
from cgef_model.ranking.full.graph import GraphWeights, LiveGraph
from cgef_model.ranking.full.records import Records
from cgef_model.ranking.full.topic import Topic, closeness
from cgef_model.ranking.scorer import Asked, Walks
from cgef_model.settings import FullSettings
from cgef_model.store.history import Floats
from cgef_model.store.vectors import TitleVectors


@dataclass(frozen=True)
class Signals:
    availability: dict[str, Floats]  # each [users]
    graph: dict[str, Channel]
    topic: dict[str, Channel]

    @cached_property
    def channels(self) -> list[Channel]:
        return [*self.graph.values(), *self.topic.values()]

    @property
    def names(self) -> list[str]:
        return [*self.availability, *self.graph, *self.topic]

    @cached_property
    def table(self) -> Floats:
        """[signals, users], in the order of `names`."""
        return np.stack([*self.availability.values(), *(each.value for each in self.channels)], dtype=np.float32)


class Moment:
    """The work that questions asked on the same facts have in common. There must be at least one answer."""

    def __init__(
        self, records: Records, weights: GraphWeights, question_terms: Callable[[], Floats], settings: FullSettings
    ) -> None:
        self.records, self._settings = records, settings
        self._availability, subject = side_by_side(
            len(records.edges),
            lambda: Availability(records),
            lambda: (Topic(records), LiveGraph(weights, records, question_terms())),
        )
        self._topic, self._graph = subject
        self._timed: dict[tuple[int, int | None], dict[str, Floats]] = {}

    def signals(self, asked: Asked, gap: int, clock: int | None) -> Signals:
        """A part that the settings remove is there, with zeros."""
        settings, kernels = self._settings, closeness(asked)
        timed = self._timed.get((gap, clock)) or self._availability.signals(gap, clock)
        self._timed = {(gap, clock): timed}
        given = {"tags given": kernels["tags"].any(), "asker given": bool(asked.query.asker_id)}
        availability = timed | {name: np.full(self.records.users, value, np.float32) for name, value in given.items()}
        learned, rest = side_by_side(
            len(self.records.edges),
            lambda: self._graph.learned_channels(asked),
            lambda: (self._graph.other_channels(asked, kernels), self._topic.channels(kernels)),
        )
        others, topic = rest
        layers = settings.layers if settings.graph else -1
        return Signals(
            availability if settings.availability else {name: 0 * each for name, each in availability.items()},
            {name: each if each.hops <= layers else each.silenced() for name, each in (learned | others).items()},
            topic if settings.topic else {name: each.silenced() for name, each in topic.items()},
        )

    def walks(self, signals: Signals, gates: Floats, user_row: int, hops: int) -> Walks:
        """Every channel's walks of this length as one set, given each channel's weight for this person."""
        records, own = self.records, self.records.of(user_row)
        weighted = [
            (gate * channel.bend(user_row), channel)
            for gate, channel in zip(gates, signals.channels, strict=True)
            if channel.hops == hops
        ]
        if hops > 1:
            onwards = self._question_attention.copy()
            onwards[records.edges[own]] = 0
            match = np.sum([factor * channel.far for factor, channel in weighted], axis=0)
            return Walks((self._user_attention, onwards, self._user_attention)[:hops], match)
        questions, attention = records.question_rows[own], self._graph.of_users[own]
        match = np.zeros(records.questions)
        for factor, channel in weighted:
            weights = 1 if channel.weights is None else channel.weights[own] / attention
            match[questions] += factor * channel.far[questions] * weights
        return Walks((self._user_attention,), match)

    @cached_property
    def _user_attention(self) -> Floats:
        return self.records.by_edge(self._graph.of_users)

    @cached_property
    def _question_attention(self) -> Floats:
        return self.records.by_edge(self._graph.of_questions)


class Moments:
    """Makes the Moment for a question, and keeps the latest for the next. Threads may share it."""

    def __init__(self, weights: GraphWeights, vectors: TitleVectors, settings: FullSettings) -> None:
        self._weights, self._settings = weights, settings
        self._question_terms = cache(partial(weights.question_terms, vectors.project))
        self._latest: dict[tuple[int, int, bool], Moment] = {}

    def of(self, asked: Asked, timeless: bool = False) -> Moment:
        key = len(asked.past.question_ids), len(asked.past.answer_ids), timeless
        moment = self._latest.get(key) or Moment(
            Records(asked.past, timeless), self._weights, self._question_terms, self._settings
        )
        self._latest = {key: moment}
        return moment
