"""Who knows a subject, by their record alone. Needs no model."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cgef_model.errors import InputError
from cgef_model.ranking.catalogue import Catalogue
from cgef_model.results import Expert, PastAnswer
from cgef_model.routing import wording
from cgef_model.routing.presence import has_left
from cgef_model.routing.tag_filter import known_tags
from cgef_model.store.facts import Facts
from cgef_model.store.history import Flags, History, Ints
from cgef_model.store.notes import muted_ids
from cgef_model.store.site import Site
from cgef_model.times import DAY


@dataclass(frozen=True)
class SubjectExpert:
    """Someone's record on the subject; `expert` has their record on the whole site."""

    expert: Expert
    answers: int
    well_received: int
    accepted: int
    last_answer: int
    left: bool
    best: PastAnswer


@dataclass(frozen=True)
class Experts:
    tags: tuple[str, ...]
    experts: tuple[SubjectExpert, ...]
    total: int  # who could be listed
    data_until: int
    notices: tuple[str, ...]


def find_experts(
    site: Site, facts: Facts, tags: Iterable[str] = (), top: int = 20, active_within: float | None = None
) -> Experts:
    """People by their well-received answers under any of the tags, or on the whole site. Muted people are left out.

    With `active_within`, only those who answered anything in that many last days of the data.
    """
    if top < 1:
        raise InputError(f"Ask for at least one expert, not {top}.")
    if active_within is not None and not active_within > 0:
        raise InputError(f"The number of days of activity must be above 0, not {active_within}.")
    history, until = facts.history, facts.meta["data_until"]
    wanted = known_tags(history, tags)
    on_subject = _tagged(history, wanted)[history.question_rows]

    def count(edges: Flags) -> Ints:
        return np.bincount(history.user_rows[edges], minlength=len(history.user_ids))

    answers, good = count(on_subject), count(on_subject & history.well_received)
    accepted = count(on_subject & history.accepted)
    listed = (good > 0) & ~np.isin(history.user_ids, list(muted_ids(site)))
    if active_within is not None:
        listed &= count(history.answered >= until - active_within * DAY) > 0
    order = np.lexsort((history.user_ids, answers, -accepted, -good))
    rows = order[listed[order]][:top].tolist()

    catalogue, left = Catalogue(facts), has_left(facts, history)
    people = catalogue.experts(history.user_ids[rows].tolist())
    edges = np.flatnonzero(on_subject)
    last = np.zeros(len(history.user_ids), np.int64)
    np.maximum.at(last, history.user_rows[edges], history.answered[edges])
    best = catalogue.answers(_best_edges(history, edges)[rows].tolist())
    experts = tuple(
        SubjectExpert(
            expert, int(answers[row]), int(good[row]), int(accepted[row]), int(last[row]), bool(left[row]), answer
        )
        for row, expert, answer in zip(rows, people.values(), best, strict=True)
    )
    return Experts(wanted, experts, int(listed.sum()), until, wording.caveats(facts))


def _tagged(history: History, tags: tuple[str, ...]) -> Flags:
    """[questions]: has any of the tags. Without tags, every question counts."""
    tagged = np.full(len(history.question_ids), not tags)
    tagged[history.tagged_rows[np.isin(history.tag_rows, [history.tag_names.index(tag) for tag in tags])]] = True
    return tagged


def _best_edges(history: History, edges: Ints) -> Ints:
    """[users]: each one's highest-scored answer among these."""
    ordered = edges[np.lexsort((-edges, ~history.accepted[edges], -history.scores[edges]))]
    owners, firsts = np.unique(history.user_rows[ordered], return_index=True)
    best = np.full(len(history.user_ids), -1)
    best[owners] = ordered[firsts]
    return best
