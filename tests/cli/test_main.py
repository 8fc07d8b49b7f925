import os
import subprocess
import sys

import pytest

from cgef_model import Step
from cgef_tui.cli.main import MODULES
from cgef_tui.cli.progress import progress_bars

PROGRAM = [sys.executable, "-m", "cgef_tui"]


def test_without_a_terminal_it_prints_help_with_a_line_for_each_command(cgef):
    result = cgef()
    assert result.exit_code == 0
    assert {*MODULES} <= {line.split()[0] for line in result.stdout.splitlines() if line}
    assert "..." not in result.stdout.partition("Options")[2]


def test_a_mistyped_command_gets_the_right_spelling(cgef):
    result = cgef("sugest", "A title")
    assert result.exit_code == 2
    assert "'suggest'" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["ingest", "missing.7z"], "Give the path of a dump"),
        (["suggest", "A title", "--site", "nowhere"], "demo.made-up"),
        (["suggest", "  "], "Type the question"),
        (["suggest"], "--from"),
        (["suggest", "Why", "so", "dense?"], "quotes"),
        (["suggest", "-O2 or not?"], "after --"),
        (["suggest", "A title", "--as-of", "yesterday"], "2024-01-31"),
        (["suggest", "--from", "missing.jsonl", "--json"], "missing.jsonl"),
        (["suggest", "987654"], "--fetch"),
        (["explain", "A title", "--user", "987654", "--json"], "cgef suggest"),
        (["explain", "A title", "--user", "Nobody Atall"], "profile URL"),
    ],
)
def test_a_failure_says_what_to_do_on_stderr_alone(cgef, demo_site, arguments, advice):
    result = cgef(*arguments)
    assert result.exit_code != 0
    assert result.stdout == ""
    assert advice in result.stderr


@pytest.mark.parametrize(
    ("failure", "status", "words"), [(KeyboardInterrupt, 130, "Stopped"), (MemoryError, 1, "--since")]
)
def test_ctrl_c_and_a_lack_of_memory_end_without_a_traceback(cgef, dump, monkeypatch, failure, status, words):
    def fail(self, step):
        raise failure

    monkeypatch.setattr("cgef_tui.cli.progress.StageBars.report", fail)
    result = cgef("ingest", dump)
    assert result.exit_code == status
    assert words in result.stderr


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_ends_quietly(options):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "settings", *options], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_terminal_that_lacks_a_character_still_gets_the_rest():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*PROGRAM, "settings", "--model", "paper"], capture_output=True, env=environment)
    assert done.returncode == 0
    assert b"Temperature ? of" in done.stdout


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("cgef su", ["suggest"]),
        ("cgef info --site d", ["demo.made-up"]),
        ("cgef suggest --site demo --tag sou", ["sourdough"]),
        ("cgef suggest --site nowhere --tag sou", []),
    ],
)
def test_the_shell_completes_commands_sites_and_tags(cgef, demo_site, monkeypatch, line, offered):
    monkeypatch.setenv("_CGEF_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", line)
    monkeypatch.setenv("COMP_CWORD", str(line.count(" ")))
    assert cgef().stdout.split() == offered


def test_a_terminal_gets_a_bar_with_the_time_remaining(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TTY_INTERACTIVE", "1")
    monkeypatch.setenv("TERM", "xterm")
    with pytest.raises(KeyboardInterrupt), progress_bars() as progress:
        progress(Step("Reading", 1, None))
        progress(Step("Training", 1, 4, "[red]\x07"))
        progress(Step("Training", 2, 4, "[red]\x07"))
        raise KeyboardInterrupt
    out, err = capsys.readouterr()
    reading, training = err[err.rindex("Reading") :].splitlines()[:2]
    assert "100%" in reading
    assert all(text in training for text in ("50%", "00:0", "[red]"))
    assert "\x07" not in err
    assert out == ""
