import json
import re

import pytest
from rich.cells import cell_len

from cgef_model import Explanation
from cgef_model.demo import DEMO_QUESTION
from cgef_model.demo.story import Story
from cgef_model.records import User
from cgef_model.results import Expert
from cgef_model.store.writer import replace_facts
from cgef_tui.cli.explanation_view import explanation_view
from cgef_tui.cli.output import console


@pytest.mark.parametrize("options", [[], ["--by", "fit", "--tag", "rye", "--as-of", "2025-01-01"]])
def test_json_adds_up_to_the_suggested_score(cgef, demo_site, options):
    second = json.loads(cgef("suggest", DEMO_QUESTION, *options, "--json").stdout)["experts"][1]
    reply = json.loads(cgef("explain", DEMO_QUESTION, *options, "--user", second["user_id"], "--json").stdout)
    assert (reply["user_id"], reply["score"], reply["rank"]) == (second["user_id"], second["score"], 2)
    assert sum(reply["parts"].values()) == pytest.approx(reply["score"])
    assert sum(path["contribution"] for path in reply["paths"]) + reply["rest"] == pytest.approx(reply["score"])
    for path in reply["paths"]:
        assert len(path["attention"]) == len(path["nodes"]) - 1
        assert path["nodes"][-1] == {"kind": "user", "id": second["user_id"], "label": second["name"], "url": None}


def test_the_tree_shows_every_node_with_its_link(cgef, linked_site, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    paths = json.loads(cgef("explain", DEMO_QUESTION, "--json").stdout)["paths"]
    text = cgef("explain", DEMO_QUESTION, "--paths", 5).stdout
    assert {1, 3} <= {len(path["attention"]) for path in paths}
    assert max(map(cell_len, text.splitlines())) <= 80
    assert text.index("First-order") < text.index("High-order")
    flowed = " ".join(text.replace("│", " ").split())
    for node in (node for path in paths for node in path["nodes"]):
        assert node["label"] in flowed
        assert node["url"] in flowed


def test_the_default_tree_is_short_keeps_the_best_of_each_length_and_adds_up(cgef, demo_site):
    reply = json.loads(cgef("explain", DEMO_QUESTION, "--json").stdout)
    text = cgef("explain", DEMO_QUESTION).stdout
    listed = [float(amount) for amount in re.findall(r"^[├└]── ([+-][\d.]+) ", text, re.MULTILINE)]
    assert len(listed) < len(reply["paths"])
    for hops in 1, 2, 3:
        best = max(path["contribution"] for path in reply["paths"] if len(path["attention"]) == hops)
        assert pytest.approx(best, rel=0.05) in listed
    rest = float(re.search(r"The rest, ([+-][\d.]+)", text)[1])
    assert sum(listed) + rest == pytest.approx(reply["score"], abs=0.005)


def test_it_says_when_there_is_no_high_order_path():
    with (out := console()).capture() as captured:
        out.print(*explanation_view(Explanation(Expert(1, "Ada", None, 1, 1, 0, None), 1, {"graph": 1}, (), 1), 1, 1))
    assert "There are none" in captured.get().partition("High-order")[2]


def test_a_user_is_an_id_a_profile_or_a_name(cgef, linked_site):
    for user in ("101", "https://baking.example.org/users/101/marta-levain", "marta levain"):
        assert json.loads(cgef("explain", DEMO_QUESTION, "--user", user, "--json").stdout)["user_id"] == 101


def test_namesakes_are_listed(cgef, demo_site):
    records = [
        each._replace(name="Sam") if isinstance(each, User) and each.id < 103 else each for each in Story().records()
    ]
    replace_facts(demo_site, records, host=None, replace=True)
    result = cgef("explain", DEMO_QUESTION, "--user", "Sam")
    assert result.exit_code == 1
    assert sorted(line.split()[0] for line in result.stderr.splitlines()[1:]) == ["101", "102"]


def test_it_says_when_the_person_would_not_be_suggested(cgef, demo_site):
    result = cgef("explain", DEMO_QUESTION, "--user", 101, "--asker", 101, "--json")
    assert json.loads(result.stdout)["rank"] is None
    assert "not suggested" in result.stderr
