"""Should subject weigh more for questions that waited over a week? python -m tests.benchmarks.subject_weight SITE...

Each site's model is trained on the older half of its answered questions. The window runs from there to its newest
fifth, which is left for testing and never looked at. A case is a question whose first well-received answer came in
the window, over a week after it was asked, from someone who had answered before. It is ranked with the facts of the
last weekly review before that answer. Questions that were answered within a day, ranked when asked, are the control.
"""

import argparse
from dataclasses import replace

import numpy as np

from cgef_model import Finder, find_site
from cgef_model.evaluation.metrics import estimate, first_rank
from cgef_model.evaluation.past_model import default_cut, past_model
from cgef_model.routing.question_lookup import query_of
from cgef_model.settings import make_settings
from cgef_model.store.facts import Facts
from cgef_model.times import DAY

WEEK = 7 * DAY
WEIGHTS = (0.0, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0)
MOST_CASES = {"waited over a week": 600, "answered within a day": 200}  # a site


def cases(history, start, stop):
    """For each group, (when it is ranked, question id, the answerer's id), in time order."""
    good = np.flatnonzero(history.well_received)
    firsts = good[np.unique(history.question_rows[good], return_index=True)[1]]
    late, quick = [], []
    for edge in firsts[history.answered[firsts] < stop]:
        row = history.question_rows[edge]
        wait = history.answered[edge] - history.asked[row]
        moment = history.asked[row] + (wait - 1) // WEEK * WEEK
        if moment >= start and (wait > WEEK or 0 < wait <= DAY):
            case = int(moment), int(history.question_ids[row]), int(history.user_ids[history.user_rows[edge]])
            (late if wait > WEEK else quick).append(case)
    return {
        name: sorted(found)[:: max(1, -(-len(found) // most))]
        for (name, most), found in zip(MOST_CASES.items(), (late, quick), strict=True)
    }


def ranks(finder, chosen):
    """[cases whose answerer could be ranked, weights]."""
    questions, found = finder.facts.questions(id for _, id, _ in chosen), []
    for moment, id, user_id in chosen:
        ranking = finder.rank(replace(query_of(questions[id]), as_of=moment))
        if len(wanted := np.flatnonzero(ranking.user_ids == user_id)):
            availability = ranking.parts["availability"]
            subject = ranking.scores - availability
            found.append([first_rank(availability + weight * subject, wanted) for weight in WEIGHTS])
    return np.array(found).reshape(-1, len(WEIGHTS))


def measure(site):
    with Facts(site.facts_file) as facts:
        history = facts.history
        answered = np.unique(history.question_rows)
        start = int(history.asked[answered[len(answered) // 2]])
        stop = min(default_cut(history), int(history.asked[answered[-(len(answered) // 5)]]))
    with past_model(site, start, make_settings("full")) as past:
        past.catch_up()
        with Finder(past.site) as finder:
            return {name: ranks(finder, chosen) for name, chosen in cases(history, start, stop).items()}


def line(label, cases, values):
    print(f"{label:<34}{cases:>6}" + "".join(f"{value:>8.3f}" for value in values))


def report(name, by_site):
    print(f"\n{name + ', MRR':<34}{'cases':>6}" + "".join(f"{weight:>8}" for weight in WEIGHTS))
    for site, found in by_site.items():
        if len(found):
            line(site, len(found), (1 / found).mean(axis=0))
    pooled = np.concatenate(list(by_site.values()))
    gains = [estimate(1 / column - 1 / pooled[:, WEIGHTS.index(1.0)]) for column in pooled.T]
    line("pooled", len(pooled), (1 / pooled).mean(axis=0))
    line("  gain over 1.0, 95% from", "", [gain.low for gain in gains])
    line("  to", "", [gain.high for gain in gains])
    line("pooled hit@5", "", (pooled <= 5).mean(axis=0))
    line("pooled hit@20", "", (pooled <= 20).mean(axis=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="+")
    measured = {name: measure(find_site(name)) for name in parser.parse_args().sites}
    for group in MOST_CASES:
        report(group, {name: found[group] for name, found in measured.items()})


if __name__ == "__main__":
    main()
