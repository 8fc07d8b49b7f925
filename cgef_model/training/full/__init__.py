"""Train the full model, each stage on questions that the stages before it have not seen.

1. The graph learns from the older questions.
2. How the parts combine is learned on newer ones, starting from weights learned across sites.
3. The newest measure the result.
4. The combination and the graph then learn from those too.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np

from cgef_model.errors import TrainingError
from cgef_model.evaluation.held_out import held_out_result
from cgef_model.progress import Progress, Step
from cgef_model.ranking.full.combiner import combine
from cgef_model.ranking.full.graph import GraphWeights
from cgef_model.settings import FullSettings
from cgef_model.store.history import Floats, History, Ints
from cgef_model.store.model_card import HeldOut
from cgef_model.training.full.calibration import calibrate
from cgef_model.training.full.combiner_fit import PRIOR, Weights, adapt, read_prior, scores_of, typical_gates
from cgef_model.training.full.examples import Case, Rehearsal, longest_gap
from cgef_model.training.full.graph_fit import GraphFit
from cgef_model.training.job import Fitted, Job
from cgef_model.training.repeatable import repeatable

_NEWER_QUESTIONS = 3000
_EDGE_VISITS = 100_000_000  # an example costs a pass over the edges, so a large site gets fewer
_FEWEST_EXAMPLES = 1000


def fit(job: Job, settings: FullSettings) -> Fitted:
    history = job.history
    newer, newest = _split(history, settings.held_out)
    with repeatable(settings.seed) as device:
        graph = GraphFit(history, job.vectors, settings, device)
        curve = graph.learn_before(newer[0], _stage(job.progress, 0, 45, "the graph")) if settings.graph else ()
        combination, held_out = _combination(job, settings, graph.weights(), newer, newest)
        if settings.graph:
            graph.learn_the_rest(_stage(job.progress, 90, 100, "the newest questions"))
    job.progress(Step("Training", 100, 100))
    return Fitted(asdict(graph.weights()) | combination, curve, held_out, {"longest_gap": longest_gap(history)})


def _combination(
    job: Job, settings: FullSettings, graph: GraphWeights, newer: Ints, newest: Ints
) -> tuple[Weights, HeldOut | None]:
    """The arrays that turn signals into scores and chances, and the result on the newest questions."""
    count = min(settings.examples, max(_FEWEST_EXAMPLES, _EDGE_VISITS // len(job.history.answer_ids)))
    rehearsal = Rehearsal(job.history, job.vectors, graph, settings)
    cases = rehearsal.cases(newer, round(count * (1 - settings.held_out)))
    checks = rehearsal.cases(newest, max(2, round(count * settings.held_out)))
    if not checks:
        raise TrainingError(
            "No question was asked after the first answer, so there is no history to learn from. "
            "Check the dates of the posts, or use the model that needs none: cgef train --model paper"
        )
    examples = rehearsal.examples(cases + checks, _stage(job.progress, 45, 80, "how the parts combine"))
    adapted = partial(adapt, read_prior(Path(settings.prior or PRIOR), rehearsal.names), settings=settings)
    unseen = examples.rows >= newest[0]
    trial = adapted(examples.only(~unseen))
    held_out = _measure(job, rehearsal, trial, newest, count // 4, _stage(job.progress, 80, 90, "held out"))
    # Each half is scored by weights that learned from the other, so that all of them can calibrate.
    crossed = np.where(unseen[:, None], scores_of(trial, examples), scores_of(adapted(examples.only(unseen)), examples))
    weights = adapted(examples)
    learned = {
        "chance": calibrate(examples, crossed),
        "typical_gates": typical_gates(weights, examples),
        "signal_names": np.array(rehearsal.names),
    }
    return weights | learned, held_out


def _split(history: History, held_out: float) -> tuple[Ints, Ints]:
    """The rows for stages 2 and 3, answered or not."""
    questions = len(history.question_ids)
    rows = np.arange(questions - min(_NEWER_QUESTIONS, questions // 2), questions)
    boundary = max(1, int(len(rows) * (1 - held_out)))
    return rows[:boundary], rows[boundary:]


def _measure(
    job: Job, rehearsal: Rehearsal, weights: Weights, rows: Ints, most: int, report: Callable[[float], None]
) -> HeldOut | None:
    history = job.history
    rows = rows[np.isin(rows, history.question_rows) & (history.asked[rows] > history.answered[0])][-most:]
    signals = rehearsal.signals([Case(row, int(history.asked[row])) for row in rows.tolist()])
    stream = enumerate(signals, 1)

    def score(row: int) -> Floats:
        done, (each, _) = next(stream)
        report(done / len(rows))
        availability, _, terms = combine(weights, each.table)
        return availability + terms.sum(axis=0)

    with closing(signals):
        return held_out_result(history, rows, score, vectors=job.vectors)


def _stage(progress: Progress, start: int, stop: int, detail: str) -> Callable[[float], None]:
    progress(Step("Training", start, 100, detail))
    return lambda share: progress(Step("Training", start + share * (stop - start), 100, detail))
