"""The paper's network: expert and title vectors, propagated by graph attention.

    h_i^l = Σ_j α_ij^l h_j^(l-1) W_l        final expert = h^0 + Σ_l h^l P_l

No activation lies between the layers, so h^l = z^l W_1 ⋯ W_l, where z^l is h^0 averaged l times by attention alone.
Only z, which is d wide, is propagated; the wide weights are multiplied with each other, never with every node.
"""

from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from cgef_model.settings import PaperSettings
from cgef_model.training.graph_attention import Bipartite

_TITLES_SAMPLED = 20_000


@dataclass(frozen=True)
class Folded:
    """The layers' weights as they act on z."""

    attend: Tensor  # [layers, 2, d]: gives a node's logit as the target of an edge, and as its source
    output: Tensor  # [layers, d, d]: W_1 ⋯ W_l P_l


@dataclass(frozen=True)
class Propagated:
    experts: list[Tensor]  # z^0 to z^layers, each [users, d]
    to_users: list[Tensor]  # each layer's attention, [edges]
    to_questions: list[Tensor]  # the same without the last layer, whose questions reach no expert

    def terms(self, folded: Folded, rows: Tensor) -> list[Tensor]:
        """What each layer, from 0, adds to the final vectors of these experts: [rows, d] each."""
        own, *averaged = (each.index_select(0, rows) for each in self.experts)
        return [own, *(each @ output for each, output in zip(averaged, folded.output, strict=True))]

    def final(self, folded: Folded, rows: Tensor) -> Tensor:
        own, *others = self.terms(folded, rows)
        return sum(others, own)


class PaperNetwork(nn.Module):
    """Starts as a ranker that already works, which a few large steps then improve.

    Coordinate 0 of every question starts at 1 and of every expert at their `popularity`. The other coordinates of a
    question start as its title's principal components, and each walk that ends at a question as plain similarity.
    """

    def __init__(self, settings: PaperSettings, titles: Tensor, popularity: Tensor, tags: int) -> None:
        """`titles` is [questions, width] and `popularity` is [users]."""
        super().__init__()
        d, hidden, layers = settings.dimensions, settings.hidden, settings.layers
        constant = torch.eye(1, d)[0]

        self.title_centre = nn.Buffer(titles.mean(0))
        components, spread = _principal_components(titles, self.title_centre, d - 1)
        self.title_scale = 1 / spread  # encoders differ widely in how far apart they put titles
        self.title_weight = nn.Parameter(functional.pad(components, (1, d - 1 - components.shape[1])))
        self.title_bias = nn.Parameter(constant.clone())

        self.start = nn.Buffer(popularity.cpu()[:, None] * constant)
        self.experts = nn.Parameter(self.start + torch.randn(len(popularity), d) * 0.01)
        self.tags = nn.Parameter(torch.randn(tags, d) * 0.05)

        widen = nn.init.orthogonal_(torch.empty(d, hidden))
        reaches_questions = (torch.arange(layers) % 2 == 0).float()
        gains = settings.start_gain * reaches_questions / reaches_questions.sum()
        self.weights = nn.ParameterList([widen, *(torch.eye(hidden) for _ in range(layers - 1))])
        self.outputs = nn.Parameter(gains[:, None, None] * widen.T * (1 - constant))
        # At zero, a node weighs its neighbours equally.
        self.attend = nn.Parameter(torch.zeros(layers, 2, hidden), requires_grad=settings.attention)

    def title_layer(self) -> tuple[Tensor, Tensor]:
        """The weight [width, d] and bias [d] that turn a title's vector into a question's."""
        weight = self.title_weight * self.title_scale
        return weight, self.title_bias - self.title_centre @ weight

    def questions(self, titles: Tensor) -> Tensor:
        weight, bias = self.title_layer()
        return torch.addmm(bias, titles, weight)

    def fold(self) -> Folded:
        chain = torch.stack(list(accumulate(self.weights, torch.matmul)))
        return Folded(self.attend @ chain.mT, chain @ self.outputs)

    def propagate(self, graph: Bipartite, folded: Folded, questions: Tensor, kept: Tensor | None = None) -> Propagated:
        """Run the layers from the questions' vectors [questions, d], over the edges that are `kept`."""
        result = Propagated([self.experts], [], [])
        for layer, attend in enumerate(folded.attend, 1):
            experts = result.experts[-1]
            (expert_own, expert_other), (question_own, question_other) = (
                (experts @ attend.T).T,
                (questions @ attend.T).T,
            )
            result.to_users.append(graph.to_users.attention(expert_own, question_other, kept=kept))
            result.experts.append(graph.to_users.gather(result.to_users[-1], questions))
            if layer < len(folded.attend):
                result.to_questions.append(graph.to_questions.attention(question_own, expert_other, kept=kept))
                questions = graph.to_questions.gather(result.to_questions[-1], experts)
        return result


def _principal_components(titles: Tensor, centre: Tensor, count: int) -> tuple[Tensor, float]:
    """[width, at most count], and the root mean square length of a centred title along them."""
    centred = titles[:: 1 + len(titles) // _TITLES_SAMPLED] - centre
    variances, directions = torch.linalg.eigh((centred.T @ centred / len(centred)).cpu().double())
    return directions.flip(1)[:, :count].float(), max(float(variances[-count:].sum()), 1e-4) ** 0.5
