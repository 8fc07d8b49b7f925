import time
from collections import Counter

import numpy as np
import pytest

from cgef_model import Finder, Query
from cgef_model.errors import InputError
from cgef_model.records import Answer, Comment, Question
from cgef_model.routing import wording
from cgef_model.routing.backlog import BacklogOptions, BacklogPlanner, plan_backlog
from cgef_model.routing.drafts import draft_for, draft_to
from cgef_model.store.notes import Notes
from cgef_model.store.writer import updating
from cgef_model.times import DAY
from tests.routing.greedy import greedy_value

NEW = 900_000


@pytest.fixture
def finder(demo_site):
    with Finder(demo_site) as opened:
        yield opened


def pairs(backlog):
    return [(item.question.id, each.expert.user_id) for item in backlog.items for each in item.experts]


def load(backlog):
    return Counter(user_id for _, user_id in pairs(backlog))


def item_of(backlog, question_id):
    return next(item for item in backlog.items if item.question.id == question_id)


def changed(finder, *records):
    with updating(finder.site) as update:
        update.upsert(records)
        update.set_meta(host="baking.example")
    return Finder(finder.site)


@pytest.mark.parametrize(("per_expert", "per_question"), [(1, 1), (3, 2)])
def test_the_caps_hold_and_greedy_does_no_better(finder, per_expert, per_question):
    planner = BacklogPlanner(finder, BacklogOptions(per_expert=per_expert, per_question=per_question))
    backlog, offers = planner.plan(), planner.offers()
    assert max(load(backlog).values()) == per_expert
    assert max(len(item.experts) for item in backlog.items) == per_question
    assert len(set(pairs(backlog))) == len(pairs(backlog))
    assert backlog.value == pytest.approx(sum(each.strength for item in backlog.items for each in item.experts))
    greedy = greedy_value(offers.questions, offers.people, offers.values, offers.places, offers.room)
    assert backlog.value >= greedy - 1e-9
    assert all(bool(item.experts) != bool(item.unassigned) for item in backlog.items)


def test_a_proposal_has_a_good_answer_no_percentage_and_the_score_that_explain_gives(finder):
    proposed = [(item, each) for item in plan_backlog(finder).items for each in item.experts]
    assert len(proposed) > 10
    for item, each in proposed:
        assert each.chance is None
        assert each.evidence.score > 0 or each.evidence.accepted
        assert finder.facts.select("SELECT user_id FROM answers WHERE id = ?", each.evidence.id) == [
            (each.expert.user_id,)
        ]
        assert finder.explain(item.query, each.expert.user_id).score == pytest.approx(each.score, abs=1e-4)


def test_filters_count_back_from_the_end_of_the_data(finder):
    whole = plan_backlog(finder).items
    tag, middle = whole[0].question.tags[0], whole[len(whole) // 2].waited_days
    for options, kept in [
        (BacklogOptions(tags=(tag,)), [item for item in whole if tag in item.question.tags]),
        (BacklogOptions(min_age=middle), whole[len(whole) // 2 :]),
        (BacklogOptions(max_age=middle, limit=3), whole[:3]),
        (BacklogOptions(min_age=1e6), []),
    ]:
        assert [item.question for item in plan_backlog(finder, options).items] == [item.question for item in kept]


def test_a_question_that_nobody_fits_is_left_unassigned(finder):
    stray = Question(NEW, finder.history.end, None, "Kernel panic after a BIOS update", "bread", 0, None, None, None)
    with changed(finder, stray) as newer:
        item = item_of(plan_backlog(newer, BacklogOptions(per_expert=99)), NEW)
    assert (item.experts, item.unassigned) == ((), "nobody fits")


def test_those_on_the_question_are_pointed_out_and_an_answerer_is_not_proposed(finder):
    question_id, user_id = pairs(plan_backlog(finder))[0]
    commenter, asker = int(finder.history.user_ids[0]), finder.facts.questions([question_id])[question_id].asker_id
    comments = [Comment(question_id, id, finder.history.end) for id in (commenter, asker, -1)]
    with changed(finder, Answer(NEW, question_id, finder.history.end, user_id, 0), *comments) as newer:
        item = item_of(plan_backlog(newer, BacklogOptions(per_expert=99, per_question=10)), question_id)
    assert user_id not in [each.expert.user_id for each in item.experts]
    assert {commenter, asker, -1} & {person.user_id for person in item.commenters} == {commenter}
    assert "without upvotes" in wording.look_first(item)


def test_recent_requests_count_against_the_cap_and_old_ones_do_not(finder):
    planner, notes = BacklogPlanner(finder, BacklogOptions(per_expert=2)), Notes(finder.site)
    ((busiest, _),) = load(planner.plan()).most_common(1)
    notes.ask(NEW, busiest, "", "", asked=int(time.time()) - 30 * DAY)
    assert load(planner.plan())[busiest] == 2
    notes.ask(NEW + 1, busiest, "", "")
    assert load(planner.plan())[busiest] == 1
    notes.ask(NEW + 2, busiest, "", "")
    notes.ask(NEW + 3, busiest, "", "")
    assert load(planner.plan())[busiest] == 0


def test_a_request_holds_its_question_for_a_while_and_is_never_repeated(finder):
    planner, notes = BacklogPlanner(finder, BacklogOptions(per_expert=99)), Notes(finder.site)
    pair = pairs(planner.plan())[0]
    notes.ask(*pair, "Someone", "")
    assert item_of(planner.plan(), pair[0]).unassigned.startswith("asked Someone")
    notes.unask(*pair)
    notes.ask(*pair, "Someone", "", asked=1)
    assert pair not in pairs(planner.plan()) + pairs(plan_backlog(finder, planner.options))
    assert not (item_of(planner.plan(), pair[0]).unassigned or "").startswith("asked")


def test_a_planner_follows_mutes_in_both_directions(finder):
    notes, before = Notes(finder.site), plan_backlog(finder)
    ((busiest, _),) = load(before).most_common(1)
    notes.mute(busiest, "")
    planner = BacklogPlanner(finder)
    assert busiest not in load(planner.plan())
    notes.unmute(busiest)
    assert pairs(planner.plan()) == pairs(before)
    notes.mute(busiest, "")
    assert busiest not in load(planner.plan())


def test_a_skipped_question_takes_nobody(finder):
    planner = BacklogPlanner(finder)
    question_id, _ = pairs(planner.plan())[0]
    assert item_of(planner.plan(skip={question_id}), question_id).unassigned == wording.SKIPPED


@pytest.mark.parametrize(
    "options",
    [{"per_expert": 0}, {"per_question": 11}, {"limit": 0}, {"min_age": np.nan}, {"min_age": 2, "max_age": 1}],
)
def test_senseless_options_are_refused(options):
    with pytest.raises(InputError):
        BacklogOptions(**options)


def test_a_draft_says_where_it_would_reach_them(finder):
    item = next(item for item in plan_backlog(finder).items if item.experts and not item.commenters)
    with changed(finder) as hosted:
        (proposal,) = item_of(plan_backlog(hosted), item.question.id).experts
        away = draft_for(hosted, item.query, proposal)
    assert away.reach_url == f"https://baking.example/a/{proposal.evidence.id}"
    assert away.reach_url in away.text
    assert ("@" in away.text, away.notices) == (False, ())
    with changed(finder, Comment(item.question.id, proposal.expert.user_id, 1)) as newer:
        there = draft_to(newer, item.query, proposal.expert.user_id)
    assert there.reach_url == f"https://baking.example/q/{item.question.id}"
    assert f"@{proposal.expert.name.replace(' ', '')}" in there.text
    assert there.cited == away.cited


def test_a_draft_respects_the_notes(finder):
    item = next(item for item in plan_backlog(finder).items if item.experts)
    notes, typed = Notes(finder.site), Query(item.query.title)
    first = draft_to(finder, typed).expert.user_id
    for question_id in (item.question.id, NEW, NEW + 1):
        notes.ask(question_id, first, "", "")
    assert draft_to(finder, typed).expert.user_id != first
    warnings = " ".join(draft_to(finder, item.query, first).notices)
    assert "already asked" in warnings
    assert "3 requests" in warnings
    notes.mute(first, "")
    with pytest.raises(InputError, match="muted"):
        draft_to(finder, typed, first)
