"""Save what the API said, together with the bookmark, and count what it changed."""

import json
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from cgef_model.records import Comment, User
from cgef_model.sources.api import Thread
from cgef_model.store.facts import Facts
from cgef_model.store.site import Site
from cgef_model.store.writer import Update, updating
from cgef_model.sync.bookmark import Bookmark

FETCHING_PER_SAVING = 5  # a save renews the whole site's arrays, so a large site is saved every few pages

_AMONG = "IN (SELECT value FROM json_each(?))"


class Saver:
    """Holds whole batches until a save is due. No transaction is open while the API is being waited for."""

    def __init__(self, site: Site, bookmark: Bookmark) -> None:
        self.site, self.bookmark = site, bookmark
        self.changes: Counter[str] = Counter()
        self._saved = bookmark
        self._due = 0.0
        self._threads: dict[int, Thread | None] = {}  # None for a deleted question
        self._comments: list[Comment] = []
        self._commented: list[int] = []
        self._people: list[User] = []

    def add_threads(self, threads: list[Thread], asked_for: Iterable[int] = ()) -> None:
        """A question that was `asked_for` and did not come has been deleted."""
        self._threads |= dict.fromkeys(asked_for) | {thread.question.id: thread for thread in threads}
        self._people += [user for thread in threads for user in thread.people]

    def add_comments(self, question_ids: list[int], records: list[Comment | User]) -> None:
        self._commented += question_ids
        self._comments += [each for each in records if isinstance(each, Comment) and each.question_id in question_ids]
        self.add_people([each for each in records if isinstance(each, User)])

    def add_people(self, people: list[User]) -> None:
        self._people += people

    def advance(self, **place: Any) -> None:
        """Move the bookmark past what has been added."""
        self.bookmark = replace(self.bookmark, **place)
        if time.monotonic() >= self._due:
            self.save()

    def save(self) -> None:
        if self.bookmark is self._saved:
            return
        began = time.monotonic()
        with Facts(self.site.facts_file) as before:
            changes = self._count(before)
        with updating(self.site, max(int(time.time()), self.bookmark.round_began)) as update:
            changes["deleted_posts"] = self._write_threads(update)
            update.connection.execute(f"DELETE FROM comments WHERE question_id {_AMONG}", [json.dumps(self._commented)])
            update.upsert([*self._comments, *self._people])
            update.set_meta(sync=self.bookmark.to_json(), catching_up=int(not self.bookmark.finished))
        self.changes += changes
        self._threads, self._comments, self._commented, self._people = {}, [], [], []
        self._saved = self.bookmark
        self._due = time.monotonic() + FETCHING_PER_SAVING * (time.monotonic() - began)

    def _write_threads(self, update: Update) -> int:
        """Returns how many posts are gone."""
        threads = [thread for thread in self._threads.values() if thread]
        update.upsert(thread.question for thread in threads)
        update.upsert(answer for thread in threads for answer in thread.answers)
        still_there = {answer.id for thread in threads for answer in thread.answers}
        select = f"SELECT id FROM answers WHERE question_id {_AMONG}"
        stored = update.connection.execute(select, [json.dumps([*self._threads])])
        gone = [id for (id,) in stored if id not in still_there] + [
            id for id, each in self._threads.items() if not each
        ]
        update.remove_posts(gone)
        reopened = [thread.question.id for thread in threads if thread.question.closed is None]
        update.connection.execute(f"DELETE FROM duplicates WHERE question_id {_AMONG}", [json.dumps(reopened)])
        return len(gone)

    def _count(self, before: Facts) -> Counter[str]:
        changes: Counter[str] = Counter()
        threads = [thread for thread in self._threads.values() if thread]
        stored = before.questions(self._threads)
        for new in (thread.question for thread in threads):
            if (old := stored.get(new.id)) is None:
                changes["new_questions"] += 1
                continue
            changes["edited"] += (new.title, {*new.tags.split()}) != (old.title, {*old.tags.split()})
            changes["accepted"] += new.accepted_answer_id not in (None, old.accepted_answer_id)
            changes["closed"] += old.closed is None and new.closed is not None
            changes["reopened"] += old.closed is not None and new.closed is None
        answers = {answer.id for thread in threads for answer in thread.answers}
        known = before.select(f"SELECT id FROM answers WHERE id {_AMONG}", json.dumps([*answers]))
        changes["new_answers"] = len(answers) - len(known)
        names = {user.id: user.name for user in self._people}
        former = before.select(f"SELECT id, name FROM users WHERE id {_AMONG}", json.dumps([*names]))
        changes["renamed"] = sum(name != names[id] for id, name in former)
        return changes
