from dataclasses import replace

import numpy as np
import pytest
import torch

from cgef_model import Finder, Query
from cgef_model.errors import InputError, TrainingError
from cgef_model.ranking.full.availability import Availability
from cgef_model.ranking.full.graph import LiveGraph
from cgef_model.ranking.full.records import Records
from cgef_model.ranking.scorer import Asked
from cgef_model.records import Answer
from cgef_model.settings import FullSettings, make_settings
from cgef_model.store.facts import Facts
from cgef_model.store.model_folder import load_model
from cgef_model.times import DAY
from cgef_model.training.full.combiner_fit import PRIOR
from cgef_model.training.full.network import Network, Snapshot
from cgef_model.training.train import train
from tests.evaluation.made_up import START, TOPICS, made_up_records, made_up_site

QUICK = FullSettings(examples=100, epochs=2, snapshots=4)


@pytest.mark.parametrize("layers", [1, 2, 3])
def test_the_served_graph_equals_torch_and_a_dense_calculation(layers):
    with Facts(made_up_site().facts_file) as facts:
        history = facts.history
    torch.manual_seed(0)
    network = Network(len(history.user_ids), len(history.tag_names), 8, layers)
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    titles, mean, basis = torch.randn(len(history.asked) + 1, 12) / 3, torch.randn(12) / 3, torch.randn(12, 8) / 3
    nodes, snapshot = (titles - mean) @ basis, Snapshot.of(history, torch.device("cpu"))
    with torch.no_grad():
        attention = network.attention(snapshot, nodes[:-1])
        trained = network.experts(snapshot, nodes[:-1], attention) @ nodes[-1]

        of_users, of_questions = torch.zeros(2, snapshot.graph.users, snapshot.graph.questions)
        for matrix, values in zip((of_users, of_questions), attention, strict=True):
            matrix[snapshot.graph.user_rows, snapshot.graph.question_rows] = values
        co_answering = (of_users @ of_questions.T).fill_diagonal_(0)
        arriving = [of_users @ nodes[:-1], co_answering @ network.users, co_answering @ of_users @ nodes[:-1]]
        turned = sum(each @ layer for each, layer in zip(arriving[:layers], network.layers()[1:], strict=False))
        dense = (network.users @ network.layers()[0] + snapshot.shrink * turned) @ nodes[-1]

    weights = network.export(mean.numpy(), basis.numpy(), history.user_ids)
    past, new = titles[:-1].numpy(), titles[-1].numpy()
    asked = Asked(Query("-"), history, new, past @ new, weights.directions(new) @ past.T)
    terms = weights.question_terms(lambda directions: directions @ past.T)
    channels = LiveGraph(weights, Records(history), terms).learned_channels(asked)
    served = sum(each.value for each in channels.values() if each.hops <= layers)
    assert trained.numpy() == pytest.approx(dense.numpy(), abs=1e-4)
    assert served == pytest.approx(trained.numpy(), abs=1e-4)


@pytest.mark.parametrize("without", [None, "graph", "topic"])
def test_the_planted_specialists_lead_from_a_title_alone(without):
    site = made_up_site()
    train(site, replace(QUICK, **{without: False} if without else {}))
    with Finder(site) as finder:
        leaders = [finder.suggest(Query(f"Does {topic} go off?"), top=1).experts[0] for topic in TOPICS]
    assert sum((each.expert.user_id - 1) % len(TOPICS) == topic for topic, each in enumerate(leaders)) >= 5
    assert set(leaders[0].parts) == {"graph", "topic", "availability"} - {without}


def test_a_site_learns_its_gates_and_only_a_linear_correction_to_availability():
    site = made_up_site()
    train(site, QUICK)
    learned = load_model(site).arrays
    with np.load(PRIOR) as prior:
        assert learned["hidden"] == pytest.approx(prior["hidden"], abs=1e-6)
        assert learned["output"][0] == pytest.approx(prior["output"][0], abs=1e-6)
        assert abs(learned["output"][1:] - prior["output"][1:]).max() > 1e-3
        assert abs(learned["direct"] - prior["direct"]).max() > 1e-3


def test_on_stale_data_short_memories_stop_telling_people_apart_and_long_ones_go_on():
    with Facts(made_up_site().facts_file) as facts:
        availability = Availability(Records(facts.history))
    fresh, stale = (availability.signals(gap, None) for gap in (0, 365 * DAY))
    assert np.ptp(stale["answers, 1 days"]) < 0.1 * np.ptp(fresh["answers, 1 days"])
    assert np.ptp(stale["days since last"]) < np.ptp(fresh["days since last"])
    assert np.ptp(stale["answers, 240 days"]) > 0.9 * np.ptp(fresh["answers, 240 days"])


def test_a_model_of_availability_alone_refuses_to_rank_by_fit():
    site = made_up_site()
    train(site, replace(QUICK, graph=False, topic=False))
    with Finder(site) as finder, pytest.raises(InputError, match="by fit"):
        finder.rank(Query("Does malt go off?"), by="fit")


def test_a_site_with_one_title_gives_a_new_one_no_huge_score():
    site = made_up_site([each._replace(title="Help") if hasattr(each, "title") else each for each in made_up_records()])
    train(site, QUICK)
    with Finder(site) as finder:
        assert abs(finder.rank(Query("Why did my ganache split?")).parts["graph"]).max() < 20


def test_a_seed_repeats_the_model_and_the_newest_answerers_are_learned():
    newest = [Answer(9000 + number, 10 * (240 - number), START + 241 * DAY, 777, 1) for number in range(0, 30, 2)]
    site, arrays = made_up_site([*made_up_records(), *newest, Answer(8999, 1400, START + 150 * DAY, 777, 1)]), []
    for seed in 1, 1, 2:
        train(site, replace(QUICK, seed=seed))
        model = load_model(site)
        arrays.append({name: each.tobytes() for name, each in model.arrays.items()})
    assert arrays[0] == arrays[1] != arrays[2]
    assert model.arrays["users"][model.arrays["user_ids"] == 777].any()
    assert len(list(site.folder.glob("models/*"))) == 1


def test_a_tiny_site_and_a_missing_encoder_say_what_to_do(tmp_path):
    with pytest.raises(TrainingError, match="too small to learn from"):
        train(made_up_site(made_up_records(questions=20), "tiny"))
    with pytest.raises(TrainingError, match="--encoder FOLDER"):
        train(made_up_site(), replace(QUICK, encoder=str(tmp_path)))


@pytest.mark.parametrize(
    "values", [{"layers": "9"}, {"layers": "two"}, {"learning_rate": "nan"}, {"graph": "maybe"}, {"colour": "red"}]
)
def test_a_bad_setting_is_named(values):
    with pytest.raises(InputError, match=next(iter(values))):
        make_settings("full", **values)
