"""The API's questions, answers, comments and users, as the same records that a dump gives."""

import html
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cgef_model.errors import InputError, SourceError
from cgef_model.records import Answer, Comment, Question, User
from cgef_model.sources import rows
from cgef_model.sources.api_client import ApiClient, Item
from cgef_model.times import iso_time

_WITH_BODY = "withbody"


@dataclass(frozen=True)
class Thread:
    """A question with all of its answers, and the names of those who wrote them."""

    question: Question
    answers: tuple[Answer, ...]
    people: tuple[User, ...]


def active_threads(client: ApiClient, since: int) -> Iterator[tuple[list[Thread], int]]:
    """Threads asked, answered or edited from `since` on, a page at a time, each with the time to go on from."""
    previous: set[tuple[int, int]] = set()
    with _understood():
        for page in client.pages("questions", "activity", since, filter=_WITH_BODY):
            versions = {(item["question_id"], int(item["last_activity_date"])): item for item in page}
            unseen = [item for version, item in versions.items() if version not in previous]
            previous = set(versions)
            yield _threads(client, unseen), max(activity for _, activity in versions)


def threads_by_id(client: ApiClient, ids: Iterable[int]) -> list[Thread]:
    """Those that still exist."""
    with _understood():
        return _threads(client, client.by_ids("questions/{}", ids, filter=_WITH_BODY))


def questions_by_id(client: ApiClient, ids: Iterable[int]) -> list[Question]:
    """Those that still exist, without their bodies."""
    with _understood():
        return [post for post in map(_post, client.by_ids("questions/{}", ids)) if isinstance(post, Question)]


def comments_on(client: ApiClient, question_ids: Iterable[int]) -> list[Comment | User]:
    """The comments directly under these questions, and their writers."""
    with _understood():
        items = [item for item in client.by_ids("questions/{}/comments", question_ids) if _owner_id(item) > 0]
        comments = [Comment(int(item["post_id"]), _owner_id(item), int(item["creation_date"])) for item in items]
        return [*comments, *_owners(items)]


def users_by_id(client: ApiClient, ids: Iterable[int]) -> list[User]:
    """Those whose accounts still exist."""
    with _understood():
        return [_user(item) for item in client.by_ids("users/{}", ids)]


def _threads(client: ApiClient, questions: list[Item]) -> list[Thread]:
    answered = dict.fromkeys(item["question_id"] for item in questions if item.get("answer_count") != 0)
    answers: dict[int, dict[int, Item]] = defaultdict(dict)
    for item in client.by_ids("questions/{}/answers", answered):
        answers[item["question_id"]][item["answer_id"]] = item
    threads = []
    for item in questions:
        replies = list(answers[item["question_id"]].values())
        if isinstance(question := _post(item), Question):
            records = tuple(post for post in map(_post, replies) if isinstance(post, Answer))
            threads.append(Thread(question, records, _owners([item, *replies])))
    return threads


def _post(item: Item) -> object:
    is_answer = "answer_id" in item
    return rows.post(
        _row(
            Id=item["answer_id" if is_answer else "question_id"],
            PostTypeId=2 if is_answer else 1,
            ParentId=item["question_id"],
            CreationDate=iso_time(item["creation_date"]),
            OwnerUserId=_owner_id(item) or None,
            Score=item.get("score"),
            Title=html.unescape(item.get("title", "")),
            Tags=html.unescape(" ".join(item.get("tags", ()))),
            Body=item.get("body"),
            AcceptedAnswerId=item.get("accepted_answer_id"),
            ClosedDate=item.get("closed_date") and iso_time(item["closed_date"]),
        )
    )


def _user(item: Item) -> User:
    visit = item.get("last_access_date")
    name = html.unescape(item.get("display_name", ""))
    return rows.user(_row(Id=item["user_id"], DisplayName=name, LastAccessDate=visit and iso_time(visit)))


def _owner_id(item: Item) -> int:
    return int((item.get("owner") or {}).get("user_id") or 0)


def _owners(items: list[Item]) -> tuple[User, ...]:
    return tuple(_user(item["owner"]) for item in items if _owner_id(item) and item["owner"].get("display_name"))


def _row(**fields: object) -> rows.Row:
    return {name: str(value) for name, value in fields.items() if value is not None}


@contextmanager
def _understood() -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, InputError) as error:
        raise SourceError(
            f"The API's reply is not in the form of version 2.3 ({type(error).__name__}). Check the API's address."
        ) from error
