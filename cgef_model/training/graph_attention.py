"""Graph attention on a sparse path: one scalar per edge, and one sparse product per layer.

    α_ij = softmax_j LeakyReLU(own_i + other_j),    h_i ← Σ_j α_ij h_j

GAT's aᵀ[W h_i ; W h_j] is such a sum of two node scalars, so no vector is ever copied per edge.
Every per-edge tensor, in or out, is in the order in which the edges were given. An edge may repeat.
"""

import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch_geometric.utils import softmax

SLOPE = 0.2  # of the LeakyReLU, as in GAT
_HIDDEN = -1e30  # finite, so that a node with every edge hidden gets zeros and not NaN


class _Rows(NamedTuple):
    """Compressed sparse rows."""

    order: Tensor  # [edges]: the edge at each position
    starts: Tensor  # [rows + 1]
    columns: Tensor  # [edges]

    @classmethod
    def of(cls, rows: Tensor, columns: Tensor, count: int) -> "_Rows":
        order = rows.argsort(stable=True)
        return cls(order, functional.pad(rows.bincount(minlength=count).cumsum(0), (1, 0)), columns[order])

    def times(self, weights: Tensor, dense: Tensor) -> Tensor:
        # A weighted embedding bag is this product, and on a CPU several times as fast as torch.sparse.mm.
        return functional.embedding_bag(
            self.columns,
            dense.contiguous(),
            self.starts,
            mode="sum",
            per_sample_weights=weights.index_select(0, self.order),
            include_last_offset=True,
        )

    def dots(self, left: Tensor, right: Tensor) -> Tensor:
        """[edges]: left[row] · right[column]."""
        values = left.new_zeros(len(self.order))
        if len(values) > len(left) * len(right):  # repeats make more entries than a sparse tensor may hold
            right = functional.pad(right, (0, 0, 0, len(values)))
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # "CSR support is in beta"
            shape = len(left), len(right)
            pattern = torch.sparse_csr_tensor(self.starts, self.columns, values, shape, check_invariants=False)
            sampled = torch.sparse.sampled_addmm(pattern, left.contiguous(), right.contiguous().T, beta=0)
        return values.index_copy_(0, self.order, sampled.values())


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weights: Tensor, dense: Tensor, rows: _Rows, transposed: _Rows) -> Tensor:
        ctx.save_for_backward(weights, dense)
        ctx.rows, ctx.transposed = rows, transposed
        return rows.times(weights.detach(), dense.detach())

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        weights, dense = (each.detach() for each in ctx.saved_tensors)
        of_weights = ctx.rows.dots(gradient, dense) if ctx.needs_input_grad[0] else None
        of_dense = ctx.transposed.times(weights, gradient) if ctx.needs_input_grad[1] else None
        return of_weights, of_dense, None, None


@dataclass(frozen=True)
class Direction:
    """The edges, read as messages from source nodes to target nodes."""

    targets: Tensor  # [edges]
    sources: Tensor  # [edges]
    _by_target: _Rows
    _by_source: _Rows

    @classmethod
    def between(cls, targets: Tensor, sources: Tensor, target_count: int, source_count: int) -> "Direction":
        return cls(targets, sources, _Rows.of(targets, sources, target_count), _Rows.of(sources, targets, source_count))

    def reversed(self) -> "Direction":
        return Direction(self.sources, self.targets, self._by_source, self._by_target)

    def attention(self, own: Tensor, other: Tensor, extra: Tensor | None = None, kept: Tensor | None = None) -> Tensor:
        """[edges]: softmax over each target's edges of LeakyReLU(own[target] + other[source]) + extra[edge]."""
        logits = functional.leaky_relu(own.index_select(0, self.targets) + other.index_select(0, self.sources), SLOPE)
        return self.normalise(logits if extra is None else logits + extra, kept)

    def normalise(self, logits: Tensor, kept: Tensor | None = None) -> Tensor:
        """[edges]: softmax over each target's edges. An edge that is not `kept` gets 0, as if it did not exist."""
        if kept is not None:
            logits = logits.masked_fill(~kept, _HIDDEN)
        weights: Tensor = softmax(logits, self.targets, num_nodes=len(self._by_target.starts) - 1)
        return weights if kept is None else weights * kept

    def gather(self, weights: Tensor, dense: Tensor) -> Tensor:
        """[targets, width]: Σ weights[edge] × dense[source], from [edges] and [sources, width]."""
        return _Product.apply(weights, dense, self._by_target, self._by_source)  # type: ignore[no-untyped-call]


class Bipartite:
    """Experts and questions, with an edge for each answer."""

    def __init__(self, user_rows: Tensor, question_rows: Tensor, users: int, questions: int) -> None:
        self.user_rows, self.question_rows = user_rows, question_rows
        self.users, self.questions = users, questions
        self.to_users = Direction.between(user_rows, question_rows, users, questions)
        self.to_questions = self.to_users.reversed()
