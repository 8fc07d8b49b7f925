"""Pictures of each screen, and text that tries to break them. The results are fixed, and the clock is stopped."""

import pytest
from rich.cells import cell_len

from cgef_model.results import Query
from cgef_model.times import DAY
from cgef_tui import wording
from cgef_tui.app.widgets.cells import split_bar
from cgef_tui.app.widgets.diagram import Diagram
from cgef_tui.app.widgets.path_tree import Spot, on_show
from tests.app.driving import lines, paste, press, settle, shown
from tests.app.fixed_results import AWKWARD, UNTIL, AwkwardReader, FixedReader, fixed_app

SCREENS = {"ask": (), "why": ("enter",), "profile": ("p",), "backlog": ("2",), "site": ("4",)}


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=["80x24", "120x36"])
@pytest.mark.parametrize("screen", SCREENS)
def test_snapshot(snap_compare, monkeypatch, screen, size):
    data_age = wording.data_age
    monkeypatch.setattr(wording, "data_age", lambda *a, **k: data_age(*a, **k, now=UNTIL + 90 * DAY))

    async def drive(pilot):
        await paste(pilot, "Why is my green tea so bitter?")
        await press(pilot, "enter", *SCREENS[screen])

    assert snap_compare(fixed_app(), terminal_size=size, run_before=drive)


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=["80x24", "120x36"])
async def test_awkward_text_stays_text_and_keeps_the_frames_straight(size):
    app = fixed_app(AwkwardReader)
    async with app.run_test(size=size) as pilot:
        await paste(pilot, AWKWARD[4] + AWKWARD[0])
        for key in ("enter", "s", "enter", "enter", "2", "enter", "left", "v"):
            await press(pilot, key)
            assert "[b]bold[/b]" in shown(app)
            assert not set("\x1b\x07\u202e") & set(shown(app))
            assert {cell_len(line) for line in lines(app)} == {size[0]}
            assert {line.rstrip()[-1] for line in lines(app)[1:-1]} <= set("╮│╯")


async def test_a_tiny_terminal_does_not_crash_it():
    app = fixed_app()
    async with app.run_test(size=(12, 6)) as pilot:
        await paste(pilot, "Why bitter?")
        await press(pilot, "enter", "enter", "right", "enter", "enter", "2", "4", "1", "enter")
        await pilot.resize_terminal(120, 36)
        await settle(pilot)
        assert "★ Asha Assam" in shown(app)
        assert "from the expert outwards" in shown(app)


@pytest.mark.parametrize("reader", [FixedReader, AwkwardReader])
def test_the_picture_holds_the_selected_path_whole_at_every_width(reader):
    paths = reader(None).explain(Query("Why?"), 1, "chance").paths
    for width, height in ((42, 13), (63, 25), (78, 17), (107, 30), (200, 50)):
        for path in paths:
            diagram = Diagram("Why?", paths, Spot(path, 1), width, height)
            picture = "\n".join("".join(piece.plain for piece in line) for line in diagram.lines)
            assert {cell_len(line) for line in picture.split("\n")} == {width}
            assert len(diagram.lines) <= height
            assert {Spot(path, depth) for depth in range(path.hops + 1)} <= set(diagram.regions)
            assert all(wording.attention(each) in picture for each in path.attention)
            assert wording.share(path.share) in picture


def test_a_high_order_path_is_on_show_however_small():
    paths = FixedReader(None).explain(Query("Why?"), 1, "chance").paths
    assert on_show(paths, paths[0], 2) == [paths[0], paths[2]]
    assert on_show(paths, paths[1], 2) == [paths[1], paths[2]]


def test_the_bar_is_shared_among_the_parts_that_raise_the_score():
    assert split_bar(0.8, {"a": 3, "b": -2, "c": 1}, 10).plain == "▇▇▇▇▇▇▃▃··"
    assert split_bar(0.5, {"only": 1}, 4).plain == "▇▇··"
    assert split_bar(0.5, {"a": -1, "b": 0}, 4).plain == "──··"


async def test_a_long_title_scrolls_in_its_box():
    app = fixed_app()
    async with app.run_test(size=(80, 24)) as pilot:
        await paste(pilot, f"First {'and so on ' * 12}last")
        assert "on last" in lines(app)[2]
        await press(pilot, "enter")
        assert "First and" in lines(app)[2]
        await press(pilot, "/")
        assert "on last" in lines(app)[2]
        await press(pilot, "home")
        assert "First and" in lines(app)[2]


async def test_lists_and_the_picture_follow_a_change_of_theme():
    def looks():
        return [(each.text, each.style) for strip in app.screen._compositor.render_strips()[5:-1] for each in strip]

    pictures = []
    for _ in range(2):  # the second app starts in the theme that the first changed to
        app = fixed_app()
        async with app.run_test(size=(120, 36)) as pilot:
            await paste(pilot, "Why bitter?")
            app.theme = "cgef-light"
            await settle(pilot)
            pictures.append(looks())
    assert pictures[0] == pictures[1]
