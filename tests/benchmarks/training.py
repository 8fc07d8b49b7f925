"""Time the training of `--model paper`, with its default settings, beside a plain GATConv build.

    python -m tests.benchmarks.training epoch english            one epoch on an ingested site
    python -m tests.benchmarks.training converge history.jsonl   until the plain build's best validation MRR

Neither side is charged for encoding titles or for validation. Both are charged for building the model.
"""

import argparse
import math
import resource
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from cgef_model.evaluation.paper_protocol import candidate_rank
from cgef_model.evaluation.scratch import load_facts
from cgef_model.progress import silent
from cgef_model.settings import PaperSettings
from cgef_model.store.facts import Facts
from cgef_model.store.site import Site, find_site
from cgef_model.store.vectors import TitleVectors
from cgef_model.training.encoder_choice import ENGLISH, exported_encoder
from cgef_model.training.paper.learner import Learner
from tests.benchmarks.authors_split import read_split
from tests.benchmarks.plain_paper import BATCH, PlainPaper

TIMED_STEPS = 2
TIMED_ANSWERS = 50_000  # the plain build keeps several vectors per edge, which a larger graph makes too large


def timed(work):
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def peak_memory():
    return f"peak memory so far {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB"


def one_epoch(options):
    with Facts(find_site(options.site).facts_file) as facts:
        history = facts.history
    questions, answers, labels = len(history.question_ids), len(history.answer_ids), int(history.accepted.sum())
    print(f"{questions:,} questions, {answers:,} answers, {len(history.user_ids):,} answerers, {labels:,} labels")
    titles = torch.randn(questions, 384)  # made up: a step's time does not depend on their values
    _, ours = timed(lambda: list(Learner(history, titles, PaperSettings()).steps()))
    print(f"cgef:  {ours:,.1f} s for a whole epoch; {peak_memory()}", flush=True)

    part = history.before(int(history.answered[options.answers])) if answers > options.answers else history
    steps = PlainPaper(part, titles[: len(part.question_ids)]).steps()
    next(steps)  # warms up
    done, seconds = timed(lambda: len(list(islice(steps, TIMED_STEPS))))
    growth, count = answers / len(part.answer_ids), math.ceil(labels / BATCH)
    plain = seconds / done * growth * count
    print(
        f"plain: {plain:,.0f} s, scaled and not run: {seconds / done:.1f} s a step (mean of {done}) on the first "
        f"{len(part.answer_ids):,} answers × {growth:.1f} for the whole graph × {count} steps; {peak_memory()}"
    )
    print(f"One epoch: {plain / ours:,.0f} times as fast")


def converge(options):
    split = read_split(options.file)
    encoder = exported_encoder(ENGLISH, silent)
    with tempfile.TemporaryDirectory() as folder:
        site = Site("benchmark", Path(folder))
        load_facts(site, split.training)
        with Facts(site.facts_file) as facts:
            history = facts.history
            titles = torch.tensor(TitleVectors(site, encoder, facts, history).dense())
    asked = torch.tensor(encoder.encode([case.query.title for case in split.validation]))

    def curve(name, build, score):
        """Yield (validation MRR, seconds of training so far) after each epoch."""
        torch.manual_seed(options.seed)
        model, seconds = timed(build)
        for epoch in range(1, options.epochs + 1):
            seconds += timed(lambda: list(model.steps()))[1]
            cases = zip(split.validation, score(model).detach().numpy(), strict=True)
            mrr = np.mean([1 / candidate_rank(case, history.user_ids, scores) for case, scores in cases])
            print(f"{name} epoch {epoch}: validation MRR {mrr:.3f} after {seconds:.2f} s", flush=True)
            yield mrr, seconds

    plain = []
    for point in curve("plain", lambda: PlainPaper(history, titles), lambda model: model.scores(asked)):
        plain.append(point)
        if len(plain) - plain.index(max(plain)) > options.patience:
            break
    best, plain_seconds = max(plain)
    ours = curve(
        "cgef",
        lambda: Learner(history, titles, PaperSettings()),
        lambda learner: learner.network.questions(asked) @ learner.experts().T,
    )
    seconds = next((seconds for mrr, seconds in ours if mrr >= best), None)
    outcome = (
        f"cgef {seconds:.2f} s, {plain_seconds / seconds:.0f} times as fast" if seconds else "cgef never got there"
    )
    print(f"To the plain build's best MRR, {best:.3f}: plain {plain_seconds:.1f} s, {outcome}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    rows = parser.add_subparsers(required=True)
    epoch = rows.add_parser("epoch")
    epoch.add_argument("site", help="a site's name; `cgef ingest --no-train` is enough")
    epoch.add_argument("--answers", type=int, default=TIMED_ANSWERS, help="size of the plain build's timed graph")
    epoch.set_defaults(run=one_epoch)
    until = rows.add_parser("converge")
    until.add_argument("file", type=Path, help="a .jsonl split")
    until.add_argument("--seed", type=int, default=0)
    until.add_argument("--epochs", type=int, default=12, help="at most, on either side")
    until.add_argument("--patience", type=int, default=2, help="epochs that the plain build may go without a gain")
    until.set_defaults(run=converge)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
