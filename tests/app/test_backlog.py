"""The backlog and the gaps, on the really trained demo site."""

import json

from cgef_model import Site
from cgef_model.store.notes import Notes, muted_ids
from cgef_tui.app.application import CgefApp
from cgef_tui.app.sitting import Sitting, asking
from tests.app.driving import press, settle, shown
from tests.app.fixed_results import FixedReader


def proposals(app):
    return {item.question.id: [each.expert.user_id for each in item.experts] for item in app.screen.table.items}


def requests(site):
    return [(each.question_id, each.user_id) for each in Notes(site).requests()]


async def test_working_through_the_backlog(demo_site, cgef):
    app = CgefApp(demo_site)
    async with app.run_test(size=(80, 24)) as pilot:
        await settle(pilot)
        await press(pilot, "escape", "2")
        told = json.loads(cgef("backlog", "--json").stdout)["questions"]
        at_first = proposals(app)
        assert at_first == {each["id"]: [expert["user_id"] for expert in each["experts"]] for each in told}

        table = app.screen.table
        first, expert = table.current, table.current.experts[0].expert
        await press(pilot, "enter")
        assert f"★ {expert.name}" in shown(app)
        await press(pilot, "escape", "d")
        assert first.question.title in app.clipboard

        await press(pilot, "a")
        assert requests(demo_site) == [(first.question.id, expert.user_id)]
        second = table.current
        assert second.question != first.question
        assert second.experts

        await press(pilot, "s")
        assert proposals(app)[second.question.id] == []
        muted = table.current.experts[0].expert.user_id
        await press(pilot, "m")
        assert muted_ids(demo_site) == {muted}
        assert [muted] not in proposals(app).values()

        await press(pilot, "z", "z", "z")
        assert (requests(demo_site), muted_ids(demo_site)) == ([], frozenset())
        assert proposals(app) == at_first
        assert table.current.question == first.question

        # The request is recorded for the person in the copied draft, even if the assignment then changes.
        await press(pilot, "d")
        Notes(demo_site).mute(expert.user_id, expert.name)
        await press(pilot, "plus")
        assert proposals(app)[first.question.id] != [expert.user_id]
        await press(pilot, "a")
        assert requests(demo_site) == [(first.question.id, expert.user_id)]


def test_undo_leaves_a_note_that_was_made_elsewhere():
    reader, notes = FixedReader(None), Notes(Site.named("tea"))
    question, expert = reader.question(0), reader.expert(0)
    notes.site.folder.mkdir(parents=True)
    notes.ask(question.id, expert.user_id, expert.name, question.title, asked=1)
    notes.mute(expert.user_id, expert.name, until=4_102_444_800, reason="on leave")
    before = notes.requests(), notes.mutes()
    for deed in asking(question, expert), Sitting().muting(question, expert):
        deed.do(notes)
        deed.undo(notes)
    assert (notes.requests(), notes.mutes()) == before


async def test_from_a_gap_to_its_people_and_its_backlog(demo_site):
    app = CgefApp(demo_site)
    async with app.run_test(size=(80, 24)) as pilot:
        await settle(pilot)
        await press(pilot, "escape", "3")
        gap = app.screen.table.current
        assert f"{gap.unanswered} of {gap.questions}" in shown(app)
        assert f"↳ {gap.tag}: {gap.summary}"[:70].rstrip() in shown(app)
        await press(pilot, "enter")
        assert f"Who knows · {gap.tag}" in shown(app)
        assert app.screen.table.items
        await press(pilot, "escape", "b")
        assert len(app.screen.table.items) == gap.unanswered
        assert all(gap.tag in item.question.tags for item in app.screen.table.items)

        await press(pilot, "b")
        strengths = [item.experts[0].strength if item.experts else 0 for item in app.screen.table.items]
        assert strengths == sorted(strengths, reverse=True)

        await press(pilot, "t", "enter")
        assert len(app.screen.table.items) == app.screen.backlog.total
