"""`cgef evaluate`, as typed."""

import json

import pytest

from tests.evaluation.made_up import made_up_site


def test_a_replay_prints_json_and_can_be_shown_again_as_tables(cgef):
    made_up_site()
    quick = ("--epochs", 1, "--set", "snapshots=4", "--set", "examples=100")
    report = json.loads(cgef("evaluate", "--cut", "2021-03-01", *quick, "--title-only", "--json").stdout)
    assert (report["protocol"], report["cut"], report["title_only"]) == ("replay", "2021-03-01T00:00:00Z", True)
    rankers = report["fresh"]["answered"]["rankers"]
    assert list(rankers) == ["cgef", "most answers", "top in tags", "recently active", "similar titles"]
    assert json.loads(cgef("evaluate", "--last", "--json").stdout) == report

    text = cgef("evaluate", "--last").stdout
    assert report["summary"] in " ".join(text.split())
    rows = [line.split() for line in text.splitlines() if line.startswith("cgef ")]
    assert float(rows[0][1]) == pytest.approx(rankers["cgef"]["mrr"]["mean"], abs=0.0005)
    assert all(words in text for words in ("frozen on 2021-03-01", "waited over a day", "ceiling", "Stated"))
    assert max(map(len, text.splitlines())) <= 80


def test_the_papers_protocol_averages_seeds_of_the_papers_model(cgef):
    site = made_up_site()
    command = ("evaluate", "--protocol", "paper", "--epochs", 2, "--set", "layers=1")
    both, first, second = (
        json.loads(cgef(*command, "--seeds", count, "--seed", seed, "--json").stdout)
        for count, seed in ((2, 4), (1, 4), (1, 5))
    )
    assert (both["model"], both["seeds"], both["split"]) == ("paper", [4, 5], "test")
    one, other = (run["rankers"]["cgef"]["mrr"]["mean"] for run in (first, second))
    assert both["rankers"]["cgef"]["mrr"]["mean"] == pytest.approx((one + other) / 2)
    assert both["rankers"]["cgef"]["mrr"]["spread"] == pytest.approx(abs(one - other) / 2**0.5)
    assert both["rankers"]["similar titles"]["mrr"]["mean"] > both["rankers"]["most answers"]["mrr"]["mean"]

    groups = [group for group in both["by_answers"] if group["questions"]]
    right_first = sum(group["questions"] * group["p_at_1"]["cgef"] for group in groups)
    assert right_first / both["statistics"]["test"] == pytest.approx(both["rankers"]["cgef"]["p_at_1"]["mean"])
    assert not (site.folder / "model.json").exists()

    text = cgef(*command, "--seeds", 2, "--split", "validation").stdout
    assert all(words in text for words in ("validation questions", "Title words", "SD over seeds", "recently accepted"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--cut yesterday", "not an ISO time"),
        ("--cut 2031-01-01", "none can be replayed"),
        ("--seeds 3", "Add --protocol paper"),
        ("--protocol paper --cut 2021-03-01", "--cut is for a replay"),
        ("--last", "has not been evaluated yet"),
        ("--last --seed 0", "Leave out --last"),
        ("--set colour=red", "no setting 'colour'"),
        ("missing.7z", "no file or folder"),
    ],
)
def test_a_mistake_is_named_before_any_training(cgef, arguments, message):
    made_up_site()
    result = cgef("evaluate", *arguments.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
