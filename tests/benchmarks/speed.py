"""Time cgef on each .7z dump beside its baselines, in one run, and print a Markdown table.

    python -m tests.benchmarks.speed DUMP.7z...

Each measurement has a process of its own, whose peak resident memory is shown. Run it on an otherwise idle machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

CGEF = [str(Path(sys.executable).with_name("cgef"))]
PROBE = [sys.executable, "-m", "tests.benchmarks.speed_probes"]
EMPTY_TYPER = "import typer; app = typer.Typer(); app.command()(lambda: None); app()"
TITLE = "Why does my stout taste sour?"
ROWS = ("read", "encode", "epoch", "ask", "commands", "evaluate", "update")


class Run(NamedTuple):
    seconds: float
    megabytes: float | None = None
    output: str = ""


def run(*command, repeats=1):
    """The median of `repeats` runs."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
            began = time.perf_counter()
            process = subprocess.Popen([*map(str, command)], stdout=out, stderr=errors, stdin=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - began, status
            out.seek(0), errors.seek(0)
            if status:
                sys.exit(f"{command} failed:\n{errors.read()[-2000:]}")
            runs.append(Run(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), out.read()))
    return sorted(runs)[len(runs) // 2]


def probe(*arguments):
    return json.loads(run(*PROBE, *arguments).output)


def show(work, ours, baseline="", theirs=None):
    memory = f"{ours.megabytes:,.0f} MB" if ours.megabytes else ""
    compared = "| | |"
    if theirs:
        ratio = ours.seconds / theirs
        verdict = f"{ratio:.2f}x its time" if ratio > 0.5 else f"{1 / ratio:,.1f}x as fast"
        compared = f"| {baseline} | {theirs:,.2f} s | {verdict}"
    print(f"| {work} | {ours.seconds:,.3f} s | {memory} {compared} |", flush=True)


def measure(dump, rows, folder):
    print(f"\n{dump.name}\n\n| Work | Time | Peak memory | Baseline | Its time | cgef |\n|---|--:|--:|---|--:|--:|")
    if "read" in rows:
        os.environ["CGEF_HOME"] = str(folder / "facts-only")
        reading = run(*CGEF, "ingest", dump, "--no-train")
        show("Archive to stored facts", reading, "py7zr, discarding the bytes", run(*PROBE, "decompress", dump).seconds)
    os.environ["CGEF_HOME"] = str(folder / "home")
    first = run(*CGEF, "ingest", dump, "--epochs", 10, "--set", "patience=10")
    plain_encoding, encoding = probe("encode") if "encode" in rows else (None, None)
    show("Whole first ingest, 10 epochs", first, "Plain encoding of the titles", plain_encoding)
    if encoding:
        show("Encoding the titles", Run(encoding), "Plain encoding of the titles", plain_encoding)
    if "epoch" in rows:
        plain, paper, full = probe("epochs")
        show("One epoch, full model", Run(full), "Plain GATConv build", plain)
        show("One epoch, paper model", Run(paper), "Plain GATConv build", plain)
    if "ask" in rows:
        cold = run(*CGEF, "suggest", TITLE, repeats=9)
        show(
            "Cold `suggest`",
            cold,
            "Import the torch stack, encode a title",
            run(*PROBE, "plain_start", repeats=3).seconds,
        )
        show("Warm suggestion and explanation", Run(probe("warm")), "Cold `suggest`", cold.seconds)
        empty = run(sys.executable, "-c", EMPTY_TYPER, "--help", repeats=9)
        show("`--help`", run(*CGEF, "--help", repeats=9), "An empty Typer app's help", empty.seconds)
    if "commands" in rows:
        busiest = probe("questions", folder / "titles.txt")
        show("`explain`, the busiest expert", run(*CGEF, "explain", TITLE, "--user", busiest, repeats=3))
        show("`suggest --from`, 200 titles", run(*CGEF, "suggest", "--from", folder / "titles.txt", "--json"))
        for command in "backlog", "gaps", "experts":
            show(f"`{command}`", run(*CGEF, command, "--json"))
    if "evaluate" in rows:
        show("`evaluate`", run(*CGEF, "evaluate"))
    if "update" in rows:
        probe("go_back")
        show(
            "Ingest with 2% new posts, `--no-train`",
            run(*CGEF, "ingest", dump, "--no-train"),
            "The first ingest",
            first.seconds,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dumps", nargs="+", type=Path)
    parser.add_argument("--skip", nargs="*", choices=ROWS, default=[])
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the trained sites")
    options = parser.parse_args()
    run(sys.executable, "-m", "compileall", "-q", "cgef_model", "cgef_tui")  # as an install does
    for dump in options.dumps:
        with tempfile.TemporaryDirectory() as temporary:
            folder = options.keep / dump.stem if options.keep else Path(temporary)
            measure(dump, set(ROWS) - set(options.skip), folder)


if __name__ == "__main__":
    main()
