"""Change a site's facts in one step: replace them with a dump's, or update them with rows from the API."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from cgef_model.errors import SourceError
from cgef_model.records import Answer, Question, Record
from cgef_model.store.database import UnreadableFactsError, begin, connect, explained
from cgef_model.store.facts import Facts
from cgef_model.store.history import cache_history
from cgef_model.store.lock import writing
from cgef_model.store.schema import TABLE_OF
from cgef_model.store.site import Site
from cgef_model.store.staging import Skipped, load, staging
from cgef_model.store.succession import carry_over, check_succession, drop_removed, is_older, is_same_site

MetaValue = int | float | str | None

_NEWEST_POST = "SELECT max((SELECT max(created) FROM questions), ifnull((SELECT max(created) FROM answers), -1e18))"


@dataclass(frozen=True)
class Replacement:
    skipped: dict[str, int]  # rows left out, by reason
    kept_from_api: int  # posts that the API wrote after the dump ends
    other_site: bool  # the facts before were another site's


def replace_facts(
    site: Site,
    records: Iterable[Record | Skipped],
    *,
    host: str | None = None,
    replace: bool = False,
    meta: Mapping[str, MetaValue] | None = None,
    before_publishing: Callable[[Facts], None] | None = None,
) -> Replacement:
    """Make these records the site's facts. Until the last step, and if anything fails, readers see the old ones.

    Another site's records, or older ones, are refused without `replace`. Without a `host` the site keeps its own.
    """
    with writing(site), staging(site) as (staged, file), ExitStack() as stack:
        old = stack.enter_context(found) if (found := _previous(site, replace)) else None
        skipped = load(staged, file, records)
        (dump_until,) = staged.execute(_NEWEST_POST).fetchone()
        if dump_until is None:
            raise SourceError("The dump holds no questions. Check that it is a site's dump, with a full Posts.xml.")
        _set_meta(staged, {"host": host, "dump_until": dump_until, "skipped": json.dumps(skipped), "source": None})
        _set_meta(staged, meta or {})
        _summarise(staged)

        same_site, kept = False, 0
        if old:
            try:
                same_site, kept = _inherit(staged, file, old, site, replace)
            except UnreadableFactsError:
                if not replace:
                    raise
                staged.commit()
        stack.close()
        if before_publishing:
            with Facts(file) as facts:
                before_publishing(facts)
        _publish(staged, file, site.facts_file)
    return Replacement(dict(skipped.most_common()), kept, other_site=old is not None and not same_site)


def _previous(site: Site, replace: bool) -> Facts | None:
    try:
        return Facts(site.facts_file) if site.facts_file.exists() else None
    except UnreadableFactsError:
        if replace:
            return None
        raise


def _inherit(staged: sqlite3.Connection, file: Path, old: Facts, site: Site, replace: bool) -> tuple[bool, int]:
    """Check the staged facts against the old, and take what should last. Gives (same site, posts from the API)."""
    with Facts(file) as new:
        if not replace:
            check_succession(new, old, site.name)
        if not is_same_site(new, old):
            return False, 0
        older = is_older(new, old)
    with explained(old.file):
        kept = carry_over(staged, old, new.meta["dump_until"], missing_tables=not replace)
    # Where a sync has got to holds only if the new dump reaches the old one's end, and does not pass the sync.
    if not older and old.meta["data_until"] >= new.meta["dump_until"]:
        _set_meta(staged, {key: value for key, value in old.meta.items() if key not in new.meta})
    _set_meta(staged, {"host": new.meta["host"] or old.meta.get("host")})
    if kept or staged.execute("SELECT 1 FROM removed").fetchone():
        _summarise(staged)
    return True, kept


def _publish(staged: sqlite3.Connection, file: Path, target: Path) -> None:
    """Copy the pages into the live file in one transaction, since a file that readers have open cannot be swapped."""
    staged.execute("PRAGMA journal_mode = WAL")
    if target.exists():
        try:
            with explained(target), closing(connect(target)) as live:
                staged.backup(live)
                _fold_log(live)
            return
        except UnreadableFactsError:
            pass  # nobody can be reading it
    staged.close()
    with file.open("rb+") as written:
        os.fsync(written.fileno())
    for suffix in "-wal", "-shm", "-journal":
        Path(f"{target}{suffix}").unlink(missing_ok=True)
    file.replace(target)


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
            changes = ", ".join(
                f"{name} = ifnull(excluded.{name}, {name})"
                if name in ("body", "last_visit")
                else f"{name} = excluded.{name}"
                for name in columns
            )
            self.connection.execute(
                f"INSERT INTO {TABLE_OF[type(record)]} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) "
                f"ON CONFLICT DO UPDATE SET {changes}",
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
            _summarise(connection)
        connection.commit()


def _set_meta(connection: sqlite3.Connection, values: Mapping[str, MetaValue]) -> None:
    connection.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", values.items())


def _summarise(connection: sqlite3.Connection) -> None:
    """Renew what is derived from the posts: the arrays, the counts and the end of the data."""
    history = cache_history(connection)
    answers, answerers = connection.execute(
        "SELECT count(*), count(DISTINCT iif(user_id > 0, user_id, NULL)) FROM answers"
    ).fetchone()
    counts = {"questions": len(history.question_ids), "answers": answers, "answerers": answerers}
    (data_until,) = connection.execute(_NEWEST_POST).fetchone()
    _set_meta(connection, counts | {"tags": len(history.tag_names), "data_until": data_until or 0})
