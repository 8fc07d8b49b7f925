"""Propose people for all the unanswered questions at once, so that nobody gets too many."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module

import numpy as np

from cgef_model.progress import Progress, silent
from cgef_model.ranking.finder import Finder
from cgef_model.records import Question
from cgef_model.results import Suggestion
from cgef_model.routing import wording
from cgef_model.routing.fit_processes import fits_of
from cgef_model.routing.presence import is_recent, recent_load
from cgef_model.routing.question_lookup import query_of
from cgef_model.routing.results import Backlog, BacklogItem, BacklogOptions, Person
from cgef_model.routing.tag_filter import known_tags
from cgef_model.routing.unanswered import answerer_ids, commenter_ids, unanswered_questions
from cgef_model.store.history import Floats, Ints, rows_of
from cgef_model.store.notes import Notes, Request, muted_ids
from cgef_model.times import DAY

__all__ = ["Backlog", "BacklogItem", "BacklogOptions", "BacklogPlanner", "Offers", "Person", "plan_backlog"]


@dataclass(frozen=True)
class Offers:
    """The assignment problem under the present notes; the first four are [pairs]."""

    questions: Ints  # positions in the backlog
    people: Ints  # user rows
    values: Floats
    positions: Ints  # in the question's `Fits`
    places: Ints  # [questions]
    room: Ints  # [users]


class BacklogPlanner:
    """Ranks each question once. `plan` is then quick, and can be called again after every mute or request."""

    def __init__(self, finder: Finder, options: BacklogOptions | None = None, progress: Progress = silent) -> None:
        self._finder, self._progress = finder, progress
        self.options = options or BacklogOptions()
        facts = finder.facts
        self._until: int = facts.meta["data_until"]
        unanswered = unanswered_questions(facts)
        self._total = len(unanswered)
        tags = set(known_tags(facts.history, self.options.tags))
        oldest = np.inf if self.options.max_age is None else self.options.max_age
        ids = [
            each.id
            for each in unanswered
            if self.options.min_age <= self._age(each.created) <= oldest and (not tags or tags.intersection(each.tags))
        ]
        ids, self._older = ids[: self.options.limit], len(ids) - len(ids[: self.options.limit])
        stored = facts.questions(ids)
        self._questions = [stored[id] for id in ids]
        self._answerers = {id: answerer_ids(facts, id) for id in ids}
        self._commenters = {id: commenter_ids(facts, id) for id in ids}
        self._rank()

    def plan(self, skip: Collection[int] = ()) -> Backlog:
        """The best assignment under the notes as they are now. Skipped question ids take nobody's time."""
        from cgef_model.routing.assignment import assign  # SciPy is slow to import

        offers = self.offers(skip)
        chosen = assign(offers.questions, offers.people, offers.values, offers.places, offers.room)
        experts = self._suggestions(offers.questions[chosen].tolist(), offers.positions[chosen].tolist())
        offered = set(offers.questions.tolist())
        shown = self._finder.catalogue.questions(each.id for each in self._questions)
        people = self._people()
        items = []
        for index, question in enumerate(self._questions):
            requests = self._requests[question.id]
            if experts[index]:
                unassigned = None
            elif question.id in skip:
                unassigned = wording.SKIPPED
            elif offers.places[index] <= 0:
                unassigned = wording.waiting_for(requests)
            else:
                unassigned = wording.ALL_BUSY if index in offered else wording.nobody_fits(requests)
            item = BacklogItem(
                question=shown[question.id],
                query=query_of(question),
                asker=people.get(question.asker_id or 0),
                waited_days=self._age(question.created),
                score=question.score,
                answers=len(self._answerers[question.id]),
                experts=tuple(experts[index]),
                commenters=tuple(people[id] for id in self._commenters[question.id] if id not in self._muted),
                requests=tuple(requests),
                unassigned=unassigned,
            )
            items.append(item)
        value = float(offers.values[chosen].sum())
        notices = wording.caveats(self._finder.facts)
        return Backlog(tuple(items), self.options, self._until, self._total, value, notices, self._older)

    def offers(self, skip: Collection[int] = ()) -> Offers:
        """Read the notes again, and list every pair that may be proposed."""
        if not self._left_out <= self._read_notes():  # an undone note brings back someone who was never ranked
            self._rank()
        user_ids = self._finder.history.user_ids
        sizes = [len(fits.user_rows) for fits in self._fits]
        questions = np.repeat(np.arange(len(sizes)), sizes)
        people = np.concatenate([np.empty(0, np.int64), *(fits.user_rows for fits in self._fits)])
        values = np.concatenate([np.empty(0), *(fits.strength for fits in self._fits)])
        positions = np.arange(len(people)) - (np.cumsum(sizes, dtype=np.int64) - np.array(sizes, np.int64))[questions]
        taken = [self._taken(question) for question in self._questions]
        pairs = zip(questions.tolist(), user_ids[people].tolist(), strict=True)
        free = np.array([id not in taken[index] and id not in self._muted for index, id in pairs], bool)

        load = recent_load(request for requests in self._requests.values() for request in requests)
        room = np.full(len(user_ids) + 1, self.options.per_expert)  # the spare slot stands for row -1
        room[rows_of(np.array(list(load), np.int64), user_ids)] -= np.array(list(load.values()), np.int64)
        places = np.array([0 if each.id in skip else self._places(each) for each in self._questions], np.int64)
        return Offers(questions[free], people[free], values[free], positions[free], places, room[:-1])

    def _rank(self) -> None:
        left_out, queries = self._read_notes(), [query_of(each) for each in self._questions]
        load_solver = partial(import_module, "cgef_model.routing.assignment")
        self._fits = fits_of(self._finder, queries, self.options.active_within, self._progress, load_solver)
        self._left_out = left_out

    def _read_notes(self) -> set[tuple[int | None, int]]:
        """Returns the (question id, user id) pairs that the notes rule out, where None is every question."""
        self._muted = muted_ids(self._finder.site)
        self._requests: dict[int, list[Request]] = defaultdict(list)
        ruled_out: set[tuple[int | None, int]] = {(None, user_id) for user_id in self._muted}
        for request in Notes(self._finder.site).requests():
            self._requests[request.question_id].append(request)
            ruled_out.add((request.question_id, request.user_id))
        return ruled_out

    def _taken(self, question: Question) -> set[int | None]:
        return {*self._answerers[question.id], *(request.user_id for request in self._requests[question.id])}

    def _places(self, question: Question) -> int:
        """Someone asked lately keeps their place, so that a second person is not asked while the first may reply."""
        awaited = [each for each in self._requests[question.id] if is_recent(each) and each.user_id not in self._muted]
        return self.options.per_question - len(awaited)

    def _suggestions(self, indexes: Sequence[int], positions: Sequence[int]) -> dict[int, list[Suggestion]]:
        """Described in one batch from what `_rank` kept: `Finder.describe` would mean ranking each question again."""
        catalogue, user_ids = self._finder.catalogue, self._finder.history.user_ids
        chosen = [(self._fits[index], position) for index, position in zip(indexes, positions, strict=True)]
        ids = [int(user_ids[fits.user_rows[position]]) for fits, position in chosen]
        experts = catalogue.experts(ids)
        answers = catalogue.answers(int(fits.edges[position]) for fits, position in chosen)
        found = defaultdict(list)
        for index, (fits, position), id, answer in zip(indexes, chosen, ids, answers, strict=True):
            parts = {name: float(part[position]) for name, part in fits.parts.items()}
            suggestion = Suggestion(
                expert=experts[id],
                score=sum(parts.values()),
                parts=parts,
                strength=float(fits.strength[position]),
                chance=None,
                reason=wording.evidence(answer),
                evidence=answer,
            )
            found[index].append(suggestion)
        return found

    def _people(self) -> dict[int, Person]:
        facts = self._finder.facts
        ids = {id for each in self._questions for id in (each.asker_id, *self._commenters[each.id]) if id}
        return {id: Person(id, user.name, facts.url("users", id)) for id, user in facts.users(ids).items()}

    def _age(self, created: int) -> float:
        return max(0, self._until - created) / DAY


def plan_backlog(finder: Finder, options: BacklogOptions | None = None, progress: Progress = silent) -> Backlog:
    """The unanswered questions, with the people who together make the strongest assignment."""
    return BacklogPlanner(finder, options, progress).plan()
