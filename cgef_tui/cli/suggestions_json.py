"""Suggestions as JSON. Other tools read it, so fields may be added but never renamed."""

from typing import Any

from cgef_model import Finder, Suggestion, Suggestions
from cgef_model.ranking.finder import Ranking
from cgef_model.results import PastAnswer, PastQuestion
from cgef_model.times import iso_time
from cgef_tui.wording import question_warning


def suggestions_json(finder: Finder, found: Suggestions, question: PastQuestion | None) -> dict[str, Any]:
    warning = question and question_warning(question)
    return {
        "site": finder.site.name,
        "data_until": iso_time(found.data_until),
        "catching_up": bool(finder.facts.meta.get("catching_up")),
        "question": question and question_json(question),
        "experts": [suggestion_json(each) for each in found.experts],
        "similar": [question_json(each.question) | {"similarity": each.similarity} for each in found.similar],
        "notices": [warning, *found.notices] if warning else found.notices,
    }


def suggestion_json(suggestion: Suggestion) -> dict[str, Any]:
    expert = suggestion.expert
    return {
        "user_id": expert.user_id,
        "name": expert.name,
        "score": suggestion.score,
        "url": expert.url,
        "chance": suggestion.chance,
        "strength": suggestion.strength,
        "parts": suggestion.parts,
        "answers": expert.answers,
        "well_received": expert.well_received,
        "last_answer": iso_time(expert.last_answer),
        "last_visit": None if expert.last_visit is None else iso_time(expert.last_visit),
        "reason": suggestion.reason,
        "evidence": suggestion.evidence and _answer_json(suggestion.evidence),
    }


def question_json(question: PastQuestion) -> dict[str, Any]:
    return vars(question) | {"created": iso_time(question.created)}


def _answer_json(answer: PastAnswer) -> dict[str, Any]:
    return vars(answer) | {"created": iso_time(answer.created), "question": question_json(answer.question)}


class BatchJson:
    """The lines of `--from --json`. They hold no reasons, and each name is looked up once."""

    def __init__(self, finder: Finder, top: int) -> None:
        self.facts = finder.facts
        self.top = top
        self.people: dict[int, tuple[str, str | None]] = {}

    def line(self, id: Any, ranking: Ranking) -> dict[str, Any]:
        user_ids, scores = ranking.user_ids[: self.top].tolist(), ranking.scores[: self.top].tolist()
        chance = ranking.chance
        chances = [None] * len(user_ids) if chance is None else chance[: self.top].tolist()
        if unseen := set(user_ids).difference(self.people):
            for user in self.facts.users(unseen).values():
                self.people[user.id] = user.name, self.facts.url("users", user.id)
        people = map(self.people.__getitem__, user_ids)
        experts = [
            {"user_id": user_id, "name": name, "score": score, "url": url, "chance": chance}
            for user_id, (name, url), score, chance in zip(user_ids, people, scores, chances, strict=True)
        ]
        return {"id": id, "experts": experts}
