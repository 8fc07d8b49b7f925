import json

import pytest

from cgef_model.records import Answer
from cgef_model.routing.template import DEFAULT, template_file
from cgef_model.store.notes import Notes, muted_ids
from cgef_model.store.writer import updating
from cgef_tui.cli.asked import show_follow_ups
from tests.routing.pantry import ANN, BOB, CAT, END, EVE, pantry_site, question


def refused(result):
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr


def test_mute_list_and_undo(pantry, cgef):
    cgef("mute", "bob", "--reason", "[b]in chat")
    cgef("mute", f"https://pantry.example/users/{CAT}/cat", "--until", "2999-01-31")
    assert muted_ids(pantry) == {BOB, CAT}
    listed = cgef("mute").stdout
    assert all(text in listed for text in ("for good", "[b]in chat", "until 2999-01-31"))
    assert [each["user_id"] for each in json.loads(cgef("mute", "Bob", "--undo", "--json").stdout)["mutes"]] == [CAT]
    assert "not muted" in refused(cgef("mute", "Bob", "--undo"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mute", "Bob", "--until", "2020-01-01"], "has passed"),
        (["mute", "Bob", "--until", "01/02/2999"], "ISO"),
        (["mute", "Bobby"], "Nobody called"),
        (["mute", "999"], "--yes"),
        (["mute", "--undo"], "USER"),
        (["asked", "500"], "the question and the person"),
        (["asked", "999", "Bob"], "--yes"),
        (["asked", "500", "Bob", "--on", "2999-01-01"], "past date"),
        (["asked", "500", "Bob", "--undo"], "No request"),
        (["notes", "import"], "Give the file"),
        (["draft"], "Give the question"),
    ],
)
def test_a_slip_records_nothing(pantry, cgef, arguments, cause):
    assert cause in refused(cgef(*arguments))
    assert Notes(pantry).count() == 0


def test_notes_about_what_the_data_lacks_can_be_made_and_undone(pantry, cgef):
    cgef("mute", 999, "--yes")
    cgef("asked", "https://pantry.example/q/998", 999, "--yes")
    assert "not in the data" in cgef("asked").stdout
    assert Notes(pantry).count() == 2
    cgef("mute", "user999", "--undo")
    cgef("asked", 998, 999, "--undo")
    assert Notes(pantry).count() == 0


def test_new_facts_show_what_became_of_each_request(pantry, cgef, capsys):
    for question_id, user_id in [(500, EVE), (500, ANN), (502, ANN), (504, EVE), (506, EVE)]:
        cgef("asked", question_id, user_id)
    with updating(pantry) as update:
        update.upsert(
            [Answer(601, 500, END, EVE, 0), question(500, "tea", accepted=601), Answer(602, 504, END, EVE, 0)]
        )
    requests = json.loads(cgef("asked", "--json").stdout)["requests"]
    assert {(each["question_id"], each["user_id"]): each["outcome"] for each in requests} == {
        (500, EVE): "accepted",
        (500, ANN): "solved by others",
        (502, ANN): "waiting",
        (504, EVE): "answered",
        (506, EVE): "closed",
    }
    show_follow_ups(pantry)
    assert "2 of 5 requests answered" in capsys.readouterr().out


def test_a_request_is_shown_under_todays_name_and_title_unless_they_are_gone(pantry, cgef):
    Notes(pantry).ask(500, BOB, "Robert", "Before the edit", asked=END)
    Notes(pantry).ask(999, 77, "Gone", "Deleted", asked=END + 1)
    requests = json.loads(cgef("asked", "--json").stdout)["requests"]
    assert {(each["name"], each["title"]) for each in requests} == {
        ("Bob", "How do I keep tea number 500?"),
        ("Gone", "Deleted"),
    }


def test_an_export_restores_everything_under_another_name(pantry, cgef, tmp_path):
    Notes(pantry).mute(ANN, "Änn", until=END, reason="ended")
    cgef("mute", BOB)
    cgef("asked", 200, CAT, "--on", "2023-05-01")
    cgef("notes", "export", tmp_path / "notes.json")
    copy = Notes(pantry_site("copy", host=None))
    copy.mute(EVE, "Eve")
    for added in (3, 0):
        result = cgef("notes", "import", tmp_path / "notes.json", "--site", "copy", "--json")
        assert json.loads(result.stdout)["added"] == added
    assert {mute for mute in copy.mutes(ended=True) if mute.user_id != EVE} == set(Notes(pantry).mutes(ended=True))
    assert (copy.requests(), EVE in muted_ids(copy.site)) == (Notes(pantry).requests(), True)


def test_an_export_does_not_replace_a_backup_unasked(pantry, cgef, tmp_path):
    backup = tmp_path / "notes.json"
    backup.write_text("older notes")
    assert "--yes" in refused(cgef("notes", "export", backup))
    assert backup.read_text() == "older notes"
    cgef("notes", "export", backup, "--yes")
    assert json.loads(backup.read_text())["mutes"] == []


def test_notes_can_be_saved_from_a_site_whose_facts_are_damaged(pantry, cgef):
    cgef("mute", BOB)
    pantry.facts_file.write_bytes(b"damaged" * 99)
    assert json.loads(cgef("notes", "export").stdout)["mutes"][0]["name"] == "Bob"


def test_another_sites_notes_need_confirming(pantry, cgef):
    cgef("mute", BOB)
    exported = cgef("notes", "export").stdout
    other = pantry_site("other", "other.example", [question(100, "nails", 5)])
    assert "other people" in refused(cgef("notes", "import", "-", "--site", "other", input=exported))
    assert Notes(other).count() == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_written_by_hand_is_imported(pantry, cgef, encoding):
    text = '{"mutes": [{"user_id": " 2 "}, {"user_id": 3.0, "until": "2999-01-31 09:30"}], "requests": null}'
    cgef("notes", "import", "-", input=text.encode(encoding))
    assert muted_ids(pantry) == {BOB, CAT}


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ('{"user_id": 3, "untill": "2999-01-01"}', "untill"),
        ('{"user_id": 3, "until": "01/02/2999"}', 'Entry 2 of "mutes": "until"'),
        ('{"user_id": 3.5}', "whole number"),
        ('{"user_id": true}', "whole number"),
        ('{"name": "Cat"}', "missing"),
        ("3", "not an object"),
        ("", "not JSON"),
    ],
)
def test_one_bad_entry_stops_the_whole_import(pantry, cgef, second, cause):
    assert cause in refused(cgef("notes", "import", "-", input=f'{{"mutes": [{{"user_id": 2}}, {second}]}}'))
    assert Notes(pantry).count() == 0


def test_a_newer_export_is_refused(pantry, cgef):
    assert "newer cgef" in refused(cgef("notes", "import", "-", input='{"format": 2, "mutes": [], "more": []}'))


def test_edit_makes_the_template_once_and_drafts_use_it(demo_site, cgef):
    assert cgef("draft", "--edit").stdout.strip() == str(template_file())
    assert template_file().read_text("utf-8") == DEFAULT
    template_file().write_text("Dear {name}: {question_title}")
    cgef("draft", "--edit")
    assert cgef("draft", "Why is my starter slow?", 101).stdout == "Dear Marta Levain: Why is my starter slow?\n"
