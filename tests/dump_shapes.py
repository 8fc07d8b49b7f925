"""A small made-up site, the shapes in which its dump may arrive, and a way to read back what was stored."""

import shutil
import zipfile

import py7zr

from cgef_model.demo.dump import write_dump
from cgef_model.ingest import ingest
from cgef_model.records import Answer, Comment, Duplicate, Question, User
from cgef_model.store.facts import Facts
from cgef_model.store.schema import TABLE_OF

HOST = "tea.stackexchange.com"
START = 1_600_000_000
HOUR = 3600


def tea_site(questions=6, start=START):
    """Question 10n is answered by post 10n + 1. With more `questions`, this is a newer dump of the same site."""
    records = [User(id, f"Taster {id}", start) for id in (1, 2, 3, 4)]
    for n in range(1, questions + 1):
        asked = start + n * HOUR
        title = f"Is <b>{n} & a half</b> minutes enough for 玉露?"
        records.append(Question(10 * n, asked, 1, title, "green c#", n, 10 * n + 1, None, "<p>Or\nnot?</p>"))
        records.append(Answer(10 * n + 1, 10 * n, asked + 60, 2 + n % 2, 1))
    return [*records, Comment(10, 4, start + 2 * HOUR), Duplicate(20, 10)]


def stored(site):
    with Facts(site.facts_file) as facts:
        tables = {
            kind: facts.select(f"SELECT {', '.join(kind._fields)} FROM {name}") for kind, name in TABLE_OF.items()
        }
    return {(kind, *row) for kind, rows in tables.items() for row in rows}


def as_stored(records):
    return {(type(record), *record) for record in records}


def read_back(source, **options):
    return stored(ingest(source, train=False, **options).site)


def seven_zip(folder, target, method=py7zr.FILTER_BZIP2):
    target.parent.mkdir(parents=True, exist_ok=True)
    quick = {"preset": 0} if method in (py7zr.FILTER_LZMA, py7zr.FILTER_LZMA2) else {}
    with py7zr.SevenZipFile(target, "w", filters=[{"id": method} | quick]) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, file.relative_to(folder).as_posix())
    return target


def zipped(folder, target, method=zipfile.ZIP_DEFLATED):
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w", method) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, file.relative_to(folder))
    return target


def in_blocks(folder, out, method):
    """One block for each table."""
    for file in sorted(folder.iterdir()):
        target = out / f"{HOST}.7z"
        with py7zr.SevenZipFile(target, "a" if target.exists() else "w", filters=[{"id": method}]) as archive:
            archive.write(file, file.name)
    return target


def per_table(folder, out, prefix=f"{HOST}-"):
    for file in folder.iterdir():
        alone = folder.parent / "alone" / file.stem
        alone.mkdir(parents=True)
        shutil.copy(file, alone)
        seven_zip(alone, out / f"{prefix}{file.stem}.7z")
    return out


def moved(folder, out, place):
    for file in folder.iterdir():
        target = out / place(file)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target)
    return out


def made_on_a_mac(folder, out):
    moved(folder, out / "all", lambda file: f"dump/{file.name}")
    moved(folder, out / "all", lambda file: f"__MACOSX/dump/._{file.name}")
    return zipped(out / "all", out / "Archive.zip")


def beside_its_archive(folder, out):
    seven_zip(folder, out / f"{HOST}.7z")
    return moved(folder, out, lambda file: file.name)


def _seven(method):
    return lambda folder, out: seven_zip(folder, out / f"{HOST}.7z", method)


def _zip(method):
    return lambda folder, out: zipped(folder, out / f"{HOST}.zip", method)


PACKED = {
    "7z bzip2": _seven(py7zr.FILTER_BZIP2),
    "7z lzma": _seven(py7zr.FILTER_LZMA),
    "7z lzma2": _seven(py7zr.FILTER_LZMA2),
    "7z deflate": _seven(py7zr.FILTER_DEFLATE),
    "7z copy": _seven(py7zr.FILTER_COPY),
    "7z bzip2 blocks": lambda folder, out: in_blocks(folder, out, py7zr.FILTER_BZIP2),
    "7z deflate blocks": lambda folder, out: in_blocks(folder, out, py7zr.FILTER_DEFLATE),
    "zip": _zip(zipfile.ZIP_DEFLATED),
    "zip stored": _zip(zipfile.ZIP_STORED),
    "zip bzip2": _zip(zipfile.ZIP_BZIP2),
    "zip lzma": _zip(zipfile.ZIP_LZMA),
    "archives in an archive": lambda folder, out: seven_zip(per_table(folder, out / "in", ""), out / f"{HOST}.7z"),
    "7z in a zip": lambda folder, out: zipped(seven_zip(folder, out / "in" / f"{HOST}.7z").parent, out / "data.zip"),
}
SHAPES = PACKED | {
    "7z ppmd": _seven(py7zr.FILTER_PPMD),
    "7z zstd": _seven(py7zr.FILTER_ZSTD),
    "folder": lambda folder, out: folder,
    "other letter case": lambda folder, out: moved(folder, out, lambda file: file.name.upper()),
    "sub-folder": lambda folder, out: seven_zip(moved(folder, out / "in", lambda f: f"a/b/{f.name}"), out / "x.7z"),
    "a folder for each table": lambda folder, out: moved(folder, out, lambda file: f"{HOST}-{file.stem}/{file.name}"),
    "archive per table": per_table,
    "the posts' archive of several": lambda folder, out: per_table(folder, out) / f"{HOST}-Posts.7z",
    "made on a Mac": made_on_a_mac,
    "beside its archive": beside_its_archive,
    "no extension": lambda folder, out: seven_zip(folder, out / "download"),
}


def shaped(shape, records, folder, change=lambda tables: None):
    """Write a dump, with tables that cgef passes over, let `change` edit its folder, and give it this shape."""
    tables = write_dump(records, folder / "tables")
    for name in "Badges", "PostHistory", "Votes":
        (tables / f"{name}.xml").write_text(f'<{name.lower()}><row Id="1"/></{name.lower()}>')
    change(tables)
    (folder / "out").mkdir()
    return SHAPES[shape](tables, folder / "out")
