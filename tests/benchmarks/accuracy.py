"""Replay ingested sites with the full model, whole and with each part removed, and check its explanations.

python -m tests.benchmarks.accuracy SITE... [--only "whole" "no graph"] [--window 1] [--prior "without-{site}.npz"]
"""

import argparse
import os
import tempfile
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from unittest import mock

import numpy as np

from cgef_model import Finder, find_site
from cgef_model.evaluation.past_model import default_cut, past_model
from cgef_model.evaluation.replay import choose_questions, query_as_asked, replay
from cgef_model.evaluation.report import CGEF
from cgef_model.ranking.full.scorer import FullScorer
from cgef_model.settings import FullSettings
from cgef_model.store.facts import Facts
from cgef_model.store.history import EDGE_FIELDS

VARIANTS = {
    "whole": {},
    "no graph": {"graph": False},
    "no high-order paths": {"layers": 1},
    "no topic": {"topic": False},
    "no availability": {"availability": False},
    "fp32 encoder": {},
}
CITED = 3


@contextmanager
def unquantised():
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, CGEF_HOME=home),
        mock.patch("cgef_model.training.export.quantise_graph"),
    ):
        yield


def subject_without(finder, asked, user_row, answer_ids):
    kept = ~np.isin(asked.past.answer_ids, answer_ids)
    past = replace(asked.past, **{name: getattr(asked.past, name)[kept] for name in EDGE_FIELDS})
    parts = FullScorer(finder.model, finder._vectors).score(replace(asked, past=past), "chance").parts
    return parts["graph"][user_row] + parts["topic"][user_row]


def falls_on_deleting(past, questions=60):
    """The mean fall in the first expert's graph and topic parts without the answers cited first, and without others."""
    random, falls = np.random.default_rng(0), []
    with Finder(past.site) as finder:
        ids = finder.history.question_ids[finder.history.asked >= past.cut]
        for question in finder.facts.questions(random.permutation(ids)[:questions]).values():
            query = query_as_asked(question)
            ranking = finder.rank(query)
            asked, row = ranking.asked, ranking.user_rows[0]
            paths = finder.explain(query, int(ranking.user_ids[0])).paths
            cited = list(dict.fromkeys(path.answer_ids[-1] for path in paths))[:CITED]
            others = np.setdiff1d(
                asked.past.answer_ids[(asked.past.user_rows == row) & asked.past.first_of_pair], cited
            )
            if len(others) >= CITED:
                deleted = [], cited, random.choice(others, CITED, replace=False)
                whole, *without = (subject_without(finder, asked, row, each) for each in deleted)
                falls.append(whole - np.array(without))
    return np.mean(falls, axis=0)


def measure(name, variant, options):
    site = find_site(name)
    settings = FullSettings(prior=options.prior.format(site=name), **VARIANTS[variant])
    with Facts(site.facts_file) as facts:
        history = facts.history
        cut = default_cut(history)
        for _ in range(options.window):
            history = history.before(cut)
            cut = default_cut(history)
    with unquantised() if variant == "fp32 encoder" else nullcontext(), past_model(site, cut, settings) as past:
        report = replay(past, choose_questions(past.facts, cut))
        fresh, stale = (regime.answered.rankers[CGEF] for regime in (report.fresh, report.stale))
        figures = {"fresh MRR": fresh.mrr.mean, "fresh hit@5": fresh.hit_at_5.mean, "stale MRR": stale.mrr.mean}
        if variant == "whole":
            figures |= dict(zip(("fall, cited", "fall, others"), falls_on_deleting(past), strict=True))
            for label, regime in ("fresh", report.fresh), ("stale", report.stale):
                figures[f"{label} stated"] = regime.calibration.stated
                figures[f"{label} observed"] = regime.calibration.observed.mean
    return figures


def show(label, figures):
    print(f"{label:36}", "  ".join(f"{name} {value:.3f}" for name, value in figures.items()), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sites", nargs="+")
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--window", type=int, default=0, help="go back this many test windows, for tuning")
    parser.add_argument("--prior", default="", help="a file from fit_prior.py; {site} stands for the site's name")
    options = parser.parse_args()
    for variant in options.only:
        results = []
        for name in options.sites:
            results.append(measure(name, variant, options))
            show(f"{variant}, {name}", results[-1])
        show(f"{variant}, mean", {key: np.mean([each[key] for each in results]) for key in results[0]})


if __name__ == "__main__":
    main()
