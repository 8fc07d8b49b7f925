"""The moderator's own records: who opted out, and who was asked about what.

They have a file of their own, which ingest, training and sync never write. Their times are by the clock, not by the
data: a request made today is recent however old the dump is.
"""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from cgef_model.errors import StoreError
from cgef_model.store.site import Site

# Only ever append: a file's version is the number of these steps that it has been through.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE mutes (
            user_id INTEGER PRIMARY KEY, name TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER, reason TEXT NOT NULL
        )""",
        """CREATE TABLE requests (
            question_id INTEGER NOT NULL, user_id INTEGER NOT NULL, name TEXT NOT NULL, title TEXT NOT NULL,
            asked INTEGER NOT NULL, PRIMARY KEY (question_id, user_id)
        )""",
    ),
)


class Mute(NamedTuple):
    user_id: int
    name: str
    since: int
    until: int | None  # the moment it ends; None is for good
    reason: str

    def holds_at(self, moment: float) -> bool:
        return self.until is None or moment < self.until


class Request(NamedTuple):
    """The name and title are copies, so that the note still reads after the post or the account is deleted."""

    question_id: int
    user_id: int
    name: str
    title: str
    asked: int


class Notes:
    """One site's notes. Each call is a transaction of its own, so any thread or process may use them at any time."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.file = site.folder / "notes.sqlite"

    def count(self) -> int:
        """How many notes would go with the site's folder."""
        return len(self.mutes(ended=True)) + len(self.requests())

    def mutes(self, *, ended: bool = False) -> list[Mute]:
        """The mutes in force, oldest first; with `ended`, those whose date has passed too."""
        mutes = (Mute(*row) for row in self._select("SELECT * FROM mutes ORDER BY since, user_id"))
        return [mute for mute in mutes if ended or mute.holds_at(time.time())]

    def mute(self, user_id: int, name: str, *, until: int | None = None, reason: str = "") -> Mute:
        """Opt someone out. Muting them again changes the end, and keeps the old reason unless one is given."""
        with self._writing() as connection:
            row = connection.execute(
                """INSERT INTO mutes VALUES (?, ?, ?, ?, ?) ON CONFLICT (user_id) DO UPDATE
                SET name = excluded.name, until = excluded.until, reason = ifnull(nullif(excluded.reason, ''), reason)
                RETURNING *""",
                (int(user_id), name, int(time.time()), until, reason),
            ).fetchone()
        return Mute(*row)

    def unmute(self, user_id: int) -> Mute | None:
        """Undo a mute and return it, or None if there was none."""
        with self._writing() as connection:
            row = connection.execute("DELETE FROM mutes WHERE user_id = ? RETURNING *", (int(user_id),)).fetchone()
        return Mute(*row) if row else None

    def requests(self, question_id: int | None = None) -> list[Request]:
        """Every request, or those about one question, oldest first."""
        where, values = ("1", ()) if question_id is None else ("question_id = ?", (int(question_id),))
        rows = self._select(f"SELECT * FROM requests WHERE {where} ORDER BY asked, question_id, user_id", *values)
        return [Request(*row) for row in rows]

    def ask(self, question_id: int, user_id: int, name: str, title: str, *, asked: int | None = None) -> bool:
        """Record a request. False if it was there already, in which case it keeps its date."""
        request = Request(int(question_id), int(user_id), name, title, int(time.time()) if asked is None else asked)
        return self.merge((), [request]) > 0

    def unask(self, question_id: int, user_id: int) -> Request | None:
        """Undo a request and return it, or None if there was none."""
        with self._writing() as connection:
            row = connection.execute(
                "DELETE FROM requests WHERE question_id = ? AND user_id = ? RETURNING *",
                (int(question_id), int(user_id)),
            ).fetchone()
        return Request(*row) if row else None

    def merge(self, mutes: Iterable[Mute], requests: Iterable[Request]) -> int:
        """Add notes, all or none, and count those that changed anything. Of two mutes for a person the longer wins."""
        with self._writing() as connection:
            before = connection.total_changes
            connection.executemany(
                """INSERT INTO mutes VALUES (?, ?, ?, ?, ?) ON CONFLICT (user_id) DO UPDATE
                SET until = excluded.until, reason = ifnull(nullif(reason, ''), excluded.reason)
                WHERE until IS NOT NULL AND (excluded.until IS NULL OR excluded.until > until)""",
                mutes,
            )
            connection.executemany("INSERT OR IGNORE INTO requests VALUES (?, ?, ?, ?, ?)", requests)
            return connection.total_changes - before

    def _select(self, sql: str, *values: object) -> list[Any]:
        if not self.file.exists():
            return []
        with self._connected() as connection:
            return connection.execute(sql, values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._connected() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        # Unreadable notes stop the command: carrying on without them would propose people who opted out.
        try:
            with closing(sqlite3.connect(self.file, isolation_level=None)) as connection:
                self._upgrade(connection)
                yield connection
        except sqlite3.Error as error:
            raise StoreError(
                f"The notes in {self.file} could not be used ({error}), and were left as they are. "
                "If the file is damaged, move it away and restore an export with `cgef notes import FILE`."
            ) from error

    def _upgrade(self, connection: sqlite3.Connection) -> None:
        if self._version(connection) == len(MIGRATIONS):
            return
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for step in MIGRATIONS[self._version(connection) :]:  # read again: another process may have been first
                for statement in step:
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise StoreError(f"The notes of {self.site.name} were written by a newer cgef. Upgrade cgef to use them.")
        return version


def muted_ids(site: Site) -> frozenset[int]:
    """Who has opted out at this moment."""
    return frozenset(mute.user_id for mute in Notes(site).mutes())


def requested_ids(site: Site, question_id: int) -> frozenset[int]:
    """Who was already asked about this question, and so is never proposed for it again."""
    return frozenset(request.user_id for request in Notes(site).requests(question_id))
