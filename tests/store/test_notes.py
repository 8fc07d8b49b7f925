import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from cgef_model.errors import StoreError
from cgef_model.store import notes as notes_module
from cgef_model.store.notes import Mute, Notes, Request, muted_ids, requested_ids
from cgef_model.store.writer import replace_facts
from tests.routing.pantry import pantry_records, pantry_site


@pytest.fixture
def notes():
    return Notes(pantry_site())


def test_reading_makes_no_file(notes):
    assert (muted_ids(notes.site), requested_ids(notes.site, 1), notes.count()) == (frozenset(), frozenset(), 0)
    assert not notes.file.exists()


def test_a_mute_ends_by_the_clock_and_stays_on_record(notes):
    notes.mute(1, "Ann")
    notes.mute(2, "Bob", until=int(time.time()) + 100)
    notes.mute(3, "Cat", until=int(time.time()) - 100)
    assert muted_ids(notes.site) == {1, 2}
    assert len(notes.mutes(ended=True)) == 3


def test_muting_again_keeps_the_reason_and_undo_returns_it(notes):
    notes.mute(1, "Ann", until=2**32, reason="on holiday")
    assert notes.mute(1, "Ann")[3:] == (None, "on holiday")
    assert notes.unmute(1).reason == "on holiday"
    assert notes.unmute(1) is None


def test_a_request_is_recorded_once_with_its_first_date(notes):
    assert notes.ask(10, 1, "Ann", "Why?", asked=5)
    assert not notes.ask(10, 1, "Ann", "Why?")
    notes.ask(12, 2, "Bob", "How?")
    assert requested_ids(notes.site, 10) == {1}
    assert notes.unask(10, 1) == Request(10, 1, "Ann", "Why?", 5)
    assert [each.question_id for each in notes.requests()] == [12]


@pytest.mark.parametrize(("mine", "theirs", "kept"), [(None, 9, None), (9, None, None), (9, 5, 9), (5, 9, 9)])
def test_a_merge_never_shortens_a_mute(notes, mine, theirs, kept):
    notes.mute(1, "Ann", until=mine)
    assert notes.merge([Mute(1, "Ann", 1, theirs, "")], []) == (kept != mine)
    assert notes.mutes(ended=True)[0].until == kept


def test_a_merge_that_fails_adds_nothing(notes):
    with pytest.raises(StoreError):
        notes.merge([Mute(1, "Ann", 1, None, ""), Mute(2, None, 1, None, "")], [])
    assert notes.count() == 0


def test_writers_at_once_lose_nothing(notes):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda id: Notes(notes.site).ask(id, 1, "Ann", ""), range(12)))
    assert notes.count() == 12


def test_notes_outlive_the_facts(notes):
    notes.mute(1, "Ann")
    replace_facts(notes.site, pantry_records()[:4], replace=True)
    assert muted_ids(notes.site) == {1}


def test_an_upgrade_keeps_them_and_an_older_cgef_leaves_them_alone(notes, monkeypatch):
    notes.mute(1, "Ann")
    with monkeypatch.context() as newer:
        newer.setattr(notes_module, "MIGRATIONS", (*notes_module.MIGRATIONS, ("CREATE TABLE more (x)",)))
        assert muted_ids(notes.site) == {1}
    with pytest.raises(StoreError, match="newer cgef"):
        notes.unmute(1)
    with closing(sqlite3.connect(notes.file)) as connection:
        assert connection.execute("SELECT user_id FROM mutes").fetchall() == [(1,)]


def test_damaged_notes_are_an_error_and_not_an_empty_list(notes):
    notes.file.write_bytes(b"not a database" * 20)
    with pytest.raises(StoreError, match="left as they are"):
        muted_ids(notes.site)
    assert notes.file.read_bytes() == b"not a database" * 20
