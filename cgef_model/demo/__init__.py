"""A made-up site about home baking, for someone with no dump yet. Its people and posts are invented."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from cgef_model.progress import Progress, silent

if TYPE_CHECKING:
    from cgef_model.ingest import IngestSummary

# The name says what it is wherever it shows, and `--site demo` finds it.
DEMO_SITE = "demo.made-up"
DEMO_QUESTION = "Why is my sourdough so dense?"


def write_demo(folder: Path) -> Path:
    """Write the made-up site into a folder, as a dump."""
    from cgef_model.demo.dump import write_dump
    from cgef_model.demo.story import Story

    return write_dump(Story().records(), folder)


def ingest_demo(progress: Progress = silent) -> "IngestSummary":
    """Read the made-up site and train on it. It has no host, so nothing in it links anywhere."""
    from cgef_model.ingest import ingest

    with TemporaryDirectory() as scratch:
        summary = ingest(write_demo(Path(scratch) / "demo"), name=DEMO_SITE, replace=True, progress=progress)
    return replace(summary, notices=())  # the advice to give a host is for real sites
