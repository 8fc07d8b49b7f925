"""The process that does one job for the app: `python -m cgef_tui.app.job_process KIND SUBJECT`."""

import json
import os
import sys
import time
from dataclasses import asdict

import cgef_model
from cgef_model import CgefError, Step
from cgef_model.progress import Progress
from cgef_tui import summaries, wording

_REPORT_EVERY = 0.1  # seconds


def work(kind: str, subject: str, progress: Progress) -> tuple[str, list[str]]:
    """The name of the site that it wrote to, and what to tell the user."""
    if kind in ("demo", "ingest"):
        read = (
            cgef_model.ingest_demo(progress) if kind == "demo" else cgef_model.ingest_dump(subject, progress=progress)
        )
        return read.site.name, [*summaries.ingest_sentences(read), *read.notices]
    site = cgef_model.find_site(subject)
    if kind == "train":
        card = cgef_model.site_info(site).model
        settings = cgef_model.make_settings(card.model, **card.settings) if card else None
        return site.name, [*summaries.training_sentences(cgef_model.train(site, settings, progress))]
    if kind == "evaluate":
        return site.name, [cgef_model.evaluate(site, progress=progress).summary]
    synced = cgef_model.sync_site(site, progress)
    answered = (f"{each.request.name} answered “{each.request.title}”, as you asked." for each in synced.answered)
    here = ["To train from here, press 4 and then t."] if synced.training_advice else []
    return site.name, [*answered, *synced.sentences, *here]


def main(kind: str, subject: str) -> int:
    # Reports get the pipe to themselves, whatever a library prints. If the app dies, the next report ends the job.
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    last_stage, last_time = "", 0.0

    def progress(step: Step) -> None:
        nonlocal last_stage, last_time
        if step.stage != last_stage or step.done == step.total or time.monotonic() - last_time > _REPORT_EVERY:
            last_stage, last_time = step.stage, time.monotonic()
            print(json.dumps(asdict(step), default=float), file=pipe, flush=True)

    try:
        site_name, sentences = work(kind, subject, progress)
    except (CgefError, OSError, MemoryError) as error:
        print(json.dumps({"site": None, "sentences": wording.describe(error).splitlines()}), file=pipe, flush=True)
        return 1
    print(json.dumps({"site": site_name, "sentences": sentences}), file=pipe, flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
