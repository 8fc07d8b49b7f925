import json

import pytest

from cgef_model import list_sites, make_settings, site_info
from cgef_model.store.notes import Notes


@pytest.fixture
def two_sites(cgef, demo_site, dump):
    cgef("ingest", dump, "--no-train")


def defaults(result):
    return {entry["site"]: entry["default"] for entry in json.loads(result.stdout)["sites"]}


def test_the_last_ingested_site_is_the_default_until_another_is_picked(cgef, two_sites):
    assert defaults(cgef("sites", "--json")) == {"baking.stackexchange.com": True, "demo.made-up": False}
    assert json.loads(cgef("--site", "demo", "info", "--json").stdout)["model"] == "full"
    assert "demo.made-up *" in cgef("sites", "--use", "demo").stdout
    assert json.loads(cgef("info", "--json").stdout)["site"] == "demo.made-up"


def test_removal_names_the_notes_and_needs_confirmation(cgef, two_sites, demo_site):
    Notes(demo_site).mute(101, "Marta Levain")
    refused = cgef("sites", "--remove", "demo")
    assert refused.exit_code == 1
    assert "1 note" in refused.stderr
    assert cgef("sites", "--remove", "", "--yes").exit_code == 1
    assert (len(list_sites()), Notes(demo_site).count()) == (2, 1)
    assert defaults(cgef("sites", "--remove", "demo", "--yes", "--json")) == {"baking.stackexchange.com": True}


@pytest.mark.parametrize(("answer", "left"), [("\n", 1), ("y\n", 0)])
def test_at_a_terminal_removal_asks(cgef, demo_site, monkeypatch, answer, left):
    monkeypatch.setattr("cgef_tui.cli.output.can_ask", lambda: True)
    assert cgef("sites", "--remove", "demo", input=answer).exit_code == left
    assert len(list_sites()) == left


def test_a_damaged_site_is_listed_and_can_be_removed(cgef, two_sites, demo_site):
    demo_site.facts_file.write_bytes(b"not a database" * 100)
    listed = cgef("sites")
    assert (listed.exit_code, "unreadable" in listed.stdout, "baking" in listed.stdout) == (0, True, True)
    assert cgef("sites", "--remove", "demo", "--yes").exit_code == 0
    assert len(list_sites()) == 1


def test_info_describes_the_model(cgef, demo_site):
    text, card = " ".join(cgef("info").stdout.split()), site_info(demo_site).model
    assert card.settings["encoder"] in text
    assert card.held_out.best_list in text


@pytest.mark.parametrize("model", ["full", "paper"])
def test_settings_lists_defaults_that_set_accepts(cgef, model):
    listed = json.loads(cgef("settings", "--model", model, "--json").stdout)
    assert make_settings(model, **{name: str(each["default"]) for name, each in listed.items()}) == make_settings(model)
    assert all(name in cgef("settings", "--model", model).stdout for name in list(listed)[-2:])
