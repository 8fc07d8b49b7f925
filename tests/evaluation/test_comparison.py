"""Figures, the verdict, and the stored report."""

import json

import numpy as np
import pytest

from cgef_model.errors import StoreError
from cgef_model.evaluation.comparison import compare, summarise
from cgef_model.evaluation.outcomes import Outcomes
from cgef_model.evaluation.report import Regime, ReplayReport, latest_report, save_report
from tests.evaluation.made_up import START, made_up_site


def outcomes(answerer_ranks, accepted_ranks=None):
    ranks = np.array(answerer_ranks, float)
    top = np.tile([0, 1, 2, -1, -1], (len(ranks), 1))
    return Outcomes(ranks if accepted_ranks is None else np.array(accepted_ranks, float), ranks, top)


def test_figures_and_ceiling_by_hand():
    own = outcomes([1, 2, 6, np.inf], [1, np.nan, 7, np.inf])
    found = compare({"cgef": own, "most answers": outcomes([9, 9, 3, np.inf], [9, np.nan, 9, np.inf])})
    figures = found.rankers["cgef"]
    assert (found.questions, found.accepted, figures.people) == (4, 3, 3)
    means = [each.mean for each in (figures.mrr, figures.p_at_1, figures.ndcg_at_10, figures.hit_at_5, found.lead)]
    assert means == pytest.approx([(1 + 1 / 7) / 3, 1 / 3, (1 + 1 / 3) / 3, 1 / 2, 1 / 4])
    assert (found.ceiling.mrr, found.ceiling.hit_at_5) == pytest.approx((2 / 3, 3 / 4))


@pytest.mark.parametrize(
    ("hits", "verdict"), [(80, "better than"), (51, "too close to call against"), (20, "worse than")]
)
def test_the_sentence_claims_a_lead_only_beyond_the_noise(hits, verdict):
    lists = {"most answers": outcomes([9] * 100), "top in tags": outcomes([1] * 50 + [9] * 50)}
    found = compare({"cgef": outcomes([1] * hits + [9] * (100 - hits))} | lists)
    sentence = summarise(found, found, START)
    assert f"since 2020-09-13, {hits}% got" in sentence
    assert f"{verdict} the best simple list (top in tags, 50%)" in sentence


def test_a_handful_of_questions_gets_no_verdict():
    found = compare({"cgef": outcomes([1, 1]), "most answers": outcomes([9, 9])})
    assert "too few questions to judge" in summarise(found, found, START)


@pytest.fixture
def stored():
    """A site, and its report, in which no answer was accepted."""
    unlabelled = outcomes([1, 9], [np.nan, np.nan])
    regime = Regime(compare({"cgef": unlabelled, "most answers": unlabelled}), None, None)
    site, report = made_up_site(), ReplayReport("brew", "full", {}, 3, 1, 2, False, 2, "So so.", regime, regime)
    assert latest_report(site) is None
    save_report(site, report)
    return site, report


def test_a_report_without_accepted_answers_is_read_back(stored):
    site, report = stored
    assert report.fresh.answered.rankers["cgef"].mrr is None
    assert latest_report(site) == report


@pytest.mark.parametrize(
    ("text", "problem"),
    [("", "damaged"), ("[]", "damaged"), ('{"format": 1}', "damaged"), (json.dumps({"format": 99}), "newer")],
)
def test_an_unreadable_report_says_how_to_replace_it(stored, text, problem):
    site, _ = stored
    (site.folder / "evaluation.json").write_text(text)
    with pytest.raises(StoreError, match=f"{problem}.*cgef evaluate --site brew"):
        latest_report(site)
