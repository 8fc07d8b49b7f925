import json
import shlex
from importlib import import_module

import pytest

from cgef_model import find_site, list_sites, site_info
from cgef_model.demo.dump import write_dump
from cgef_model.demo.story import Story
from cgef_model.records import Answer, Question
from cgef_model.times import parse_time

RECORDS = list(Story().records())


def test_facts_alone_are_counted_and_the_next_step_is_training(cgef, dump):
    result = cgef("ingest", dump, "--no-train")
    questions, answers = ([each for each in RECORDS if isinstance(each, kind)] for kind in (Question, Answer))
    assert f"{len(questions)} questions, {len(answers)} answers" in result.stdout
    assert result.stdout.split()[-2:] == ["cgef", "train"]
    assert "Reading" in result.stderr
    info = json.loads(cgef("info", "--json").stdout)
    assert parse_time(info["data_until"]) == max(each.created for each in questions + answers)
    assert [info[key] for key in ("site", "questions", "answers", "answerers", "tags", "model")] == [
        "baking.stackexchange.com",
        len(questions),
        len(answers),
        len({each.user_id for each in answers}),
        len({tag for each in questions for tag in each.tags.split()}),
        None,
    ]
    assert "cgef train" in cgef("suggest", "Anything").stderr


def test_ingest_ends_with_the_held_out_result_and_a_command_that_works(cgef, demo_site, dump):
    options = ["--model", "paper", "--seed", 3, "--epochs", 2, "--since", "2024-03-01", "--set", "layers=2"]
    result = cgef("ingest", dump, "--site", demo_site.name, *options)
    card = site_info(demo_site).model
    assert card.model == "paper"
    assert [card.settings[name] for name in ("seed", "epochs", "layers")] == [3, 2, 2]
    text = " ".join(result.stdout.split())
    assert "from 2024-03-01 on" in text
    assert f"best simple list, {card.held_out.best_list}" in text
    program, *arguments = shlex.split(result.stdout.splitlines()[-1])
    assert (program, arguments[0], cgef(*arguments).exit_code) == ("cgef", "suggest", 0)


def test_training_again_keeps_the_encoder_unless_told(cgef, demo_site, monkeypatch):
    card, asked = site_info(demo_site).model, []
    module = import_module("cgef_model.training.train")
    monkeypatch.setattr(module, "train", lambda site, settings, progress: asked.append(settings) or card)
    assert "Trained" in cgef("train", "--model", "paper", "--fine-tune").stdout
    cgef("train", "--encoder", "other")
    assert [(each.model, each.encoder) for each in asked] == [("paper", card.settings["encoder"]), ("full", "other")]
    assert asked[0].fine_tune


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--set", "epochs"], "NAME=VALUE"),
        (["--set", "epochs=many"], "whole number"),
        (["--set", "colour=red"], "no setting 'colour'"),
        (["--set", "word-vectors=true"], "--model paper"),
        (["--set", "seed=1", "--seed", "2"], "twice"),
        (["--epochs", "0"], "between"),
        (["--since", "last year"], "ISO"),
    ],
)
def test_a_bad_setting_is_refused_before_anything_is_read(cgef, dump, options, complaint):
    result = cgef("ingest", dump, *options)
    assert result.exit_code == 1
    assert complaint in result.stderr
    assert list_sites() == []


def test_a_site_too_small_to_learn_from_keeps_its_facts(cgef, tmp_path):
    result = cgef("ingest", write_dump(RECORDS[:60], tmp_path / "tiny"))
    assert result.exit_code == 1
    assert "too small" in result.stderr
    assert site_info(find_site("tiny")).questions > 0


def test_an_encoder_that_cannot_be_downloaded_keeps_the_facts(cgef, dump, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("cgef_model.training.encoder_choice.ENGLISH", "nobody/no-such-encoder")
    result = cgef("ingest", dump)
    assert result.exit_code == 1
    assert "nobody/no-such-encoder" in result.stderr
    assert "--encoder" in result.stderr
    assert site_info(find_site()).questions > 0


def test_skipped_rows_and_a_missing_host_are_reported(cgef, tmp_path):
    folder = write_dump([*RECORDS[:60], Answer(9001, 9000, RECORDS[0].created, 101, 0)], tmp_path / "unnamed")
    result = cgef("ingest", folder, "--no-train")
    assert "Skipped: 1 " in result.stdout
    assert "--host" in result.stderr
    reply = json.loads(cgef("ingest", folder, "--no-train", "--host", "baking.example.org", "--json").stdout)
    assert (reply["host"], sum(reply["skipped"].values())) == ("baking.example.org", 1)


def test_an_older_dump_needs_replace(cgef, dump, tmp_path):
    cgef("ingest", dump, "--site", "baking", "--no-train")
    older = ["ingest", write_dump(RECORDS[:600], tmp_path / "older"), "--site", "baking", "--no-train"]
    refused = cgef(*older)
    assert refused.exit_code == 1
    assert "--replace" in refused.stderr
    assert cgef(*older, "--replace").exit_code == 0


def test_a_sites_name_downloads_only_when_agreed(cgef, dump, monkeypatch):
    fetched = []
    monkeypatch.setenv("CGEF_ARCHIVE_URL", "https://archive.example")
    monkeypatch.setattr("cgef_model.sources.download.download", lambda url, progress: fetched.append(url) or dump)
    offered = cgef("ingest", "beer.stackexchange.com", "--no-train")
    assert offered.exit_code == 1
    assert "2024" in offered.stderr
    assert "no file" in cgef("ingest", "beer.stackexchange.com.7z", "--yes").stderr
    assert fetched == []
    assert cgef("ingest", "beer.stackexchange.com", "--no-train", "--yes").exit_code == 0
    assert [url.rpartition("/")[2] for url in fetched] == ["beer.stackexchange.com.7z"]


def test_the_demo_ingests_suggests_and_explains(cgef, demo_site, monkeypatch):
    card = site_info(demo_site).model  # the session's demo came from the same training
    monkeypatch.setattr(import_module("cgef_model.training.train"), "train", lambda *_: card)
    result = cgef("demo")
    assert "made up" in result.stderr
    assert result.stdout.index("Trained") < result.stdout.index("Similar past") < result.stdout.index("High-order")
    assert "http" not in result.output
    assert "--host" not in result.output
