"""Who fits a question that the regulars passed over, and how strongly."""

from dataclasses import dataclass

import numpy as np

from cgef_model.evaluation.groups import Groups
from cgef_model.ranking.finder import Finder, Ranking
from cgef_model.ranking.scorer import Asked
from cgef_model.store.history import Flags, Floats, Ints

RELATED_DEVIATIONS = 3.0  # of title similarity above the mean, less up to one for shared tags


@dataclass(frozen=True)
class Fits:
    """The people who fit one question, strongest first, as parallel arrays."""

    user_rows: Ints
    strength: Floats
    parts: dict[str, Floats]
    edges: Ints  # each one's closest well-received answer


class SubjectMatch:
    """Finds people's well-received answers to questions on the same subject as a new one."""

    def __init__(self, finder: Finder) -> None:
        self._history = history = finder.history
        self._least_similarity = finder.model.card.numbers["unfamiliar_below"]
        self._good_edges = np.flatnonzero(history.well_received)
        self._good_by_question = Groups(history.question_rows[self._good_edges])
        self._pairs_by_tag = Groups(history.tag_rows)
        self._tag_rows = {name: row for row, name in enumerate(history.tag_names)}

    def fits(self, ranking: Ranking, available: Flags, most: int) -> Fits:
        """The `most` strongest of those who fit.

        They are ranked, `available` ([users]), at least as strong as the average, and answered a related question well.
        """
        parts = ranking.everyone.parts
        strength = ranking.strength
        edges = self.closest_answers(ranking.asked, related_only=True)[ranking.user_rows]
        places = np.flatnonzero(
            (edges >= 0) & available[ranking.user_rows] & (strength * len(strength) >= strength.sum())
        )
        places = places[np.argsort(-strength[places], kind="stable")[:most]]
        rows = ranking.user_rows[places]
        return Fits(
            user_rows=rows,
            strength=strength[places],
            parts={name: part[rows] for name, part in parts.items()},
            edges=edges[places],
        )

    def closest_answers(self, asked: Asked, *, related_only: bool) -> Ints:
        """[users]: the edge of each one's well-received answer that is closest in subject, or -1."""
        closeness = asked.standard_similarity + self._shared_tags(asked)
        wanted = np.ones(len(closeness), bool)
        if related_only:
            # Some titles stand out from the rest even for a question that is like none of them, hence the floor.
            wanted = (closeness >= RELATED_DEVIATIONS) & (asked.similarity >= self._least_similarity)
        if asked.own_row is not None:
            wanted[asked.own_row] = False
        rows = np.flatnonzero(wanted)
        edges = self._good_edges[self._good_by_question.pairs(rows[np.argsort(-closeness[rows], kind="stable")])[1]]
        edges = edges[edges < len(asked.past.user_rows)]
        owners, firsts = np.unique(self._history.user_rows[edges], return_index=True)
        closest = np.full(len(self._history.user_ids), -1)
        closest[owners] = edges[firsts]
        return closest

    def _shared_tags(self, asked: Asked) -> Floats:
        """[past questions]: the share of the new question's tags that each has. All of them count one deviation."""
        shared = np.zeros(len(self._history.question_ids), np.float32)
        for tag in asked.query.tags:
            pairs = self._pairs_by_tag[self._tag_rows.get(tag, -1)]
            shared[self._history.tagged_rows[pairs]] += 1 / len(asked.query.tags)
        return shared[: len(asked.similarity)]
