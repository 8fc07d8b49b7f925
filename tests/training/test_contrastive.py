import math

import pytest
import torch

from cgef_model.training.contrastive import drop_edges, info_nce, replace_with_tags, sample_experts


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_dropping_keeps_the_stated_share_and_never_restores_an_edge():
    kept = torch.arange(20_000) % 2 == 0
    view = drop_edges(kept, 0.25)
    assert not view[~kept].any()
    assert view[kept].float().mean() == pytest.approx(0.75, abs=0.02)


def test_a_title_becomes_the_maximum_of_its_tags_and_an_untagged_one_stays():
    titles, tags = torch.full((3, 2), 9.0), torch.tensor([[1.0, -4.0], [-2.0, -3.0]])
    view = replace_with_tags(titles, tags, torch.tensor([0, 0, 2]), torch.tensor([0, 1, 1]), 1.0)
    assert view.tolist() == [[1, -3], [9, 9], [-2, -3]]


@pytest.mark.parametrize("ratio", [0.0, 0.3])
def test_the_stated_share_of_titles_is_replaced(ratio):
    rows = torch.arange(10_000)
    view = replace_with_tags(torch.zeros(10_000, 1), torch.ones(1, 1), rows, rows * 0, ratio)
    assert view.mean() == pytest.approx(ratio, abs=0.02)


def test_sampled_experts_are_distinct_and_have_an_edge():
    rows = torch.tensor([4, 4, 4, 1, 7])
    assert sorted(sample_experts(rows, 9, 10).tolist()) == [1, 4, 7]
    assert len(set(sample_experts(rows, 9, 2).tolist())) == 2


def test_info_nce_follows_its_formula():
    original, altered = torch.randn(4, 3), torch.randn(4, 3)
    terms = [[math.exp(torch.cosine_similarity(a, b, dim=0) / 0.1) for b in altered] for a in original]
    expected = sum(-math.log(row[index] / sum(row)) for index, row in enumerate(terms)) / 4
    assert info_nce(original, altered, 0.1).item() == pytest.approx(expected, rel=1e-5)
