"""What a replay found, and the copy of it that is kept with the site."""

import json
import os
from dataclasses import asdict, dataclass
from typing import Any

from cgef_model.errors import StoreError
from cgef_model.evaluation.metrics import Estimate
from cgef_model.store.site import Site

FORMAT = 1
CGEF = "cgef"  # the model's name among the rankers
METRICS = {"mrr": "MRR", "p_at_1": "P@1", "ndcg_at_10": "NDCG@10", "hit_at_5": "hit@5"}
_FILE = "evaluation.json"


@dataclass(frozen=True)
class Figures:
    """One ranker's results. The first three look for the accepted answerer, and are None if no question has one."""

    mrr: Estimate | None
    p_at_1: Estimate | None
    ndcg_at_10: Estimate | None
    hit_at_5: Estimate  # the share of questions that one of the top five went on to answer
    people: int  # different people in any top five


@dataclass(frozen=True)
class Ceiling:
    """The best possible results, since nobody can suggest a first-time answerer."""

    mrr: float | None  # also the limit of P@1 and NDCG@10
    hit_at_5: float


@dataclass(frozen=True)
class Comparison:
    """Every ranker on the same questions."""

    questions: int
    accepted: int  # how many of them have an accepted answerer
    rankers: dict[str, Figures]  # CGEF, then the simple lists
    ceiling: Ceiling
    best_list: str  # by hit@5
    lead: Estimate  # CGEF's hit@5 less the best list's, paired by question


@dataclass(frozen=True)
class Calibration:
    """The chances stated for the top five beside what happened, never-answered questions included."""

    questions: int  # those for which chances were given
    stated: float
    observed: Estimate


@dataclass(frozen=True)
class Regime:
    answered: Comparison
    waited: Comparison | None  # the questions whose first answer took over a day
    calibration: Calibration | None


@dataclass(frozen=True)
class ReplayReport:
    site: str
    model: str
    settings: dict[str, Any]
    evaluated_at: int
    cut: int
    data_until: int
    title_only: bool
    asked: int  # questions replayed, the never-answered included
    summary: str  # one plain sentence
    fresh: Regime  # with the facts up to each question
    stale: Regime  # with the facts frozen at the cut


def save_report(site: Site, report: ReplayReport) -> None:
    """Replace the stored report in one step. Only one evaluation of a site may call this at a time."""
    draft = site.folder / f"{_FILE}.draft"
    with draft.open("w", encoding="utf-8") as file:
        json.dump({"format": FORMAT} | asdict(report), file, indent=1)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(site.folder / _FILE)


def forget_report(site: Site) -> None:
    """For when the site's facts have become another site's."""
    (site.folder / _FILE).unlink(missing_ok=True)


def latest_report(site: Site) -> ReplayReport | None:
    """The last replay of this site, or None before the first."""
    again = f"cgef evaluate --site {site.name}"
    try:
        stored = json.loads((site.folder / _FILE).read_bytes())
        if stored.pop("format") > FORMAT:
            raise StoreError(f"A newer cgef evaluated {site.name}. Upgrade cgef, or replace the result: {again}")
        return ReplayReport(**stored | {name: _regime(**stored[name]) for name in ("fresh", "stale")})
    except FileNotFoundError:
        return None
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise StoreError(f"The evaluation of {site.name} is damaged ({error}). Make a new one: {again}") from error


def _regime(answered: Any, waited: Any, calibration: Any) -> Regime:
    return Regime(
        _comparison(answered),
        waited and _comparison(waited),
        calibration and Calibration(**calibration | {"observed": Estimate(**calibration["observed"])}),
    )


def _comparison(stored: Any) -> Comparison:
    rankers = {
        name: Figures(**figures | {metric: figures[metric] and Estimate(**figures[metric]) for metric in METRICS})
        for name, figures in stored["rankers"].items()
    }
    nested = {"rankers": rankers, "ceiling": Ceiling(**stored["ceiling"]), "lead": Estimate(**stored["lead"])}
    return Comparison(**stored | nested)
