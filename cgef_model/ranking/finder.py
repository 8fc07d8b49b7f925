"""Rank a site's experts for a question, and explain each one's score."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from cgef_model.errors import InputError, NotFoundError
from cgef_model.parallel import in_parallel, side_by_side
from cgef_model.ranking import reasons
from cgef_model.ranking.catalogue import Catalogue
from cgef_model.ranking.explanation import paths_to
from cgef_model.ranking.question_encoding import BATCH, compare, question_vectors
from cgef_model.ranking.scorer import Asked, Scorer, Scores
from cgef_model.results import Explanation, Query, RankBy, SimilarQuestion, Suggestion, Suggestions
from cgef_model.store.facts import Facts
from cgef_model.store.history import Flags, Floats, History, Ints
from cgef_model.store.model_folder import Model, load_model
from cgef_model.store.notes import muted_ids, requested_ids
from cgef_model.store.site import Site
from cgef_model.store.vectors import TitleVectors
from cgef_model.times import DAY, iso_date


@dataclass(frozen=True)
class Ranking:
    """Everyone who may be suggested, best first, as parallel arrays."""

    asked: Asked
    everyone: Scores
    user_rows: Ints

    @property
    def user_ids(self) -> Ints:
        return self.asked.past.user_ids[self.user_rows]

    @property
    def scores(self) -> Floats:
        return self.everyone.total[self.user_rows]

    @property
    def parts(self) -> dict[str, Floats]:
        return {name: part[self.user_rows] for name, part in self.everyone.parts.items()}

    @property
    def strength(self) -> Floats:
        """The softmax of the scores: each person's share of the model's belief."""
        odds = np.exp(self.scores - self.scores[:1])
        return odds / odds.sum()

    @property
    def chance(self) -> Floats | None:
        return None if self.everyone.chance is None else self.everyone.chance[self.user_rows]


class Finder:
    """A site's facts and model as they stood when it was opened. Mutes are always current. Not for two threads."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.model = load_model(site)
        self.facts = facts = Facts(site.facts_file)
        _, self.history = side_by_side(
            facts.meta["answers"],
            self.model.encoder.load,  # now, since training may remove its files while this finder is in use
            lambda: facts.history_since(self.model.settings.since),
        )
        self.catalogue = Catalogue(self.facts, self.history)
        self._vectors = TitleVectors(site, self.model.encoder, self.facts, self.history)
        self._scorer = _scorer(self.model, self.history, self._vectors)
        self._latest: tuple[Query, RankBy, Asked, Scores] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.facts.__exit__(kind, error, traceback)

    def close(self) -> None:
        self.facts.close()

    def suggest(
        self,
        query: Query,
        *,
        top: int = 10,
        by: RankBy = "chance",
        active_within: float | None = None,
        similar: int = 5,
    ) -> Suggestions:
        """The `top` experts, and the `similar` past questions most like this one."""
        if top < 1:
            raise InputError(f"Ask for at least one expert, not {top}.")
        ranking = self._ranking(*self._score(query, by), active_within, top)
        asked, experts = ranking.asked, self.describe(ranking, range(min(top, len(ranking.user_rows))))
        data_until = self.facts.meta["data_until"]
        return Suggestions(
            experts=experts,
            similar=self._similar(asked, similar),
            data_until=data_until if query.as_of is None else min(data_until, query.as_of),
            notices=reasons.notices(asked, experts, self.model.card.numbers["unfamiliar_below"]),
        )

    def rank(self, query: Query, *, by: RankBy = "chance", active_within: float | None = None) -> Ranking:
        """Scores without text. `active_within` is in days before the end of the data."""
        return self._ranking(*self._score(query, by), active_within)

    def rank_all(
        self, queries: Iterable[Query], *, by: RankBy = "chance", active_within: float | None = None
    ) -> Iterator[Ranking]:
        """What `rank` gives for each query, in less time."""
        remaining = iter(queries)
        batches = iter(lambda: list(islice(remaining, BATCH)), [])
        return in_parallel(
            lambda asked: self._ranking(asked, self._scorer.score(asked, by), active_within),
            (asked for batch in batches for asked in self._compare(batch, by)),
        )

    def describe(self, ranking: Ranking, positions: Iterable[int]) -> tuple[Suggestion, ...]:
        """The people at these places of a ranking, each with a record and a reason."""
        asked, scores, places = ranking.asked, ranking.everyone, list(positions)
        rows = ranking.user_rows[places].tolist()
        experts = self.catalogue.experts(ranking.user_ids[places].tolist(), asked.past)
        edges = reasons.evidence_edges(asked, scores, rows)
        cited = dict(zip(edges, self.catalogue.answers(edges.values(), asked.past), strict=True))
        suggestions = []
        for row, expert, strength in zip(rows, experts.values(), ranking.strength[places].tolist(), strict=True):
            parts = scores.parts_of(row)
            suggestion = Suggestion(
                expert=expert,
                score=float(scores.total[row]),
                parts=parts,
                strength=strength,
                chance=None if scores.chance is None else float(scores.chance[row]),
                reason=reasons.reason(asked, row, expert, parts, cited.get(row)),
                evidence=cited.get(row),
            )
            suggestions.append(suggestion)
        return tuple(suggestions)

    def explain(self, query: Query, user_id: int, *, by: RankBy = "chance", paths: int | None = 5) -> Explanation:
        """One person's score, with their best `paths` of each length; None lists every walk."""
        asked, scores = self._score(query, by)
        expert = self.catalogue.experts([user_id], asked.past)[user_id]
        if not expert.answers:
            since = self.model.settings.since
            used = f"asked since {iso_date(since)}, where the model starts" if since else "in the data used"
            raise NotFoundError(
                f"{expert.name} ({user_id}) has answered nobody else's question {used}, so there is no score "
                "to explain. `cgef suggest` lists people who have."
            )
        row = int(np.flatnonzero(asked.past.user_ids == user_id)[0])
        if scores.ranked is not None and row not in scores.ranked:
            raise NotFoundError(f"The model was trained before {expert.name} ({user_id}) answered. Run `cgef train`.")
        found = paths_to(self.facts, asked.past, scores, row, paths)
        score = float(scores.total[row])
        return Explanation(expert, score, scores.parts_of(row), found, score - sum(path.contribution for path in found))

    def _score(self, query: Query, by: RankBy) -> tuple[Asked, Scores]:
        if self._latest is None or self._latest[:2] != (query, by):
            (asked,) = self._compare([query], by)
            self._latest = query, by, asked, self._scorer.score(asked, by)
        return self._latest[2:]

    def _compare(self, queries: Sequence[Query], by: RankBy) -> Iterator[Asked]:
        if by not in ("chance", "fit"):
            raise InputError(f"Experts are ranked by chance or by fit, not by {by!r}.")
        details = self._scorer.reads_details
        encoded = question_vectors(queries, self.history, self.model.encoder, self._vectors, details)
        return compare(queries, encoded, self.history, self._vectors, self._scorer.directions, details)

    def _ranking(self, asked: Asked, scores: Scores, active_within: float | None, top: int | None = None) -> Ranking:
        """With `top`, only that many places are sure to be in order."""
        rows = np.flatnonzero(self._eligible(asked, scores, active_within))
        return Ranking(asked, scores, rows[_best_first(scores.total[rows], top)])

    def _eligible(self, asked: Asked, scores: Scores, active_within: float | None) -> Flags:
        past, query = asked.past, asked.query
        requested = () if query.question_id is None else requested_ids(self.site, query.question_id)
        eligible = ~np.isin(past.user_ids, [query.asker_id or 0, *query.answered_by, *muted_ids(self.site), *requested])
        if scores.ranked is not None:
            eligible &= np.isin(np.arange(len(eligible)), scores.ranked)
        if asked.own_row is not None:
            eligible[past.user_rows[past.question_rows == asked.own_row]] = False
        if active_within is not None:
            if not active_within > 0:
                raise InputError(f"The number of days of activity must be above 0, not {active_within}.")
            recent = past.user_rows[past.answered >= past.end - active_within * DAY]
            eligible &= np.bincount(recent, minlength=len(eligible)) > 0
        return eligible

    def _similar(self, asked: Asked, count: int) -> tuple[SimilarQuestion, ...]:
        if count <= 0:
            return ()
        similarity = asked.similarity
        rows = (
            np.argpartition(-similarity, count + 1)[: count + 1]
            if len(similarity) > count + 1
            else np.arange(len(similarity))
        )
        rows = rows[np.lexsort((rows, -similarity[rows]))]
        rows = rows[rows != asked.own_row][:count]
        ids = asked.past.question_ids[rows].tolist()
        questions = self.catalogue.questions(ids, asked.past)
        return tuple(
            SimilarQuestion(questions[id], min(1.0, float(similarity[row]))) for id, row in zip(ids, rows, strict=True)
        )


def _best_first(scores: Floats, top: int | None = None) -> Ints:
    """A stable sort's order, several times sooner: the quick sort's ties are then put in order of position."""
    if top is not None and top < len(scores):
        leading = scores >= np.partition(scores, -top)[-top]
        return np.concatenate([np.flatnonzero(leading)[_best_first(scores[leading])], np.flatnonzero(~leading)])
    order = np.argsort(-scores)
    places = np.cumsum(np.diff(scores[order], prepend=scores[order[:1]]) != 0)
    return np.sort(places * len(order) + order) % max(len(order), 1)


def _scorer(model: Model, history: History, vectors: TitleVectors) -> Scorer:
    if model.card.model == "paper":
        from cgef_model.ranking.paper_scorer import PaperScorer

        return PaperScorer(model, history, vectors)
    from cgef_model.ranking.full.scorer import FullScorer

    return FullScorer(model, vectors)
