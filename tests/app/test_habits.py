"""Help, the palette, the mouse, links, themes and start-up."""

import subprocess
import sys

import pytest
from textual.events import MouseScrollUp
from textual.widgets import Footer

from cgef_model.errors import NotFoundError
from cgef_tui.app.run import first_site
from tests.app.driving import burst, lines, paste, press, settle, shown
from tests.app.fixed_results import HOST, fixed_app


async def test_every_footer_fits_80_columns():
    app = fixed_app()
    async with app.run_test(size=(80, 24)) as pilot:
        await paste(pilot, "Why bitter?")
        for key in ("end", "enter", "enter", "enter", "enter", "2", "3", "4"):
            await press(pilot, key)
            *keys, palette = app.screen.query_one(Footer).children
            assert keys[-1].region.right <= palette.region.x, lines(app)[-1]
            assert "Help" in lines(app)[-1]


async def test_a_question_mark_is_help_unless_it_is_part_of_a_title():
    app = fixed_app()
    async with app.run_test(size=(120, 36)) as pilot:
        await press(pilot, "?")
        assert "List similar past questions" in shown(app)
        await press(pilot, "escape", "a", "?")
        assert app.ask_screen.typed.title == "a?"


async def test_a_burst_of_keys_follows_the_focus():
    app = fixed_app()
    async with app.run_test() as pilot:
        await settle(pilot)
        burst(app, *"tea?", "tab", *"oo", "tab", "enter", "u", *"bo")
        await settle(pilot)
        assert app.ask_screen.typed == ("tea?", "oolong")
        assert [each.name for each in app.screen.table.items] == ["Bo Oolong"]


async def test_the_palette_runs_a_key_of_the_screen():
    app = fixed_app()
    async with app.run_test() as pilot:
        await paste(pilot, "Why bitter?")
        await press(pilot, "ctrl+p")
        await paste(pilot, "similar past")
        await press(pilot, "enter")
        assert "Similar past questions · Why bitter?" in shown(app)


async def test_the_mouse():
    app = fixed_app()
    async with app.run_test(size=(120, 36)) as pilot:
        await paste(pilot, "Why bitter?")
        await pilot.click("#experts", offset=(6, 3))
        await settle(pilot)
        assert "Why Cecily Pot" in shown(app)
        picture = app.ask_screen.why.picture
        spot, region = next(each for each in picture.diagram().regions.items() if each[0].depth == 2)
        await pilot.double_click(picture, offset=region.offset)
        await settle(pilot)
        assert f"{spot.node.label} · user {spot.node.id}" in shown(app)
        await pilot.click("TopBar", offset=(lines(app)[0].index("Gaps"), 0))
        await settle(pilot)
        assert "45% go unanswered" in shown(app)


async def test_a_long_list_scrolls_by_key_and_by_wheel():
    app = fixed_app()
    async with app.run_test(size=(80, 14)) as pilot:
        await paste(pilot, "Why bitter?")
        await press(pilot, "enter", "end")
        assert "▌ 7 Gus Kettle" in shown(app)
        assert "Asha Assam" not in shown(app)
        for _ in range(2):
            app.ask_screen.experts.table.post_message(MouseScrollUp(None, 0, 0, 0, -1, 0, False, False, False))
        await settle(pilot)
        assert "1 Asha Assam" in shown(app)


async def test_open_and_copy(monkeypatch):
    app, opened = fixed_app(), []
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    monkeypatch.delenv("BROWSER", raising=False)
    monkeypatch.setattr(app, "open_url", opened.append)
    async with app.run_test() as pilot:
        await paste(pilot, "Why bitter?")
        await press(pilot, "enter", "o", "j", "c")
        assert (opened, app.clipboard) == ([f"{HOST}/users/1"], f"{HOST}/users/2")
        monkeypatch.setenv("SSH_CONNECTION", "somewhere")
        await press(pilot, "j", "o")
        assert (len(opened), app.clipboard) == (1, f"{HOST}/users/3")


async def test_the_theme_is_remembered_and_no_color_leaves_it_alone(monkeypatch):
    app = fixed_app()
    async with app.run_test() as pilot:
        app.theme = "cgef-light"
        await settle(pilot)
    with monkeypatch.context() as patch:
        patch.setenv("NO_COLOR", "1")
        app = fixed_app()
    async with app.run_test(size=(120, 36)) as pilot:
        await paste(pilot, "Why bitter?")
        styles = [segment.style for strip in app.screen._compositor.render_strips() for segment in strip]
        colours = [colour for style in styles if style for colour in (style.color, style.bgcolor) if colour]
        assert all(colour.is_default for colour in colours)
    assert fixed_app().theme == "cgef-light"


def test_the_first_frame_needs_no_numpy():
    script = """
import sys
from cgef_model import Site
from cgef_tui.app import run
from cgef_tui.app.application import CgefApp

class Watched(CgefApp):
    def open_site(self, site):
        self.exit()
        print(self.screen.title_box.size.width > 0, "numpy" in sys.modules, file=sys.__stdout__)

Watched(Site.named("any")).run(headless=True)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "True False\n"


def test_no_site_is_a_first_run_but_a_wrong_name_is_an_error():
    assert first_site(None) is None
    with pytest.raises(NotFoundError):
        first_site("nowhere")
