"""Keep a site's History beside its facts as packed arrays, which load far faster than rows."""

import shutil
import sqlite3
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgef_model.store.history import EDGE_FIELDS, QUESTION_FIELDS, TAG_FIELDS, History, rows_of, title_key

# A merged question can have answers older than itself; they count from when it was asked.
_EDGES = """
SELECT a.id, max(a.created, q.created), q.id, a.user_id, a.score, a.id IS q.accepted_answer_id,
    row_number() OVER (PARTITION BY a.question_id, a.user_id ORDER BY max(a.created, q.created), a.id) = 1
FROM answers a JOIN questions q ON q.id = a.question_id
WHERE a.user_id > 0 AND a.user_id IS NOT q.asker_id
"""
_BATCH_ROWS = 10_000
_NARROW = {"tag_text": "u1", "accepted": "?", "first_of_pair": "?"}
_DTYPES = {each.name: np.dtype(_NARROW.get(each.name, "<i8")) for each in fields(History)}


def load_history(connection: sqlite3.Connection, since: int = 0) -> History:
    """The whole history, or the questions asked from `since` on with their answers, without reading the rest."""
    rows = dict(connection.execute("SELECT name, rowid FROM arrays"))
    if rows.keys() != _DTYPES.keys():
        raise sqlite3.DatabaseError("the cached arrays are missing")

    def read(name: str, start: int = 0, count: int | None = None) -> NDArray[Any]:
        size = _DTYPES[name].itemsize
        with connection.blobopen("arrays", "data", rows[name], readonly=True) as blob:
            blob.seek(min(len(blob), start * size))
            return np.frombuffer(blob.read(-1 if count is None else count * size), _DTYPES[name])

    def first(name: str, least: int) -> int:
        with connection.blobopen("arrays", "data", rows[name], readonly=True) as blob:
            rows_held = range(len(blob) // _DTYPES[name].itemsize)
        return bisect_left(rows_held, least, key=lambda row: read(name, row, 1)[0])

    if not since:
        return History(**{name: read(name) for name in _DTYPES})
    questions, edges = first("asked", since), first("answered", since)
    pairs, kept = first("tagged_rows", questions), read("question_rows", edges) >= questions
    window = {name: read(name, questions) for name in QUESTION_FIELDS}
    window |= {name: read(name, pairs) for name in TAG_FIELDS} | {name: read(name, edges)[kept] for name in EDGE_FIELDS}
    window |= {name: window[name] - questions for name in ("tagged_rows", "question_rows")}
    users = window["user_rows"][np.sort(np.unique(window["user_rows"], return_index=True)[1])]
    window |= {"user_ids": read("user_ids")[users], "user_rows": rows_of(window["user_rows"], users)}
    return History(**window, tag_text=read("tag_text"))


def cache_history(connection: sqlite3.Connection) -> None:
    """Store the arrays beside the facts, inside the caller's transaction. They wait on disk, so any size will do."""
    folder = Path(connection.execute("PRAGMA database_list").fetchone()[2]).parent
    with ExitStack() as stack:
        columns = {name: stack.enter_context(TemporaryFile(dir=folder)) for name in _DTYPES}
        for name, data in _batches(connection):
            columns[name].write(data)
        for name, column in columns.items():
            reserve = "INSERT OR REPLACE INTO arrays VALUES (?, ?, zeroblob(?))"
            row = connection.execute(reserve, (name, _DTYPES[name].str, column.tell())).lastrowid
            column.seek(0)
            with connection.blobopen("arrays", "data", row or 0) as blob:
                shutil.copyfileobj(column, blob)


def _batches(connection: sqlite3.Connection) -> Iterator[tuple[str, bytes]]:
    """The fields of a History, a piece at a time, from rows that stream in time order."""

    def packed(**columns: Any) -> Iterator[tuple[str, bytes]]:
        return ((name, np.asarray(values, _DTYPES[name]).tobytes()) for name, values in columns.items())

    question_ids = array("q")
    tags: dict[str, int] = {}
    select = "SELECT id, created, max(ifnull(asker_id, 0), 0), title, tags FROM questions"
    questions = connection.execute(f"{select} ORDER BY created, id")
    while rows := questions.fetchmany(_BATCH_ROWS):
        ids, asked, asker_ids, titles, tag_texts = zip(*rows, strict=True)
        yield from packed(question_ids=ids, asked=asked, asker_ids=asker_ids, title_keys=[*map(title_key, titles)])
        pairs = [(row, tag) for row, text in enumerate(tag_texts, len(question_ids)) for tag in text.split()]
        yield from packed(tagged_rows=[row for row, _ in pairs])
        yield from packed(tag_rows=[tags.setdefault(tag, len(tags)) for _, tag in pairs])
        question_ids.extend(ids)
    yield "tag_text", " ".join(tags).encode()

    users: dict[int, int] = {}
    by_id = np.argsort(question_ids)
    edges = connection.execute(f"{_EDGES} ORDER BY 2, 1")
    while rows := edges.fetchmany(_BATCH_ROWS):
        batch = np.array(rows, np.int64).T
        batch[2] = by_id[np.searchsorted(question_ids, batch[2], sorter=by_id)]
        batch[3] = [users.setdefault(id, len(users)) for id in batch[3].tolist()]
        yield from packed(**dict(zip(EDGE_FIELDS, batch, strict=True)))
    yield from packed(user_ids=list(users))
