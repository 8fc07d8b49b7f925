"""A site's questions and answers as arrays in time order, so that any past moment is a prefix."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

EDGE_FIELDS = ("answer_ids", "answered", "question_rows", "user_rows", "scores", "accepted", "first_of_pair")
QUESTION_FIELDS = ("question_ids", "asked", "asker_ids", "title_keys")
TAG_FIELDS = ("tagged_rows", "tag_rows")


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

    def tagged(self, tags: Iterable[str]) -> list[Ints]:
        """The question rows of each of these tags that is in use, whatever order they are given in."""
        numbers = self.tag_numbers
        found = (self.tagged_rows[self.tag_rows == numbers[tag]] for tag in sorted(tags) if tag in numbers)
        return [rows for rows in found if len(rows)]

    def before(self, moment: int) -> "History":
        """What existed before `moment`. Rows keep their numbers, and nothing is copied."""
        questions, edges = np.searchsorted(self.asked, moment), np.searchsorted(self.answered, moment)
        pairs = np.searchsorted(self.tagged_rows, questions)
        lengths = {
            **dict.fromkeys(QUESTION_FIELDS, questions),
            **dict.fromkeys(TAG_FIELDS, pairs),
            **dict.fromkeys(EDGE_FIELDS, edges),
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
    # For a few, finding them is quicker than sorting everyone. Row 0 keeps the choice from being empty.
    among = np.r_[0, np.flatnonzero(np.isin(ids, wanted, kind="sort"))] if len(wanted) < 32 else None
    order = np.argsort(ids) if among is None else among[np.argsort(ids[among])]
    rows, ascending = np.empty(len(wanted), np.int64), np.argsort(wanted)  # searching in order is much quicker
    rows[ascending] = order[np.searchsorted(ids[order], wanted[ascending]).clip(max=len(order) - 1)]
    return np.where(ids[rows] == wanted, rows, -1)
