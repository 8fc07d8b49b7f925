"""Asking and explaining on the really trained demo site."""

import asyncio
import json
import threading

import pytest

from cgef_model.demo import DEMO_QUESTION
from cgef_model.store.notes import Notes
from cgef_tui import wording
from cgef_tui.app.application import CgefApp
from cgef_tui.app.screens.profile import ProfileScreen
from cgef_tui.app.screens.question import QuestionScreen
from cgef_tui.app.widgets.cells import person_node
from tests.app.driving import paste, press, settle, shown
from tests.app.fixed_results import FixedReader, fixed_app


def ranking(app):
    return [(each.expert.user_id, each.score) for each in app.ask_screen.experts.table.items]


def cli_ranking(app, cgef, *arguments):
    top = max(len(ranking(app)), 10)
    experts = json.loads(cgef("suggest", DEMO_QUESTION, "--top", top, "--json", *arguments).stdout)["experts"]
    return [(each["user_id"], pytest.approx(each["score"])) for each in experts]


async def test_ranking_and_paths_equal_the_command_line(demo_site, cgef):
    app = CgefApp(demo_site)
    async with app.run_test(size=(120, 36)) as pilot:
        await paste(pilot, DEMO_QUESTION)
        assert ranking(app) == cli_ranking(app, cgef)

        await press(pilot, "tab", "s", "o", "u")
        assert app.ask_screen.ranked.query.tags == ()  # a half-typed tag is not yet an unknown one
        await press(pilot, "escape")
        assert app.ask_screen.ranked.query.tags == ("sou",)
        await press(pilot, "t", "enter", "j")
        assert app.ask_screen.tag_box.value == "sourdough"
        assert ranking(app) == cli_ranking(app, cgef, "--tag", "sourdough")
        second = app.ask_screen.experts.table.items[1].expert
        told = json.loads(
            cgef("explain", DEMO_QUESTION, "--tag", "sourdough", "--user", second.user_id, "--json").stdout
        )
        drawn = app.ask_screen.why.picture.paths
        assert {path.hops for path in drawn} >= {1, 3}
        assert [([node.id for node in path.nodes], list(path.attention), path.contribution) for path in drawn] == [
            (
                [node["id"] for node in path["nodes"]],
                pytest.approx(path["attention"]),
                pytest.approx(path["contribution"]),
            )
            for path in told["paths"]
        ]
        assert f"★ {second.name}" in shown(app)
        assert "shared question" in shown(app)
        assert wording.share(next(path.share for path in drawn if path.hops == 3)) in shown(app)

        await press(pilot, "f", "w")
        assert ranking(app) == cli_ranking(app, cgef, "--tag", "sourdough", "--by", "fit", "--active-within", 365)
        assert "by fit" in shown(app)


async def test_the_ranking_grows_as_it_is_scrolled(demo_site, cgef):
    app = CgefApp(demo_site)
    async with app.run_test(size=(80, 24)) as pilot:
        await paste(pilot, DEMO_QUESTION)
        await press(pilot, "enter", "end")
        table = app.ask_screen.experts.table
        assert (table.index, ranking(app)) == (9, cli_ranking(app, cgef))
        assert len(table.items) == 30
        await press(pilot, "j", "j")
        twelfth = table.current.expert
        assert f"12 {twelfth.name}" in shown(app)
        app.notes_changed()
        await settle(pilot)
        assert table.current.expert == twelfth


async def test_walking_the_graph_and_coming_back(demo_site):
    app = CgefApp(demo_site)
    async with app.run_test(size=(80, 24)) as pilot:
        await paste(pilot, DEMO_QUESTION)
        expert = app.ask_screen.experts.table.current.expert
        await press(pilot, "enter", "enter", "l")
        why = app.screen.why
        while why.hops != 3:
            assert {path.hops for path in why.picture.paths} == {why.hops}
            await press(pilot, "l")
        assert {path.hops for path in why.picture.paths} == {3}
        assert "3 hops only" in shown(app)
        far_end, co_answerer = why.picture.cursor.path.nodes[:2]

        await press(pilot, "k", "enter")
        assert isinstance(app.screen, ProfileScreen)
        assert f"user {co_answerer.id}" in shown(app)
        await press(pilot, "escape", "k", "enter")
        assert isinstance(app.screen, QuestionScreen)
        assert f"Question {far_end.id}" in shown(app)
        assert co_answerer.id in [reply.expert.user_id for reply in app.screen.replies.items]

        await press(pilot, "escape", "escape")
        assert app.screen is app.ask_screen
        assert app.ask_screen.experts.table.current.expert == expert

        await press(pilot, "s")
        similar = app.screen.table.current.question
        assert "Similar past questions" in shown(app)
        assert similar.title[:40] in shown(app)
        await press(pilot, "enter")
        answerers = {reply.expert.user_id for reply in app.screen.replies.items}
        await press(pilot, "a")
        assert app.ask_screen.ranked.question == similar
        assert not answerers & {id for id, _ in ranking(app)}

        before = ranking(app)
        await press(pilot, "j", "a")
        assert [(each.question_id, each.user_id) for each in Notes(demo_site).requests()] == [
            (similar.id, before[1][0])
        ]
        assert before[1][0] not in dict(ranking(app))
        await press(pilot, "z")
        assert (Notes(demo_site).requests(), ranking(app)) == ([], before)


async def test_finding_and_muting_a_person(demo_site):
    app = CgefApp(demo_site)
    async with app.run_test(size=(80, 24)) as pilot:
        await paste(pilot, DEMO_QUESTION)
        first = app.ask_screen.experts.table.current.expert
        await press(pilot, "escape", "u")
        await paste(pilot, first.name.upper())
        await press(pilot, "enter")
        for words in (f"{first.answers} answers", "Top tags", "answers a month", "shared question"):
            assert words in shown(app)
        await press(pilot, "m")
        assert "muted" in shown(app)
        await press(pilot, "tab", "enter")
        assert app.screen.person.id != first.user_id
        assert first.user_id not in [each.expert.user_id for each in app.screen.company.items]
        await press(pilot, "escape", "escape")
        assert first.user_id not in dict(ranking(app))

        mute = Notes(demo_site).mute(first.user_id, first.name, until=4_102_444_800, reason="[b]on leave")
        app.explore(person_node(first))
        await settle(pilot)
        await press(pilot, "m")
        assert "press m again to unmute (muted until 2100-01-01) · [b]on leave" in shown(app)
        assert Notes(demo_site).mutes() == [mute]
        await press(pilot, "m")
        assert Notes(demo_site).mutes() == []


async def test_a_late_result_never_replaces_a_newer_one():
    started, go_on, ranked = threading.Event(), threading.Event(), []

    class SlowReader(FixedReader):
        def rank(self, typed, *rest):
            ranked.append(typed.title)
            if typed.title == "a":
                started.set()
                go_on.wait(60)
            return super().rank(typed, *rest)

    app = fixed_app(SlowReader)
    async with app.run_test(size=(120, 36)) as pilot:
        await settle(pilot)
        displayed, show = [], app.ask_screen.why.show
        app.ask_screen.why.show = lambda title, *rest: (displayed.append(title), show(title, *rest))
        await pilot.press("a")
        assert await asyncio.to_thread(started.wait, 60)
        await pilot.press("b", "c")
        await app.keys_delivered()
        assert "abc" in shown(app)  # typing went on while the first ranking was stuck
        go_on.set()
        await settle(pilot)
    assert displayed == ["abc"]
    assert ranked[-2:] == ["a", "abc"]


async def test_earlier_questions_are_recalled_in_a_later_run():
    app = fixed_app()
    app._first_site.folder.mkdir(parents=True)
    async with app.run_test() as pilot:
        await paste(pilot, "Is matcha bitter?")
        await press(pilot, "tab", "g", "enter", "n")
        await paste(pilot, "What is oolong?")
        await press(pilot, "enter")

    app = fixed_app()
    async with app.run_test() as pilot:
        await paste(pilot, "Half typed")
        await press(pilot, "up", "up")
        assert app.ask_screen.typed == ("Is matcha bitter?", "green")
        await press(pilot, "down", "down")
        assert app.ask_screen.typed == ("Half typed", "")
        await press(pilot, "escape", "r", "m", "a", "enter")
        assert app.ask_screen.ranked.query.title == "Is matcha bitter?"


async def test_chance_or_strength_notices_and_missing_paths():
    app = fixed_app()
    async with app.run_test(size=(120, 36)) as pilot:
        await paste(pilot, "How do I roast coffee?")
        assert "! This question is unlike anything on the site." in shown(app)
        assert "25%" in shown(app)
        await press(pilot, "enter", "f")
        assert "strong" in shown(app)
        assert "25%" not in shown(app)
        await press(pilot, "end")
        assert "there are no high-order paths" in shown(app)
        await press(pilot, "l", "l")
        assert "No path of 3 hops leads to Gus Kettle." in shown(app)
