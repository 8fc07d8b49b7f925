import csv
import html
import io
import json

import pytest
from markdown_it import MarkdownIt

from cgef_model.records import Question
from cgef_model.store.writer import updating
from tests.routing.pantry import ANN, HOSTILE_NAME, HOSTILE_TITLE


def rendered(markdown):
    return MarkdownIt("commonmark").enable("table").render(markdown)


def test_csv_keeps_formulas_as_text_and_credits_each_row(pantry, cgef):
    rows = list(csv.DictReader(io.StringIO(cgef("experts", "--tag", "jam", "--format", "csv").stdout)))
    assert (rows[0]["name"], rows[0]["best_answer"]) == (f"'{HOSTILE_NAME}", f"'{HOSTILE_TITLE}")
    assert (rows[0]["name_url"], rows[0]["good_answers"]) == (f"https://pantry.example/users/{ANN}", "4")
    assert all("Stack Exchange" in row["source"] and "CC BY-SA" in row["source"] for row in rows)


def test_markdown_shows_a_title_exactly_and_runs_nothing(pantry, cgef):
    page = rendered(cgef("experts", "--tag", "jam", "--format", "markdown").stdout)
    assert f'<a href="https://pantry.example/a/201">{html.escape(HOSTILE_TITLE)}</a>' in page
    assert f'<a href="https://pantry.example/users/{ANN}">{HOSTILE_NAME}</a>' in page
    assert "CC BY-SA" in page


@pytest.mark.parametrize(("command", "expected"), [("experts", HOSTILE_TITLE), ("gaps", f"{HOSTILE_NAME} wrote 80%")])
def test_the_terminal_and_json_show_text_as_it_is(pantry, cgef, monkeypatch, command, expected):
    monkeypatch.setenv("COLUMNS", "200")
    assert expected in cgef(command).stdout
    assert json.dumps(expected) in cgef(command, "--json").stdout


@pytest.mark.parametrize(("name", "start"), [("a.csv", '\ufeff"tag"'), ("a.MD", "## Tags"), ("a.json", "{")])
def test_a_file_gets_the_format_of_its_name(pantry, cgef, tmp_path, name, start):
    assert cgef("gaps", "--output", tmp_path / name).stdout == ""
    assert (tmp_path / name).read_text("utf-8").startswith(start)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["-o", "a.xlsx"], "End the name"), (["--json", "--format", "csv"], "disagree"), (["-o", "no/a.md"], "no folder")],
)
def test_a_wrong_destination_is_refused(pantry, cgef, arguments, cause):
    result = cgef("gaps", *arguments)
    assert (result.exit_code, cause in result.stderr) == (1, True)


def test_the_backlog_in_every_format(demo_site, cgef):
    with updating(demo_site) as update:
        (asked,) = update.connection.execute("SELECT max(created) FROM questions").fetchone()
        update.upsert([Question(900_000, asked + 1, 101, HOSTILE_TITLE, "bread", 0, None, None, None)])
        update.set_meta(host="baking.example")
    questions = json.loads(cgef("backlog", "--json").stdout)["questions"]
    assert (questions[0]["title"], questions[0]["url"]) == (HOSTILE_TITLE, "https://baking.example/q/900000")
    proposed = [each["url"] for question in questions for each in question["experts"]]
    assert proposed

    rows = list(csv.DictReader(io.StringIO(cgef("backlog", "--format", "csv").stdout)))
    assert [row["proposed_url"] for row in rows if row["proposed"]] == proposed
    assert (rows[0]["question"], rows[0]["asker_url"]) == (f"'{HOSTILE_TITLE}", "https://baking.example/users/101")

    page = rendered(cgef("backlog", "--format", "md").stdout)
    assert page.count("<tr>") == len(questions) + 1
    assert "<script>" not in page

    text = cgef("backlog").stdout
    assert "<script>alert(1)</script> [b]" in text
    assert "%" not in text
    command = text.split("Next: cgef ")[1].split(",")[0].split()
    assert cgef(*command).stdout.startswith("Hi ")


def test_a_backlog_that_is_cut_short_says_how_to_see_it_all(demo_site, cgef):
    whole, part = (json.loads(cgef("backlog", "--json", *more).stdout) for more in ([], ["--limit", 2]))
    assert whole["notices"] == []
    assert f"--limit {len(whole['questions'])}." in part["notices"][0]
