"""Invent two years of a small site about home baking. The same site comes out every time.

Only `Random.random` is drawn from, directly or through `choices`, since its stream is the same on every Python.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import count
from random import Random
from typing import Any

from cgef_model.records import Answer, Comment, Duplicate, Question, Record, User
from cgef_model.times import DAY, HOUR, parse_time

START, END = parse_time("2024-01-01"), parse_time("2025-12-31")


@dataclass(frozen=True)
class Baker:
    name: str
    subjects: str  # their speciality first
    energy: float  # the percentage of the questions in their speciality that they answer
    skill: float  # how often an answer is well received
    joins: float = 0  # as a share of the site's life
    leaves: float = 1


REGULARS = (
    Baker("Marta Levain", "sourdough bread", 80, 0.95),
    Baker("wildyeast", "sourdough pizza", 55, 0.8, joins=0.4),
    Baker("Old Rye Tom", "sourdough", 90, 0.95, leaves=0.45),
    Baker("Priya Proofs", "bread sourdough", 75, 0.9),
    Baker("knead_to_know", "bread pizza", 50, 0.75, joins=0.3),
    Baker("Odile Feuilletée", "pastry custard", 85, 0.95),
    Baker("butterblock", "pastry cookies", 55, 0.8, joins=0.4),
    Baker("Sunday Sponge", "cake cookies", 75, 0.85),
    Baker("Tiers for Fears", "cake chocolate", 55, 0.9, leaves=0.7),
    Baker("Jonas Crumb", "cookies cake", 70, 0.8, joins=0.2),
    Baker("Noor No-Wheat", "gluten-free", 95, 0.95, leaves=0.65),
    Baker("Cacao Kenji", "chocolate custard", 90, 0.95),
    Baker("temper_temper", "chocolate cake", 55, 0.75, joins=0.5),
    Baker("Hot Spot Hal", "ovens pizza", 85, 0.85),
    Baker("Lucia al Forno", "pizza ovens", 80, 0.9, joins=0.25),
    Baker("Stiff Peaks", "meringue cake", 85, 0.9, joins=0.1),
    Baker("Bain Marie", "custard meringue", 75, 0.9),
    Baker("Ines Ancient Grain", "sourdough bread", 70, 0.9, joins=0.88),
    Baker("QuickTips Quentin", "ovens bread cake cookies pizza pastry", 70, 0.2),  # prolific, but no expert
)
_MOODS = ("floury", "sleepy", "toasted", "salted", "midnight", "rustic", "golden", "wobbly", "hungry", "tiny")
_THINGS = ("whisk", "apron", "crumpet", "ladle", "bun", "spatula", "walnut", "teacake", "sieve")
_DETAILS = (
    "I have tried this three times now, weighing everything.",
    "I am new to baking, so simple words would help.",
    "The recipe says nothing about it.",
    "It is for a birthday this weekend.",
    "Two of my books disagree.",
)


class Story:
    def __init__(self) -> None:
        self.random = Random(2024)
        self.subjects: dict[str, Any] = tomllib.loads((files(__package__) / "subjects.toml").read_text("utf-8"))
        names = [f"{mood}_{thing}" for mood in _MOODS for thing in _THINGS]
        self.bakers = dict(enumerate([*REGULARS, *map(self._visitor, names)], start=101))
        self.post_ids = count(1)
        self.seen: dict[int, int] = {}

    def records(self) -> Iterator[Record]:
        drafts = sorted(self._drafts(), key=lambda _: self.random.random())
        first_asked: dict[str, int] = {}
        for number, (subject, pattern, title) in enumerate(drafts):
            created = START + int((number + self.random.random()) / len(drafts) * (END - START - 3 * DAY))
            id = next(self.post_ids)
            original = first_asked.setdefault(pattern, id)
            yield from self._thread(id, created, subject, title, original if original != id else None)
        for id, baker in self.bakers.items():
            lingers = END - int(self.random.random() * 20 * DAY) if baker.leaves >= 1 else 0
            yield User(id, baker.name, max(lingers, self.seen.get(id, START)))

    def _visitor(self, name: str) -> Baker:
        joins = self.random.random()
        return Baker(name, self._pick(list(self.subjects)), 14, 0.55, joins, joins + 0.25)

    def _drafts(self) -> Iterator[tuple[str, str, str]]:
        for subject, table in self.subjects.items():
            for pattern in table["titles"]:
                slot = re.search(r"{(\w+)}", pattern)
                for title in [pattern.replace(slot[0], value) for value in table[slot[1]]] if slot else [pattern]:
                    yield subject, pattern, title

    def _thread(self, id: int, created: int, subject: str, title: str, original: int | None) -> Iterator[Record]:
        asker = self._pick(list(self.bakers)[len(REGULARS) :])
        self.seen[asker] = created
        closed = created + 5 * HOUR if self.random.random() < (0.08 if original else 0.03) else None
        if closed and original:
            yield Duplicate(id, original)
        # The newest questions are the ones most often still waiting.
        waiting = closed or self.random.random() < (0.2 if END - created < 90 * DAY else 0.02)
        answers = (
            [] if waiting else [self._answer(id, created, user) for user in self._drawn_to(subject, created, asker)]
        )
        best = max(answers, key=lambda answer: answer.score, default=None)
        accepted = best.id if best and best.score > 0 and self.random.random() < 0.7 else None
        body = f"<p>{title.rstrip('?')}{'?' if title.endswith('?') else '.'} {self._pick(_DETAILS)}</p>"
        tags = f"{subject} {self._tag(subject, title)}".strip()
        yield Question(id, created, asker, title, tags, int(self.random.random() ** 2 * 9), accepted, closed, body)
        yield from answers
        for user_id in self._drawn_to(subject, created, asker):
            if self.random.random() < 0.15:
                yield Comment(id, user_id, created + HOUR)

    def _drawn_to(self, subject: str, moment: int, asker: int) -> Iterator[int]:
        """The bakers who take an interest in one question."""
        for user_id, baker in self.bakers.items():
            known = baker.subjects.split()
            near = known[0] in self.subjects[subject]["near"]
            interest = 1 if subject == known[0] else 0.35 if subject in known else 0.03 if near else 0.002
            present = baker.joins <= (moment - START) / (END - START) <= baker.leaves
            if present and user_id != asker and 100 * self.random.random() < baker.energy * interest:
                yield user_id

    def _answer(self, question_id: int, asked: int, user_id: int) -> Answer:
        skill = self.bakers[user_id].skill
        score = 1 + int(self.random.random() * skill * 9) if self.random.random() < skill else self._pick((0, 0, -1))
        created = asked + HOUR // 4 + int(self.random.random() ** 4 * 2 * DAY)
        self.seen[user_id] = max(created, self.seen.get(user_id, 0))
        return Answer(next(self.post_ids), question_id, created, user_id, score)

    def _tag(self, subject: str, title: str) -> str:
        """A second tag: one that the title hints at, if any."""
        return next((tag for tag in self.subjects[subject]["tags"] if tag[:4] in title.lower()), "")

    def _pick(self, options: Any) -> Any:
        return self.random.choices(options)[0]
