"""Fit the paper's model: find when to stop on the newest questions, then learn from every question."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from cgef_model.errors import TrainingError
from cgef_model.evaluation.held_out import held_out_result
from cgef_model.evaluation.metrics import reciprocal_rank
from cgef_model.evaluation.outcomes import AnswerKey
from cgef_model.progress import Step
from cgef_model.ranking.encoder import Encoder
from cgef_model.settings import PaperSettings
from cgef_model.store.history import Floats, History, Ints
from cgef_model.store.model_card import Epoch, HeldOut
from cgef_model.training.job import Fitted, Job
from cgef_model.training.paper.fine_tune import Tuner
from cgef_model.training.paper.learner import Learner
from cgef_model.training.repeatable import repeatable

if TYPE_CHECKING:
    from cgef_model.training.export import TitleModel

FEWEST_LABELS = 10
MOST_HELD_OUT = 1000


def fit(job: Job, settings: PaperSettings) -> Fitted:
    cut, held_out_rows = _newest(job.history, settings.held_out)
    own_encoder = _export(*_load(settings), job.scratch / "words") if settings.word_vectors else None
    vectors = own_encoder.encode(_titles(job)) if own_encoder else job.vectors.dense()

    with repeatable(settings.seed) as device:
        titles = torch.as_tensor(vectors, dtype=torch.float32, device=device)
        curve, best, held_out = _search(job, settings, titles, cut, held_out_rows)
        # Starting again weighs the newest questions like the rest. Going on with them alone would be a time signal.
        learner = _start(job, job.history, titles, settings)
        for epoch in range(best):
            for done, _ in learner.steps():
                job.progress(Step("Finishing", epoch + done, best, "learning from the newest questions too"))

    if learner.tuner:
        own_encoder = _export(learner.tuner.model, learner.tuner.tokenizer, job.scratch / "tuned")
    folder = own_encoder.folder if own_encoder else None
    return Fitted(served_arrays(learner, job.history), curve, held_out, {"epochs": best}, folder)


@torch.no_grad()
def served_arrays(learner: Learner, history: History) -> dict[str, NDArray[Any]]:
    """What `PaperScorer` reads."""
    network, questions = learner.network, learner.questions()
    folded = network.fold()
    propagated = network.propagate(learner.graph, folded, questions)
    own, first, *higher = propagated.terms(folded, torch.arange(len(history.user_ids), device=questions.device))
    weight, bias = network.title_layer()
    tensors = {
        "experts": torch.stack([own, first, torch.stack(higher).sum(0)] if higher else [own, first]),
        "questions": questions,
        "title_weight": weight,
        "title_bias": bias,
        "outputs": folded.output,
        "attention": torch.stack(propagated.to_users + propagated.to_questions),
    }
    ids = {name: getattr(history, name) for name in ("user_ids", "question_ids", "answer_ids")}
    ends = {"user_rows": history.user_rows.astype(np.int32), "question_rows": history.question_rows.astype(np.int32)}
    return ids | ends | {name: tensor.cpu().numpy() for name, tensor in tensors.items()}


def _newest(history: History, share: float) -> tuple[int, Ints]:
    """The moment that parts the held-out questions from those before, and their rows."""
    labelled, earlier = np.sort(history.question_rows[history.accepted]), 0
    if len(labelled):
        cut = int(history.asked[labelled[-int(np.clip(len(labelled) * share, 1, MOST_HELD_OUT))]])
        if (earlier := int(history.before(cut).accepted.sum())) >= FEWEST_LABELS:
            return cut, np.flatnonzero(history.asked >= cut)
    raise TrainingError(
        f"The paper's model learns from accepted answers, and needs {FEWEST_LABELS} from before the newest questions. "
        f"There are {earlier}. The facts are kept. Try a larger dump, or: cgef train --model full"
    )


def _search(
    job: Job, settings: PaperSettings, titles: Tensor, cut: int, rows: Ints
) -> tuple[tuple[Epoch, ...], int, HeldOut | None]:
    """Learn from the facts before `cut`. Return the curve, the best number of epochs, and the result there."""
    history = job.history
    learner = _start(job, history.before(cut), titles, settings)
    key = AnswerKey(history, np.intersect1d(rows, history.question_rows[history.accepted]))
    curve: list[Epoch] = []
    best, detail = 0, ""
    while len(curve) < min(settings.epochs, best + settings.patience):
        for done, loss in learner.steps():  # noqa: B007 (the last loss is the epoch's)
            job.progress(Step("Training", len(curve) + done, min(settings.epochs, best + settings.patience), detail))
        score = _frozen_scores(learner, int(rows[0]))
        mrr = float(reciprocal_rank(key.mark(map(score, key.question_rows)).labelled_ranks).mean())
        curve.append(Epoch(loss, mrr))
        if not best or mrr > curve[best - 1].held_out_mrr:
            best, best_score = len(curve), score
        detail = f"held-out MRR {mrr:.3f}"
    return tuple(curve), best, held_out_result(history, rows, best_score, cut, job.vectors)


@torch.no_grad()
def _frozen_scores(learner: Learner, first_row: int) -> Callable[[int], Floats]:
    """Everyone's score for a question from `first_row` on, as the model stands now."""
    experts = learner.experts().cpu().numpy()
    questions = learner.network.questions(learner.titles[first_row:]).cpu().numpy()
    return lambda row: experts @ questions[row - first_row]


def _start(job: Job, history: History, titles: Tensor, settings: PaperSettings) -> Learner:
    if not settings.fine_tune:
        return Learner(history, titles, settings)
    tuner = Tuner(*_load(settings), _titles(job), titles, settings.encoder_rate)
    return Learner(history, tuner.vectors, settings, tuner)


def _titles(job: Job) -> list[str]:
    ids = job.history.question_ids.tolist()
    titles = job.facts.titles(ids)
    return [titles[id] for id in ids]


# transformers takes seconds to import, and a frozen encoder never needs it.
def _load(settings: PaperSettings) -> tuple["TitleModel", Any]:
    from cgef_model.training.export import load_transformer
    from cgef_model.training.paper.word_vectors import without_context

    model, tokenizer = load_transformer(settings.encoder)
    return without_context(model) if settings.word_vectors else model, tokenizer


def _export(model: "TitleModel", tokenizer: Any, folder: Path) -> Encoder:
    from cgef_model.training.export import export_encoder

    return export_encoder(model, tokenizer, folder)
