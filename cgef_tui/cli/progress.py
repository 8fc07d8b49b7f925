"""Draw the core's progress reports on stderr."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import (
    BarColumn,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)
from rich.progress import Progress as Bars
from rich.table import Column

from cgef_model.progress import Progress, Step
from cgef_model.text import one_line
from cgef_tui.cli.output import console


class StageBars:
    """One bar for each stage, with the time that remains, or that it took. In a log, one line for each stage."""

    def __init__(self) -> None:
        errors = console(stderr=True)
        self.bars = Bars(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=24),
            TaskProgressColumn(),
            TimeRemainingColumn(compact=True, elapsed_when_finished=True),
            TextColumn("{task.fields[detail]}", "dim", markup=False, table_column=Column(no_wrap=True, max_width=32)),
            console=errors,
            disable=not errors.is_interactive,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        self.tasks: dict[str, TaskID] = {}
        self.last: Step | None = None

    def report(self, step: Step) -> None:
        if self.last is None or self.last.stage != step.stage:
            self.finish_stage()
            self._begin(step)
        elif step.done < self.last.done:  # the same stage again, with a clock of its own
            self._begin(step)
        self.last = step
        self.bars.update(self.tasks[step.stage], completed=step.done, total=step.total, detail=one_line(step.detail))

    def finish_stage(self) -> None:
        """Fill the bar: training may stop early, and some stages never know their total."""
        if self.last:
            self.bars.update(self.tasks[self.last.stage], completed=self.last.done or 1, total=self.last.done or 1)

    def _begin(self, step: Step) -> None:
        if step.stage in self.tasks:
            self.bars.remove_task(self.tasks[step.stage])
        elif self.bars.disable:
            self.bars.console.print(f"{step.stage}...")
        self.tasks[step.stage] = self.bars.add_task(step.stage, total=step.total, detail="")
        self.bars.start()


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A callback for the core's long jobs. Nothing is drawn before the first report."""
    stages = StageBars()
    try:
        yield stages.report
        stages.finish_stage()
    finally:
        if stages.last and not stages.bars.disable:
            stages.bars.stop()
