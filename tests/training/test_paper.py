"""The paper's model from facts to suggestions, on a made-up site with a tiny untrained encoder."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from torch.nn import functional

from cgef_model.errors import InputError, TrainingError
from cgef_model.evaluation.scratch import load_facts
from cgef_model.ranking.finder import Finder
from cgef_model.records import Answer, Question
from cgef_model.results import Query
from cgef_model.settings import PaperSettings, make_settings
from cgef_model.store.model_folder import load_model
from cgef_model.training import paper
from cgef_model.training.export import load_transformer
from cgef_model.training.paper.fine_tune import Tuner
from cgef_model.training.train import train
from tests.evaluation.made_up import FORMS, TOPICS, made_up_records, made_up_site

RECORDS = made_up_records(questions=120, people=18)
HOPS, KEGS = Query("How do I store hops?"), Query("Where can I buy kegs?")


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *TOPICS, *sorted(set(" ".join(FORMS).lower().split()))]
    transformers.BertTokenizer({word: id for id, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_mean_tokens": True}))
    return PaperSettings(encoder=str(folder), dimensions=12, hidden=16, epochs=2, batch_size=30, layer_rate=0.01)


@pytest.fixture
def learners(monkeypatch):
    """Every learner that training makes."""
    made = []

    class Kept(paper.Learner):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            made.append(self)

    monkeypatch.setattr(paper, "Learner", Kept)
    return made


@pytest.fixture
def site():
    return made_up_site(RECORDS)


def scores_of(site, query=HOPS):
    with Finder(site) as finder:
        ranking = finder.rank(query)
        return dict(zip(ranking.user_ids.tolist(), ranking.scores.tolist(), strict=True))


@pytest.mark.parametrize("layers", [1, 2, 3, 4])
def test_served_scores_equal_torchs_and_all_walks_add_up_to_all_but_the_own_vector(site, settings, learners, layers):
    train(site, replace(settings, layers=layers))
    with Finder(site) as finder:
        ranking, learner = finder.rank(HOPS), learners[-1]
        question = learner.network.questions(torch.tensor(ranking.asked.vector[None]).to(learner.titles))[0]
        np.testing.assert_allclose(ranking.everyone.total, (learner.experts() @ question).detach().cpu(), atol=1e-4)

        for row in 0, 1, len(finder.history.user_ids) - 1:
            found = finder.explain(HOPS, int(finder.history.user_ids[row]), paths=None)
            assert {path.hops for path in found.paths} == set(range(1, layers + 1))
            assert found.rest == pytest.approx((learner.network.experts[row] @ question).item(), abs=1e-4)
            assert found.rest == pytest.approx(found.parts["own vector"], abs=1e-4)
            direct = sum(path.contribution for path in found.paths if path.hops == 1)
            assert direct == pytest.approx(found.parts["first-order"], abs=1e-4)


def test_two_questions_get_different_paths_for_one_expert(site, settings):
    train(site, settings)
    with Finder(site) as finder:
        hops, kegs = ([path.nodes for path in finder.explain(each, 2, paths=2).paths] for each in (HOPS, KEGS))
    assert hops != kegs


def test_it_stops_on_the_newest_questions_and_then_learns_from_them_too(site, settings, learners):
    card = train(site, replace(settings, epochs=30, patience=2))
    results = [epoch.held_out_mrr for epoch in card.curve]
    assert card.numbers["epochs"] == np.argmax(results) + 1 == len(results) - 2
    assert card.held_out.mrr == pytest.approx(max(results))

    searched, final = learners
    assert searched.graph.questions < final.graph.questions == card.questions
    assert len(scores_of(site)) == final.graph.users > searched.graph.users


def test_a_seed_repeats_a_run_and_leaves_the_callers_random_state(site, settings):
    state, runs = torch.get_rng_state(), []
    for seed in 1, 1, 2:
        train(site, replace(settings, seed=seed))
        runs.append(scores_of(site))
    assert runs[0] == runs[1] != runs[2]
    assert torch.equal(state, torch.get_rng_state())


def test_it_stays_as_trained_when_the_facts_change(site, settings):
    train(site, settings)
    before = scores_of(site)
    lost, moved = [each for each in RECORDS if isinstance(each, Answer) and each.user_id == 2][:2]
    early = [Question(1, 5, None, "Old hops", "", 0, None, None, None), Answer(2, 1, 6, 777, 1), Answer(3, 1, 7, 2, 1)]
    others = [each for each in RECORDS if each not in (lost, moved)]
    load_facts(site, [*early, moved._replace(user_id=3), *others])

    assert scores_of(site) == before  # though every row has shifted, and user 777 is new
    with Finder(site) as finder:
        cited = {
            id for user in (2, 3) for path in finder.explain(HOPS, user, paths=None).paths for id in path.answer_ids
        }
    assert cited
    assert cited.isdisjoint({2, 3, lost.id, moved.id})


def test_a_site_without_accepted_answers_is_told_what_to_do(settings):
    site = made_up_site(
        [each._replace(accepted_answer_id=None) if type(each) is Question else each for each in RECORDS]
    )
    with pytest.raises(TrainingError, match="--model full"):
        train(site, settings)


def test_word_vectors_are_exported_and_ignore_word_order(site, settings):
    train(site, replace(settings, word_vectors=True))
    one, reordered, other = load_model(site).encoder.encode(["buy hops store", "store hops buy", "buy kegs store"])
    np.testing.assert_allclose(one, reordered, atol=1e-6)
    assert one @ other < 0.99


def test_the_tuned_encoder_is_the_one_served(site, settings, learners):
    train(site, replace(settings, fine_tune=True, encoder_rate=0.02))
    served, tuner = load_model(site).encoder.encode([HOPS.title])[0], learners[-1].tuner
    tokens = torch.tensor([tuner.tokenizer(HOPS.title)["input_ids"]])
    tuned, original = (
        functional.normalize(model(tokens))[0].detach().numpy()
        for model in (tuner.model, load_transformer(settings.encoder)[0])
    )
    assert served @ tuned > 0.999
    assert served @ original < 0.95


def test_gathered_gradients_equal_those_of_one_pass_through_the_encoder(settings):
    titles = [form.format(topic) for form in FORMS for topic in TOPICS] * 2
    model, tokenizer = load_transformer(settings.encoder)
    first, second = torch.randn(2, len(titles), 32)
    exact = torch.cat([functional.normalize(model(torch.tensor([tokenizer(each)["input_ids"]]))) for each in titles])
    table = model.transformer.get_input_embeddings().weight
    (expected,) = torch.autograd.grad(exact, table, first + second)

    tuner = Tuner(model, tokenizer, titles, torch.zeros(len(titles), 32), 1e-8)
    tuner.refresh()
    torch.testing.assert_close(tuner.vectors, exact)
    for probe in first, second:
        (tuner.vectors * probe).sum().backward()
    tuner.learn(torch.arange(len(titles)))

    torch.testing.assert_close(table.grad, expected, atol=1e-3, rtol=1e-3)
    assert not tuner.vectors.grad.any()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("layers", "5"),
        ("edge_drop", "1.1"),
        ("temperature", "0"),
        ("hidden", "99"),
        ("dropout", "nan"),
        ("attention", "x"),
    ],
)
def test_a_bad_setting_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=name):
        make_settings("paper", **{name: value})
