"""Score everyone with the full model."""

import time

import numpy as np

from cgef_model.errors import InputError, StoreError
from cgef_model.parallel import for_each
from cgef_model.ranking.full.chance import chance_features, chances, circumstances
from cgef_model.ranking.full.combiner import gate
from cgef_model.ranking.full.graph import GraphWeights
from cgef_model.ranking.full.records import Records
from cgef_model.ranking.full.signals import Moment, Moments, Signals
from cgef_model.ranking.scorer import Asked, Scores, Walks
from cgef_model.results import RankBy
from cgef_model.settings import FullSettings
from cgef_model.store.history import Floats
from cgef_model.store.model_folder import Model
from cgef_model.store.vectors import TitleVectors
from cgef_model.times import DAY, HOUR

LAYERS = 3
_PEOPLE_AT_ONCE = 2048  # their hidden units stay in the processor's cache
_REGULAR_PLACE = 20  # in order of availability
_FIT_SHARPNESS = 3  # without availability the scores lie closer together, and every strength would read as weak
_STILL_NEW = DAY  # the chance is calibrated on questions that have just been asked


class FullScorer:
    reads_details = True

    def __init__(self, model: Model, vectors: TitleVectors) -> None:
        assert isinstance(model.settings, FullSettings)
        self._arrays, self._settings = model.arrays, model.settings
        self._weights = GraphWeights.read(model.arrays)
        self._longest_gap = int(model.card.numbers["longest_gap"])
        self._moments = Moments(self._weights, vectors, model.settings)
        self._gated: tuple[object, dict[object, tuple[Floats, Floats]]] = None, {}
        self.directions = self._weights.directions

    def score(self, asked: Asked, by: RankBy) -> Scores:
        past = asked.past
        if by == "fit" and not (self._settings.graph or self._settings.topic):
            raise InputError("This model has neither a graph nor a topic part, so it cannot rank by fit.")
        if not len(past.user_ids):
            return Scores({"graph": np.zeros(0)}, lambda row, hops: Walks((), np.zeros(0)), 0)
        moment = self._moments.of(asked, timeless=by == "fit")
        # Whole hours, so that a suggestion and its explanation a minute later have the same score.
        now = int(time.time()) // HOUR * HOUR if asked.query.as_of is None else asked.query.as_of
        gap = max(0, now - past.end)
        calibrated = gap <= self._longest_gap
        created = asked.query.created if asked.own_row is None else past.asked[asked.own_row]
        is_new = created is None or now - created <= _STILL_NEW
        clock = now if is_new and (calibrated or asked.query.as_of is not None) else None
        signals = moment.signals(asked, min(gap, self._longest_gap), clock)
        if signals.names != self._arrays["signal_names"].tolist():
            raise StoreError("This model was trained on other signals than this cgef has. Run `cgef train`.")
        if by == "fit":
            parts, gates = self._fit(signals, moment.records)
        else:
            parts, gates = self._combined(signals, (moment, gap, clock))
        parts = {name: part for name, part in parts.items() if getattr(self._settings, name)}
        chance = self._chance(asked, parts, gap) if by == "chance" and calibrated and is_new else None
        return Scores(parts, lambda row, hops: moment.walks(signals, gates[:, row], row, hops), LAYERS, chance)

    def _combined(self, signals: Signals, when: tuple[Moment, int, int | None]) -> tuple[dict[str, Floats], Floats]:
        """The three parts, and the gates. At one time those vary only with whether tags and an asker are given."""
        latest, known = self._gated
        if latest != when:
            self._gated = _, known = when, {}
        given = tuple(signals.availability[name][0] for name in ("tags given", "asker given"))
        if given not in known:
            known[given] = self._gate(list(signals.availability.values()))
        availability, gates = known[given]
        return _subject_parts(signals, gates) | {"availability": availability}, gates

    def _gate(self, signals: list[Floats]) -> tuple[Floats, Floats]:
        people = len(signals[0])
        gated = np.empty((len(self._arrays["output"]), people), np.float32)

        def fill(start: int) -> None:
            block = slice(start, start + _PEOPLE_AT_ONCE)
            table = np.stack([each[block] for each in signals], dtype=np.float32)
            gated[0, block], gated[1:, block] = gate(self._arrays, table)

        for_each(people * len(signals), fill, range(0, people, _PEOPLE_AT_ONCE))
        return _above_a_regular(gated[0]), gated[1:]

    def _fit(self, signals: Signals, records: Records) -> tuple[dict[str, Floats], Floats]:
        """The same gates for everyone, over answers that do not fade, but smaller for the poorly received."""
        gates = _FIT_SHARPNESS * self._arrays["typical_gates"][:, None] * records.standing
        return _subject_parts(signals, gates), gates

    def _chance(self, asked: Asked, parts: dict[str, Floats], gap: int) -> Floats:
        scores = np.array(list(parts.values()), np.float64).sum(axis=0)
        others = scores[asked.past.user_ids != (asked.query.asker_id or 0)]
        log_total = others.max() + np.log(np.exp(others - others.max()).sum()) if len(others) else 0.0
        return chances(chance_features(scores - log_total, circumstances(asked.past, gap)), self._arrays["chance"])


def _above_a_regular(availability: Floats) -> Floats:
    """Availability has no natural zero, so it is measured from a regular's."""
    place = min(_REGULAR_PLACE, len(availability) // 2)
    return availability + np.partition(-availability, place)[place]


def _subject_parts(signals: Signals, gates: Floats) -> dict[str, Floats]:
    parts = {name: np.zeros(gates.shape[1], np.float32) for name in ("graph", "topic")}
    for index, channel in enumerate(signals.channels):
        parts["graph" if index < len(signals.graph) else "topic"] += gates[index] * channel.value
    return parts
