"""`cgef sync` and `cgef suggest --fetch`, on the demo site and its model."""

import json
from dataclasses import replace

import pytest

from cgef_model import site_info
from cgef_model.demo import DEMO_QUESTION, write_demo
from cgef_model.store.facts import Facts
from cgef_model.store.model_card import read_card
from cgef_model.store.notes import Notes
from cgef_model.sync.summary import training_advice
from tests.dump_rows import HOST, facts_of, first_part, read_tables


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_demo(folder)
    return read_tables(folder)


@pytest.fixture
def half_site(demo_site, whole, stored):
    return stored(first_part(whole), demo_site.name, replace=True)


def experts(cgef, *arguments):
    return json.loads(cgef("suggest", *arguments, "--top", 999, "--json").stdout)["experts"]


def answer_to_a_new_question(site, whole):
    newest = max(facts_of(site)["questions"])
    return next(
        row for row in whole[0] if int(row.get("ParentId", 0)) > newest + 50 and row.get("OwnerUserId") == "101"
    )


def test_suggestions_after_a_sync_equal_those_of_the_whole_dump(demo_site, whole, stored, serve, cgef):
    stored(whole, demo_site.name, replace=True)
    expected, facts = experts(cgef, DEMO_QUESTION), facts_of(demo_site)
    stored(first_part(whole), demo_site.name, replace=True)
    assert experts(cgef, DEMO_QUESTION) != expected
    server = serve(whole, quota=8)
    server.faults = {2: "throttle", 4: "html"}

    stopped = cgef("sync", "--json")
    assert (stopped.exit_code, json.loads(stopped.stdout)["caught_up"]) == (0, False)
    assert "quota is spent" in stopped.stderr
    assert "catching up" in cgef("suggest", DEMO_QUESTION).output

    server.quota = 300
    assert "has caught up" in cgef("sync").stdout
    assert "catching up" not in cgef("suggest", DEMO_QUESTION).output
    assert facts_of(demo_site) == facts
    assert experts(cgef, DEMO_QUESTION) == expected


def test_it_shows_which_requests_were_answered(half_site, whole, serve, cgef):
    answer = answer_to_a_new_question(half_site, whole)
    Notes(half_site).ask(int(answer["ParentId"]), 101, "Marta Levain", "A [b]title")
    serve(whole)
    assert "Marta Levain" in cgef("sync").stdout
    assert f"https://{HOST}/a/{answer['Id']}" in json.dumps(json.loads(cgef("sync", "--json").stdout)["asked"])


def test_a_bad_key_fails_without_being_shown(half_site, whole, serve, cgef, monkeypatch):
    monkeypatch.setenv("CGEF_API_KEY", "s3cret")
    serve(whole)
    result = cgef("sync", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "CGEF_API_KEY" in result.stderr
    assert "s3cret" not in result.stderr
    assert not site_info(half_site).catching_up


def test_a_new_question_is_fetched_only_on_request_and_not_stored(half_site, whole, serve, cgef):
    before, server = facts_of(half_site), serve(whole)
    link = f"https://{HOST}/questions/{answer_to_a_new_question(half_site, whole)['ParentId']}/a-title"
    assert "--fetch" in cgef("suggest", link).stderr
    assert server.log == []
    suggested = {expert["user_id"] for expert in experts(cgef, link, "--fetch")}
    assert len(suggested) > 5
    assert 101 not in suggested
    assert "has no question 999999" in cgef("suggest", "999999", "--fetch").stderr
    assert facts_of(half_site) == before


def test_training_is_advised_once_enough_is_new(demo_site):
    card = read_card(demo_site)
    with Facts(demo_site.facts_file) as facts:
        history = facts.history

    def advice(unlearned, **changes):
        return training_advice("demo", replace(card, data_until=history.answered[-unlearned - 1], **changes), history)

    assert advice(0) is advice(5) is advice(0, model="paper") is None
    assert "100 have come since. Run: cgef train --site demo" in advice(100)
    assert "--model paper" in advice(5, model="paper")
    assert "no model yet" in training_advice("demo", None, history)
