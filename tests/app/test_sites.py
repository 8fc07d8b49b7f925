"""The first run, jobs in a subprocess, switching site, and data that changes under the app."""

import shutil

from cgef_model import Site, find_site, list_sites
from cgef_model.demo import DEMO_QUESTION, write_demo
from cgef_model.records import Answer, Question, User
from cgef_model.store.lock import writing
from cgef_model.store.writer import replace_facts, updating
from cgef_model.times import DAY
from cgef_tui.app.application import CgefApp
from cgef_tui.app.screens.dump_picker import entries
from tests.api_server import ApiServer
from tests.app.driving import burst, paste, press, settle, shown, until


def prose(app):
    return " ".join(shown(app).replace("│", " ").split())


def tiny_site(name, host=None):
    site = Site.named(name)
    records = [
        Question(1, 1_600_000_000, 1, "Is tea hot?", "tea", 0, None, None, None),
        Answer(2, 1, 1_600_000_060, 2, 1),
    ]
    replace_facts(site, records, host=host)
    return site


async def test_the_first_run_can_be_cancelled_then_fail_then_succeed(tmp_path):
    (tmp_path / "broken.7z").write_text("<html>Log in</html>")
    app = CgefApp(None)
    async with app.run_test() as pilot:
        await settle(pilot)
        assert "Try the demo" in shown(app)
        await press(pilot, "enter", "c")
        await until(pilot, lambda: not app.is_working)
        assert (app.job.state, list_sites()) == ("cancelled", [])

        await press(pilot, "enter", "i")
        await paste(pilot, f"{tmp_path}/bro")
        await press(pilot, "enter")
        await until(pilot, lambda: not app.is_working)
        assert "Reading a dump · failed" in shown(app)
        assert "broken.7z" in prose(app)

        await press(pilot, "enter", "i")
        await paste(pilot, f"'{write_demo(tmp_path / 'baking')}'")
        await press(pilot, "enter")
        await until(pilot, lambda: app.info or app.job.state == "failed")
        assert "✓ Training" in shown(app)
        assert "Trained the full model" in prose(app)
        await press(pilot, "enter")
        await paste(pilot, DEMO_QUESTION)
        assert app.ask_screen.experts.table.items
        assert "baking" in shown(app)


async def test_it_works_during_a_write_and_then_picks_up_the_new_data(demo_site):
    app = CgefApp(demo_site)
    async with app.run_test(size=(80, 24)) as pilot:
        await settle(pilot)
        now = app.info.data_until + 3 * DAY
        with writing(demo_site), updating(demo_site) as update:
            question = Question(9001, now, 7, "Why is my loaf of sourdough dense?", "sourdough", 3, 9002, None, None)
            update.upsert([question, Answer(9002, 9001, now, 9003, 9), User(9003, "Nova Newcomer", now)])
            await paste(pilot, DEMO_QUESTION)
            assert app.ask_screen.experts.table.items
            assert 9001 not in [each.question.id for each in app.ask_screen.ranked.suggestions.similar]
        await until(pilot, lambda: app.info.data_until == now)
        assert 9001 in [each.question.id for each in app.ask_screen.ranked.suggestions.similar]
        assert app.ask_screen.typed.title == DEMO_QUESTION


async def test_switching_between_a_trained_an_untrained_and_a_damaged_site(demo_site):
    tiny_site("tiny")
    shutil.copytree(demo_site.folder, Site.named("damaged").folder)
    Site.named("damaged").facts_file.write_bytes(b"not a database" * 100)
    app = CgefApp(demo_site)
    async with app.run_test(size=(120, 36)) as pilot:
        await paste(pilot, DEMO_QUESTION)
        await press(pilot, "escape", "4")
        for words in ("Data ends", "held out from training", "validation MRR", "None yet. Press e"):
            assert words in prose(app)

        await press(pilot, "s", "t", "i", "enter")
        assert "Press t to train" in shown(app)
        assert find_site().name == "tiny"
        await press(pilot, "1")
        assert "tiny has no model yet" in shown(app)

        await press(pilot, "4", "s", "d", "a", "enter")
        assert "damaged" in prose(app).split("╭")[1]
        await press(pilot, "2", "3", "1")
        assert not app.ask_screen.experts.table.items


async def test_sync_runs_behind_the_screen_and_reports(monkeypatch):
    site = tiny_site("tea", "tea.stackexchange.com")
    common = {"Score": "0", "OwnerUserId": "1", "PostTypeId": "1", "Tags": "<tea>"}
    posts = [
        common | {"Id": "1", "CreationDate": "2020-09-13T12:26:40", "Title": "Is tea hot?"},
        common | {"Id": "3", "CreationDate": "2020-10-01T00:00:00", "Title": "Is iced tea cold?"},
    ]
    with ApiServer(posts) as server:
        monkeypatch.setenv("CGEF_API_URL", server.url)
        app = CgefApp(site)
        async with app.run_test(notifications=True) as pilot:
            await settle(pilot)
            burst(app, "escape", "y", "escape")
            await settle(pilot)
            await until(pilot, lambda: not app.is_working)
            assert "has caught up" in prose(app), app.job.sentences
            assert "press 4 and then t" in prose(app)
            assert "data to 2020-10-01" in shown(app)


async def test_a_site_without_tags_is_not_said_to_have_no_gaps():
    site = Site.named("bare")
    records = [Question(1, 1_600_000_000, 1, "Hot?", "", 0, None, None, None), Answer(2, 1, 1_600_000_060, 2, 1)]
    replace_facts(site, records, host=None)
    app = CgefApp(site)
    async with app.run_test() as pilot:
        await settle(pilot)
        await press(pilot, "escape", "3")
        assert "has no tags" in prose(app)
        assert "No tag has a gap" not in prose(app)


def test_the_dump_picker_lists_folders_and_dumps(tmp_path):
    for name in ("Beer.7z", "notes.txt", ".hidden.zip", "Posts.xml"):
        (tmp_path / name).touch()
    (tmp_path / "older").mkdir()
    labels = [entry.label for entry in entries(str(tmp_path))]
    assert labels == ["This whole folder", "Beer.7z", "Posts.xml", "older/", "../"]
    assert [entry.source for entry in entries(f"{tmp_path}/bee")] == [str(tmp_path / "Beer.7z")]
    assert entries(f"{tmp_path}/missing/deeper") == entries("~nobody-has-this-name/x") == []
