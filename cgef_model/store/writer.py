"""Change a site's facts in one step: replace them with a dump's, or update them with rows from the API."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cgef_model.errors import SourceError
from cgef_model.progress import Progress, Step, silent
from cgef_model.records import Answer, Comment, Question, Record
from cgef_model.store.database import UnreadableFactsError, begin, connect, explained, in_use
from cgef_model.store.facts import Facts, arrays_checksum
from cgef_model.store.history_cache import cache_history
from cgef_model.store.lock import writing
from cgef_model.store.schema import TABLE_OF, MetaValue
from cgef_model.store.site import Site
from cgef_model.store.staging import Skipped, load, staging
from cgef_model.store.succession import carry_over, check_succession, drop_removed, inherit_meta, is_same_site

REPLACED = "replaced_site"  # in meta while the model and notes may still be another site's

_PAGES_PER_STEP = 8192
_POSTS_FROM_API = "SELECT (SELECT count(synced) FROM questions) + (SELECT count(synced) FROM answers)"
_NEWEST_POST = "SELECT max((SELECT max(created) FROM questions), ifnull((SELECT max(created) FROM answers), -1e18))"


@dataclass(frozen=True)
class Replacement:
    skipped: dict[str, int]  # rows left out, by reason
    kept_from_api: int  # posts that the API wrote after the dump ends


def replace_facts(
    site: Site,
    records: Iterable[Record | Skipped],
    *,
    host: str | None = None,
    replace: bool = False,
    source: str | None = None,
    progress: Progress = silent,
    before_publishing: Callable[[Facts], None] | None = None,
) -> Replacement:
    """Make these records the site's facts. Until the last step, and if anything fails, readers see the old ones.

    Another site's records, or older ones, are refused without `replace`. Without a `host` the site keeps its own.
    `source` is stored to recognise the same files again.
    """
    with writing(site), staging(site) as (staged, file):
        with _previous(site, replace) as old:
            skipped = dict(load(staged, file, records).most_common())
            progress(Step("Storing", 0, None))
            (dump_until,) = staged.execute(_NEWEST_POST).fetchone()
            if dump_until is None:
                raise _no_questions(skipped)
            described = {"host": host, "dump_until": dump_until, "skipped": json.dumps(skipped), "source": source}
            _set_meta(staged, described | _counts(staged))
            if old is not None and not _inherit(staged, file, old, replace):
                _set_meta(staged, {REPLACED: json.dumps({"host": old.meta.get("host")})})
        _renew_arrays(staged)
        (kept,) = staged.execute(_POSTS_FROM_API).fetchone()
        progress(Step("Storing", 1, 1))
        if before_publishing:
            with Facts(file) as facts:
                before_publishing(facts)
        _publish(staged, file, site.facts_file, readable=old is not None)
    return Replacement(skipped, kept)


def _no_questions(skipped: dict[str, int]) -> SourceError:
    left_out = "".join(f"; left out: {count:,} {reason}" for reason, count in skipped.items())
    return SourceError(f"The dump holds no questions{left_out}. Check that it is a site's dump, with all its posts.")


def _previous(site: Site, replace: bool) -> AbstractContextManager[Facts | None]:
    try:
        return Facts(site.facts_file) if site.facts_file.exists() else nullcontext()
    except UnreadableFactsError:
        if replace:
            return nullcontext()
        raise


def _inherit(staged: sqlite3.Connection, file: Path, old: Facts, replace: bool) -> bool:
    """Check the staged facts against the old, and take what should last. False if those are another site's."""
    try:
        with Facts(file) as new:
            if not replace:
                check_succession(new, old, old.file.parent.name)
            if not is_same_site(new, old):
                return False
        with explained(old.file):
            carry_over(staged, old, new.meta["dump_until"], missing_tables=not replace)
        _set_meta(staged, inherit_meta(new, old))
    except UnreadableFactsError:
        if not replace:
            raise
        staged.commit()
    drop_removed(staged)
    _set_meta(staged, _counts(staged))
    return True


def _publish(staged: sqlite3.Connection, file: Path, target: Path, *, readable: bool) -> None:
    """A file that readers may have open cannot be swapped, so the pages are copied into it, in one transaction."""
    staged.execute("PRAGMA journal_mode = WAL")
    if readable:
        with explained(target), closing(connect(target)) as live:
            staged.backup(live, pages=_PAGES_PER_STEP, progress=partial(_give_up_if_busy, target))
            _fold_log(live)
        return
    staged.close()
    with file.open("rb+") as written:
        os.fsync(written.fileno())
    for suffix in "-wal", "-shm", "-journal":
        Path(f"{target}{suffix}").unlink(missing_ok=True)
    file.replace(target)


def _give_up_if_busy(target: Path, status: int, remaining: int, total: int) -> None:
    """Left to itself, a backup waits for ever. Being called between steps also lets Ctrl-C through."""
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise in_use(target)


def _fold_log(live: sqlite3.Connection) -> None:
    """Give back the log's disk space, unless a reader still needs it. The change is already safe."""
    with suppress(sqlite3.OperationalError):
        live.executescript("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)")


class Update:
    """Changes inside one transaction. `connection` reads them back."""

    def __init__(self, connection: sqlite3.Connection, synced: int) -> None:
        self.connection, self.synced = connection, synced
        self.posts_changed = False

    def upsert(self, records: Iterable[Record]) -> None:
        """Add or overwrite rows. A question without a body, or a user without a last visit, keeps the stored one."""
        for record in records:
            columns = (*record._fields, "synced")
            key = ", ".join(record._fields) if isinstance(record, Comment) else record._fields[0]
            changes = ", ".join(
                f"{name} = ifnull(excluded.{name}, {name})"
                if name in ("body", "last_visit")
                else f"{name} = excluded.{name}"
                for name in columns
            )
            self.connection.execute(
                f"INSERT INTO {TABLE_OF[type(record)]} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) "
                f"ON CONFLICT ({key}) DO UPDATE SET {changes}",
                (*record, self.synced),
            )
            if isinstance(record, Question | Answer):
                self.connection.execute("DELETE FROM removed WHERE id = ?", [record.id])
                self.posts_changed = True

    def remove_posts(self, ids: Iterable[int]) -> None:
        """Forget questions and answers that the site has deleted."""
        rows = [(id, self.synced) for id in ids]
        if rows:
            self.connection.executemany("INSERT OR REPLACE INTO removed VALUES (?, ?)", rows)
            drop_removed(self.connection)
            self.posts_changed = True

    def set_meta(self, **values: MetaValue) -> None:
        _set_meta(self.connection, values)


@contextmanager
def updating(site: Site, synced: int | None = None) -> Iterator[Update]:
    """A transaction under the write lock. Rows are stamped `synced`, by default now; counts and arrays are renewed."""
    with writing(site), closing(begin(site.facts_file, write=True)) as connection:
        update = Update(connection, int(time.time()) if synced is None else synced)
        yield update
        if update.posts_changed:
            _set_meta(connection, _counts(connection))
            _renew_arrays(connection)
        connection.commit()


def _renew_arrays(connection: sqlite3.Connection) -> None:
    cache_history(connection)
    _set_meta(connection, {"arrays_checksum": arrays_checksum(connection)})


def _set_meta(connection: sqlite3.Connection, values: Mapping[str, MetaValue]) -> None:
    connection.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", values.items())


def _counts(connection: sqlite3.Connection) -> dict[str, MetaValue]:
    (questions,) = connection.execute("SELECT count(*) FROM questions").fetchone()
    answers, answerers = connection.execute(
        "SELECT count(*), count(DISTINCT CASE WHEN user_id > 0 THEN user_id END) FROM answers"
    ).fetchone()
    tags = len({tag for (text,) in connection.execute("SELECT tags FROM questions") for tag in text.split()})
    (newest,) = connection.execute(_NEWEST_POST).fetchone()
    return {"questions": questions, "answers": answers, "answerers": answerers, "tags": tags, "data_until": newest or 0}
