import random
import sqlite3
from contextlib import closing

import pytest

from cgef_model.errors import NotFoundError, StoreError
from cgef_model.ingest import ingest
from cgef_model.store.facts import Facts
from cgef_model.store.notes import Notes, muted_ids
from cgef_model.store.site import Site
from tests.dump_shapes import as_stored, shaped, stored, tea_site


def run(statement):
    def change(file):
        with closing(sqlite3.connect(file, isolation_level=None)) as connection:
            connection.execute(statement)

    return change


def overwrite(start, stop=None):
    def change(file):
        data = bytearray(file.read_bytes())
        data[start:stop] = random.Random(0).randbytes(len(data[start:stop]))
        file.write_bytes(data)

    return change


def read_all(site):
    with Facts(site.facts_file) as facts:
        return facts.history, stored(site)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (run("PRAGMA user_version = 99"), "newer cgef"),
        (run("DROP TABLE answers"), "damaged"),
        (run("DELETE FROM meta"), "damaged"),
        (run("DELETE FROM arrays WHERE name = 'asked'"), "damaged"),
        (run("UPDATE arrays SET data = zeroblob(length(data)) WHERE name = 'user_rows'"), "damaged"),
        (run("UPDATE questions SET title = CAST(x'ff' AS TEXT)"), "damaged"),
        (lambda file: file.write_bytes(b""), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:9000]), "damaged"),
        (overwrite(0), "damaged"),
        (overwrite(120, 4096), "damaged"),
        (overwrite(3 * 4096), "damaged"),
    ],
)
def test_unreadable_facts_name_a_way_out_that_works(change, cause, tmp_path):
    dump = shaped("folder", tea_site(), tmp_path)
    site = ingest(dump, name="tea", train=False).site
    Notes(site).mute(2, "Taster 2")
    change(site.facts_file)
    with pytest.raises(StoreError, match=f"{cause}.*cgef ingest DUMP --site tea --replace"):
        read_all(site)
    ingest(dump, name="tea", train=False, replace=True)
    assert stored(site) == as_stored(tea_site())
    assert muted_ids(site) == {2}


@pytest.mark.parametrize("change", [run("PRAGMA user_version = 99"), overwrite(3 * 4096)])
def test_unreadable_facts_are_not_overwritten_or_passed_as_sound(change, tmp_path):
    dump = shaped("folder", tea_site(), tmp_path)
    file = ingest(dump, train=False).site.facts_file
    change(file)
    before = file.read_bytes()
    with pytest.raises(StoreError, match="--replace"):
        ingest(dump, train=False)
    assert file.read_bytes() == before


def test_a_failed_look_up_is_blamed_on_the_facts_only_if_they_are_damaged(tmp_path):
    file = ingest(shaped("folder", tea_site(), tmp_path), train=False).site.facts_file
    with pytest.raises(KeyError), Facts(file) as facts:
        facts.titles([1])[1]
    overwrite(-4096)(file)
    with pytest.raises(StoreError, match="damaged"), Facts(file):
        raise KeyError(10)


def test_opening_creates_no_file():
    with pytest.raises(NotFoundError):
        Facts(Site.named("tea").facts_file)


def test_a_data_folder_may_have_any_name(tmp_path, monkeypatch):
    monkeypatch.setenv("CGEF_HOME", str(tmp_path / "50% of #1's thé"))
    assert ingest(shaped("folder", tea_site(), tmp_path), train=False).info.questions == 6
