"""A reason says only what the numbers bear out."""

import numpy as np
import pytest

from cgef_model import Finder, Query
from cgef_model.demo import DEMO_QUESTION
from cgef_model.ranking.reasons import reason


@pytest.fixture(scope="module")
def finder(trained_demo):
    with Finder(trained_demo) as finder:
        yield finder


def test_a_question_like_none_on_the_site_cites_nothing_as_close(finder):
    query = Query("Kubernetes ingress returns 502")
    asked = finder.rank(query).asked
    assert asked.standard_similarity.max() > 2
    assert not any("“" in each.reason for each in finder.suggest(query, top=1000).experts)


def test_a_close_answer_that_adds_nothing_is_neither_cited_nor_denied(finder):
    ranking = finder.rank(Query(DEMO_QUESTION))
    (first,) = finder.describe(ranking, [0])
    assert first.evidence.question.title in first.reason
    parts = {"graph": -1.0, "topic": 0.5, "availability": 2.0}
    said = reason(ranking.asked, int(ranking.user_rows[0]), first.expert, parts, first.evidence)
    assert said.endswith("the subject adds nothing to their score")


def test_the_record_counts_the_last_90_days_of_the_data(finder):
    history = finder.history
    recent = history.user_ids[history.user_rows[history.answered >= history.end - 90 * 86_400]]
    records = {
        each.reason.split(";")[0]: (np.count_nonzero(recent == each.expert.user_id), each.expert.answers)
        for each in finder.suggest(Query("Kubernetes ingress returns 502"), top=1000).experts
    }
    assert {lately > 0 for lately, _ in records.values()} == {True, False}
    for said, (lately, ever) in records.items():
        assert said.replace("answers", "answer") == (
            f"{lately} answer in 90 days" if lately else f"{ever} answer, none in 90 days"
        )
