"""The tags whose questions go unanswered, or whose answers rest on one person or on people who left. Needs no model."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cgef_model.errors import InputError
from cgef_model.evaluation.groups import Groups
from cgef_model.ranking.catalogue import Catalogue
from cgef_model.results import Expert
from cgef_model.routing import wording
from cgef_model.routing.presence import AWAY_DAYS, has_left
from cgef_model.routing.unanswered import unanswered_questions
from cgef_model.store.facts import Facts
from cgef_model.store.history import Flags, History, Ints
from cgef_model.store.notes import muted_ids
from cgef_model.store.site import Site

Problem = Literal["unanswered", "one person", "left"]

MIN_QUESTIONS = 5
_LEAST_UNANSWERED = 2
_UNANSWERED_TIMES_SITE = 1.25
_UNANSWERED_SHARES = 0.1, 0.5  # whatever the site's own share, less is no problem and more is one
_LEAST_GOOD_ANSWERS = 3
_ONE_PERSON_SHARE = 0.5
_LEFT_SHARE = 2 / 3


@dataclass(frozen=True)
class Gap:
    """One tag. Shares are of its good answers, which are the accepted or upvoted ones."""

    tag: str
    url: str | None
    questions: int  # that are not closed
    unanswered: int
    good_answers: int
    people: int  # who wrote one, and can still be asked
    top: Expert | None  # the one of them who wrote most
    top_share: float
    left_share: float  # by people who have left or are muted
    problems: tuple[Problem, ...]

    @property
    def summary(self) -> str:
        """The problems in words."""
        name = self.top.name if self.top else ""
        words: dict[Problem, str] = {
            "unanswered": f"{self.unanswered / max(1, self.questions):.0%} go unanswered",
            "one person": f"only {name} remains" if self.people == 1 else f"{name} wrote {self.top_share:.0%}",
            "left": f"{self.left_share:.0%} by people who left",
        }
        return "; ".join(words[problem] for problem in self.problems)


@dataclass(frozen=True)
class Gaps:
    gaps: tuple[Gap, ...]  # most unanswered questions first
    questions: int  # on the whole site, not closed
    unanswered: int
    away_days: float
    data_until: int
    notices: tuple[str, ...]


def find_gaps(
    site: Site,
    facts: Facts,
    *,
    min_questions: int = MIN_QUESTIONS,
    away_days: float = AWAY_DAYS,
    every_tag: bool = False,
) -> Gaps:
    """The tags with a problem and at least `min_questions` open questions; with `every_tag`, all of them."""
    if min_questions < 1:
        raise InputError(f"The least number of questions must be 1 or more, not {min_questions}.")
    history = facts.history
    open_tags = [tags.split() for (tags,) in facts.select("SELECT tags FROM questions WHERE closed IS NULL")]
    waiting = unanswered_questions(facts)
    questions = Counter(tag for tags in open_tags for tag in tags)
    unanswered = Counter(tag for question in waiting for tag in question.tags)
    worrying = float(np.clip(_UNANSWERED_TIMES_SITE * len(waiting) / max(1, len(open_tags)), *_UNANSWERED_SHARES))
    gone = has_left(facts, history, away_days) | np.isin(history.user_ids, list(muted_ids(site)))
    cover = _Cover(history, gone)
    tops = Catalogue(facts).experts(cover.top_ids[cover.top_ids > 0].tolist())

    gaps = []
    for row, tag in enumerate(history.tag_names):
        good, people = int(cover.good[row]), int(cover.people[row])
        top_share, left_share = (float(count[row] / max(1, good)) for count in (cover.by_top, cover.by_gone))
        judged = good >= _LEAST_GOOD_ANSWERS
        checks: dict[Problem, bool] = {
            "unanswered": unanswered[tag] >= max(_LEAST_UNANSWERED, worrying * questions[tag]),
            "one person": judged and (people == 1 or top_share >= _ONE_PERSON_SHARE),
            "left": judged and left_share >= _LEFT_SHARE,
        }
        problems = tuple(name for name, found in checks.items() if found and questions[tag] >= min_questions)
        if problems or every_tag:
            gap = Gap(
                tag=tag,
                url=wording.tag_url(facts, tag),
                questions=questions[tag],
                unanswered=unanswered[tag],
                good_answers=good,
                people=people,
                top=tops.get(int(cover.top_ids[row])),
                top_share=top_share,
                left_share=left_share,
                problems=problems,
            )
            gaps.append(gap)
    gaps.sort(key=lambda gap: (-gap.unanswered, -gap.questions, gap.tag))
    notices = wording.caveats(facts)
    if not history.tag_names:
        notices += ("This site's data has no tags, so there are no gaps to show. `cgef backlog` still works.",)
    return Gaps(tuple(gaps), len(open_tags), len(waiting), away_days, facts.meta["data_until"], notices)


class _Cover:
    """Who wrote each tag's good answers. Every array is [tags]."""

    def __init__(self, history: History, gone: Flags) -> None:
        tags, users = len(history.tag_names), max(1, len(history.user_ids))
        edges = np.flatnonzero(history.well_received)
        owners, pairs = Groups(history.tagged_rows).pairs(history.question_rows[edges])
        tag_rows, user_rows = history.tag_rows[pairs], history.user_rows[edges[owners]]
        here = ~gone[user_rows]
        self.good = np.bincount(tag_rows, minlength=tags)
        self.by_gone = np.bincount(tag_rows[~here], minlength=tags)

        keys, counts = np.unique(tag_rows[here] * users + user_rows[here], return_counts=True)
        self.people = np.bincount(keys // users, minlength=tags)
        order = np.argsort(-counts, kind="stable")
        covered, firsts = np.unique(keys[order] // users, return_index=True)
        self.by_top: Ints = np.zeros(tags, np.int64)
        self.top_ids: Ints = np.zeros(tags, np.int64)
        self.by_top[covered] = counts[order[firsts]]
        self.top_ids[covered] = history.user_ids[keys[order[firsts]] % users]
