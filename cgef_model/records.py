"""The facts that every source yields. Fields match the store's columns; text has been through `one_line`."""

from typing import NamedTuple

BODY_CHARS = 1500


class Question(NamedTuple):
    id: int
    created: int
    asker_id: int | None
    title: str
    tags: str  # joined by spaces
    score: int
    accepted_answer_id: int | None
    closed: int | None
    body: str | None  # the first BODY_CHARS of the HTML


class Answer(NamedTuple):
    id: int
    question_id: int
    created: int
    user_id: int | None
    score: int


class User(NamedTuple):
    id: int
    name: str
    last_visit: int | None


class Comment(NamedTuple):
    question_id: int
    user_id: int
    created: int


class Duplicate(NamedTuple):
    question_id: int
    original_id: int


Record = Question | Answer | User | Comment | Duplicate
