import json
import re

import pytest
from rich.cells import cell_len

from cgef_model import Finder, Query, Site
from cgef_model.demo import DEMO_QUESTION
from cgef_model.demo.dump import write_dump
from cgef_model.demo.story import Story
from cgef_model.records import Answer, Question, User
from cgef_model.store.writer import replace_facts, updating
from cgef_model.times import DAY, iso_time, parse_time

RECORDS = list(Story().records())
QUESTIONS = [record for record in RECORDS if isinstance(record, Question)]


@pytest.fixture
def suggest(cgef, linked_site):
    def as_json(*arguments):
        result = cgef("suggest", *arguments, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return as_json


def ids(reply):
    return [expert["user_id"] for expert in reply["experts"]]


def test_json_is_the_librarys_ranking(suggest, linked_site):
    reply = suggest(DEMO_QUESTION, "--tag", "Starter", "--body", "It never rises.", "--top", 4)
    with Finder(linked_site) as finder:
        expected = finder.suggest(Query(DEMO_QUESTION, ("starter",), "It never rises."), top=4).experts
    assert [(each["user_id"], each["name"], each["score"], each["url"]) for each in reply["experts"]] == [
        (each.expert.user_id, each.expert.name, each.score, f"https://baking.example.org/users/{each.expert.user_id}")
        for each in expected
    ]


def test_the_table_fits_80_columns_and_holds_what_a_moderator_needs(cgef, suggest, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    reply, text = suggest(DEMO_QUESTION), cgef("suggest", DEMO_QUESTION).stdout
    assert max(map(cell_len, text.splitlines())) <= 80
    assert "\x1b" not in text
    assert " \n" not in text
    flowed = " ".join(text.split())
    assert flowed.index(f"Data ends {reply['data_until'][:10]}") < flowed.index("Expert") < flowed.index("Similar past")
    for rank, expert in enumerate(reply["experts"], 1):
        assert f"{rank} {expert['name']} ({expert['user_id']})" in flowed
        assert expert["url"] in flowed
    for question in reply["similar"]:
        assert f"{question['status']} {question['title']} {question['url']}" in flowed


def test_a_reason_takes_one_line_and_only_a_long_one_is_shortened(cgef, suggest, monkeypatch):
    monkeypatch.setenv("COLUMNS", "70")
    experts = suggest(DEMO_QUESTION)["experts"]
    lines = [line.strip() for line in cgef("suggest", DEMO_QUESTION).stdout.splitlines()]
    assert {len(each["reason"]) > 66 for each in experts} == {True, False}
    for each in experts:
        whole = each["reason"]
        assert lines[lines.index(each["url"]) - 1] == (whole if len(whole) <= 66 else f"{whole[:64].rstrip()}…”")


def test_a_chance_is_shown_only_where_it_is_calibrated(cgef, suggest):
    end = suggest(DEMO_QUESTION)["data_until"]
    fresh, stale = (cgef("suggest", DEMO_QUESTION, "--as-of", moment).stdout for moment in (end, "2040-01-01"))
    assert re.search(r"Expert +Chance.*\n.*\) +■[■·]{4} +\d+% ", fresh)
    assert re.search(r"Expert +Match.*\n.*\) +■[■·]{4} (strong|fair|weak) ", stale)
    assert "Chance" not in stale


def test_filters(suggest):
    everyone = suggest(DEMO_QUESTION, "--top", 1000)
    first = everyone["experts"][0]
    for asker in (first["user_id"], first["name"], first["url"]):
        assert first["user_id"] not in ids(suggest(DEMO_QUESTION, "--asker", asker))
    assert ids(suggest(DEMO_QUESTION, "--asker", 999_999))
    cutoff = iso_time(parse_time(everyone["data_until"]) - 30 * DAY)
    recent = {each["user_id"] for each in everyone["experts"] if each["last_answer"] >= cutoff}
    assert set(ids(suggest(DEMO_QUESTION, "--top", 1000, "--active-within", 30))) == recent < set(ids(everyone))
    past = suggest(DEMO_QUESTION, "--as-of", "2025-01-01")
    assert max(each["last_answer"] for each in past["experts"]) < "2025"


def test_a_link_or_id_stands_for_the_question(cgef, suggest):
    question = next(each for each in QUESTIONS if each.accepted_answer_id)
    answerers = {each.user_id for each in RECORDS if isinstance(each, Answer) and each.question_id == question.id}
    reply = suggest(question.id, "--top", 1000)
    assert reply["question"]["title"] == question.title
    assert not {*answerers, question.asker_id} & set(ids(reply))
    replace_facts(Site.named("other"), RECORDS, host="other.example.org")  # the link alone picks the site
    assert suggest(f"https://baking.example.org/questions/{question.id}/a-slug", "--top", 1000) == reply


def test_a_closed_question_is_flagged(cgef, suggest):
    closed = next(each for each in QUESTIONS if each.closed)
    assert "is closed" in cgef("suggest", closed.id).stdout
    assert "is closed" in suggest(closed.id)["notices"][0]


def test_an_unfinished_sync_is_not_passed_off_as_current(cgef, suggest, linked_site):
    with updating(linked_site) as update:
        update.set_meta(catching_up=1)
    assert suggest(DEMO_QUESTION)["catching_up"]
    for command in (["suggest", DEMO_QUESTION], ["explain", DEMO_QUESTION], ["info"], ["sites"]):
        text = cgef(*command).stdout
        assert "incomplete" in text
        assert "Data ends" not in text
    assert "incomplete" in cgef("suggest", "--from", "-", "--json", input="A title").stderr


def test_a_batch_keeps_ids_and_order_and_ranks_as_one_question_does(cgef, suggest):
    lines = [
        {"id": "b", "title": "Why did my ganache split?", "tags": ["chocolate"], "asker_id": 113},
        {"id": 1, "title": DEMO_QUESTION, "tags": None, "body": None, "as_of": "2024-06-01T00:00:00Z"},
    ]
    result = cgef("suggest", "--from", "-", "--top", 30, "--json", input="\n".join(map(json.dumps, lines)))
    replies = [json.loads(line) for line in result.stdout.splitlines()]
    alone = [
        suggest(lines[0]["title"], "--tag", "chocolate", "--asker", 113, "--top", 30),
        suggest(DEMO_QUESTION, "--as-of", "2024-06-01", "--top", 30),
    ]
    assert [reply["id"] for reply in replies] == ["b", 1]
    for reply, expected in zip(replies, alone, strict=True):
        assert reply["experts"] == [{key: each[key] for key in reply["experts"][0]} for each in expected["experts"]]


def test_a_batch_of_titles_and_links_reads_as_tables(cgef, linked_site):
    text = cgef("suggest", "--from", "-", input=f"Pizza stone care\nhttps://baking.example.org/q/{QUESTIONS[0].id}\n")
    assert text.stdout.index("Pizza stone care") < text.stdout.index(f"\n\n{QUESTIONS[0].title}")


def test_markup_and_control_codes_stay_text(cgef, demo_site, tmp_path, monkeypatch):
    marked = "[bold]:smile:[/x] [link=y \x9b31m\u202e"
    records = [
        each._replace(name=f"{marked} 名前{each.name}")
        if isinstance(each, User)
        else each._replace(title=f"{marked} {each.title}")
        if isinstance(each, Question)
        else each
        for each in RECORDS
    ]
    assert (
        cgef("ingest", write_dump(records, tmp_path / "marked"), "--site", demo_site.name, "--no-train").exit_code == 0
    )
    monkeypatch.setenv("COLUMNS", "80")
    for command in ("suggest", "explain"):
        text = cgef(command, f"\x1b[2J{DEMO_QUESTION}", "--tag", "\x1b[red]").stdout
        assert text.count("[bold]:smile:[/x]") > 5
        assert not set(text) & set("\x1b\x9b\u202e")
        assert max(map(cell_len, text.splitlines())) <= 80
