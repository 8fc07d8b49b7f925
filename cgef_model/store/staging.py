"""Build a site's next facts in a file of their own, which no reader sees until it is published."""

import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from cgef_model.errors import SourceError
from cgef_model.records import Answer, Comment, Question, Record, User
from cgef_model.store.database import connect
from cgef_model.store.schema import INDEXES, TABLE_OF, TABLES
from cgef_model.store.site import Site

STAGING = "staging"

_BATCH_ROWS = 2000
_ORPHANS = "DELETE FROM answers WHERE question_id NOT IN (SELECT id FROM question_ids)"

# Most comments are on answers and most users never post. Both wait in a scratch file until the posts are known.
_SCRATCH = """
PRAGMA scratch.journal_mode = OFF;
PRAGMA scratch.synchronous = OFF;
CREATE TABLE scratch.all_comments (question_id, user_id, created);
CREATE TABLE scratch.all_users (id INTEGER PRIMARY KEY, name, last_visit);
CREATE TABLE scratch.question_ids (id INTEGER PRIMARY KEY);
"""
_SIFT = """
INSERT OR IGNORE INTO comments
    SELECT *, NULL FROM all_comments WHERE question_id IN (SELECT id FROM question_ids) AND user_id > 0;
DELETE FROM duplicates WHERE question_id NOT IN (SELECT id FROM question_ids);
INSERT INTO users SELECT *, NULL FROM all_users WHERE id IN (
    SELECT asker_id FROM questions UNION ALL SELECT user_id FROM answers UNION ALL SELECT user_id FROM comments
);
"""


class Skipped(NamedTuple):
    """Stands in a stream of records for a row that was left out. `reason` reads well after a count."""

    reason: str


@contextmanager
def staging(site: Site) -> Iterator[tuple[sqlite3.Connection, Path]]:
    """A connection to empty facts, and their file. Both are gone afterwards. Needs the site's write lock."""
    folder = site.folder / STAGING
    shutil.rmtree(folder, ignore_errors=True)
    try:
        folder.mkdir()
        file = folder / site.facts_file.name
        with closing(connect(file, "mode=rwc")) as staged:
            # No journal: if anything fails, the whole file is thrown away.
            staged.executescript(
                f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536; {TABLES}"
            )
            yield staged, file
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def load(staged: sqlite3.Connection, file: Path, records: Iterable[Record | Skipped]) -> Counter[str]:
    """Store records that come in any order. Returns how many rows were left out, by reason."""
    staged.execute("ATTACH ? AS scratch", [str(file.with_name("scratch.sqlite"))])
    staged.executescript(_SCRATCH)
    skipped: Counter[str] = Counter()
    batches: dict[type[Record], list[Record]] = {kind: [] for kind in TABLE_OF}
    posts = 0

    def flush(kind: type[Record]) -> None:
        nonlocal posts
        posts += len(batches[kind]) * (kind in (Question, Answer))
        try:
            staged.executemany(_insertion(kind), batches[kind])
        except OverflowError:
            raise SourceError("The dump holds a number too large to be an id or a score. Download it again.") from None
        batches[kind].clear()

    staged.execute("BEGIN")
    for record in records:
        if isinstance(record, Skipped):
            skipped[record.reason] += 1
            continue
        batch = batches[type(record)]
        batch.append(record)
        if len(batch) == _BATCH_ROWS:
            flush(type(record))
    for kind in batches:
        flush(kind)
    staged.executescript(f"{INDEXES} INSERT INTO question_ids SELECT id FROM questions;")
    (stored,) = staged.execute("SELECT (SELECT count(*) FROM questions) + (SELECT count(*) FROM answers)").fetchone()
    skipped["repeated posts"] += posts - stored
    skipped["answers without a question"] += staged.execute(_ORPHANS).rowcount
    staged.executescript(f"{_SIFT} DETACH scratch; PRAGMA cache_size = -16384;")
    file.with_name("scratch.sqlite").unlink()
    return +skipped


def _insertion(kind: type[Record]) -> str:
    """Of rows that share a key, the same one wins whatever their order."""
    if kind is Comment:
        return "INSERT INTO all_comments VALUES (?, ?, ?)"
    columns = ", ".join(kind._fields)
    incoming = ", ".join(f"excluded.{column}" for column in kind._fields)
    return f"""
        INSERT INTO {"all_users" if kind is User else TABLE_OF[kind]} ({columns})
        VALUES ({", ".join("?" * len(kind._fields))})
        ON CONFLICT ({kind._fields[0]}) DO UPDATE SET ({columns}) = ({incoming})
        WHERE json_array({incoming}) > json_array({columns})
    """
