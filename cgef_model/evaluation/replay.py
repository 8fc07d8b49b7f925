"""Replay a site's newest questions to a model that was trained before they were asked."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cgef_model.errors import InputError
from cgef_model.evaluation.baselines import SimpleLists
from cgef_model.evaluation.comparison import compare, summarise
from cgef_model.evaluation.groups import Groups
from cgef_model.evaluation.metrics import estimate
from cgef_model.evaluation.outcomes import TOP, AnswerKey, Outcomes
from cgef_model.evaluation.past_model import MOST_QUESTIONS, PastModel, past_model
from cgef_model.evaluation.report import CGEF, Calibration, Regime, ReplayReport, save_report
from cgef_model.evaluation.scratch import encode_titles
from cgef_model.progress import Progress, Step, silent
from cgef_model.ranking.finder import Finder
from cgef_model.records import Question
from cgef_model.results import Query
from cgef_model.routing.question_lookup import query_of
from cgef_model.settings import Settings
from cgef_model.store.facts import Facts
from cgef_model.store.history import Flags, Floats, History, Ints, rows_of
from cgef_model.store.site import Site
from cgef_model.times import DAY


@dataclass(frozen=True)
class Replayed:
    """The questions put to the model, in time order, the never-answered included."""

    history: History  # the whole site's
    rows: Ints
    queries: list[Query]
    answered: Flags  # by someone other than the asker
    waited: Flags  # over a day for the first answer by anyone
    title_only: bool


def evaluate(
    site: Site,
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    cut: int | None = None,
    most: int = MOST_QUESTIONS,
    title_only: bool = False,
    save: bool = True,
) -> ReplayReport:
    """Train before `cut`, then rank everyone for the later questions, with frozen facts and with fresh ones.

    Without `settings`, those of the site's model are used. With `save`, this becomes the site's latest report.
    """
    if most < 1:
        raise InputError(f"Replay at least one question, not {most}.")
    with past_model(site, cut, settings, progress) as past:
        report = replay(past, choose_questions(past.facts, past.cut, most, title_only), progress)
        if save:
            save_report(site, report)
    return report


def query_as_asked(question: Question, title_only: bool = False) -> Query:
    """A question of the site as a new one, at the moment it was asked."""
    query = replace(query_of(question), as_of=question.created, question_id=None)
    return Query(query.title, as_of=query.as_of) if title_only else query


def choose_questions(facts: Facts, cut: int, most: int = MOST_QUESTIONS, title_only: bool = False) -> Replayed:
    """The questions from `cut` on. If over `most` were answered, an even spread that holds `most` such."""
    history = facts.history
    rows = np.flatnonzero(history.asked >= cut)
    answered = np.isin(rows, history.question_rows)
    share = min(1.0, most / max(1, int(answered.sum())))
    rows = np.sort(np.concatenate([_spread(rows[answered], share), _spread(rows[~answered], share)]))
    ids = history.question_ids[rows].tolist()
    questions = facts.questions(ids)
    first_answers = dict(
        facts.select(
            "SELECT q.id, min(a.created) FROM questions q JOIN answers a ON a.question_id = q.id "
            "WHERE q.created >= ? GROUP BY q.id",
            cut,
        )
    )
    return Replayed(
        history=history,
        rows=rows,
        queries=[query_as_asked(questions[id], title_only) for id in ids],
        answered=np.isin(rows, history.question_rows),
        waited=np.array([first_answers.get(id, 0) for id in ids]) > history.asked[rows] + DAY,
        title_only=title_only,
    )


def replay(past: PastModel, questions: Replayed, progress: Progress = silent) -> ReplayReport:
    """Rank with the frozen facts, catch up, and rank again. `past` must not have caught up yet."""
    key = AnswerKey(questions.history, questions.rows[questions.answered])
    models = {"stale": _ask(past.site, questions, key, progress, "Replaying stale")}
    past.catch_up(progress)
    models["fresh"] = _ask(past.site, questions, key, progress, "Replaying fresh")

    progress(Step("Comparing", 0, None, "simple lists"))
    lists = SimpleLists(questions.history, encode_titles(past.site, past.facts))
    waited, regimes = questions.waited[questions.answered], {}
    for name, (own, calibration) in models.items():
        outcomes = {CGEF: own} | key.mark_lists(lists, past.cut if name == "stale" else None)
        slow = compare({ranker: each.only(waited) for ranker, each in outcomes.items()}) if waited.any() else None
        regimes[name] = Regime(compare(outcomes), slow, calibration)
    return ReplayReport(
        site=past.site.name,
        model=past.card.model,
        settings=past.card.settings,
        evaluated_at=int(time.time()),
        cut=past.cut,
        data_until=past.facts.meta["data_until"],
        title_only=questions.title_only,
        asked=len(questions.rows),
        summary=summarise(regimes["fresh"].answered, regimes["stale"].answered, past.cut),
        **regimes,
    )


def _spread(rows: Ints, share: float) -> Ints:
    return rows[np.linspace(0, len(rows) - 1, round(share * len(rows))).round().astype(np.int64)]


def _ask(
    site: Site, questions: Replayed, key: AnswerKey, progress: Progress, stage: str
) -> tuple[Outcomes, Calibration | None]:
    history = questions.history
    edges_of = Groups(history.question_rows)
    chances: list[tuple[float, float]] = []  # per question: the top five's mean stated chance, and how many answered

    def rank_each(finder: Finder) -> Iterator[Floats]:
        site_rows = rows_of(finder.history.user_ids, history.user_ids)
        for index, (row, ranking) in enumerate(zip(questions.rows, finder.rank_all(questions.queries), strict=True)):
            progress(Step(stage, index, len(questions.rows)))
            ranked = site_rows[ranking.user_rows]
            if (chance := ranking.chance) is not None and len(ranked):
                answerers = history.user_rows[edges_of[row]]
                chances.append((float(chance[:TOP].mean()), float(np.isin(ranked[:TOP], answerers).mean())))
            if questions.answered[index]:
                scores = np.full(len(history.user_ids), -np.inf)
                scores[ranked] = ranking.scores
                yield scores
        progress(Step(stage, len(questions.rows), len(questions.rows)))

    with Finder(site) as finder:
        outcomes = key.mark(rank_each(finder))
    if not chances:
        return outcomes, None
    stated, observed = np.array(chances).T
    return outcomes, Calibration(len(chances), float(stated.mean()), estimate(observed))
