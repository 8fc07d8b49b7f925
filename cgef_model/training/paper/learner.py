"""Train the paper's network on one history, an epoch at a time."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor
from torch.nn import functional

from cgef_model.errors import TrainingError
from cgef_model.settings import PaperSettings
from cgef_model.store.history import History
from cgef_model.training.contrastive import drop_edges, info_nce, replace_with_tags, sample_experts
from cgef_model.training.graph_attention import Bipartite
from cgef_model.training.paper.fine_tune import Tuner
from cgef_model.training.paper.network import PaperNetwork

STEPS = 8  # in an epoch, unless the batch size is set: every step costs a pass over the whole graph


class Learner:
    """Reads no times: of `history`, only who answered what, which answers were accepted, and the tags.

    `titles` is [at least the history's questions, width], on the device to train on. A `tuner` keeps them current.
    """

    def __init__(self, history: History, titles: Tensor, settings: PaperSettings, tuner: Tuner | None = None) -> None:
        self.settings, self.titles, self.tuner = settings, titles, tuner
        user_rows, question_rows, accepted, self._tagged_rows, self._tag_rows = (
            torch.tensor(array, device=titles.device)
            for array in (
                history.user_rows,
                history.question_rows,
                history.accepted,
                history.tagged_rows,
                history.tag_rows,
            )
        )
        self.graph = Bipartite(user_rows, question_rows, len(history.user_ids), len(history.question_ids))
        self._labels = question_rows.new_full([self.graph.questions], -1)
        self._labels[question_rows[accepted]] = user_rows[accepted]

        counts = user_rows[accepted].bincount(minlength=self.graph.users) + 1.0
        popularity = counts.log() - counts.log().mean()
        # Past popularity overstates future popularity, so the loss is given a share of it that the score never learns.
        self._unserved = settings.popularity_discount * popularity
        everyone = self.graph.users <= settings.negatives
        self._inclusion = (counts * (math.inf if everyone else settings.negatives / counts.sum())).clamp(max=1)

        tags = int(history.tag_rows.max(initial=-1)) + 1
        known = titles.detach()[: self.graph.questions]
        self.network = network = PaperNetwork(settings, known, popularity - self._unserved, tags).to(titles.device)
        layers = [network.title_weight, network.title_bias, *network.weights, network.outputs]
        self._optimiser = torch.optim.Adam(
            [
                {"params": [network.experts, network.tags], "lr": settings.learning_rate},
                {"params": [network.attend], "lr": settings.attention_rate},
                {"params": layers, "lr": settings.layer_rate},
            ],
            fused=True,
        )

    def steps(self) -> Iterator[tuple[float, float]]:
        """Run one epoch. After each step, yield the share of the epoch that is done and its mean loss so far."""
        order = torch.randperm(self.graph.questions, device=self._labels.device)
        labelled, unlabelled = order[self._labels[order] >= 0], order[self._labels[order] < 0]
        batches = labelled.split(self.settings.batch_size or math.ceil(len(labelled) / STEPS))
        total = 0.0
        for done, (batch, others) in enumerate(zip(batches, unlabelled.tensor_split(len(batches)), strict=True), 1):
            with _quick_products():
                if self.tuner:
                    self.tuner.refresh(batch)
                loss = self.loss(batch)
                self._optimiser.zero_grad()
                loss.backward()
                self._optimiser.step()
                if self.tuner:
                    self.tuner.learn(torch.cat([batch, others]))
            total += loss.item()
            if not math.isfinite(total):
                raise TrainingError("Training diverged. The facts are kept. Train again with lower rates.")
            yield done / len(batches), total / done
        if self.tuner:
            self.tuner.refresh()

    def loss(self, batch: Tensor) -> Tensor:
        """main + α (behaviour + interest) + weight decay, for the rows of some questions with an accepted answer."""
        settings, network, graph = self.settings, self.network, self.graph
        # A new question has no answers, so the questions being predicted lose theirs, in every view.
        kept = torch.ones_like(self._labels, dtype=torch.bool).index_fill(0, batch, False)[graph.question_rows]
        folded, questions = network.fold(), self.questions()
        original = network.propagate(graph, folded, questions, kept)

        labels = self._labels[batch]
        negatives = (torch.rand_like(self._inclusion) < self._inclusion).nonzero()[:, 0]
        contrasted = sample_experts(graph.user_rows[kept], graph.users, settings.contrastive_experts)
        rows, places = torch.cat([labels, negatives, contrasted]).unique(return_inverse=True)
        of_labels, of_negatives, of_contrasted = (
            original.final(folded, rows).index_select(0, places).split([len(labels), len(negatives), len(contrasted)])
        )

        asked = functional.dropout(questions.index_select(0, batch) - network.title_bias, settings.dropout)
        asked = asked + network.title_bias
        right = (asked * of_labels).sum(1) + self._unserved[labels]
        # Less its log chance of being drawn, a sampled expert also stands for those who were not.
        wrong = torch.addmm(self._unserved[negatives] - self._inclusion[negatives].log(), asked, of_negatives.T)
        logits = torch.cat([right[:, None], wrong.masked_fill(labels[:, None] == negatives, -math.inf)], dim=1)
        loss = functional.cross_entropy(logits, torch.zeros_like(labels))

        for view in self._views(questions, kept) if len(contrasted) else ():
            altered = network.propagate(graph, folded, *view).final(folded, contrasted)
            loss = loss + settings.contrastive_weight * info_nce(of_contrasted, altered, settings.temperature)
        decay = functional.mse_loss(network.experts, network.start, reduction="sum") / (self._labels >= 0).sum()
        return loss + settings.weight_decay / 2 * decay

    def questions(self) -> Tensor:
        """[questions, d]: the graph's question nodes."""
        return self.network.questions(self.titles[: self.graph.questions])

    @torch.no_grad()
    def experts(self) -> Tensor:
        """[users, d]: the final vectors, from the whole graph."""
        folded = self.network.fold()
        everyone = torch.arange(self.graph.users, device=self._labels.device)
        return self.network.propagate(self.graph, folded, self.questions()).final(folded, everyone)

    def _views(self, questions: Tensor, kept: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        settings, tags = self.settings, self.network.tags
        if settings.behaviour_task:
            yield questions, drop_edges(kept, settings.edge_drop)
        if settings.interest_task and len(tags):
            yield replace_with_tags(questions, tags, self._tagged_rows, self._tag_rows, settings.tag_replace), kept


@contextmanager
def _quick_products() -> Iterator[None]:
    """Let matrix products round their inputs where the hardware gains by it. Exported vectors are made outside this."""
    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("medium")
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before)
