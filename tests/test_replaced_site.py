"""`--replace` with a different site, where the same ids are other people."""

import pytest

from cgef_model.errors import TrainingError
from cgef_model.ingest import ingest
from cgef_model.sites import remove_site, site_info
from cgef_model.store.notes import Notes, muted_ids
from cgef_model.store.writer import replace_facts
from tests.dump_shapes import START, shaped, tea_site


@pytest.fixture
def dumps(tmp_path):
    """Two sites."""
    return [shaped("folder", tea_site(6, START + shift), tmp_path / str(shift)) for shift in (0, 999)]


@pytest.fixture
def site(dumps):
    site = ingest(dumps[0], name="here", train=False).site
    Notes(site).mute(2, "Taster 2")
    return site


def set_aside(home):
    return sorted(home.glob("notes-set-aside/*"))


def test_notes_are_set_aside_and_can_be_brought_back(site, dumps, home, cgef):
    notices = ingest(dumps[1], name="here", train=False, replace=True).notices
    assert muted_ids(site) == set()
    remove_site(site)
    (file,) = set_aside(home)
    assert str(file) in notices[0]
    again = ingest(dumps[0], train=False).site
    assert cgef("notes", "import", file).exit_code == 0
    assert muted_ids(again) == {2}


def test_the_other_sites_model_is_not_served(demo_site, dumps, cgef):
    assert ingest(dumps[0], name=demo_site.name, train=False, replace=True).newly_encoded == 0
    assert "no model yet" in cgef("suggest", "Which tea?").stderr


def test_the_same_site_keeps_its_notes(site, dumps):
    ingest(dumps[0], name="here", train=False, replace=True)
    assert muted_ids(site) == {2}


def test_each_replaced_site_gets_a_file_of_its_own_even_with_damaged_notes(site, dumps, home):
    ingest(dumps[1], name="here", train=False, replace=True)
    Notes(site).mute(3, "Taster 3")
    ingest(dumps[0], name="here", train=False, replace=True)
    Notes(site).file.write_text("damaged" * 20)
    ingest(dumps[1], name="here", train=False, replace=True)
    first, damaged, second = (file.read_text() for file in set_aside(home))
    assert ("Taster 2" in first, "Taster 3" in second, damaged) == (True, True, "damaged" * 20)


def test_a_failed_training_still_says_where_the_notes_went(site, dumps):
    with pytest.raises(TrainingError, match=r"(?s)too small.*notes-set-aside"):
        ingest(dumps[1], name="here", replace=True)


def test_a_replacement_that_is_stopped_changes_nothing(demo_site, dumps):
    def progress(step):
        if (step.stage, step.done) == ("Storing", 1):
            raise KeyboardInterrupt

    Notes(demo_site).mute(101, "Marta")
    before = site_info(demo_site)
    with pytest.raises(KeyboardInterrupt):
        ingest(dumps[0], name=demo_site.name, replace=True, progress=progress)
    assert (site_info(demo_site), muted_ids(demo_site)) == (before, {101})


def test_the_next_run_finishes_one_killed_after_its_facts_were_published(site, dumps, home):
    replace_facts(site, tea_site(6, START + 999), replace=True)
    ingest(dumps[1], name="here", train=False)
    assert (muted_ids(site), len(set_aside(home))) == (set(), 1)
    Notes(site).mute(3, "Taster 3")
    ingest(dumps[1], name="here", train=False)
    assert muted_ids(site) == {3}
