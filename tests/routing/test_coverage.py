"""Experts, gaps and the list of unanswered questions, on a site small enough to count by eye."""

import pytest

from cgef_model.errors import NotFoundError
from cgef_model.routing.experts import find_experts
from cgef_model.routing.gaps import find_gaps
from cgef_model.routing.unanswered import unanswered_questions
from cgef_model.store.facts import Facts
from cgef_model.store.notes import Notes
from tests.routing.pantry import ANN, BOB, CAT, DAN, EVE, pantry_site, question


def ids(found):
    return [each.expert.user_id for each in found.experts]


def test_unanswered_is_open_with_no_accepted_or_upvoted_answer(facts):
    assert [each.id for each in unanswered_questions(facts)] == [500, 502, 504]


def test_experts_are_ranked_by_good_answers_under_any_tag(pantry, facts):
    found = find_experts(pantry, facts, ["Jam", "tea"])
    assert [(each.expert.user_id, each.well_received, each.answers) for each in found.experts] == [
        (ANN, 4, 4),
        (BOB, 2, 3),
        (CAT, 1, 2),
    ]
    assert found.experts[0].best.id == 201


def test_someone_who_still_visits_has_not_left(pantry, facts):
    assert {each.expert.user_id: each.left for each in find_experts(pantry, facts, ["lard"]).experts} == {
        DAN: True,
        EVE: False,
    }
    assert ids(find_experts(pantry, facts, ["lard"], active_within=365)) == []


def test_a_mistyped_tag_gets_a_hint(pantry, facts):
    with pytest.raises(NotFoundError, match="Did you mean rice"):
        find_experts(pantry, facts, ["ricee"])


def test_each_kind_of_gap_is_found_and_a_healthy_tag_is_not(pantry, facts):
    gaps = find_gaps(pantry, facts).gaps
    assert {gap.tag: gap.problems for gap in gaps} == {
        "tea": ("unanswered",),
        "jam": ("one person",),
        "lard": ("one person", "left"),
    }
    assert (gaps[0].tag, gaps[0].questions, gaps[0].unanswered) == ("tea", 6, 3)
    assert gaps[2].summary == "only Eve remains; 80% by people who left"
    assert len(find_gaps(pantry, facts, every_tag=True).gaps) == 4


def test_a_muted_person_is_named_nowhere_and_covers_nothing(pantry, facts):
    Notes(pantry).mute(ANN, "Ann")
    assert ids(find_experts(pantry, facts, ["jam"])) == [BOB]
    (jam,) = [gap for gap in find_gaps(pantry, facts).gaps if gap.tag == "jam"]
    assert (jam.top.user_id, jam.left_share) == (BOB, 0.8)


def test_a_site_with_no_tags_or_answers_says_so():
    site = pantry_site("bare", records=[question(1, "")])
    with Facts(site.facts_file) as facts:
        assert "no tags" in find_gaps(site, facts).notices[0]
        assert ids(find_experts(site, facts)) == []
        with pytest.raises(NotFoundError, match="no tags"):
            find_experts(site, facts, ["tea"])
