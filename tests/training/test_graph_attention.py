import pytest
import torch
from torch.nn import functional
from torch_geometric.nn import GATConv

from cgef_model.training.graph_attention import Bipartite


def random_graph(users, questions, edges):
    """Has repeated edges, and a user and a question with none."""
    torch.manual_seed(edges)
    return Bipartite(torch.randint(users - 1, (edges,)), torch.randint(questions - 1, (edges,)), users, questions)


def dense_layer(direction, own, other, extra, kept, dense):
    to_target = functional.one_hot(direction.targets, len(own)).double()
    to_source = functional.one_hot(direction.sources, len(other)).double()
    strength = (functional.leaky_relu(to_target @ own + to_source @ other, 0.2) + extra).exp() * kept
    matrix = to_target.T @ torch.diag(strength) @ to_source
    return matrix / matrix.sum(1, keepdim=True).clamp(min=1e-100) @ dense


@pytest.mark.parametrize("shape", [(6, 9, 20), (2, 3, 30), (30, 40, 25), (3, 3, 1)])
@pytest.mark.parametrize("side", ["to_users", "to_questions"])
def test_sparse_equals_dense_with_gradients(shape, side):
    direction = getattr(random_graph(*shape), side)
    targets, sources = shape[:2] if side == "to_users" else shape[1::-1]
    sizes = [(targets,), (sources,), (shape[2],), (sources, 5)]
    own, other, extra, dense = inputs = [torch.randn(size, dtype=torch.double, requires_grad=True) for size in sizes]
    kept = torch.rand(shape[2]) < 0.7
    probe = torch.randn(targets, 5, dtype=torch.double)

    sparse = direction.gather(direction.attention(own, other, extra, kept), dense)
    expected = dense_layer(direction, own, other, extra, kept, dense)

    torch.testing.assert_close(sparse, expected)
    torch.testing.assert_close(torch.autograd.grad(sparse, inputs, probe), torch.autograd.grad(expected, inputs, probe))


def test_equals_gatconv_without_self_loops_or_bias():
    graph = random_graph(6, 9, 20)
    users, questions = torch.randn(6, 4), torch.randn(9, 4)
    conv = GATConv(4, 7, add_self_loops=False, bias=False)
    own, other = conv.lin(users) @ conv.att_dst.flatten(), conv.lin(questions) @ conv.att_src.flatten()

    sparse = graph.to_users.gather(graph.to_users.attention(own, other), conv.lin(questions))

    torch.testing.assert_close(sparse, conv((questions, users), torch.stack([graph.question_rows, graph.user_rows])))
