"""A site's questions and answers as arrays in time order, so that any past moment is a prefix."""

import sqlite3
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

# A merged question can have answers older than itself; they count from when it was asked.
_EDGES = """
SELECT a.id, max(a.created, q.created), q.id, a.user_id, a.score, a.id IS q.accepted_answer_id
FROM answers a JOIN questions q ON q.id = a.question_id
WHERE a.user_id > 0 AND a.user_id IS NOT q.asker_id
"""
_EDGE_COLUMNS = ("answer_ids", "answered", "question_rows", "user_rows", "scores", "accepted")


@dataclass(frozen=True)
class History:
    """Questions, the people who answered others' questions, and one edge for each such answer.

    `*_ids` are the site's numbers and `*_rows` index these arrays. Users and tags are in order of first appearance.
    """

    question_ids: Ints
    asked: Ints
    asker_ids: Ints  # 0 when unknown
    title_keys: Ints
    tagged_rows: Ints  # the question of each (question, tag) pair, ascending
    tag_rows: Ints  # the tag of each pair
    tag_text: NDArray[np.uint8]  # every tag's name, joined by spaces
    user_ids: Ints
    answer_ids: Ints
    answered: Ints
    question_rows: Ints
    user_rows: Ints
    scores: Ints
    accepted: Flags
    first_of_pair: Flags  # false for a person's further answers to the same question

    @cached_property
    def tag_names(self) -> list[str]:
        return list(self.tag_numbers)

    @property
    def tag_numbers(self) -> dict[str, int]:
        return _numbered(self.tag_text.tobytes())

    @cached_property
    def well_received(self) -> Flags:
        """Per answer: accepted or upvoted, and not downvoted."""
        return (self.scores > 0) | (self.accepted & (self.scores == 0))

    @property
    def end(self) -> int:
        """The time of the newest question or edge."""
        return int(max([0, *self.asked[-1:], *self.answered[-1:]]))

    def tags_of(self, question_row: int) -> tuple[str, ...]:
        start, stop = np.searchsorted(self.tagged_rows, [question_row, question_row + 1])
        return tuple(self.tag_names[row] for row in self.tag_rows[start:stop])

    def before(self, moment: int) -> "History":
        """What existed before `moment`. Rows keep their numbers, and nothing is copied."""
        questions, edges = np.searchsorted(self.asked, moment), np.searchsorted(self.answered, moment)
        pairs = np.searchsorted(self.tagged_rows, questions)
        lengths = {
            **dict.fromkeys(("question_ids", "asked", "asker_ids", "title_keys"), questions),
            **dict.fromkeys(("tagged_rows", "tag_rows"), pairs),
            **dict.fromkeys((*_EDGE_COLUMNS, "first_of_pair"), edges),
            "user_ids": self.user_rows[:edges].max(initial=-1) + 1,
        }
        return replace(self, **{name: getattr(self, name)[:length] for name, length in lengths.items()})


@lru_cache(maxsize=4)  # every moment of a history has the same tags
def _numbered(tag_text: bytes) -> dict[str, int]:
    return {name: row for row, name in enumerate(tag_text.decode().split())}


def title_key(title: str) -> int:
    """A 64-bit name for a title, under which its vector is cached."""
    return int.from_bytes(blake2b(title.encode(), digest_size=8).digest(), "little", signed=True)


def rows_of(wanted: Ints, ids: Ints) -> Ints:
    """The position of each wanted id in `ids`, or -1."""
    if not len(ids):
        return np.full(len(wanted), -1)
    order = np.argsort(ids)
    rows = order[np.searchsorted(ids[order], wanted).clip(max=len(ids) - 1)]
    return np.where(ids[rows] == wanted, rows, -1)


def build_history(connection: sqlite3.Connection, since: int | None = None) -> History:
    """Read the facts, or only the questions asked from `since` on, with their answers."""
    return History(**dict(_arrays(connection, since)))


def cache_history(connection: sqlite3.Connection) -> None:
    """Store the arrays beside the facts, inside the caller's transaction. Each is let go once it is written."""
    for name, values in _arrays(connection, None):
        reserve = "INSERT OR REPLACE INTO arrays VALUES (?, ?, zeroblob(?))"
        row = connection.execute(reserve, (name, values.dtype.str, values.nbytes)).lastrowid
        with connection.blobopen("arrays", "data", row or 0) as blob:
            blob.write(values.data)


def _arrays(connection: sqlite3.Connection, since: int | None) -> Iterator[tuple[str, NDArray[Any]]]:
    """The fields of a History. Rows stream in time order straight into packed columns, so no text is held."""
    window = "1" if since is None else f"q.created >= {int(since)}"
    names: tuple[str, ...] = ("question_ids", "asked", "asker_ids", "title_keys", "tagged_rows", "tag_rows")
    columns = {name: array("q") for name in names}
    tags: dict[str, int] = {}
    select = f"SELECT id, created, max(ifnull(asker_id, 0), 0), title, tags FROM questions q WHERE {window}"
    for row, (id, asked, asker_id, title, tag_text) in enumerate(connection.execute(f"{select} ORDER BY created, id")):
        columns["question_ids"].append(id)
        columns["asked"].append(asked)
        columns["asker_ids"].append(asker_id)
        columns["title_keys"].append(title_key(title))
        for tag in tag_text.split():
            columns["tagged_rows"].append(row)
            columns["tag_rows"].append(tags.setdefault(tag, len(tags)))
    question_ids = np.asarray(columns["question_ids"])
    yield from ((name, np.asarray(columns.pop(name))) for name in names)
    yield "tag_text", np.frombuffer(" ".join(tags).encode(), np.uint8)

    names = _EDGE_COLUMNS
    columns = {name: array("q") for name in names}
    users: dict[int, int] = {}
    by_id = np.argsort(question_ids)
    edges = connection.execute(f"{_EDGES} AND {window} ORDER BY 2, 1")
    while rows := edges.fetchmany(10_000):
        batch = np.array(rows, np.int64).T
        batch[2] = by_id[np.searchsorted(question_ids, batch[2], sorter=by_id)]
        batch[3] = [users.setdefault(id, len(users)) for id in batch[3].tolist()]
        for name, values in zip(names, batch, strict=True):
            columns[name].frombytes(values.tobytes())
    yield "user_ids", np.fromiter(users, np.int64)
    pairs = np.asarray(columns["user_rows"]) << 32 | np.asarray(columns["question_rows"])
    yield "first_of_pair", np.bincount(np.unique(pairs, return_index=True)[1], minlength=len(pairs)) > 0
    yield from ((name, np.asarray(columns.pop(name), bool if name == "accepted" else np.int64)) for name in names)


def load_history(connection: sqlite3.Connection) -> History:
    cached = {name: np.frombuffer(data, dtype) for name, dtype, data in connection.execute("SELECT * FROM arrays")}
    return History(**cached) if cached.keys() == {each.name for each in fields(History)} else build_history(connection)
