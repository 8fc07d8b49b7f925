"""Train the graph on its own history: each stretch of answers is predicted from the graph that came before it.

Only the people who answered in a stretch compete for its questions, each with a head start of their log count there.
That cancels who was around, and leaves the graph to learn who takes which question.
"""

import copy
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cgef_model.ranking.full.graph import GraphWeights
from cgef_model.ranking.full.records import answer_quality
from cgef_model.settings import FullSettings
from cgef_model.store.history import Floats, History
from cgef_model.store.model_card import Epoch
from cgef_model.store.vectors import TitleVectors
from cgef_model.training.contrastive import drop_edges, info_nce, replace_with_tags, sample_experts
from cgef_model.training.full.network import Network, Snapshot

_CHUNK = 1024  # answers that compete with each other; it keeps a stretch's cost linear in its length
_CONTRASTED = 512
_BASIS_SAMPLE = 20_000
_LEAST_VARIANCE = 1e-4  # a site with few distinct titles has empty directions, which must not be blown up
_WORTHWHILE = 1e-4  # fall in the held-out loss


@dataclass(frozen=True)
class Stretch:
    snapshot: Snapshot
    question_rows: Tensor  # these three: per answer to predict
    user_rows: Tensor
    quality: Tensor


class GraphFit:
    def __init__(self, history: History, vectors: TitleVectors, settings: FullSettings, device: torch.device) -> None:
        self._history, self._settings, self._device = history, settings, device
        self._mean, self._basis = _whitening(vectors, len(history.question_ids), settings.dimensions)
        blocks = np.array_split(np.arange(len(history.question_ids)), len(history.question_ids) // 10_000 + 1)
        nodes = np.concatenate([(vectors.dense(rows) - self._mean) @ self._basis for rows in blocks])
        self._nodes = torch.from_numpy(nodes).to(device)
        self._network = Network(len(history.user_ids), len(history.tag_names), nodes.shape[1], settings.layers).to(
            device
        )
        self._optimiser = torch.optim.Adam(self._network.parameters(), settings.learning_rate, fused=True)
        self._stretches: list[Stretch] = []
        self._seen_until = self._best_epoch = 0
        self._scale = 1.0

    def weights(self) -> GraphWeights:
        weights = self._network.export(self._mean, self._basis, self._history.user_ids)
        return replace(weights, layers=weights.layers * self._scale)

    def learn_before(self, question_row: int, report: Callable[[float], None]) -> tuple[Epoch, ...]:
        """Train on what happened before this question, and stop early on the newest stretch of that."""
        settings, past = self._settings, self._history.before(int(self._history.asked[question_row]))
        bounds = np.linspace(0, len(past.question_ids), settings.snapshots + 2, dtype=int)[1:].tolist()
        self._stretches = self._cut(past, bounds[:-2])
        checks, self._seen_until = self._cut(past, bounds[-3::2]), bounds[-3]
        if not (self._stretches and checks):
            return ()
        curve, best, state = [], self._check(checks[0])[0], copy.deepcopy(self._network.state_dict())
        for epoch in range(1, settings.epochs + 1):
            loss = self._pass(self._stretches)
            held_out_loss, mrr = self._check(checks[0])
            curve.append(Epoch(loss, mrr))
            report(epoch / settings.epochs)
            if held_out_loss < best - _WORTHWHILE:
                best, state, self._best_epoch = held_out_loss, copy.deepcopy(self._network.state_dict()), epoch
            elif epoch - self._best_epoch >= settings.patience:
                break
        self._network.load_state_dict(state)
        return tuple(curve)

    def learn_the_rest(self, report: Callable[[float], None]) -> None:
        """Go on to the newer questions for as many passes as were best, among as many older stretches.

        The scores keep the spread that they had, since how the parts combine was learned for that.
        """
        questions = len(self._history.question_ids)
        count = max(2, round(self._settings.snapshots * (1 - self._seen_until / questions)))
        newer = self._cut(self._history, np.linspace(self._seen_until, questions, count + 1, dtype=int).tolist())
        if not newer:
            return
        passes, spread = max(1, self._best_epoch), self._spread(newer[-1])
        for done in range(passes):
            older = torch.randperm(len(self._stretches))[: len(newer)].tolist()
            self._pass(newer + [self._stretches[index] for index in older])
            report((done + 1) / passes)
        self._scale = min(1.0, spread / max(self._spread(newer[-1]), 1e-9))

    def _cut(self, known: History, bounds: Sequence[int]) -> list[Stretch]:
        stretches, quality = [], answer_quality(known)
        for start, stop in itertools.pairwise(bounds):
            past = known.before(int(known.asked[start])) if start < stop else None
            wanted = (known.question_rows >= start) & (known.question_rows < stop)
            if past and len(edges := np.flatnonzero(wanted & (known.user_rows < len(past.user_ids)))):
                columns = (torch.tensor(each[edges]) for each in (known.question_rows, known.user_rows, quality))
                stretches.append(Stretch(Snapshot.of(past, self._device), *(each.to(self._device) for each in columns)))
        return stretches

    def _pass(self, stretches: list[Stretch]) -> float:
        network, settings, losses = self._network, self._settings, []
        labels = sum(len(each.user_rows) for each in self._stretches or stretches)
        for index in torch.randperm(len(stretches)).tolist():
            snapshot = stretches[index].snapshot
            questions = self._nodes[: snapshot.graph.questions]
            attention = network.attention(snapshot, questions)
            experts = network.experts(snapshot, questions, attention)
            loss = self._predict(stretches[index], experts)[0]
            if settings.contrastive_weight:
                loss = loss + settings.contrastive_weight * self._contrast(snapshot, questions, experts)
            pull = network.distance_from_start() * settings.weight_decay / labels
            (loss + pull).backward()
            self._optimiser.step()
            self._optimiser.zero_grad()
            losses.append(loss.item())
        return float(np.mean(losses))

    def _contrast(self, snapshot: Snapshot, questions: Tensor, experts: Tensor) -> Tensor:
        network, settings, graph = self._network, self._settings, snapshot.graph
        kept = drop_edges(torch.ones_like(graph.user_rows, dtype=torch.bool), settings.edge_drop)
        tagged = replace_with_tags(
            questions, network.tags, snapshot.tagged_rows, snapshot.tag_rows, settings.tag_replace
        )
        views = (
            network.experts(snapshot, questions, network.attention(snapshot, questions, kept)),
            network.experts(snapshot, tagged, network.attention(snapshot, tagged)),
        )
        rows = sample_experts(graph.user_rows[kept], graph.users, _CONTRASTED)
        if len(rows) < 2:
            return experts.new_zeros(())
        return torch.stack([info_nce(experts[rows], view[rows], settings.temperature) for view in views]).sum()

    def _predict(self, stretch: Stretch, experts: Tensor) -> tuple[Tensor, Tensor]:
        """The mean loss, weighted by quality, and each true answerer's rank among their rivals."""
        losses, ranks = [], []
        # Split once: indexing the whole for each chunk would make a gradient of the whole for each.
        columns = stretch.question_rows, stretch.user_rows, experts.index_select(0, stretch.user_rows)
        sizes = [len(each) for each in stretch.user_rows.tensor_split(len(stretch.user_rows) // _CHUNK + 1)]
        for questions, users, answerers in zip(*(each.split(sizes) for each in columns), strict=True):
            rivals, labels, counts = users.unique(return_inverse=True, return_counts=True)
            places = torch.arange(len(users), device=self._device)
            one_each = users.new_zeros(len(rivals)).scatter_reduce(0, labels, places, "amax")
            logits = self._nodes[questions] @ answerers[one_each].T + counts.log()
            losses.append(functional.cross_entropy(logits, labels, reduction="none"))
            if not logits.requires_grad:
                ranks.append((logits >= logits.gather(1, labels[:, None])).sum(1))
        return torch.cat(losses) @ stretch.quality / stretch.quality.sum(), torch.cat(ranks or [users[:0]])

    @torch.no_grad()
    def _check(self, stretch: Stretch) -> tuple[float, float]:
        loss, ranks = self._predict(stretch, self._experts(stretch.snapshot))
        return loss.item(), (1 / ranks).mean().item()

    @torch.no_grad()
    def _spread(self, stretch: Stretch) -> float:
        """How far the scores of a stretch's answerers lie apart, on the newest questions."""
        answerers = self._experts(stretch.snapshot)[stretch.user_rows[-_CHUNK:]]
        return (self._nodes[-_CHUNK:] @ answerers.T).std(1, correction=0).mean().item()

    def _experts(self, snapshot: Snapshot) -> Tensor:
        questions = self._nodes[: snapshot.graph.questions]
        return self._network.experts(snapshot, questions, self._network.attention(snapshot, questions))


def _whitening(vectors: TitleVectors, questions: int, width: int) -> tuple[Floats, Floats]:
    """The site's mean title, and its main directions, half whitened and scaled to give nodes of length about 1."""
    sample = vectors.dense(np.unique(np.linspace(0, questions - 1, _BASIS_SAMPLE, dtype=int)))
    mean = sample.mean(axis=0)
    variances, directions = np.linalg.eigh((sample - mean).T @ (sample - mean) / len(sample))
    variances = variances[-width:].clip(_LEAST_VARIANCE)
    return mean, (directions[:, -width:] / variances**0.25 / np.sqrt(np.sqrt(variances).sum())).astype(np.float32)
