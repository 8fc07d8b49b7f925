"""One run of sync: as much of a round as the API allows."""

import json
import time
from dataclasses import replace

from cgef_model.errors import NotFoundError, SourceError, StoreError
from cgef_model.progress import Progress, Step, silent
from cgef_model.routing.follow_up import FollowUp, follow_ups
from cgef_model.sources import api
from cgef_model.sources.api_client import ApiClient, ApiLimitError, batches
from cgef_model.store.facts import Facts
from cgef_model.store.lock import writing
from cgef_model.store.model_card import read_card
from cgef_model.store.site import Site
from cgef_model.sync import priorities
from cgef_model.sync.bookmark import Bookmark, next_bookmark
from cgef_model.sync.same_site import check_same_site, host_of
from cgef_model.sync.saver import Saver
from cgef_model.sync.summary import Changes, SyncSummary, training_advice
from cgef_model.times import iso_date


def sync(site: Site, progress: Progress = silent, *, everything: bool = False) -> SyncSummary:
    """Fetch what has changed. However it ends, what was fetched is kept, and the next run goes on from there.

    A spent quota is no error: the summary says that it has not caught up. `everything` checks every older question
    and person, not only those likeliest to have changed.
    """
    with writing(site):
        with Facts(site.facts_file) as facts:
            host, is_first = host_of(facts), Bookmark.saved(facts) is None
            saver = Saver(site, next_bookmark(facts, everything))
            answered_before = _answered(site, facts)
        run = _Run(host, saver, progress)
        stopped = None
        try:
            run.fetch(is_first)
        except ApiLimitError as error:
            stopped = str(error)
        except SourceError as error:
            if not run.fetched:
                raise
            _encode_new_titles(site, progress)
            raise SourceError(f"{error} What was fetched is saved: run `cgef sync` again to go on.") from None
        _encode_new_titles(site, progress)
        with Facts(site.facts_file) as facts:
            return SyncSummary(
                site=site.name,
                changes=Changes(**saver.changes),
                stopped=stopped,
                data_until=facts.meta["data_until"],
                unchecked=0 if stopped else priorities.older_questions(facts, saver.bookmark)[1],
                requests=run.client.requests,
                quota_remaining=run.client.quota,
                training_advice=None if stopped else _advice(site, facts),
                answered=tuple(each for key, each in _answered(site, facts).items() if key not in answered_before),
            )


class _Run:
    def __init__(self, host: str, saver: Saver, progress: Progress) -> None:
        self._saver, self._progress = saver, progress
        self._start = saver.bookmark
        self._step = Step("Fetching", 0, None)
        self.client = ApiClient(host, lambda waiting: progress(replace(self._step, detail=waiting)))

    @property
    def fetched(self) -> bool:
        return self._saver.bookmark is not self._start

    def fetch(self, is_first: bool) -> None:
        try:
            with self.client:
                self._report("Fetching", 0, None)
                if is_first:
                    with self._facts() as facts:
                        check_same_site(self.client, facts)
                self._activity()
                self._older_questions()
                self._comments()
                self._people()
            self._saver.advance(finished=True)
        finally:
            self._saver.save()

    def _activity(self) -> None:
        since = self._saver.bookmark.activity
        for threads, reached in api.active_threads(self.client, since):
            self._saver.add_threads(threads)
            self._saver.advance(activity=max(reached, since))
            self._report("Fetching", reached - since, max(time.time(), reached) - since, f"up to {iso_date(reached)}")

    def _older_questions(self) -> None:
        bookmark = self._saver.bookmark
        with self._facts() as facts:
            ids, due = priorities.older_questions(facts, bookmark)
        if not bookmark.everything:
            left = bookmark.to_recheck
            ids = ids[: priorities.affordable(due, self.client.quota) if left is None else left]
        done = 0
        for batch in batches(ids):
            self._report("Checking", done, len(ids), "older questions")
            self._saver.add_threads(api.threads_by_id(self.client, batch), batch)
            done += len(batch)
            self._saver.advance(to_recheck=len(ids) - done)

    def _comments(self) -> None:
        with self._facts() as facts:
            todo = batches(priorities.questions_for_comments(facts, self._saver.bookmark))
        for done, batch in enumerate(todo):
            self._report("Comments", done, len(todo))
            self._saver.add_comments(batch, api.comments_on(self.client, batch))
            self._saver.advance(comments_after=batch[-1])

    def _people(self) -> None:
        with self._facts() as facts:
            todo = batches(priorities.people_to_check(facts, self._saver.bookmark))
        for done, batch in enumerate(todo):
            self._report("People", done, len(todo))
            people = api.users_by_id(self.client, batch)
            self._recheck_answers_of({*batch} - {user.id for user in people})
            self._saver.add_people(people)
            self._saver.advance(people_after=batch[-1])

    def _recheck_answers_of(self, missing: set[int]) -> None:
        """A deleted account's answers come back without an owner, and then it is no longer suggested."""
        if not missing:
            return
        with self._facts() as facts:
            rows = facts.select(
                "SELECT DISTINCT q.id FROM answers a JOIN questions q ON q.id = a.question_id "
                "WHERE a.user_id IN (SELECT value FROM json_each(?)) AND ifnull(q.synced, 0) < ?",
                json.dumps([*missing]),
                self._saver.bookmark.round_began,
            )
        for batch in batches(id for (id,) in rows):
            self._saver.add_threads(api.threads_by_id(self.client, batch), batch)
            self._saver.advance()

    def _facts(self) -> Facts:
        """The facts with everything fetched so far."""
        self._saver.save()
        return Facts(self._saver.site.facts_file)

    def _report(self, stage: str, done: float, total: float | None, detail: str = "") -> None:
        self._step = Step(stage, done, total, detail)
        self._progress(self._step)


def _encode_new_titles(site: Site, progress: Progress) -> None:
    """Spare each later suggestion the work. A missing or damaged model is `_advice`'s to mention."""
    from cgef_model.store.model_folder import load_model

    try:
        model = load_model(site)
    except (NotFoundError, StoreError):
        return
    with Facts(site.facts_file) as facts:
        model.encode_titles(site, facts, progress)


def _advice(site: Site, facts: Facts) -> str | None:
    try:
        return training_advice(site.name, read_card(site), facts.history)
    except StoreError as error:
        return str(error)


def _answered(site: Site, facts: Facts) -> dict[tuple[int, int], FollowUp]:
    return {each.request[:2]: each for each in follow_ups(site, facts) if each.was_answered}
