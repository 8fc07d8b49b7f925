"""Turn a dump's rows, which map attribute names to text, into records."""

from collections.abc import Callable, Mapping

from cgef_model.errors import InputError
from cgef_model.records import BODY_CHARS, Answer, Comment, Duplicate, Question, Record, User
from cgef_model.results import MAX_TITLE_CHARS
from cgef_model.store.staging import Skipped
from cgef_model.text import one_line, split_tags
from cgef_model.times import parse_time

Row = Mapping[str, str]
RowReader = Callable[[Row], Record | Skipped | None]

UNREADABLE = (KeyError, ValueError, InputError)  # what a row reader raises for a missing or garbled value

_QUESTION, _ANSWER, _DUPLICATE = "1", "2", "3"
_COMMUNITY = -1
_FIRST_FABRICATED_ID = 1_000_000_000
_MAX_NAME_CHARS = 100


def post(row: Row) -> Question | Answer | Skipped:
    """An empty value means the same as a missing one."""
    kind = row["PostTypeId"]
    if kind != _QUESTION and kind != _ANSWER:
        return Skipped("tag wikis and other kinds of post")
    if row.get("DeletionDate"):
        return Skipped("deleted posts")
    id, owner = int(row["Id"]), _number(row.get("OwnerUserId"))
    if owner == _COMMUNITY and id >= _FIRST_FABRICATED_ID:
        return Skipped("fabricated posts")
    created, score = parse_time(row["CreationDate"]), _number(row.get("Score")) or 0
    if kind == _ANSWER:
        parent = _number(row.get("ParentId"))
        return Skipped("answers without a question") if parent is None else Answer(id, parent, created, owner, score)
    return Question(
        id=id,
        created=created,
        asker_id=owner,
        title=one_line(row.get("Title", ""))[:MAX_TITLE_CHARS] or f"question {id}",
        tags=" ".join(split_tags(row.get("Tags", "")[:MAX_TITLE_CHARS])),
        score=score,
        accepted_answer_id=_number(row.get("AcceptedAnswerId")),
        closed=_time(row.get("ClosedDate")),
        body=row.get("Body", "")[:BODY_CHARS] or None,
    )


def user(row: Row) -> User:
    id = int(row["Id"])
    name = one_line(row.get("DisplayName", ""))[:_MAX_NAME_CHARS]
    return User(id, name or f"user{id}", _time(row.get("LastAccessDate")))


def comment(row: Row) -> Comment | None:
    """Comments on answers are sifted out later, when all posts are known."""
    author = row.get("UserId")
    return Comment(int(row["PostId"]), int(author), parse_time(row["CreationDate"])) if author else None


def post_link(row: Row) -> Duplicate | None:
    return Duplicate(int(row["PostId"]), int(row["RelatedPostId"])) if row.get("LinkTypeId") == _DUPLICATE else None


READERS: dict[str, RowReader] = {"posts": post, "users": user, "comments": comment, "postlinks": post_link}


def _number(text: str | None) -> int | None:
    return int(text) if text else None


def _time(text: str | None) -> int | None:
    return parse_time(text) if text else None
