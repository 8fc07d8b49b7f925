"""The progress of a job, and then its outcome."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from cgef_tui import wording
from cgef_tui.app.jobs import TITLES, Job, Stage
from cgef_tui.app.widgets.cells import CHOSEN, GOOD, MUTED, WARNING, dotted, fit, paragraphs, plain_bar, text

_BAR = 20


class JobScreen(ModalScreen[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter", "dismiss", "Close"),
        Binding("c,ctrl+c", "cancel", "Cancel"),
    ]

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog"):
            yield Static(id="stages")
            yield Static(id="outcome")
            with Horizontal(id="buttons"):
                yield Button("c  Cancel", action="screen.cancel", id="cancel", compact=True)
                yield Button("esc  Hide, and keep going", action="screen.dismiss", id="close", compact=True)

    def on_mount(self) -> None:
        self.draw()
        self.set_interval(0.2, self.draw)

    def action_cancel(self) -> None:
        self.job.cancel()

    def draw(self) -> None:
        job = self.job
        running = job.state == "running"
        self.query_one(".dialog").border_title = dotted([TITLES[job.kind], "" if running else job.state])
        stages = list(job.stages.values())
        lines = [self._stage_line(each, each is not stages[-1]) for each in stages]
        if job.state == "finished":  # full bars would push the outcome off a small screen
            lines = [Content("  ").join(Content.assemble(("✓ ", GOOD), text(each.step.stage)) for each in stages)]
        self.query_one("#stages", Static).update(paragraphs(lines) or text("Starting…" * running, MUTED))
        style = WARNING if job.state == "failed" else ""
        self.query_one("#outcome", Static).update(paragraphs(text(each, style) for each in job.sentences))
        self.query_one("#cancel").display = running
        if not running:
            self.query_one("#close", Button).label = "enter  Close"

    def _stage_line(self, stage: Stage, finished: bool) -> Content:
        name = fit(text(stage.step.stage), max(14, *map(len, self.job.stages)))
        if finished or stage.fraction == 1:
            return Content.assemble(("✓ ", GOOD), name, " ", plain_bar(1, _BAR, "$success"))
        running, left = self.job.state == "running", stage.seconds_left()
        notes: list[Content | str] = [
            "" if stage.fraction is None else wording.percent(stage.fraction),
            f"{int(left // 60)}:{int(left % 60):02} left" if running and left is not None else "",
            text(stage.step.detail, MUTED),
        ]
        mark = ("▸ ", CHOSEN) if running else ("✗ ", WARNING)
        return Content.assemble(mark, name, " ", plain_bar(stage.fraction or 0, _BAR, CHOSEN), " ", dotted(notes))
