"""Sites that are too large to train on whole."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from cgef_model import Finder, Query
from cgef_model.errors import NotFoundError, TrainingError
from cgef_model.evaluation.baselines import SIMILAR_TITLES, SimpleLists
from cgef_model.evaluation.replay import evaluate
from cgef_model.ingest import ingest
from cgef_model.settings import FullSettings
from cgef_model.store.facts import Facts
from cgef_model.store.model_folder import load_model
from cgef_model.store.vectors import TitleVectors
from cgef_model.times import DAY, iso_date
from cgef_model.training import window
from cgef_model.training.train import train
from cgef_tui.summaries import training_sentences
from tests.dump_shapes import shaped
from tests.evaluation.made_up import START, made_up_records, made_up_site

QUICK = FullSettings(examples=100, epochs=1, snapshots=4)
RECENT = replace(QUICK, since=START + 120 * DAY)


def test_a_site_too_large_for_the_machine_trains_on_its_newest_questions_and_says_so(monkeypatch):
    monkeypatch.setattr(window, "MAX_QUESTIONS", 150)
    site, steps = made_up_site(), []
    card = train(site, QUICK, steps.append)
    start = iso_date(START + 90 * DAY)
    assert (card.questions, card.settings["since"]) == (150, START + 90 * DAY)
    assert start in steps[0].detail
    assert any("too large" in each and start in each for each in training_sentences(card))
    with Finder(site) as finder:
        assert np.array_equal(finder.history.question_ids, finder.facts.history.question_ids[90:])
        assert finder.suggest(Query("Where can I buy hops?")).experts
        gone = min({*finder.facts.history.user_ids.tolist()} - {*finder.history.user_ids.tolist()})
        with pytest.raises(NotFoundError, match=f"since {start}"):
            finder.explain(Query("Where can I buy hops?"), gone)


def test_a_start_that_takes_too_much_or_too_little_is_refused_at_once(monkeypatch):
    memory = SimpleNamespace(total=150 * window._BYTES_PER_QUESTION)
    monkeypatch.setattr(window.psutil, "virtual_memory", lambda: memory)
    site, steps = made_up_site(), []
    with pytest.raises(TrainingError, match=f"--since {iso_date(START + 91 * DAY)} or later"):
        train(site, replace(QUICK, since=START + DAY), steps.append)
    with pytest.raises(TrainingError, match="an earlier --since"):
        train(site, replace(QUICK, since=START + 230 * DAY), steps.append)
    assert not steps


def test_titles_before_the_window_are_not_encoded_by_a_later_ingest_or_an_evaluation(tmp_path):
    dump = shaped("folder", made_up_records(), tmp_path)
    site = ingest(dump, settings=RECENT).site
    assert ingest(dump, train=False).newly_encoded == 0
    report = evaluate(site, cut=START + 200 * DAY)
    assert report.settings["since"] == START + 80 * DAY
    with Facts(site.facts_file) as facts:
        assert TitleVectors(site, load_model(site).encoder, facts, facts.history).newly_encoded == 80


def test_the_list_of_similar_titles_reads_a_window_as_it_would_a_site_of_only_those_questions():
    site = made_up_site()
    train(site, RECENT)
    with Facts(site.facts_file) as facts:
        whole, recent = facts.history, facts.history_since(RECENT.since)
        vectors = load_model(site).encode_titles(site, facts)

    def scored(history):
        (lists,) = SimpleLists(history, vectors).scores(np.array([len(history.asked) - 1]))
        return {id: score for id, score in zip(history.user_ids, lists[SIMILAR_TITLES], strict=False) if score > 1e-4}

    assert len(scored(recent)) > 10
    assert scored(whole) == pytest.approx(scored(recent), abs=1e-5)
