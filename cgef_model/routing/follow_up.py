"""What became of the moderator's requests."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from cgef_model.records import Answer, Question, User
from cgef_model.store.facts import Facts
from cgef_model.store.notes import Notes, Request
from cgef_model.store.site import Site

Outcome = Literal["accepted", "answered", "solved by others", "closed", "waiting", "not in the data"]


@dataclass(frozen=True)
class FollowUp:
    request: Request
    outcome: Outcome
    question_url: str | None
    user_url: str | None
    answer_url: str | None  # their answer
    answered: int | None

    @property
    def was_answered(self) -> bool:
        """By the person who was asked."""
        return self.answered is not None


def follow_ups(site: Site, facts: Facts) -> list[FollowUp]:
    """Every request, oldest first, with its outcome, name and title as they stand in these facts."""
    requests = Notes(site).requests()
    questions = facts.questions(request.question_id for request in requests)
    users = facts.users(request.user_id for request in requests)
    requests = [_renamed(each, users[each.user_id], questions.get(each.question_id)) for each in requests]
    answers: dict[int, list[Answer]] = defaultdict(list)
    for question_id in questions:
        select = f"SELECT {', '.join(Answer._fields)} FROM answers WHERE question_id = ? ORDER BY created"
        answers[question_id] = [Answer(*row) for row in facts.select(select, question_id)]
    return [
        _follow_up(facts, request, questions.get(request.question_id), answers[request.question_id])
        for request in requests
    ]


def _renamed(request: Request, user: User, question: Question | None) -> Request:
    """The note's own copies stay in use for a deleted account or post."""
    name = request.name if user.name == f"user{request.user_id}" else user.name
    return request._replace(name=name, title=question.title if question else request.title)


def _follow_up(facts: Facts, request: Request, question: Question | None, answers: list[Answer]) -> FollowUp:
    accepted_id = question.accepted_answer_id if question else None
    theirs = [answer for answer in answers if answer.user_id == request.user_id]
    best = max(theirs, key=lambda answer: answer.id == accepted_id, default=None)
    outcome: Outcome
    if question is None:
        outcome = "not in the data"
    elif best:
        outcome = "accepted" if best.id == accepted_id else "answered"
    elif accepted_id is not None or any(answer.score > 0 for answer in answers):
        outcome = "solved by others"
    else:
        outcome = "waiting" if question.closed is None else "closed"
    return FollowUp(
        request=request,
        outcome=outcome,
        question_url=facts.url("q", request.question_id),
        user_url=facts.url("users", request.user_id),
        answer_url=facts.url("a", best.id) if best else None,
        answered=best.created if best else None,
    )
