"""Learn the combining weights that every site's full model starts from.

    python -m tests.benchmarks.fit_prior SITE... [--without "without-{site}.npz"]

The sites must have been ingested. The questions that a replay of any of them tests on are left out, even where they
are also in a later dump of the same site.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from cgef_model.evaluation.past_model import default_cut
from cgef_model.progress import silent
from cgef_model.settings import FullSettings
from cgef_model.store.facts import Facts
from cgef_model.store.site import find_site
from cgef_model.store.succession import is_same_site
from cgef_model.store.vectors import TitleVectors
from cgef_model.training.encoder_choice import default_encoder, exported_encoder
from cgef_model.training.full.combiner_fit import PRIOR, fit_weights
from cgef_model.training.full.examples import Examples, Rehearsal
from cgef_model.training.full.graph_fit import GraphFit
from cgef_model.training.repeatable import repeatable

NETWORKS, HIDDEN = 3, 32
STAGES = (0.1, 0.4, 0.7, 1.0)
CASES_PER_STAGE = 1800


def dumps_of(name, names):
    """Those of `names` that are this same site, each with the first and last times of its replay's questions."""
    windows = {}
    for other in names:
        with Facts(find_site(name).facts_file) as ours, Facts(find_site(other).facts_file) as theirs:
            if is_same_site(ours, theirs):
                windows[other] = default_cut(theirs.history), theirs.history.end
    return windows


def site_examples(name, windows):
    """Examples from most of a site's history, each from a graph trained only on what came before."""
    site, settings, parts = find_site(name), FullSettings(), []
    with Facts(site.facts_file) as facts, repeatable(0) as device:
        history = facts.history.before(default_cut(facts.history))
        vectors = TitleVectors(site, exported_encoder(default_encoder(facts), silent), facts, history, save=True)
        usable = np.isin(np.arange(len(history.asked)), history.question_rows)
        for start, stop in windows:
            usable &= (history.asked < start) | (history.asked > stop)
        bounds = [int(share * len(history.question_ids)) for share in STAGES]
        for rows in map(np.arange, bounds, bounds[1:]):
            graph = GraphFit(history, vectors, settings, device)
            graph.learn_before(rows[0], silent)
            rehearsal = Rehearsal(history, vectors, graph.weights(), settings)
            parts.append(rehearsal.examples(rehearsal.cases(rows[usable[rows]], CASES_PER_STAGE), silent))
    return rehearsal.names, Examples.joined(parts)


def fit_prior(names, sites):
    """The mean of a few networks, which is one wider network."""
    networks = [fit_network(names, sites, seed) for seed in range(NETWORKS)]
    each = {name: [network[name] for network in networks] for name in networks[0]}
    return {
        **{name: np.concatenate(each[name]) for name in ("hidden", "hidden_bias")},
        **{name: np.mean(each[name], axis=0) for name in ("direct", "output_bias")},
        "output": np.concatenate(each["output"], axis=1) / NETWORKS,
    }


def fit_network(names, sites, seed, hidden=HIDDEN, pull=25.0, steps=600, rate=0.01):
    inputs = names.index("own vector")
    with repeatable(seed):
        start = {
            "hidden": torch.randn(hidden, inputs) * 0.1,
            "hidden_bias": torch.zeros(hidden, 1),
            "direct": torch.zeros(inputs),
            "output": torch.zeros(1 + len(names) - inputs, hidden),
            "output_bias": torch.full((1 + len(names) - inputs, 1), 0.1),
        }
        # A larger site counts for more, but not in proportion.
        emphasis = np.concatenate([np.full(len(each.rows), len(each.rows) ** -0.5) for each in sites])
        start = {name: each.numpy() for name, each in start.items()}
        return fit_weights(start, Examples.joined(sites), pull, steps, rate, emphasis)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sites", nargs="+")
    parser.add_argument("--out", type=Path, default=PRIOR)
    parser.add_argument("--without", help="also write, for each {site}, a prior that has seen no dump of that site")
    arguments = parser.parse_args()
    dumps = {site: dumps_of(site, arguments.sites) for site in arguments.sites}
    found = {site: site_examples(site, windows.values()) for site, windows in dumps.items()}
    names = found[arguments.sites[0]][0]
    left_out = {arguments.out: ()}
    if arguments.without:
        left_out |= {arguments.without.format(site=site): same for site, same in dumps.items()}
    for file, unseen in left_out.items():
        examples = [each for site, (_, each) in found.items() if site not in unseen]
        np.savez(file, signal_names=np.array(names), **fit_prior(names, examples))


if __name__ == "__main__":
    main()
