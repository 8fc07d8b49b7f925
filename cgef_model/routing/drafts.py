"""A message that asks someone to look at a question. Nothing here sends anything."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cgef_model.errors import InputError, NotFoundError
from cgef_model.ranking.finder import Finder
from cgef_model.results import Expert, PastAnswer, Query, Suggestion
from cgef_model.routing import wording
from cgef_model.routing.fit import SubjectMatch
from cgef_model.routing.presence import PER_EXPERT, REQUEST_DAYS, recent_load
from cgef_model.routing.template import Cited, fill, load_template
from cgef_model.routing.unanswered import answerer_ids, commenter_ids
from cgef_model.store.notes import Notes, muted_ids
from cgef_model.times import iso_date


@dataclass(frozen=True)
class Draft:
    expert: Expert
    text: str  # in a comment's Markdown, and within its length
    cited: PastAnswer | None
    reach: str  # a sentence on where the message would reach them
    reach_url: str | None
    notices: tuple[str, ...]  # reasons to think again before sending it


def draft_for(finder: Finder, query: Query, suggestion: Suggestion, template: Path | None = None) -> Draft:
    """The message for a suggestion. It cites the answer shown beside the suggestion, if that was well received."""
    shown = suggestion.evidence
    good = shown is not None and (shown.score > 0 or (shown.accepted and shown.score == 0))
    return _draft(finder, query, suggestion.expert, shown if good else None, template)


def draft_to(finder: Finder, query: Query, user_id: int | None = None, template: Path | None = None) -> Draft:
    """The message for this person or, without one, for the first suggestion who is under the cap."""
    if user_id is None:
        load = recent_load(Notes(finder.site).requests())
        user_id = next((id for id in finder.rank(query).user_ids.tolist() if load[id] < PER_EXPERT), None)
        if user_id is None:
            raise NotFoundError("Nobody is left to ask about this question.")
    return _draft(finder, query, finder.catalogue.experts([user_id])[user_id], None, template)


def _draft(finder: Finder, query: Query, expert: Expert, cited: PastAnswer | None, template: Path | None) -> Draft:
    if expert.user_id in muted_ids(finder.site):
        raise InputError(f"{expert.name} is muted. If they opted in again: cgef mute {expert.user_id} --undo")
    if expert.user_id == query.asker_id:
        raise InputError(f"{expert.name} asked this question. Pick someone else.")
    related, closest = _closest_answer(finder, query, expert)
    cited = cited or closest
    question_url = None if query.question_id is None else finder.facts.url("q", query.question_id)
    on_the_post = query.question_id is not None and expert.user_id in commenter_ids(finder.facts, query.question_id)
    text = fill(
        load_template(template),
        name=expert.name,
        mention=on_the_post,
        question=Cited(query.title, question_url),
        answer=Cited(cited.question.title, cited.url) if cited else None,
        tags=query.tags,
    )
    if on_the_post:
        reach, url = "Post it as a comment on the question: they commented there, so @name notifies them.", question_url
    elif cited:
        reach, url = "An @name on the question would not reach them. Use chat, or comment on this answer.", cited.url
    else:
        reach, url = (
            "An @name on the question would not reach them. Use chat, or comment on a post of theirs.",
            expert.url,
        )
    return Draft(expert, text, cited, reach, url, _notices(finder, query, expert, cited, related))


def _closest_answer(finder: Finder, query: Query, expert: Expert) -> tuple[bool, PastAnswer | None]:
    """Whether they have a well-received answer on the subject, and their closest one either way."""
    asked, match = finder.rank(query).asked, SubjectMatch(finder)
    for row in np.flatnonzero(finder.history.user_ids == expert.user_id):
        for related in (True, False):
            if (edge := int(match.closest_answers(asked, related_only=related)[row])) >= 0:
                return related, finder.catalogue.answers([edge], asked.past)[0]
    return False, None


def _notices(finder: Finder, query: Query, expert: Expert, cited: PastAnswer | None, related: bool) -> tuple[str, ...]:
    found = []
    requests = Notes(finder.site).requests()
    if query.question_id is None:
        found.append("The draft has no link to the question. Give the question's link or id in place of its title.")
    else:
        status = finder.catalogue.questions([query.question_id])[query.question_id].status
        if status != "open":
            found.append(wording.STATUS_WARNINGS[status])
        if expert.user_id in answerer_ids(finder.facts, query.question_id):
            found.append(f"{expert.name} has already answered this question.")
        found += [
            f"{expert.name} was already asked about this question, on {iso_date(request.asked)}."
            for request in requests
            if (request.question_id, request.user_id) == (query.question_id, expert.user_id)
        ]
    if (load := recent_load(requests)[expert.user_id]) >= PER_EXPERT:
        found.append(f"{expert.name} has had {load} requests in the last {REQUEST_DAYS} days.")
    if cited is None:
        found.append(f"{expert.name} has no accepted or upvoted answer to cite.")
    elif not related:
        found.append(f"None of {expert.name}'s good answers is close to this subject.")
    return tuple(found)
