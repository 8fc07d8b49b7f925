"""Half a dump plus a sync must equal the whole dump, whatever happens on the way."""

import copy
import subprocess
import sys

import pytest

from cgef_model import site_info
from cgef_model.errors import SourceError, StoreError
from cgef_model.store.facts import Facts
from cgef_model.store.notes import Notes
from cgef_model.sync import Changes, priorities, sync
from tests.dump_rows import facts_of, first_part, made_up_tables

WHOLE = made_up_tables(260)
HALF = first_part(WHOLE)


@pytest.fixture
def site(stored):
    return stored(HALF)


@pytest.fixture
def expected(stored):
    return facts_of(stored(WHOLE, "whole"))


def post(tables, **wanted):
    """The first row with these values; None stands for a missing one, and ... for any."""
    return next(
        row
        for row in tables[0]
        if all(name in row if value is ... else row.get(name) == value for name, value in wanted.items())
    )


def test_half_and_a_sync_equal_the_whole(site, expected, serve):
    before, server = site_info(site), serve(WHOLE)
    summary = sync(site)
    assert facts_of(site) == expected
    assert summary.caught_up
    assert not site_info(site).catching_up
    assert summary.changes.new_questions == 260 - before.questions
    assert summary.changes.new_answers == len(expected["answers"]) - before.answers
    assert summary.changes.edited == sum(row.get("Title", "").startswith("Not yet") for row in HALF[0]) > 0
    assert (summary.requests, summary.quota_remaining) == (len(server.log), 300 - len(server.log))
    assert sync(site).changes == Changes()
    assert facts_of(site) == expected


def test_passing_faults_change_nothing(site, expected, serve):
    serve(WHOLE).faults = {1: "html", 3: "throttle", 4: "drop", 7: "html", 8: "html", 12: "throttle", 17: "drop"}
    assert sync(site).caught_up
    assert facts_of(site) == expected


@pytest.mark.parametrize("quota", [7, 9, 12])
def test_a_spent_quota_stops_cleanly_and_the_next_day_goes_on(site, expected, serve, quota):
    server, before, found = serve(WHOLE), site_info(site).questions, 0
    for day in range(1, 9):
        server.quota = quota
        summary = sync(site)
        found += summary.changes.new_questions
        assert site_info(site).catching_up == (not summary.caught_up)
        if summary.caught_up:
            break
        assert "quota" in summary.stopped
        assert "has not caught up" in " ".join(summary.sentences)
        assert len(server.log) == day * quota  # no request was sent only to be refused
    assert day > 1
    assert summary.caught_up
    assert found == 260 - before
    assert facts_of(site) == expected


def test_a_quota_spent_before_the_start_changes_nothing(site, serve):
    before, server = facts_of(site), serve(WHOLE, quota=0)
    assert "no more requests until" in sync(site).stopped
    assert len(server.log) == 1
    assert facts_of(site) == before


@pytest.mark.parametrize("start", [6, 10, 12])
def test_a_lasting_outage_keeps_whole_threads(site, expected, serve, start):
    before = facts_of(site)
    serve(WHOLE).faults = dict.fromkeys(range(start, start + 3), "html")
    with pytest.raises(SourceError, match=r"not the JSON expected.*is saved"):
        sync(site)
    partial = facts_of(site)
    new = partial["questions"].keys() - before["questions"].keys()
    assert new
    assert [row for row in partial["answers"] if row[1] in new] == [row for row in expected["answers"] if row[1] in new]
    assert site_info(site).catching_up
    assert sync(site).caught_up
    assert facts_of(site) == expected


@pytest.mark.parametrize("moment", [6, 12])
def test_a_kill_loses_no_more_than_the_last_pages(site, expected, serve, moment):
    server, before = serve(WHOLE, per_second=30), site_info(site).questions
    program = "import cgef_model as cgef; cgef.sync_site(cgef.find_site('made-up'))"
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        server.faults[moment] = lambda: process.kill() or "drop"
    assert process.returncode != 0
    assert site_info(site).catching_up
    assert site_info(site).questions > before
    server.per_second = None
    assert sync(site).caught_up
    assert facts_of(site) == expected


def test_cancelling_keeps_what_was_fetched(site, expected, serve):
    def cancel(step):
        if step.stage == "Checking":
            raise KeyboardInterrupt

    serve(WHOLE)
    with pytest.raises(KeyboardInterrupt):
        sync(site, cancel)
    assert site_info(site).questions == 260
    assert site_info(site).catching_up
    assert sync(site).changes.new_questions == 0
    assert facts_of(site) == expected


def test_changes_that_are_not_activity_are_found(stored, serve):
    site, changed = stored(WHOLE), copy.deepcopy(WHOLE)
    server = serve(WHOLE)
    sync(site)
    answer = post(changed, PostTypeId="2")
    post(changed, Id=answer["ParentId"])["AcceptedAnswerId"] = "999999"
    answer["Score"] = "40"
    del post(changed, ClosedDate=...)["ClosedDate"]
    post([changed[0][100:]], PostTypeId="1", ClosedDate=None)["ClosedDate"] = "2021-01-01T00:00:00"
    changed[0].remove(post([changed[0][50:]], PostTypeId="2"))
    changed[0].remove(post([changed[0][150:]], PostTypeId="1", AcceptedAnswerId=...))
    changed[1][3]["DisplayName"] = "A &amp; \x1b[31mB"
    changed[2].clear()
    server.load(*changed)
    changed[1][3]["DisplayName"] = "A &amp; [31mB"
    before, changes = site_info(site), sync(site).changes
    after = site_info(site)
    gone = before.questions + before.answers - after.questions - after.answers
    assert changes == Changes(accepted=1, closed=1, reopened=1, renamed=1, deleted_posts=gone)
    assert gone > 2
    assert facts_of(site) == facts_of(stored(changed, "changed"))


def test_a_deleted_account_loses_its_old_answers(stored, serve, monkeypatch):
    monkeypatch.setattr(priorities, "affordable", lambda due, quota: 0)
    site, (posts, users, _) = stored(WHOLE), copy.deepcopy(WHOLE)
    serve(
        ([{name: row[name] for name in row if (name, row[name]) != ("OwnerUserId", "1")} for row in posts], users[1:])
    )
    sync(site)
    with Facts(site.facts_file) as facts:
        assert sorted(facts.history.user_ids) == list(range(2, 26))


def test_older_questions_take_turns_with_the_backlog_first(stored, serve, monkeypatch):
    monkeypatch.setattr(priorities, "affordable", lambda due, quota: 125)
    site = stored(WHOLE)
    serve(WHOLE)
    first = sync(site)
    with Facts(site.facts_file) as facts:
        left = {id for (id,) in facts.select("SELECT id FROM questions WHERE synced IS NULL")}
        assert first.unchecked == len(left) > 125
        assert not left & {question.id for question in priorities.unanswered_questions(facts)}
    assert "sync --all" in " ".join(first.sentences)
    assert sync(site).unchecked == len(left) - 125
    assert sync(site, everything=True).unchecked == 0


def test_a_question_bumped_between_pages_leaves_no_gap(site, stored, serve):
    server, bumped = serve(WHOLE), copy.deepcopy(WHOLE)
    post([bumped[0][len(HALF[0]) + 30 :]], PostTypeId="1").update(Title="Bumped", LastEditDate="2022-01-01T00:00:00")
    server.faults[3] = lambda: server.load(*bumped)
    sync(site)
    assert facts_of(site) == facts_of(stored(bumped, "bumped"))


def test_synced_rows_and_the_bookmark_outlive_a_newer_dump(site, expected, stored, serve):
    server = serve(WHOLE, quota=8)
    assert not sync(site).caught_up
    stored(first_part(WHOLE, 0.6))
    assert site_info(site).catching_up
    server.quota = 300
    assert sync(site).changes.new_questions == 0
    stored(first_part(WHOLE, 0.7))
    assert facts_of(site) == expected


def test_another_sites_posts_are_never_mixed_in(site, serve):
    before = facts_of(site)
    serve(made_up_tables(260, seed=1))
    with pytest.raises(SourceError, match=r"not those of made-up\.example.*--host"):
        sync(site)
    assert facts_of(site) == before


def test_a_site_without_a_host_is_told_how_to_set_one(stored):
    with pytest.raises(SourceError, match="--host HOST"):
        sync(stored(HALF, host=None))


def test_readers_work_and_other_writers_are_told_meanwhile(site, serve):
    seen = []

    def meanwhile():  # on the server's thread
        seen.append(site_info(site).catching_up)
        with pytest.raises(StoreError, match="Another cgef"):
            sync(site)
        seen.append("refused")

    serve(WHOLE).faults[7] = meanwhile
    sync(site)
    assert seen == [True, "refused"]


def test_a_request_is_reported_by_the_sync_that_brings_its_answer(site, serve):
    early = {row["Id"] for row in HALF[0]}
    answer = next(row for row in WHOLE[0] if row.get("ParentId") in early and row["Id"] not in early)
    Notes(site).ask(int(answer["ParentId"]), int(answer["OwnerUserId"]), "Name", "Title")
    Notes(site).ask(int(answer["ParentId"]), 999, "Silent", "Title")
    serve(WHOLE)
    assert [each.answer_url for each in sync(site).answered] == [f"https://made-up.example/a/{answer['Id']}"]
    assert sync(site).answered == ()
