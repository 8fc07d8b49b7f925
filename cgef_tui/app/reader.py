"""Everything that the screens ask of one snapshot of a site. It is imported and used on a desk's thread."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from cgef_model.errors import CgefError, NotFoundError
from cgef_model.evaluation.report import ReplayReport, latest_report
from cgef_model.progress import Progress
from cgef_model.ranking.catalogue import Catalogue
from cgef_model.ranking.finder import Finder
from cgef_model.ranking.profile import Profile, Thread, profile_of, thread_of
from cgef_model.results import (
    Expert,
    Explanation,
    PastQuestion,
    Query,
    RankBy,
    SimilarQuestion,
    Suggestion,
    Suggestions,
)
from cgef_model.routing.backlog import Backlog, BacklogOptions, BacklogPlanner
from cgef_model.routing.drafts import Draft, draft_for
from cgef_model.routing.experts import Experts, find_experts
from cgef_model.routing.gaps import Gaps, find_gaps
from cgef_model.routing.question_lookup import find_question, query_for, query_of
from cgef_model.sites import SiteInfo, site_info
from cgef_model.store.facts import Facts
from cgef_model.store.notes import Mute, Notes, muted_ids
from cgef_model.store.site import Site
from cgef_model.text import split_tags
from cgef_tui import wording
from cgef_tui.app.memory import Typed

FIRST = 10  # people described for a new ranking; `more` gives the rest as the list scrolls
MOST = 99
SIMILAR = 20


@dataclass(frozen=True)
class Ranked:
    """A ranking, with the explanation of the person at `place`."""

    query: Query
    by: RankBy
    question: PastQuestion | None  # when a link or an id was typed
    suggestions: Suggestions
    place: int
    explanation: Explanation | None

    @property
    def notices(self) -> list[str]:
        warning = self.question and wording.question_warning(self.question)
        return [warning, *self.suggestions.notices] if warning else list(self.suggestions.notices)


class Reader:
    """Without a usable model the facts can still be browsed, and whatever needs the model says what is wrong."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self._planner: BacklogPlanner | None = None
        self._finder: Finder | CgefError
        try:
            self._finder = Finder(site)
            self._facts = self._finder.facts
        except CgefError as problem:
            self._finder, self._facts = problem, Facts(site.facts_file)
        else:
            with suppress(CgefError):  # the first question reports a damaged encoder
                self._finder.model.encoder.load()
        self._catalogue = Catalogue(self._facts)

    @property
    def finder(self) -> Finder:
        if isinstance(self._finder, CgefError):
            raise NotFoundError(f"{self._finder} (or press t on the Site screen)")
        return self._finder

    def close(self) -> None:
        self._facts.close()

    def info(self) -> SiteInfo:
        """With the dates of this snapshot, which a writer may since have passed."""
        meta = self._facts.meta
        return replace(site_info(self.site), data_until=meta["data_until"], catching_up=bool(meta.get("catching_up")))

    def evaluation(self) -> ReplayReport | None:
        return latest_report(self.site)

    def tags(self) -> list[str]:
        """Commonest first."""
        history = self._facts.history
        return [history.tag_names[row] for row in np.argsort(-np.bincount(history.tag_rows), kind="stable")]

    def rank(self, typed: Typed, by: RankBy, active_within: int | None, user_id: int | None) -> Ranked | None:
        """None for an empty title. It explains `user_id` if they are listed, or else the first person."""
        finder = self.finder
        if not typed.title:
            return None
        query, question = query_for(self._facts, typed.title) or (Query(typed.title), None)
        query = replace(query, tags=query.tags + split_tags(typed.tags))
        top = FIRST
        if user_id is not None:
            order = finder.rank(query, by=by, active_within=active_within).user_ids[:MOST].tolist()
            top = max(top, order.index(user_id) + 1) if user_id in order else top
        suggestions = finder.suggest(query, top=top, by=by, active_within=active_within, similar=SIMILAR)
        ids = [each.expert.user_id for each in suggestions.experts]
        place = ids.index(user_id) if user_id in ids else 0
        return Ranked(query, by, question, suggestions, place, self.explain(query, ids[place], by) if ids else None)

    def more(self, ranked: Ranked, active_within: int | None, have: int) -> tuple[Suggestion, ...]:
        """The next people of a ranking, after the first `have`."""
        ranking = self.finder.rank(ranked.query, by=ranked.by, active_within=active_within)
        places = range(have, min(have + 2 * FIRST, len(ranking.user_rows), MOST))
        return self.finder.describe(ranking, places) if places else ()

    def explain(self, query: Query, user_id: int, by: RankBy) -> Explanation:
        return self.finder.explain(query, user_id, by=by)

    def similar(self, question_id: int) -> tuple[SimilarQuestion, ...]:
        query = query_of(find_question(self._facts, str(question_id)))
        return self.finder.suggest(query, top=1, similar=SIMILAR).similar

    def thread(self, question_id: int) -> Thread:
        return thread_of(self._catalogue, question_id)

    def profile(self, user_id: int) -> Profile:
        profile, muted = profile_of(self._catalogue, user_id), muted_ids(self.site)
        company = tuple(each for each in profile.co_answerers if each.expert.user_id not in muted)
        return replace(profile, co_answerers=company)

    def people(self, words: str) -> list[Expert]:
        """The person with this id or profile link, then those whose name holds the words."""
        named = self._catalogue.search_users(words, 50)
        try:
            exact = self._catalogue.experts([self._catalogue.find_user(words)])
        except NotFoundError:
            exact = {}
        return [*exact.values(), *(each for each in named if each.user_id not in exact)]

    def mute_of(self, user_id: int) -> Mute | None:
        return next((mute for mute in Notes(self.site).mutes() if mute.user_id == user_id), None)

    def draft(self, query: Query, suggestion: Suggestion) -> Draft:
        return draft_for(self.finder, query, suggestion)

    def backlog(self, options: BacklogOptions, skip: Collection[int], progress: Progress) -> Backlog:
        """The questions are ranked again only when an option other than the cap changes."""
        if self._planner is None or replace(self._planner.options, per_expert=options.per_expert) != options:
            self._planner = BacklogPlanner(self.finder, options, progress)
        self._planner.options = options
        return self._planner.plan(skip)

    def gaps(self) -> Gaps:
        return find_gaps(self.site, self._facts)

    def experts_on(self, tag: str) -> Experts:
        return find_experts(self.site, self._facts, [tag], top=50)
