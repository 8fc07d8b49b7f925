"""A site's questions and answers as arrays in time order, so that any past moment is a prefix."""

import sqlite3
from dataclasses import dataclass, fields, replace
from functools import cached_property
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

    @cached_property
    def tag_names(self) -> list[str]:
        return self.tag_text.tobytes().decode().split()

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
            **dict.fromkeys(("answer_ids", "answered", "question_rows", "user_rows", "scores", "accepted"), edges),
            "user_ids": self.user_rows[:edges].max(initial=-1) + 1,
        }
        return replace(self, **{name: getattr(self, name)[:length] for name, length in lengths.items()})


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
    window = "1" if since is None else f"q.created >= {int(since)}"
    questions = connection.execute(
        f"SELECT id, created, ifnull(asker_id, 0), title, tags FROM questions q WHERE {window}"
    )
    rows = sorted(questions, key=lambda row: (row[1], row[0]))
    numbers = np.array([(*row[:3], title_key(row[3])) for row in rows], np.int64).reshape(-1, 4).T.copy()
    tags: dict[str, int] = {}
    pairs = [(index, tags.setdefault(tag, len(tags))) for index, row in enumerate(rows) for tag in row[4].split()]
    tagged_rows, tag_rows = np.array(pairs, np.int64).reshape(-1, 2).T.copy()

    edges = np.fromiter(connection.execute(f"{_EDGES} AND {window}"), np.dtype((np.int64, 6)))
    answer_ids, answered, question_ids, owners, scores, accepted = edges[np.lexsort(edges.T[:2])].T.copy()
    user_ids = owners[np.sort(np.unique(owners, return_index=True)[1])]
    return History(
        question_ids=numbers[0],
        asked=numbers[1],
        asker_ids=numbers[2].clip(0),
        title_keys=numbers[3],
        tagged_rows=tagged_rows,
        tag_rows=tag_rows,
        tag_text=np.frombuffer(" ".join(tags).encode(), np.uint8),
        user_ids=user_ids,
        answer_ids=answer_ids,
        answered=answered,
        question_rows=rows_of(question_ids, numbers[0]),
        user_rows=rows_of(owners, user_ids),
        scores=scores,
        accepted=accepted.astype(bool),
    )


def cache_history(connection: sqlite3.Connection) -> History:
    """Store the arrays beside the facts, inside the caller's transaction."""
    history = build_history(connection)
    arrays = {field.name: getattr(history, field.name) for field in fields(History)}
    rows = ((name, array.dtype.str, array.tobytes()) for name, array in arrays.items())
    connection.executemany("INSERT OR REPLACE INTO arrays VALUES (?, ?, ?)", rows)
    return history


def load_history(connection: sqlite3.Connection) -> History:
    cached = {name: np.frombuffer(data, dtype) for name, dtype, data in connection.execute("SELECT * FROM arrays")}
    return History(**cached) if cached else build_history(connection)
