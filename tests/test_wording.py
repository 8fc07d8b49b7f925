import errno

import pytest

from cgef_model.results import Expert, Node, Path, Suggestion
from cgef_model.times import DAY
from cgef_tui import wording


@pytest.mark.parametrize(
    ("days", "words"),
    [(-3, "same day"), (0.9, "same day"), (1, "1 day"), (13, "13 days"), (21, "3 weeks"), (700, "23 months")],
)
def test_ages_count_back_from_the_end_of_the_data(days, words):
    assert wording.ago(1000 * DAY - days * DAY, 1000 * DAY) == words


def test_data_that_is_catching_up_is_given_no_age():
    assert wording.data_age(0, now=1100 * DAY) == "Data ends 1970-01-01, 3 years ago."
    unfinished = wording.data_age(0, catching_up=True, now=1)
    assert "incomplete" in unfinished
    assert "ago" not in unfinished


def test_rounding_never_claims_nothing_or_certainty():
    assert [wording.percent(each) for each in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
    assert [wording.share(each) for each in (0.5, 0.034, -0.0012, 1e-6)] == ["50%", "3.4%", "-0.12%", "<0.01%"]


def test_an_uncalibrated_match_is_a_word_with_no_percentage():
    expert = Expert(1, "Ada", None, 4, 3, 0, None)
    assert wording.match(Suggestion(expert, 1.0, {}, 0.5, None, "", None)) == "strong"
    assert wording.match(Suggestion(expert, 1.0, {}, 0.5, 0.12, "", None)) == "12%"


@pytest.mark.parametrize(
    ("labels", "contribution", "sentence"),
    [
        ("q Ada", 1, "“q” resembles the new question, and Ada answered it."),
        ("q Ada", -1, "“q” is unlike the new question, and Ada answered it."),
        ("Bo q Ada", 1, "Bo is a good match for the new question and answered “q”, as did Ada."),
        ("q Bo r Ada", 1, "“q” resembles the new question; Bo answered it and also answered “r”, as did Ada."),
    ],
)
def test_a_path_reads_as_one_sentence(labels, contribution, sentence):
    nodes = tuple(Node("user" if label.istitle() else "question", 1, label, None) for label in labels.split())
    hops = len(nodes) - 1
    assert wording.path_sentence(Path(nodes, (1.0,) * hops, (1,) * hops, contribution, 1.0)) == sentence


def test_an_error_keeps_its_lines_and_loses_its_control_codes():
    assert wording.describe(ValueError("Pick one:\n  1 \x1b[31mAda\x07")) == "Pick one:\n  1 [31mAda"
    assert "Free some space" in wording.describe(OSError(errno.ENOSPC, "No space left on device"))
