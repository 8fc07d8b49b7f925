"""Score a model as the paper does: the accepted answerer's place among 20 candidates, over several seeds."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cgef_model.errors import InputError
from cgef_model.evaluation.baselines import RECENTLY_ACCEPTED, SimpleLists, recently_accepted
from cgef_model.evaluation.metrics import Estimate, estimate, first_rank, hit, ndcg, reciprocal_rank
from cgef_model.evaluation.paper_split import Case, PaperSplit, Part, Statistics, paper_split
from cgef_model.evaluation.past_model import makes_own_encoder, own_settings
from cgef_model.evaluation.report import CGEF
from cgef_model.evaluation.scratch import encode_titles, load_facts, scratch_site
from cgef_model.progress import Progress, Step, silent
from cgef_model.ranking.finder import Finder
from cgef_model.records import Question
from cgef_model.settings import Settings
from cgef_model.store.facts import Facts
from cgef_model.store.history import Floats, Ints, rows_of
from cgef_model.store.site import Site
from cgef_model.training.train import train

SEEDS = 5
_ANSWER_GROUPS = ((1, 5), (6, 15), (16, 50), (51, None))


@dataclass(frozen=True)
class SeedEstimate(Estimate):
    """A mean over seeds and questions. The interval is over questions."""

    spread: float  # the standard deviation over seeds; 0 for one seed, and for a simple list


@dataclass(frozen=True)
class PaperFigures:
    mrr: SeedEstimate
    p_at_1: SeedEstimate
    ndcg_at_10: SeedEstimate


@dataclass(frozen=True)
class ExpertGroup:
    """The questions whose accepted answerer has from `fewest` to `most` answers in training."""

    fewest: int
    most: int | None
    questions: int
    p_at_1: dict[str, float]  # by ranker; empty without questions


@dataclass(frozen=True)
class PaperReport:
    site: str
    model: str
    settings: dict[str, Any]  # of the first seed
    seeds: tuple[int, ...]
    split: Part
    statistics: Statistics
    rankers: dict[str, PaperFigures]  # CGEF, then the simple lists
    by_answers: tuple[ExpertGroup, ...]


def evaluate_paper(
    site: Site,
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    seeds: int = SEEDS,
    part: Part = "test",
) -> PaperReport:
    """The paper's protocol on a site's facts; by default with the paper's model. The site's own model is left alone."""
    settings = settings or own_settings(site, "paper")
    with Facts(site.facts_file) as facts:
        split = paper_split(facts, settings.since)
    with scratch_site(site, keep_vectors=not makes_own_encoder(settings)) as scratch:
        return score_split(scratch, split, settings, progress, seeds=seeds, part=part)


def score_split(
    scratch: Site,
    split: PaperSplit,
    settings: Settings,
    progress: Progress = silent,
    *,
    seeds: int = SEEDS,
    part: Part = "test",
) -> PaperReport:
    """Train once per seed, counting up from the settings' own. The facts and model of `scratch` are replaced."""
    cases: list[Case] = getattr(split, part)
    if seeds < 1:
        raise InputError(f"Train with at least one seed, not {seeds}.")
    if not cases:
        raise InputError(f"The {part} part is empty: each of its questions brings a new expert. Try a larger site.")
    runs = [replace(settings, seed=settings.seed + number) for number in range(seeds)]
    load_facts(scratch, split.training, split.host)
    cards, own = [], []
    for number, run in enumerate(runs, 1):
        labelled = _labelled(progress, f"seed {number} of {seeds}")
        cards.append(train(scratch, run, labelled))
        own.append(_model_ranks(scratch, cases, labelled))
    lists, answers = _list_ranks(scratch, split, cases)
    ranks = {CGEF: np.array(own)} | lists
    return PaperReport(
        site=scratch.name,
        model=settings.model,
        settings=cards[0].settings,
        seeds=tuple(run.seed for run in runs),
        split=part,
        statistics=split.statistics,
        rankers={name: _figures(each) for name, each in ranks.items()},
        by_answers=tuple(_group(ranks, answers, *bounds) for bounds in _ANSWER_GROUPS),
    )


def candidate_rank(case: Case, user_ids: Ints, scores: Floats) -> float:
    """The accepted answerer's place among the candidates. Ties count against them, and the unscored come last."""
    rows = rows_of(np.array(case.candidates), user_ids)
    place = first_rank(np.append(scores, -np.inf)[rows], [case.candidates.index(case.accepted)])
    return min(place, len(case.candidates))


def _labelled(progress: Progress, label: str) -> Progress:
    return lambda step: progress(replace(step, detail=", ".join(filter(None, [label, step.detail]))))


def _model_ranks(scratch: Site, cases: list[Case], progress: Progress) -> list[float]:
    ranks = []
    with Finder(scratch) as finder:
        for case in cases:
            ranking = finder.rank(case.query)
            ranks.append(candidate_rank(case, ranking.user_ids, ranking.scores))
            progress(Step("Ranking", len(ranks), len(cases)))
    return ranks


def _list_ranks(scratch: Site, split: PaperSplit, cases: list[Case]) -> tuple[dict[str, Floats], Ints]:
    """Each simple list's ranks, as [1, cases], and the number of training answers by each accepted answerer."""
    with Facts(scratch.facts_file) as facts:
        ((last_id,),) = facts.select("SELECT max(id) FROM (SELECT id FROM questions UNION ALL SELECT id FROM answers)")
        after = facts.history.end + 1
    ids = np.arange(len(cases)) + last_id + 1
    unanswered = [
        Question(id, after, None, case.query.title, " ".join(case.query.tags), 0, None, None, None)
        for id, case in zip(ids.tolist(), cases, strict=True)
    ]
    load_facts(scratch, [*split.training, *unanswered], split.host)
    with Facts(scratch.facts_file) as facts:
        history, vectors = facts.history, encode_titles(scratch, facts)
    ranks: dict[str, list[float]] = {}
    blind = {RECENTLY_ACCEPTED: recently_accepted(history)}
    for case, lists in zip(
        cases, SimpleLists(history, vectors).scores(rows_of(ids, history.question_ids)), strict=True
    ):
        for name, scores in (lists | blind).items():
            ranks.setdefault(name, []).append(candidate_rank(case, history.user_ids, scores))
    answers = np.append(np.bincount(history.user_rows), 0)
    labels = rows_of(np.array([case.accepted for case in cases]), history.user_ids)
    return {name: np.array([each]) for name, each in ranks.items()}, answers[labels]


def _figures(ranks: Floats) -> PaperFigures:
    def over_seeds(values: Floats) -> SeedEstimate:
        spread = float(values.mean(axis=1).std(ddof=1)) if len(values) > 1 else 0.0
        return SeedEstimate(**vars(estimate(values.mean(axis=0))), spread=spread)

    return PaperFigures(*map(over_seeds, (reciprocal_rank(ranks), hit(ranks, 1), ndcg(ranks))))


def _group(ranks: dict[str, Floats], answers: Ints, fewest: int, most: int | None) -> ExpertGroup:
    inside = (answers >= fewest) & (answers <= (most or np.inf))
    p_at_1 = {name: float(hit(each[:, inside], 1).mean()) for name, each in ranks.items() if inside.any()}
    return ExpertGroup(fewest, most, int(inside.sum()), p_at_1)
