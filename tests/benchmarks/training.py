"""Time the training of `--model paper`, with its default settings, beside a plain GATConv build.

    python -m tests.benchmarks.training history.jsonl

trains both until the plain build's best validation MRR. Neither is charged for encoding titles or for validation, and
both for building the model. speed.py times one epoch of each with `paper_epoch` and `plain_epoch`.
"""

import argparse
import math
import tempfile
import time
from pathlib import Path

import numpy as np
import torch

from cgef_model.evaluation.paper_protocol import candidate_rank
from cgef_model.evaluation.scratch import load_facts
from cgef_model.progress import silent
from cgef_model.settings import PaperSettings
from cgef_model.store.facts import Facts
from cgef_model.store.site import Site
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


def made_up_titles(history):
    """A step's time does not depend on their values."""
    return torch.randn(len(history.question_ids), 384)


def paper_epoch(history):
    """Seconds for a whole epoch, with the default settings."""
    titles = made_up_titles(history)
    return timed(lambda: list(Learner(history, titles, PaperSettings()).steps()))[1]


def plain_epoch(history):
    """Seconds for an epoch, scaled and not run: from a few steps, on at most the first `TIMED_ANSWERS` answers."""
    answers = len(history.answer_ids)
    part = history.before(int(history.answered[TIMED_ANSWERS])) if answers > TIMED_ANSWERS else history
    steps = PlainPaper(part, made_up_titles(part)).steps()
    durations = [timed(lambda: next(steps))[1] for _ in range(min(1 + TIMED_STEPS, step_count(part)))]
    warm = durations[1:] or durations
    return float(np.mean(warm)) * answers / len(part.answer_ids) * step_count(history)


def step_count(history):
    return math.ceil(history.accepted.sum() / BATCH)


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
    parser.add_argument("file", type=Path, help="a .jsonl split")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--epochs", type=int, default=12, help="at most, on either side")
    parser.add_argument("--patience", type=int, default=2, help="epochs that the plain build may go without a gain")
    converge(parser.parse_args())


if __name__ == "__main__":
    main()
