import random
import sqlite3
from contextlib import closing
from dataclasses import fields

import numpy as np
import pytest

from cgef_model.errors import SourceError, StoreError
from cgef_model.records import Answer, Comment, Duplicate, Question, User
from cgef_model.sites import site_info
from cgef_model.store.facts import Facts
from cgef_model.store.history import History
from cgef_model.store.site import Site
from cgef_model.store.writer import REPLACED, replace_facts, updating
from tests.dump_shapes import HOUR, START, as_stored, stored, tea_site

LATER = START + 100 * HOUR
FROM_API = [
    Question(900, LATER, 1, "New?", "new", 0, None, None, None),
    Answer(901, 10, LATER + 5, 7, 0),
    User(7, "Newcomer", LATER),
    Comment(900, 7, LATER + 1),
    Duplicate(900, 10),
]


@pytest.fixture
def site():
    site = Site.named("tea")
    replace_facts(site, tea_site(), host="tea.example")
    return site


@pytest.fixture
def synced(site):
    with updating(site, LATER + 10) as update:
        update.upsert(FROM_API)
        update.remove_posts([30])
        update.set_meta(sync="place")
    return site


def meta(site):
    with Facts(site.facts_file) as facts:
        return facts.meta


def test_row_order_changes_nothing_even_with_repeated_ids():
    rivals = [Answer(11, 10, START, 4, 9), Duplicate(20, 30), User(1, "Renamed", None), tea_site()[4]]
    results = []
    for seed in range(4):
        site, records = Site.named(f"order-{seed}"), tea_site() + rivals
        assert replace_facts(site, random.Random(seed).sample(records, len(records))).skipped == {"repeated posts": 2}
        with Facts(site.facts_file) as facts:
            results.append((stored(site), [getattr(facts.history, each.name).tolist() for each in fields(History)]))
    assert results[1:] == results[:-1]


def test_only_what_hangs_from_a_question_is_kept_and_counted():
    site = Site.named("tea")
    strays = [Answer(99, 98, LATER, 8, 0), User(8, "Orphan", None), Comment(11, 8, START), Duplicate(98, 10)]
    unowned = [Answer(12, 10, START, -1, 0), Answer(13, 10, START, None, 0)]
    assert replace_facts(site, tea_site() + strays + unowned).skipped == {"answers without a question": 1}
    assert stored(site) == as_stored(tea_site() + unowned)
    info = site_info(site)
    assert (info.questions, info.answers, info.answerers, info.tags) == (6, 8, 2, 2)
    assert info.data_until == START + 6 * HOUR + 60


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        (tea_site(9, START + HOUR // 2), "different site"),
        (FROM_API[:1], "different site"),
        (tea_site(5), "older"),
        (tea_site()[-4:-2], "only a part"),
    ],
)
def test_a_dump_that_would_lose_facts_needs_replace(site, records, cause):
    with pytest.raises(SourceError, match=f"{cause}.*--replace"):
        replace_facts(site, records)
    assert stored(site) == as_stored(tea_site())
    replace_facts(site, records, replace=True)
    assert stored(site) == as_stored(records)


def test_times_without_seconds_are_the_same_site_and_no_older(site):
    rounded = [each._replace(created=each.created // 60 * 60) for each in tea_site() if "created" in each._fields]
    replace_facts(site, rounded)
    assert REPLACED not in meta(site)


def test_a_source_with_posts_alone_keeps_the_other_tables(site):
    replace_facts(site, [each for each in tea_site(8) if isinstance(each, Question | Answer)])
    assert stored(site) == as_stored(tea_site(8))


def test_an_update_renews_counts_and_arrays(synced):
    with Facts(synced.facts_file) as facts:
        assert facts.history.question_ids.tolist() == [10, 20, 40, 50, 60, 900]
        assert 7 in facts.history.user_ids
    info = site_info(synced)
    assert (info.questions, info.answers, info.answerers, info.tags, info.data_until) == (6, 6, 3, 3, LATER + 5)


def test_an_update_keeps_a_body_it_was_not_given_and_is_undone_by_an_error(site):
    question = tea_site()[4]
    with updating(site) as update:
        update.upsert([question._replace(title="Edited", body=None)])
    with pytest.raises(KeyboardInterrupt), updating(site) as update:
        update.remove_posts([question.id])
        raise KeyboardInterrupt
    with Facts(site.facts_file) as facts:
        assert facts.questions([question.id]) == {question.id: question._replace(title="Edited")}


def test_what_the_api_said_later_outlives_a_dump(synced):
    assert replace_facts(synced, tea_site(8)).kept_from_api == 2
    assert stored(synced) == as_stored([each for each in tea_site(8) if each[0] not in (30, 31)] + FROM_API)
    assert meta(synced)["sync"] == "place"
    assert meta(synced)["data_until"] == LATER + 5
    replace_facts(synced, tea_site(9))  # newer than the last dump, though older than the API's rows
    assert as_stored(FROM_API) < stored(synced)


def test_a_dump_made_after_the_sync_has_the_last_word(synced):
    assert replace_facts(synced, tea_site(120)[:100] + tea_site(120)[-4:]).kept_from_api == 0
    assert stored(synced) == as_stored(tea_site(120)[:100] + tea_site(120)[-4:])
    assert "sync" not in meta(synced)


def test_going_back_makes_the_next_sync_start_from_the_dump(synced):
    replace_facts(synced, tea_site(2), replace=True)
    assert as_stored(FROM_API) < stored(synced)
    assert "sync" not in meta(synced)


def test_nothing_is_inherited_from_another_site(synced):
    other = tea_site(3, START + HOUR // 2)
    replace_facts(synced, other, replace=True)
    assert REPLACED in meta(synced)
    assert stored(synced) == as_stored(other)
    assert meta(synced)["host"] is None


def test_a_reader_keeps_its_snapshot_through_writes(site):
    with Facts(site.facts_file) as before:
        replace_facts(site, tea_site(300))
        with updating(site) as update:
            update.remove_posts([10])
        assert site_info(site).questions == 299
        assert np.array_equal(before.history.question_ids, np.arange(10, 70, 10))
        assert before.select("SELECT count(*) FROM answers") == [(6,)]
        assert 10 in before.titles([10])


def test_another_program_that_is_writing_is_named(site, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *file, **options: connect(*file, timeout=0, **options))
    with closing(connect(site.facts_file, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="Another program"):
            replace_facts(site, tea_site(8))
    assert stored(site) == as_stored(tea_site())


def test_a_scan_of_titles_does_not_read_bodies(site):
    with Facts(site.facts_file) as facts:
        ((*_, plan),) = facts.select("EXPLAIN QUERY PLAN SELECT id, title, tags, closed, score FROM questions")
    assert "COVERING INDEX" in plan
