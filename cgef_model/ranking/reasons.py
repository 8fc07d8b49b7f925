"""The one-line reason for a suggestion, and the notices above the list."""

from collections.abc import Sequence

import numpy as np

from cgef_model.ranking.scorer import Asked, Scores
from cgef_model.results import Expert, PastAnswer, Suggestion
from cgef_model.store.history import Flags, Ints
from cgef_model.times import DAY

_RECENT_DAYS = 90
_RELATED_DEVIATIONS = 2.0  # above the mean similarity, for a past question to be called related
_RELATED_COSINE = 0.3  # some titles stand out from the rest even for a question that is like none of them
_WEAK_CHANCE = 0.03


def evidence_edges(asked: Asked, scores: Scores, user_rows: Sequence[int]) -> dict[int, int]:
    """For each person, the related answer, well received if they have one, whose own path adds most to their score.

    Someone with no related answer gets their best unrelated one. Downvoted answers never count.
    """
    past, found = asked.past, {}
    wanted = np.zeros(len(past.user_ids), bool)
    wanted[list(user_rows)] = True
    citable = np.flatnonzero(wanted.take(past.user_rows))
    citable = citable[(past.scores[citable] >= 0) & (past.question_rows[citable] != asked.own_row)]
    owners = past.user_rows[citable]
    for row in user_rows:
        if len(edges := citable[owners == row]):
            walks, questions = scores.walks(row, 1), past.question_rows[edges]
            worth = walks.attention[0][edges] * walks.match[questions]
            found[row] = int(edges[np.lexsort((worth, past.well_received[edges], _related(asked, questions)))[-1]])
    return found


def reason(asked: Asked, user_row: int, expert: Expert, parts: dict[str, float], cited: PastAnswer | None) -> str:
    """Lead with whichever of availability and subject adds more to the score."""
    past = asked.past
    since = np.searchsorted(past.answered, past.end - _RECENT_DAYS * DAY)
    recent = int(np.count_nonzero(past.user_rows[since:] == user_row))
    record = (_answers(recent) if recent else f"{_answers(expert.answers)}, none") + f" in {_RECENT_DAYS} days"
    if cited is None:
        return f"{record}; no well-received answer to cite"
    if not _is_related(asked, cited):
        return f"{record}; nothing close to this subject"
    subject = sum(value for name, value in parts.items() if name != "availability")
    if subject <= 0:
        return f"{record}; the subject adds nothing to their score"
    title = f"“{cited.question.title}”"
    if parts.get("availability", 0) > subject:
        return f"{record}; answered {title}"
    return f"Accepted answer to {title}" if cited.accepted else f"Answered {title}"


def notices(asked: Asked, experts: Sequence[Suggestion], unfamiliar_below: float) -> tuple[str, ...]:
    found = []
    unfamiliar = len(asked.similarity) > 0 and asked.similarity.max() < unfamiliar_below
    if unfamiliar:
        found.append("This question is unlike anything on the site, so the ranking says little about its subject.")
    if unknown := [tag for tag in asked.query.tags if not asked.past.tagged([tag])]:
        found.append(f"No question on this site is tagged {' or '.join(unknown)}, so that counted for nothing.")
    if not experts:
        found.append("Nobody is left to suggest. Try a later time or fewer filters.")
    elif experts[0].chance is not None and experts[0].chance < _WEAK_CHANCE:
        found.append("Nobody is a good match: even the first person is unlikely to answer unprompted.")
    elif not unfamiliar and not _any_related(asked, experts):
        found.append("Nobody listed is a good match: none has answered a question close to this one.")
    return tuple(found)


def _any_related(asked: Asked, experts: Sequence[Suggestion]) -> bool:
    return any(each.evidence and _is_related(asked, each.evidence) for each in experts)


def _is_related(asked: Asked, answer: PastAnswer) -> bool:
    return bool(_related(asked, np.flatnonzero(asked.past.question_ids == answer.question.id)).any())


def _related(asked: Asked, rows: Ints) -> Flags:
    return (asked.standard_similarity[rows] > _RELATED_DEVIATIONS) & (asked.similarity[rows] > _RELATED_COSINE)


def _answers(count: int) -> str:
    return "1 answer" if count == 1 else f"{count:,} answers"
