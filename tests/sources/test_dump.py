import shutil
import struct
import threading
import zipfile

import py7zr
import pytest

from cgef_model.errors import SourceError, StoreError
from cgef_model.ingest import ingest
from cgef_model.records import Answer, Question
from cgef_model.sources import unpack
from cgef_model.sources.dump import Dump
from tests.dump_shapes import HOST, SHAPES, START, as_stored, read_back, seven_zip, shaped, tea_site, zipped


@pytest.fixture
def tables(tmp_path):
    return shaped("folder", tea_site(), tmp_path)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_reads_the_same_with_steady_progress(shape, tmp_path):
    steps = []
    assert read_back(shaped(shape, tea_site(), tmp_path), progress=steps.append) == as_stored(tea_site())
    done = [round(step.done, 6) for step in steps if step.stage == "Reading"]
    assert done == sorted(done)
    assert done[-1] == 100


def test_a_lone_posts_file_takes_nothing_from_beside_it(tables):
    posts = [record for record in tea_site() if isinstance(record, Question | Answer)]
    assert read_back(tables / "Posts.xml") == as_stored(posts)


def test_of_a_site_and_its_meta_the_one_named_is_read(tmp_path):
    meta_host, meta = "tea.meta.stackexchange.com", tea_site(2, START + 999)
    for host, records in (HOST, tea_site()), (meta_host, meta):
        seven_zip(shaped("folder", records, tmp_path / host), tmp_path / "both" / f"{host}.7z")
    archive = zipped(tmp_path / "both", tmp_path / f"{HOST}.zip")
    assert read_back(archive) == as_stored(tea_site())
    assert read_back(archive, host=meta_host) == as_stored(meta)
    with pytest.raises(SourceError, match=f"several dumps: {meta_host}.7z, {HOST}.7z"):
        ingest(tmp_path / "both")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tea.7z", b"", "is empty"),
        ("tea.7z", b"\n<!DOCTYPE html><title>Log in</title>", "web page"),
        ("tea.html", b"<!DOCTYPE html><title>Log in</title>", "web page"),
        ("tea.zip", b"Forbidden", r"not a \.7z or \.zip"),
        ("Posts.xml", b"<posts></posts>", "no questions"),
        ("Posts.xml", b'<posts><row Id="1" PostTypeId="1"/></posts>', "left out: 1 posts with a missing"),
        ("Posts.xml", b'<posts><row Id="%d" PostTypeId="1" CreationDate="2020-01-01"/></posts>' % 2**70, "too large"),
        ("Posts.xml.gz", b"\x1f\x8b", "Unpack it"),
        ("posts.xlsx", b"PK\x03\x04", "as CSV"),
    ],
)
def test_files_that_are_no_dump_are_refused_and_leave_nothing(name, content, cause, tmp_path, home):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SourceError, match=cause):
        ingest(tmp_path / name)
    assert not list(home.glob("sites/*"))


@pytest.mark.parametrize("shape", ["7z bzip2", "7z lzma2", "zip"])
def test_a_cut_archive(shape, tmp_path):
    archive = shaped(shape, tea_site(), tmp_path)
    archive.write_bytes(archive.read_bytes()[:-40])
    with pytest.raises(SourceError, match="cut short or corrupt"):
        ingest(archive)


@pytest.mark.parametrize("shape", ["folder", "7z bzip2", "7z lzma2", "zip"])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda tables: (tables / "Posts.xml").unlink(), r"no Posts\.xml.*Users\.xml"),
        (lambda tables: (tables / "Users.xml").write_text(""), r"Users\.xml.* is empty"),
        (lambda tables: shutil.copy(tables / "Posts.xml", tables / "Posts (1).xml"), "same table twice"),
    ],
)
def test_missing_empty_and_doubled_tables(shape, change, cause, tmp_path):
    with pytest.raises(SourceError, match=cause):
        ingest(shaped(shape, tea_site(), tmp_path, change))


def test_an_archive_with_a_password(tables, tmp_path):
    with py7zr.SevenZipFile(tmp_path / "tea.7z", "w", password="tea") as archive:
        archive.write(tables / "Posts.xml", "Posts.xml")
    with pytest.raises(SourceError, match="needs a password"):
        ingest(tmp_path / "tea.7z")


def test_member_names_are_never_written_to(tables, tmp_path, home):
    with zipfile.ZipFile(tmp_path / "tea.zip", "w") as archive:
        archive.writestr("../../Posts.xml", (tables / "Posts.xml").read_bytes())
        archive.writestr(str(tmp_path / "planted.xml"), "<posts/>")
    before = set(tmp_path.rglob("*"))
    assert ingest(tmp_path / "tea.zip", train=False).info.questions == 6
    assert set(tmp_path.rglob("*")) == before
    assert not list(home.rglob("*.xml"))


def test_nesting_is_limited(tables, tmp_path):
    folder = tables
    for depth in range(1, unpack.MAX_NESTING + 2):
        folder = zipped(folder, tmp_path / str(depth) / "tea.zip").parent
    assert read_back(tmp_path / str(unpack.MAX_NESTING) / "tea.zip") == as_stored(tea_site())
    with pytest.raises(SourceError, match="nested more than"):
        ingest(folder / "tea.zip")


def declaring(size, archive):
    """Rewrite the unpacked size in the index of a zip's last member."""
    data = bytearray(archive.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size)
    archive.write_bytes(data)
    return archive


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
@pytest.mark.parametrize(("size", "cause"), [(3 << 30, "over the limit"), (100, "corrupt")])
def test_unpacked_size_is_limited_whatever_the_index_says(method, size, cause, tmp_path):
    with zipfile.ZipFile(tmp_path / "tea.zip", "w", method) as archive:
        archive.writestr("Posts.xml", b"<posts>" + b" " * 2_000_000)
    with pytest.raises(SourceError, match=cause):
        ingest(declaring(size, tmp_path / "tea.zip"))


@pytest.mark.parametrize("suffix", [".7z", ".zip"])
def test_the_list_of_files_is_limited(suffix, tables, tmp_path):
    file = tmp_path / f"tea{suffix}"
    with (py7zr.SevenZipFile if suffix == ".7z" else zipfile.ZipFile)(file, "w") as archive:
        archive.write(tables / "Posts.xml", "Posts.xml")
        for number in range(40):
            archive.write(tables / "Users.xml", f"{number}{'x' * 60_000}")
    with pytest.raises(SourceError, match=r"list of files in tea.* over the limit"):
        ingest(file)


def test_too_little_room_is_known_before_reading(tables, monkeypatch):
    usage = shutil.disk_usage(tables)._replace(free=10)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    steps = []
    with pytest.raises(StoreError, match="needs at least"):
        ingest(tables, progress=steps.append)
    assert not steps


def test_a_reader_that_stops_early_ends_the_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr("cgef_model.sources.seven_zip.CHUNK_BYTES", 16)
    records = Dump(shaped("7z bzip2", tea_site(50), tmp_path)).records()
    before = set(threading.enumerate())
    next(records)
    (unpacking,) = set(threading.enumerate()) - before
    records.close()
    assert not unpacking.is_alive()


def test_a_real_archive_holds_what_py7zr_unpacks(shared, tmp_path):
    archive = shared / "data" / "dumps" / "eosio.meta.stackexchange.com.7z"
    with py7zr.SevenZipFile(archive) as opened:
        opened.extractall(tmp_path)
    assert list(Dump(archive).records()) == list(Dump(tmp_path).records())
    assert ingest(archive, train=False).info.questions == 23
