import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from cgef_model.errors import InputError, SourceError, StoreError, TrainingError
from cgef_model.ingest import ingest
from cgef_model.settings import make_settings
from cgef_model.sites import remove_site, site_info
from cgef_model.store.lock import writing
from cgef_model.store.model_card import read_card
from cgef_model.store.notes import Notes
from cgef_model.store.site import Site, find_site, list_sites
from tests.dump_shapes import HOST, shaped, tea_site


@pytest.fixture
def dump(tmp_path):
    return shaped("7z bzip2", tea_site(), tmp_path / "first")


def test_facts_stay_when_the_site_is_too_small_to_train(dump):
    with pytest.raises(TrainingError, match="too small"):
        ingest(dump)
    info = site_info(find_site())
    assert (info.site, info.questions, info.model) == (HOST, 6, None)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"prior": "none.npz"}, "prior none.npz"),
        ({"encoder": "/no/encoder"}, "/no/encoder"),
        ({"since": 2**33}, "future"),
    ],
)
def test_a_setting_that_cannot_work_is_refused_before_the_dump_is_read(dump, values, cause):
    with pytest.raises((InputError, TrainingError), match=cause):
        ingest(dump, settings=make_settings(**values))
    assert not list_sites()


def test_the_site_last_read_is_the_current_one_and_a_twin_is_pointed_out(dump):
    ingest(dump, train=False)
    summary = ingest(dump, name="again", train=False)
    assert find_site().name == "again"
    assert summary.notices == (f"The same site is also stored as {HOST}. To update that one, add --site {HOST}.",)


def test_the_same_files_are_not_read_twice_but_changed_ones_are(tmp_path):
    posts = shaped("folder", tea_site(), tmp_path) / "Posts.xml"
    posts.write_bytes(posts.read_bytes().replace(b"</posts>", b'<row PostTypeId="4"/></posts>'))
    first, steps = ingest(posts, train=False), []
    again = ingest(posts, train=False, progress=steps.append)
    assert (first.already_read, again.already_read, steps) == (False, True, [])
    assert again.skipped == first.skipped == {"tag wikis and other kinds of post": 1}
    before = posts.stat()
    posts.write_bytes(posts.read_bytes().replace(b"green", b"white"))
    os.utime(posts, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not ingest(posts, train=False).already_read


def test_a_mistyped_file_name_gets_a_suggestion(dump):
    with pytest.raises(SourceError, match=f"Did you mean .*{HOST}.7z"):
        ingest(dump.with_name("tee.stackexchange.com.7z"))


@pytest.mark.parametrize("source", ["", "nul\0", "x" * 5000, "~nobody-here/tea.7z", "ftp://tea.example/tea.7z"])
def test_senseless_sources(source):
    with pytest.raises(SourceError):
        ingest(source)


@pytest.mark.parametrize(("named", "used"), [({}, "the-present-one"), ({"encoder": "another"}, "another")])
def test_a_newer_dump_keeps_the_encoder_unless_one_is_named(dump, trained_demo, monkeypatch, named, used):
    card = replace(read_card(trained_demo), settings={"encoder": "the-present-one"})
    monkeypatch.setattr("cgef_model.sites.read_card", lambda site: card)
    monkeypatch.setattr("cgef_model.training.preflight.exported_encoder", lambda name, progress: None)
    monkeypatch.setattr("cgef_model.training.train.train", lambda site, settings, progress: settings.encoder)
    assert ingest(dump, settings=make_settings(**named)).trained == used


def test_a_second_writer_is_told(dump):
    site = ingest(dump, train=False).site
    with writing(site), ThreadPoolExecutor() as elsewhere:
        for job in lambda: ingest(dump), lambda: remove_site(site):
            with pytest.raises(StoreError, match="Another cgef is writing"):
                elsewhere.submit(job).result()
        assert elsewhere.submit(site_info, site).result().questions == 6


def test_removing_a_site_takes_all_of_it_and_nothing_else(dump, tmp_path):
    kept, site = (ingest(dump, name=name, train=False).site for name in ("kept", "gone"))
    Notes(site).mute(2, "Taster 2")
    (site.folder / "vectors").symlink_to(dump.parent)
    site.facts_file.write_text("damaged")
    remove_site(site)
    assert list_sites() == [kept] == [find_site()]
    assert not site.folder.exists()
    assert dump.exists()


def test_leftovers_of_any_killed_ingest_are_cleared(dump):
    abandoned = Site.named("abandoned").folder
    (abandoned / "staging").mkdir(parents=True)
    (abandoned / "staging" / "facts.sqlite").write_text("half")
    assert list_sites() == []
    ingest(dump, train=False)
    assert not abandoned.exists()


def test_a_half_written_model_is_cleared_and_the_one_in_use_is_not(dump, demo_site):
    models = demo_site.folder / "models"
    in_use = list(models.iterdir())
    (models / "half" / "encoder").mkdir(parents=True)
    ingest(dump, train=False)
    assert list(models.iterdir()) == in_use


def test_a_data_folder_that_cannot_be_made(dump, monkeypatch):
    monkeypatch.setenv("CGEF_HOME", str(dump))
    with pytest.raises(StoreError, match="CGEF_HOME"):
        ingest(dump)
