"""Read a site's facts, as they stood when they were opened."""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from cgef_model.records import Question, User
from cgef_model.store.checksum import checksum_of
from cgef_model.store.database import begin, damaged_facts, explained
from cgef_model.store.history import History
from cgef_model.store.history_cache import load_history

COUNTS = ("questions", "answers", "answerers", "tags")


def arrays_checksum(connection: sqlite3.Connection) -> int:
    """SQLite notices damage to its own structure, but not inside a blob."""
    checksum = 0
    for (row,) in connection.execute("SELECT rowid FROM arrays ORDER BY name").fetchall():
        with connection.blobopen("arrays", "data", row, readonly=True) as blob:
            checksum = checksum_of(blob, checksum)
    return checksum


class Facts:
    """One read transaction, so that a writer's commit never shows half-way. Open again to see newer facts.

    `meta` holds "host" (or None), "data_until", "dump_until" (the dump's newest post) and the COUNTS.
    """

    def __init__(self, file: Path) -> None:
        self.file = file
        self.connection = begin(file)
        try:
            self.meta: dict[str, Any] = dict(self.select("SELECT key, value FROM meta"))
            if not all(isinstance(self.meta.get(key), int) for key in ("data_until", "dump_until", *COUNTS)):
                raise damaged_facts(file, "their summary is missing")
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        with closing(self):
            if isinstance(error, LookupError | ArithmeticError | TypeError | ValueError):
                self.verify()  # a damaged page can lose a row without a word, and fail far from here

    def close(self) -> None:
        self.connection.close()

    def select(self, sql: str, *values: object) -> list[Any]:
        with explained(self.file):
            return self.connection.execute(sql, values).fetchall()

    @cached_property
    def history(self) -> History:
        return self._load_history(0)

    def history_since(self, since: int) -> History:
        """Only the questions asked from this time on, with their answers."""
        return self._load_history(since) if since else self.history

    def _load_history(self, since: int) -> History:
        self._verify_arrays()
        try:
            with explained(self.file):
                return load_history(self.connection, since)
        except (TypeError, ValueError) as error:
            raise damaged_facts(self.file, error) from error

    def verify(self) -> None:
        """Read every page, and raise if one is damaged."""
        ((verdict,),) = self.select("PRAGMA quick_check(1)")
        if verdict != "ok":
            raise damaged_facts(self.file, verdict.splitlines()[-1])
        self._verify_arrays()

    def _verify_arrays(self) -> None:
        with explained(self.file):
            if self.meta.get("arrays_checksum") not in (None, arrays_checksum(self.connection)):
                raise damaged_facts(self.file, "the cached arrays fail their checksum")

    def url(self, kind: str, id: int) -> str | None:
        """The link to a "q", an "a" or one of the "users"."""
        return f"https://{self.meta['host']}/{kind}/{id}" if self.meta.get("host") else None

    def questions(self, ids: Iterable[int]) -> dict[int, Question]:
        return {
            row[0]: Question(*row) for row in self._by_id(f"SELECT {', '.join(Question._fields)} FROM questions", ids)
        }

    def titles(self, ids: Iterable[int]) -> dict[int, str]:
        return dict(self._by_id("SELECT id, title FROM questions", ids))

    def duplicates(self, ids: Iterable[int]) -> dict[int, int]:
        """The original of each of these questions that is marked as a duplicate."""
        return dict(self._by_id("SELECT question_id, original_id FROM duplicates", ids, "question_id"))

    def users(self, ids: Iterable[int]) -> dict[int, User]:
        """Every one of these users; those without a row are named as the site names them by default."""
        wanted = [int(id) for id in ids]
        known = {row[0]: User(*row) for row in self._by_id("SELECT id, name, last_visit FROM users", wanted)}
        return {id: known.get(id) or User(id, f"user{id}", None) for id in wanted}

    def _by_id(self, select: str, ids: Iterable[int], key: str = "id") -> list[Any]:
        return self.select(f"{select} WHERE {key} IN (SELECT value FROM json_each(?))", json.dumps([*map(int, ids)]))
