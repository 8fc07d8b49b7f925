"""Names, titles and links for the numbers that ranking works with."""

import re
from collections.abc import Iterable

import numpy as np

from cgef_model.errors import NotFoundError
from cgef_model.records import Question
from cgef_model.results import Expert, PastAnswer, PastQuestion, Status
from cgef_model.store.facts import Facts
from cgef_model.store.history import History, rows_of
from cgef_model.text import one_line
from cgef_model.times import iso_date

_PROFILE = re.compile(r"(?:https?://)?(?P<host>[\w.-]+\.\w+)?/u(?:sers)?/(?P<id>-?\d+)(?:[/?#].*)?", re.ASCII)


class Catalogue:
    def __init__(self, facts: Facts, history: History | None = None) -> None:
        self.facts = facts
        self.history = history or facts.history

    def experts(self, user_ids: Iterable[int], past: History | None = None) -> dict[int, Expert]:
        """These people, with their record in `past` if given. Someone who never answered has 0 answers at time 0."""
        history = past or self.history
        users = self.facts.users(user_ids)
        rows = rows_of(np.array(list(users), np.int64), history.user_ids)
        wanted = np.zeros(len(history.user_ids) + 1, bool)  # the spare slot stands for row -1
        wanted[rows] = True
        edges = np.flatnonzero(wanted.take(history.user_rows))
        owners = history.user_rows[edges]
        answers = np.bincount(owners, minlength=len(wanted))
        received = np.bincount(owners[history.well_received[edges]], minlength=len(wanted))
        last = np.zeros(len(wanted), np.int64)
        np.maximum.at(last, owners, history.answered[edges])
        return {
            id: Expert(
                user_id=id,
                name=user.name,
                url=self.facts.url("users", id),
                answers=int(answers[row]),
                well_received=int(received[row]),
                last_answer=int(last[row]),
                last_visit=user.last_visit if history.end == self.history.end else None,  # else it tells the future
            )
            for (id, user), row in zip(users.items(), rows, strict=True)
        }

    def questions(self, ids: Iterable[int], past: History | None = None) -> dict[int, PastQuestion]:
        """These questions, with their status at the end of `past` if given."""
        questions = self.facts.questions(ids)
        duplicates = self.facts.duplicates(questions)
        earlier = past if past is not None and past.end < self.history.end else None
        return {
            id: PastQuestion(
                id=id,
                title=question.title,
                url=self.facts.url("q", id),
                tags=tuple(question.tags.split()),
                created=question.created,
                status=self._status(question, id in duplicates, earlier),
            )
            for id, question in questions.items()
        }

    def answers(self, edge_rows: Iterable[int], past: History | None = None) -> list[PastAnswer]:
        history, rows = self.history, list(edge_rows)
        question_ids = history.question_ids[history.question_rows[rows]].tolist()
        questions = self.questions(question_ids, past)
        return [
            PastAnswer(
                id=int(history.answer_ids[row]),
                url=self.facts.url("a", int(history.answer_ids[row])),
                question=questions[question_id],
                created=int(history.answered[row]),
                score=int(history.scores[row]),
                accepted=bool(history.accepted[row]),
            )
            for row, question_id in zip(rows, question_ids, strict=True)
        ]

    def find_user(self, text: str) -> int:
        """The id meant by an id, a profile URL or a name. Digits are an id."""
        text = one_line(text)
        if profile := _PROFILE.fullmatch(text):
            host = self.facts.meta.get("host")
            if host and profile["host"] and profile["host"].lower() != host:
                raise NotFoundError(
                    f"That profile is on {profile['host']}, but this site is {host}. Ids differ by site."
                )
            text = profile["id"]
        if re.fullmatch(r"-?[0-9]+", text):
            return self._known(int(text))
        name = text.removeprefix("@").casefold()
        alike = self._named_like(name)
        same = [id for id, each in alike.items() if each.casefold() == name]
        if len(same) == 1:
            return same[0]
        people = self._busiest(same or alike, 20 if same else 5)
        listed = "".join(
            f"\n  {each.user_id}  {each.name}, {each.answers} answers, the last on {iso_date(each.last_answer)}"
            for each in people
        )
        if same:
            raise NotFoundError(f"{len(same)} people are called {text!r}. Give the id of the one you mean:{listed}")
        hint = f" Did you mean one of these?{listed}" if people else " Give an id, a profile URL or the whole name."
        raise NotFoundError(f"Nobody called {text!r} has answered on this site.{hint}")

    def search_users(self, text: str, limit: int = 20) -> list[Expert]:
        """Answerers whose name holds the text, busiest first."""
        return self._busiest(self._named_like(one_line(text).casefold()), limit)

    def _known(self, id: int) -> int:
        if abs(id) < 2**63 and (
            id in self.history.user_ids or self.facts.select("SELECT 1 FROM users WHERE id = ?", id)
        ):
            return id
        raise NotFoundError(f"There is no user {id} on this site. `cgef suggest` shows each person's id.")

    def _named_like(self, folded: str) -> dict[int, str]:
        users = self.facts.users(self.history.user_ids.tolist())
        return {id: user.name for id, user in users.items() if folded in user.name.casefold()}

    def _busiest(self, user_ids: Iterable[int], limit: int) -> list[Expert]:
        ids = np.array(list(user_ids), np.int64)
        answers = np.bincount(self.history.user_rows)[rows_of(ids, self.history.user_ids)]
        return list(self.experts(ids[np.lexsort((ids, -answers))[:limit]].tolist()).values())

    def _status(self, question: Question, duplicate: bool, earlier: History | None) -> Status:
        if question.closed is not None and (earlier is None or question.closed <= earlier.end):
            return "duplicate" if duplicate else "closed"
        if question.accepted_answer_id is None:
            return "open"
        if earlier is None:
            return "solved"
        given = "SELECT 1 FROM answers WHERE id = ? AND created <= ?"
        return "solved" if self.facts.select(given, question.accepted_answer_id, earlier.end) else "open"
