"""One person or one question with its neighbours in the graph, for browsing. Needs no model."""

from dataclasses import dataclass

import numpy as np

from cgef_model.errors import NotFoundError
from cgef_model.ranking.catalogue import Catalogue
from cgef_model.records import BODY_CHARS
from cgef_model.results import Expert, PastAnswer, PastQuestion
from cgef_model.store.history import Flags, Ints
from cgef_model.text import prose


@dataclass(frozen=True)
class TagCount:
    tag: str
    answers: int


@dataclass(frozen=True)
class CoAnswerer:
    expert: Expert
    shared_questions: int


@dataclass(frozen=True)
class Profile:
    expert: Expert
    top_tags: tuple[TagCount, ...]
    activity: tuple[int, ...]  # answers in each calendar month of the site's life
    since: int  # the site's first question
    until: int
    best_answers: tuple[PastAnswer, ...]  # by votes; never a downvoted one
    co_answerers: tuple[CoAnswerer, ...]


@dataclass(frozen=True)
class Reply:
    expert: Expert
    answer: PastAnswer


@dataclass(frozen=True)
class Thread:
    question: PastQuestion
    excerpt: str
    replies: tuple[Reply, ...]  # the accepted one first, then by votes; none by the asker or a deleted account


def profile_of(catalogue: Catalogue, user_id: int, limit: int = 30) -> Profile:
    """A person's record, with up to `limit` of their tags, answers and co-answerers."""
    history = catalogue.history
    theirs = (history.user_ids == user_id)[history.user_rows]
    answered = np.bincount(history.question_rows[theirs], minlength=len(history.question_ids)) > 0

    tag_counts = _commonest(history.tag_rows[answered[history.tagged_rows]], limit)
    company = _co_answerers(catalogue, answered[history.question_rows] & ~theirs, limit)
    citable = np.flatnonzero(theirs & (history.scores >= 0))
    best = citable[np.lexsort((history.accepted[citable], history.scores[citable]))[::-1][:limit]]
    since = int(history.asked.min(initial=history.end))
    first, last = _months(np.array([since, history.end]))
    activity = np.bincount(_months(history.answered[theirs]) - first, minlength=last - first + 1)
    return Profile(
        expert=catalogue.experts([user_id])[user_id],
        top_tags=tuple(TagCount(history.tag_names[row], count) for row, count in tag_counts.items()),
        activity=tuple(activity.tolist()),
        since=since,
        until=history.end,
        best_answers=tuple(catalogue.answers(best.tolist())),
        co_answerers=company,
    )


def thread_of(catalogue: Catalogue, question_id: int) -> Thread:
    """A question and the people who answered it."""
    history, stored = catalogue.history, catalogue.facts.questions([question_id])
    if not stored:
        raise NotFoundError(f"Question {question_id} is no longer in this site's data.")
    edges = np.flatnonzero((history.question_ids == question_id)[history.question_rows])
    edges = edges[np.lexsort((-history.scores[edges], ~history.accepted[edges]))]
    user_ids = history.user_ids[history.user_rows[edges]].tolist()
    experts = catalogue.experts(user_ids)
    replies = (Reply(experts[id], answer) for id, answer in zip(user_ids, catalogue.answers(edges), strict=True))
    question = catalogue.questions([question_id])[question_id]
    body = stored[question_id].body or ""
    return Thread(question, prose(body) + "…" * (len(body) >= BODY_CHARS), tuple(replies))


def _co_answerers(catalogue: Catalogue, edges: Flags, limit: int) -> tuple[CoAnswerer, ...]:
    history = catalogue.history
    # Someone who answered a question twice shares it once.
    pairs = np.unique(np.stack([history.user_ids[history.user_rows[edges]], history.question_rows[edges]]), axis=1)
    shared = _commonest(pairs[0], limit)
    return tuple(CoAnswerer(expert, shared[id]) for id, expert in catalogue.experts(shared).items())


def _commonest(values: Ints, limit: int) -> dict[int, int]:
    distinct, counts = np.unique(values, return_counts=True)
    order = np.argsort(-counts, kind="stable")[:limit]
    return dict(zip(distinct[order].tolist(), counts[order].tolist(), strict=True))


def _months(times: Ints) -> Ints:
    return times.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
