"""CGEF with a clock, in torch. `ranking.full.graph` serves the same equations over the live edges."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from cgef_model.ranking.full.graph import SHRINK, GraphWeights, edge_features
from cgef_model.ranking.full.records import Records
from cgef_model.store.history import Floats, History, Ints
from cgef_model.training.graph_attention import Bipartite

# Before training, a person attends to their recent and well-received answers, and a question to its best answer.
_START_EDGE_ATTENTION = [[-0.5, 1.0], [0.0, 1.0]]
_START_GAINS = [2.0, 5.0, 2.0, 3.0]
_GAIN_PACE = 5  # gains have further to go than other weights


@dataclass(frozen=True)
class Snapshot:
    """The graph as it stood at one moment."""

    graph: Bipartite
    edge_features: Tensor  # [2, edges]
    shrink: Tensor  # [users, 1]
    tagged_rows: Tensor
    tag_rows: Tensor

    @classmethod
    def of(cls, past: History, device: torch.device) -> "Snapshot":
        records = Records(past)
        user_rows, question_rows, features, counts, tagged_rows, tag_rows = (
            torch.tensor(array, device=device)
            for array in (
                records.user_rows,
                records.question_rows,
                edge_features(records),
                records.counts[:, None],
                past.tagged_rows,
                past.tag_rows,
            )
        )
        graph = Bipartite(user_rows, question_rows, records.users, records.questions)
        return cls(graph, features, counts / (counts + SHRINK), tagged_rows, tag_rows)


class Network(nn.Module):
    """Every parameter starts at zero, where the model is title similarity averaged along the walks."""

    def __init__(self, users: int, tags: int, width: int, layers: int) -> None:
        super().__init__()
        self.depth = layers
        self.users, self.tags = nn.Parameter(torch.zeros(users, width)), nn.Parameter(torch.zeros(tags, width))
        self.turns = nn.Parameter(torch.zeros(4, width, width))
        self.gains = nn.Parameter(torch.zeros(4))
        self.user_attention, self.question_attention = (nn.Parameter(torch.zeros(2, width)) for _ in range(2))
        self.edge_shifts = nn.Parameter(torch.zeros(2, 2))

    def layers(self) -> Tensor:
        """[4, d, d]"""
        gains = self.gains.new_tensor(_START_GAINS) + _GAIN_PACE * self.gains
        return gains[:, None, None] * torch.eye(self.turns.shape[1], device=gains.device) + self.turns

    def distance_from_start(self) -> Tensor:
        """Squared, over the weights that are numerous enough to overfit."""
        return torch.stack([each.square().sum() for each in self.parameters() if each is not self.gains]).sum()

    def edge_attention(self) -> Tensor:
        return self.edge_shifts.new_tensor(_START_EDGE_ATTENTION) + self.edge_shifts

    def attention(self, snapshot: Snapshot, questions: Tensor, kept: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Per edge: the user's attention to the question, and the question's to the user."""
        graph = snapshot.graph
        of_users = self.user_attention @ self.users[: graph.users].T
        of_questions = self.question_attention @ questions.T
        extra = self.edge_attention() @ snapshot.edge_features
        return (
            graph.to_users.attention(of_users[0], of_questions[1], extra[0], kept),
            graph.to_questions.attention(of_questions[0], of_users[1], extra[1], kept),
        )

    def experts(self, snapshot: Snapshot, questions: Tensor, attention: tuple[Tensor, Tensor]) -> Tensor:
        """[users, d]: the final vectors, from the nodes of the snapshot's [questions, d]."""
        graph, layers = snapshot.graph, self.layers()
        users, (of_users, of_questions) = self.users[: graph.users], attention
        first = graph.to_users.gather(of_users, questions)
        arrived = first @ layers[1]
        if self.depth > 1:
            # The layers are linear, so the second and the third share one trip through the co-answerers.
            sent = users @ layers[2] + (first @ layers[3] if self.depth > 2 else 0)
            returning = of_users.new_zeros(graph.users).index_add(0, graph.user_rows, of_users * of_questions)
            through = graph.to_users.gather(of_users, graph.to_questions.gather(of_questions, sent))
            arrived = arrived + through - returning[:, None] * sent
        return users @ layers[0] + snapshot.shrink * arrived

    def export(self, mean: Floats, basis: Floats, user_ids: Ints) -> GraphWeights:
        tensors = self.users, self.layers(), self.user_attention, self.question_attention, self.edge_attention()
        return GraphWeights(mean, basis, user_ids, *(np.array(each.numpy(force=True)) for each in tensors))
