"""The replay, with real training on a made-up site."""

from dataclasses import replace

import numpy as np
import pytest

from cgef_model.evaluation.past_model import own_settings, past_model
from cgef_model.evaluation.replay import choose_questions, evaluate, query_as_asked, replay
from cgef_model.evaluation.report import latest_report
from cgef_model.evaluation.scratch import load_facts
from cgef_model.ranking.finder import Finder
from cgef_model.records import Answer, Comment, Question, User
from cgef_model.settings import make_settings
from cgef_model.store.model_folder import load_model
from cgef_model.store.notes import Notes
from cgef_model.times import DAY
from cgef_model.training.train import train
from tests.evaluation.made_up import START, made_up_records, made_up_site

CUT = START + 180 * DAY
QUICK = make_settings(epochs=1, dimensions=8, snapshots=4, examples=100)
QUICK_PAPER = make_settings("paper", epochs=2, dimensions=8, hidden=8, layers=2, seed=7)


def trained_before_the_cut(records, settings, name):
    with past_model(made_up_site(records, name), CUT, settings) as past:
        arrays = {name: array.tobytes() for name, array in load_model(past.site).arrays.items()}
        return arrays, replace(past.card, trained_at=0, folder="")


def with_another_future(records):
    """Later titles, tags, owners and visits differ, and an old question gets a late answer that is accepted."""
    unsolved = next(each for each in records if isinstance(each, Question) and each.accepted_answer_id is None)
    changed = [
        unsolved._replace(accepted_answer_id=9001, closed=CUT + DAY),
        Answer(9001, unsolved.id, CUT, 3, 50),
        Question(9002, CUT, 1, "How do I store yeast?", "yeast brand-new", 9, None, None, None),
        Comment(unsolved.id, 3, CUT),
    ]
    for record in records:
        if isinstance(record, User):
            changed.append(record._replace(last_visit=CUT + record.id))
        elif record.created < CUT:
            changed += [record] * (record != unsolved)
        elif isinstance(record, Question):
            changed.append(record._replace(title=f"Something else {record.id}", tags="other"))
        else:
            changed.append(record._replace(user_id=2))
    return changed


@pytest.mark.parametrize("settings", [QUICK, QUICK_PAPER], ids=["full", "paper"])
def test_posts_after_the_cut_leave_the_model_unchanged_and_one_before_it_does_not(settings):
    records = made_up_records()
    arrays, card = trained_before_the_cut(records, settings, "first")
    assert trained_before_the_cut(with_another_future(records), settings, "second") == (arrays, card)
    assert trained_before_the_cut([*records, Answer(9001, 1500, CUT - 1, 3, 1)], settings, "third")[0] != arrays


def by_asking(site, records):
    """Hit@5, MRR, and the stated and observed chances, from `suggest` and the raw records."""
    hits, reciprocals, stated, observed = [], [], [], []
    with Finder(site) as finder:
        for question in (each for each in records if isinstance(each, Question) and each.created >= CUT):
            answers = [each for each in records if isinstance(each, Answer) and each.question_id == question.id]
            owners = {each.id: each.user_id for each in answers if each.user_id not in (None, question.asker_id)}
            experts = finder.suggest(query_as_asked(question), top=1000).experts
            ranked = [each.expert.user_id for each in experts]
            answered = [user in owners.values() for user in ranked[:5]]
            hits += [any(answered)] * bool(owners)
            if accepted := owners.get(question.accepted_answer_id):
                reciprocals.append(1 / (ranked.index(accepted) + 1) if accepted in ranked else 0)
            if experts[0].chance is not None:
                stated += [each.chance for each in experts[:5]]
                observed += answered
    return hits, reciprocals, stated, observed


def test_figures_are_what_a_user_would_have_seen():
    records = made_up_records()
    with past_model(made_up_site(records), CUT, QUICK) as past:
        stale = by_asking(past.site, records)
        report = replay(past, choose_questions(past.facts, CUT))
        load_facts(past.site, records)
        fresh = by_asking(past.site, records)
    assert fresh != stale
    for regime, (hits, reciprocals, _, _) in (report.stale, stale), (report.fresh, fresh):
        figures = regime.answered.rankers["cgef"]
        assert (regime.answered.questions, regime.answered.accepted) == (len(hits), len(reciprocals))
        assert (figures.hit_at_5.mean, figures.mrr.mean) == pytest.approx((np.mean(hits), np.mean(reciprocals)))
        assert figures.hit_at_5.mean <= regime.answered.ceiling.hit_at_5 < 1
        assert 0 < regime.waited.questions < regime.answered.questions
    calibration = report.fresh.calibration
    assert calibration.questions == report.asked == 60
    assert (calibration.stated, calibration.observed.mean) == pytest.approx((np.mean(fresh[2]), np.mean(fresh[3])))


def files_of(site):
    return {
        file.relative_to(site.folder).as_posix(): file.read_bytes() for file in site.folder.rglob("*") if file.is_file()
    }


def test_the_sites_model_lends_its_settings_and_is_left_alone_and_mutes_do_not_count():
    site = made_up_site()
    train(site, QUICK_PAPER)
    steps, unmuted = [], evaluate(site, save=False)
    assert latest_report(site) is None
    for user_id in range(1, 31):
        Notes(site).mute(user_id, f"Brewer {user_id}")
    before = files_of(site)
    report = evaluate(site, progress=steps.append)
    after = files_of(site)
    assert after.pop("evaluation.json") and after == before
    assert (report.model, report.settings["layers"], report.settings["seed"]) == ("paper", 2, 7)
    assert (report.fresh, report.stale) == (unmuted.fresh, unmuted.stale)
    assert report.fresh.calibration is None
    assert latest_report(site) == report
    assert "Encoding" not in {step.stage for step in steps}
    assert own_settings(site, "full") == make_settings("full")


def test_a_window_of_recent_questions_moves_back_to_end_at_the_cut():
    with past_model(made_up_site(), CUT, replace(QUICK_PAPER, since=START + 120 * DAY)) as past:
        assert (past.card.questions, past.card.settings["since"]) == (120, START + 60 * DAY)
