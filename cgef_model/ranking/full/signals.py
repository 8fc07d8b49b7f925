"""Everything that the full model knows about each person for one question. Training and serving share this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cgef_model.ranking.full.availability import Availability
from cgef_model.ranking.full.channel import Channel
from cgef_model.ranking.full.graph import GraphWeights, LiveGraph
from cgef_model.ranking.full.records import Records
from cgef_model.ranking.full.topic import Topic, closeness
from cgef_model.ranking.scorer import Asked, Walks
from cgef_model.settings import FullSettings
from cgef_model.store.history import Floats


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

    def __init__(self, asked: Asked, weights: GraphWeights, settings: FullSettings, timeless: bool = False) -> None:
        self.records, self._settings = Records(asked.past, timeless), settings
        self._availability = Availability(self.records)
        self._topic, self._graph = Topic(self.records), LiveGraph(weights, self.records, asked)
        self._timed: dict[tuple[int, int | None], dict[str, Floats]] = {}

    def signals(self, asked: Asked, gap: int, clock: int | None) -> Signals:
        """A part that the settings remove is there, with zeros."""
        settings, kernels = self._settings, closeness(asked)
        timed = self._timed.get((gap, clock)) or self._availability.signals(gap, clock)
        self._timed = {(gap, clock): timed}
        given = {"tags given": kernels["tags"].any(), "asker given": bool(asked.query.asker_id)}
        availability = timed | {name: np.full(self.records.users, value, np.float32) for name, value in given.items()}
        topic = self._topic.channels(kernels)
        return Signals(
            availability if settings.availability else {name: 0 * each for name, each in availability.items()},
            self._graph.channels(asked, kernels, settings.layers if settings.graph else -1),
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

    def __init__(self, weights: GraphWeights, settings: FullSettings) -> None:
        self._weights, self._settings = weights, settings
        self._latest: dict[tuple[int, int, bool], Moment] = {}

    def of(self, asked: Asked, timeless: bool = False) -> Moment:
        key = len(asked.past.question_ids), len(asked.past.answer_ids), timeless
        moment = self._latest.get(key) or Moment(asked, self._weights, self._settings, timeless)
        self._latest = {key: moment}
        return moment
