"""Run a long job in a process of its own, so that the app stays quick, never loads torch, and can stop it."""

import asyncio
import json
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from cgef_model.progress import Step

Kind = Literal["demo", "ingest", "train", "sync", "evaluate"]
State = Literal["running", "finished", "failed", "cancelled"]

TITLES: dict[Kind, str] = {
    "demo": "Making the demo site",
    "ingest": "Reading a dump",
    "train": "Training",
    "sync": "Syncing with Stack Exchange",
    "evaluate": "Evaluating",
}


@dataclass
class Stage:
    step: Step
    began: float = field(default_factory=time.monotonic)
    done_at_first: float = 0

    @property
    def fraction(self) -> float | None:
        return min(self.step.done / self.step.total, 1) if self.step.total else None

    def seconds_left(self) -> float | None:
        done, elapsed = self.step.done - self.done_at_first, time.monotonic() - self.began
        if not self.step.total or done <= 0 or elapsed < 1:
            return None
        return max(self.step.total - self.step.done, 0) * elapsed / done


class Job:
    """`subject` is a site's name, or the source to ingest. `job_process` writes one JSON object a line."""

    def __init__(self, kind: Kind, subject: str = "") -> None:
        self.kind, self.subject = kind, subject
        self.state: State = "running"
        self.stages: dict[str, Stage] = {}  # the current one is last
        self.sentences: list[str] = []
        self.site_name: str | None = None
        self._process: asyncio.subprocess.Process | None = None
        self._cancelled = False

    @property
    def status(self) -> str:
        """A few words on how far it is."""
        if not self.stages:
            return f"{TITLES[self.kind]}…"
        stage = [*self.stages.values()][-1]
        return f"{stage.step.stage}…" if stage.fraction is None else f"{stage.step.stage} {stage.fraction:.0%}"

    async def run(self) -> None:
        pipe = asyncio.subprocess.PIPE
        # -P keeps the working folder, which may hold anything, off the import path.
        command = (sys.executable, "-P", "-m", "cgef_tui.app.job_process", self.kind, self.subject)
        process = await asyncio.create_subprocess_exec(
            *command, stdin=asyncio.subprocess.DEVNULL, stdout=pipe, stderr=pipe, limit=2**24
        )
        self._process = process
        assert process.stdout and process.stderr
        noise = asyncio.create_task(process.stderr.read())
        try:
            if self._cancelled:
                self.cancel()
            async for line in process.stdout:
                self._hear(line)
            await process.wait()
        finally:
            if process.returncode is None:  # the app is closing
                self.cancel()
                await process.wait()
        last_words = (await noise).decode(errors="replace").strip().splitlines()[-1:]
        if process.returncode == 0:
            self.state = "finished"
        elif self._cancelled:
            self.state, self.sentences = "cancelled", ["Stopped. What had been saved is kept."]
        else:
            self.state = "failed"
            self.sentences = self.sentences or [f"The job ended early, with status {process.returncode}.", *last_words]

    def cancel(self) -> None:
        """Every write to a site is atomic, so the process needs no time to tidy up."""
        self._cancelled = True
        if self._process:
            with suppress(ProcessLookupError):
                self._process.terminate()

    def _hear(self, line: bytes) -> None:
        if not line.endswith(b"\n"):  # cut off by a kill
            return
        report = json.loads(line)
        if "stage" not in report:
            self.sentences, self.site_name = report["sentences"], report["site"]
            return
        step = Step(**report)
        stage = self.stages.pop(step.stage, None)
        if stage is None or step.done < stage.step.done:
            stage = Stage(step, done_at_first=step.done)
        stage.step = step
        self.stages[step.stage] = stage
