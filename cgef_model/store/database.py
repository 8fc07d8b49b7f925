"""Open a site's facts, and word what SQLite reports about them."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cgef_model.errors import NotFoundError, StoreError
from cgef_model.store.schema import VERSION

_SIGNS_OF_DAMAGE = (
    "the cached arrays",
    "no such table",
    "no such column",
    "Could not decode",
    "unsupported file format",
)


class UnreadableFactsError(StoreError):
    """The facts are damaged or too new, so that only `--replace` can write over them."""


def connect(file: Path, options: str = "mode=rw") -> sqlite3.Connection:
    """A connection that begins no transaction by itself. It creates no file unless `options` say so."""
    uri = f"{file.absolute().as_uri()}?{options}"
    return sqlite3.connect(uri, uri=True, check_same_thread=False, isolation_level=None)


def begin(file: Path, *, write: bool = False) -> sqlite3.Connection:
    """A connection inside a transaction, on facts in a format that this version knows."""
    name = file.parent.name
    if not file.exists():
        raise NotFoundError(f"There is no site called {name!r}. Read a dump with `cgef ingest FILE`.")
    with explained(file):
        try:
            return _begin(file, "mode=rw", "BEGIN IMMEDIATE" if write else "BEGIN")
        except sqlite3.OperationalError:
            # On a full or read-only disk SQLite cannot make its side files. Nobody can write there either.
            log = file.with_name(f"{file.name}-wal")
            if write or (log.exists() and log.stat().st_size):
                raise
            return _begin(file, "immutable=1", "BEGIN")


def _begin(file: Path, options: str, statement: str) -> sqlite3.Connection:
    connection = connect(file, options)
    try:
        connection.execute(statement)
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise UnreadableFactsError(
                f"The facts of {file.parent.name} were stored by a newer cgef. Upgrade cgef, or {_way_out(file)}"
            )
        if version < 1:
            raise damaged_facts(file, "it is not a file of facts")
    except BaseException:
        connection.close()
        raise
    return connection


def damaged_facts(file: Path, cause: object) -> UnreadableFactsError:
    return UnreadableFactsError(
        f"The facts of {file.parent.name} are damaged ({cause}). To mend them, {_way_out(file)}"
    )


def _way_out(file: Path) -> str:
    return f"read the dump again, which keeps your notes: cgef ingest DUMP --site {file.parent.name} --replace"


def in_use(file: Path) -> StoreError:
    return StoreError(f"Another program is writing to {file}. Close it and try again.")


def no_room(folder: Path, cause: object) -> StoreError:
    return StoreError(
        f"Could not write to {folder} ({cause}). What was stored before is unchanged. "
        "Free some disk space, or set CGEF_HOME to a folder with room that you can write to, and try again."
    )


@contextmanager
def explained(file: Path) -> Iterator[None]:
    """Turn SQLite's complaints about the file or the disk into a StoreError. Mistakes in our own SQL pass through."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            raise no_room(file.parent, error) from error
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise in_use(file) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith(_SIGNS_OF_DAMAGE):
            raise damaged_facts(file, str(error).partition(" with text")[0]) from error
        raise
