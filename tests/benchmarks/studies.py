"""Repeat the paper's studies of `--model paper`, and print them as Markdown tables.

python -m tests.benchmarks.studies history.jsonl bioinformatics.jsonl    the authors' own splits
python -m tests.benchmarks.studies beer                                  any ingested site, split as the paper does
"""

import argparse
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from cgef_model.errors import CgefError
from cgef_model.evaluation.paper_protocol import SEEDS, score_split
from cgef_model.evaluation.paper_split import paper_split
from cgef_model.evaluation.report import CGEF
from cgef_model.settings import make_settings
from cgef_model.store.facts import Facts
from cgef_model.store.site import Site, find_site
from tests.benchmarks.authors_split import read_split

STUDIES = {
    "tasks": {
        "without the behaviour task": {"behaviour_task": False},
        "without the interest task": {"interest_task": False},
        "without both tasks": {"behaviour_task": False, "interest_task": False},
    },
    "modules": {"without attention": {"attention": False}, "word vectors in place of BERT": {"word_vectors": True}},
    "layers": {f"layers = {layers}": {"layers": layers} for layers in (1, 2, 3, 4)},
    "lambda": {f"λ = {ratio}": {"tag_replace": ratio} for ratio in (0.1, 0.3, 0.5, 0.9)},
    "rho": {f"ρ = {ratio}": {"edge_drop": ratio} for ratio in (0.1, 0.25, 0.5, 0.9)},
    "departures": {
        "no popularity discount": {"popularity_discount": 0.0},
        "no similarity at the start": {"start_gain": 0.0},
    },
    "sparsity": {},
}


def load(source):
    if source.endswith(".jsonl"):
        return read_split(Path(source))
    with Facts(find_site(source).facts_file) as facts:
        return paper_split(facts)


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def print_figures(name, figures):
    metrics = figures.mrr, figures.p_at_1, figures.ndcg_at_10
    print_row(name, *(f"{each.mean:.3f}" + (f" ± {each.spread:.3f}" if each.spread else "") for each in metrics))


def study(source, settings, options):
    split = load(source)
    with tempfile.TemporaryDirectory() as folder:
        reports = {}

        def report(**changes):
            variant = replace(settings, **changes)
            if variant not in reports:
                site = Site("study", Path(folder))
                reports[variant] = score_split(site, split, variant, seeds=options.seeds, part=options.split)
            return reports[variant]

        whole = report()
        mrr = whole.rankers[CGEF].mrr
        print(f"\n## {source}\n\n{len(getattr(split, options.split))} {options.split} questions; ", end="")
        print(
            f"mean ± standard deviation of {options.seeds} seeds. 95% interval of MRR: {mrr.low:.3f} to {mrr.high:.3f}."
        )
        print_header("Ranker", "MRR", "P@1", "NDCG@10")
        for name, figures in whole.rankers.items():
            print_figures(name, figures)
        for group in options.only:
            for name, changes in STUDIES[group].items():
                print_figures(name, report(**changes).rankers[CGEF])
    if "sparsity" in options.only:
        print_header("P@1 by the expert's answers", "Questions", *whole.rankers)
        for group in whole.by_answers:
            span = f"{group.fewest} to {group.most}" if group.most else f"{group.fewest} or more"
            print_row(span, group.questions, *(f"{value:.3f}" for value in group.p_at_1.values()))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a .jsonl split, or a site's name")
    parser.add_argument("--seeds", type=int, default=SEEDS)
    parser.add_argument("--split", choices=["validation", "test"], default="test", help="tune on validation only")
    parser.add_argument("--only", nargs="*", choices=STUDIES, default=STUDIES, help="with no names, no study is run")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting for every run")
    options = parser.parse_args()
    try:
        settings = make_settings("paper", **dict(pair.partition("=")[::2] for pair in options.set))
        for source in options.sources:
            study(source, settings, options)
    except (CgefError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
