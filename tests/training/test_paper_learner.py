from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn import functional

from cgef_model.errors import TrainingError
from cgef_model.settings import PaperSettings
from cgef_model.training.paper.learner import Learner
from tests.training.planted import history_of, three_hop_site

SMALL = PaperSettings(dimensions=8, hidden=12)
MAIN_LOSS_ONLY = replace(SMALL, behaviour_task=False, interest_task=False, dropout=0, weight_decay=0)
ANSWERS = [(q, (q * step + 1) % 7, step == 1) for q in range(12) for step in (1, 3)]
TAGS = [(q, q % 3) for q in range(12)]


def learner_of(settings=SMALL, answers=ANSWERS, tags=TAGS):
    torch.manual_seed(0)
    return Learner(history_of(answers, tags), torch.randn(12, 10), settings)


def trained(learner, epochs=1):
    for _ in range(epochs):
        list(learner.steps())
    return learner


def dense_experts(network, graph, questions):
    """The equations as written: every node goes through the wide weights, under a dense attention matrix."""
    links = torch.zeros(graph.users, graph.questions, dtype=torch.double)
    links.index_put_((graph.user_rows, graph.question_rows), links.new_ones(1), accumulate=True)
    links = torch.block_diag(links, links.T).roll(graph.users, 1)
    nodes, final = torch.cat([network.experts, questions]), network.experts
    for weight, attend, output in zip(network.weights, network.attend, network.outputs, strict=True):
        wide = nodes @ weight
        pairs = torch.cat(torch.broadcast_tensors(wide[:, None], wide[None]), dim=2)
        nodes = (functional.leaky_relu(pairs @ attend.flatten(), 0.2) + links.log()).softmax(1) @ wide
        final = final + nodes[: graph.users] @ output
    return final


@pytest.mark.parametrize("layers", [1, 2, 3, 4])
def test_the_folded_sparse_network_equals_the_wide_dense_one_with_gradients(layers):
    learner = learner_of(replace(SMALL, layers=layers))
    network, graph = learner.network.double(), learner.graph
    weights = [each for name, each in network.named_parameters() if name != "tags"]
    for weight in weights:
        torch.nn.init.normal_(weight, std=0.3)
    titles, probe, folded = learner.titles.double(), torch.randn(7, 8, dtype=torch.double), network.fold()

    sparse = network.propagate(graph, folded, network.questions(titles)).final(folded, torch.arange(7))
    dense = dense_experts(network, graph, network.questions(titles))

    torch.testing.assert_close(sparse, dense)
    torch.testing.assert_close(torch.autograd.grad(sparse, weights, probe), torch.autograd.grad(dense, weights, probe))


def three_hop_accuracy(layers, epochs):
    """Starts with no weight on the walks, so that any skill was learned."""
    torch.manual_seed(0)
    history, titles, topics, partners, truth = three_hop_site()
    learner = Learner(history, titles, replace(SMALL, layers=layers, start_gain=0, layer_rate=0.02, batch_size=20))
    scores = trained(learner, epochs).experts()[partners] @ learner.network.questions(topics).T
    return ((scores - scores.mean(0)).argmax(1) == truth).float().mean()


def test_a_three_hop_pattern_is_learned_with_three_layers_and_not_with_one():
    assert three_hop_accuracy(layers=3, epochs=0) < 0.45  # chance is a quarter
    assert three_hop_accuracy(layers=3, epochs=8) > 0.95
    assert three_hop_accuracy(layers=1, epochs=8) < 0.45


def test_a_question_being_predicted_has_no_edges_in_any_view():
    def loss(question, settings=SMALL):
        """With one more answer, not accepted, to this question; by someone whom every step samples anyway."""
        learner = learner_of(settings, [*ANSWERS, (question, 5, False)])
        return learner.loss(torch.tensor([0, 1])).item()

    assert loss(0) == loss(1)
    assert loss(0) != loss(2)


def test_the_main_loss_is_cross_entropy_over_every_expert_on_the_graph_without_the_batch():
    learner = learner_of(replace(MAIN_LOSS_ONLY, popularity_discount=0))
    network, folded, questions = learner.network, learner.network.fold(), learner.questions()
    experts = network.propagate(learner.graph, folded, questions, learner.graph.question_rows > 1)
    logits = questions[:2] @ experts.final(folded, torch.arange(7)).T
    torch.testing.assert_close(
        learner.loss(torch.tensor([0, 1])), functional.cross_entropy(logits, torch.tensor([1, 2]))
    )


def test_sampled_negatives_stand_for_everyone():
    def mean_odds(negatives):
        learner = learner_of(replace(MAIN_LOSS_ONLY, negatives=negatives, start_gain=0, layers=1))
        return np.mean([learner.loss(torch.tensor([0])).exp().item() for _ in range(150)])

    assert mean_odds(3) == pytest.approx(mean_odds(7), rel=0.1)


@pytest.mark.parametrize(
    "change",
    [
        {"behaviour_task": False},
        {"interest_task": False},
        {"attention": False},
        {"edge_drop": 1.0},
        {"tag_replace": 1.0},
        {"temperature": 1.0},
        {"contrastive_weight": 1.0},
        {"contrastive_experts": 2},
        {"negatives": 1},
        {"batch_size": 12},
        {"learning_rate": 0.01},
        {"attention_rate": 0.1},
        {"layer_rate": 0.01},
        {"weight_decay": 0.0},
        {"dropout": 0.0},
        {"popularity_discount": 1.0},
    ],
    ids=str,
)
def test_each_setting_changes_what_is_learned(change):
    usual, changed = (trained(learner_of(each)).experts() for each in (SMALL, replace(SMALL, **change)))
    assert changed.isfinite().all()
    assert not torch.equal(usual, changed)


def test_without_attention_an_expert_weighs_their_questions_equally():
    learner = trained(learner_of(replace(SMALL, attention=False)))
    network, users = learner.network, learner.graph.user_rows
    for attention in network.propagate(learner.graph, network.fold(), learner.questions()).to_users:
        torch.testing.assert_close(attention, 1 / users.bincount()[users])


def test_the_times_of_posts_change_nothing():
    history, titles = history_of(ANSWERS, TAGS), torch.randn(12, 10)
    experts = []
    for each in history, replace(history, asked=history.asked**6, answered=history.answered**6):
        torch.manual_seed(0)
        experts.append(trained(Learner(each, titles, SMALL)).experts())
    assert torch.equal(*experts)


def test_a_site_without_tags_trains():
    assert trained(learner_of(tags=())).experts().isfinite().all()


def test_divergence_is_an_error():
    learner = learner_of()
    learner.network.experts.data[:] = torch.inf
    with pytest.raises(TrainingError, match="diverged"):
        trained(learner)
