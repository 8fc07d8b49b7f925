"""The open site: its data, its model's training, and how good its suggestions are."""

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from cgef_model.errors import CgefError
from cgef_model.store.model_card import ModelCard
from cgef_model.store.site import Site, list_sites, make_current
from cgef_model.times import iso_date
from cgef_tui import wording
from cgef_tui.app.keys import key
from cgef_tui.app.screens.page import BACK, Page
from cgef_tui.app.screens.picker import Picker
from cgef_tui.app.widgets.cells import CHOSEN, MUTED, WARNING, dotted, fit, paragraphs, plain_bar, text
from cgef_tui.app.widgets.chart import Curve
from cgef_tui.app.widgets.table import Column
from cgef_tui.summaries import site_counts

if TYPE_CHECKING:
    from cgef_model.evaluation.report import ReplayReport
    from cgef_model.sites import SiteInfo

_GRAPH_ALONE = "The curves are of the graph alone, validated on older questions."


class SiteScreen(Page):
    section = "site"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("s", "switch", "Switch", "Switch to another site", show=True),
        key("i", "app.ingest", "Ingest", "Read a dump", show=True),
        key("y", "app.job('sync')", "Sync", "Sync with the Stack Exchange API", show=True),
        key("t", "app.job('train')", "Train", "Train the model again", show=True),
        key("e", "app.job('evaluate')", "Evaluate", "Evaluate the model on this site's own history", show=True),
        replace(BACK, show=False),
        Binding("j", "scroll(1)", "Down", show=False),
        Binding("k", "scroll(-1)", "Up", show=False),
    ]

    def body(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(id="data", classes="pane")
            with Vertical(id="model", classes="pane"):
                yield Static(id="card")
                with Horizontal(id="curves"):
                    yield Curve(id="loss")
                    yield Curve(id="mrr")
            yield Static(id="evaluation", classes="pane")

    def on_screen_resume(self) -> None:
        self._load_evaluation()  # another process may have made one, which changes neither facts nor model

    def reload(self) -> None:
        self.load(lambda reader: reader.info(), self._show_info, self._show_problem)
        self._load_evaluation()

    def _load_evaluation(self) -> None:
        pane = self.query_one("#evaluation", Static)
        pane.border_title = "Latest evaluation"
        self.load(
            lambda reader: reader.evaluation(),
            lambda report: pane.update(_evaluation(report)),
            lambda problem: pane.update(text(problem, WARNING)),
            "evaluation",
        )

    def _show_problem(self, problem: str) -> None:
        self.query_one("#data", Static).update(text(problem, WARNING))
        self.query_one("#data").border_title = text(self.app.desk.site.name if self.app.desk else "")
        self.query_one("#model").display = False

    def _show_info(self, info: "SiteInfo") -> None:
        data, card = self.query_one("#data", Static), info.model
        data.border_title = dotted(
            [info.site, info.host or "no address, so no links" if info.host != info.site else ""]
        )
        age = wording.data_age(info.data_until, catching_up=info.catching_up)
        data.update(paragraphs([text(site_counts(info)), text(age, WARNING if info.catching_up else "bold")]))

        self.query_one("#model").display = True
        self.query_one("#model").border_title = dotted(["Model", *(_provenance(card) if card else ())])
        self.query_one("#curves").display = bool(card and card.curve)
        if card is None:
            self.query_one("#card", Static).update(
                text(info.model_problem or "None yet. Press t to train one.", WARNING)
            )
            return
        held_out = wording.held_out_sentence(card.held_out) if card.held_out else "Too few questions were held out."
        since = card.settings.get("since")
        window = f"It learned only from questions asked since {iso_date(since)}." if since else ""
        scope = _GRAPH_ALONE if card.curve and card.model == "full" else ""
        self.query_one("#card", Static).update(paragraphs([text(f"{held_out} {window}"), text(scope, MUTED)]))
        if card.curve:
            losses, mrrs = [each.loss for each in card.curve], [each.held_out_mrr for each in card.curve]
            epochs = wording.count(len(losses), "epoch")
            self.query_one("#loss", Curve).show(losses, f"{losses[0]:.2f}", f"loss, {epochs}", f"{losses[-1]:.2f}")
            self.query_one("#mrr", Curve).show(
                mrrs, f"{mrrs[0]:.2f}", f"validation MRR, best {max(mrrs):.2f}", f"{mrrs[-1]:.2f}"
            )

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)

    def action_switch(self) -> None:
        columns: list[Column[tuple[Site, str]]] = [
            Column("", lambda row: text(row[0].name, "bold")),
            Column("", lambda row: text(row[1], MUTED), 32, right=True),
        ]
        picker = Picker("Switch site", columns, lambda words: asyncio.to_thread(_sites, words), "No site matches.")
        self.app.push_screen(picker, self._switch)

    def _switch(self, row: tuple[Site, str] | None) -> None:
        if row:
            self.app.open_site(row[0])
            self.load(lambda reader: make_current(row[0]), lambda _: None, group=None)


def _sites(words: str) -> list[tuple[Site, str]]:
    from cgef_model.sites import site_info

    rows = []
    for site in (each for each in list_sites() if words.lower() in each.name):
        try:
            info = site_info(site)
            rows.append((site, f"{wording.count(info.questions, 'question')} to {iso_date(info.data_until)}"))
        except CgefError:
            rows.append((site, "cannot be read"))
    return rows


def _provenance(card: ModelCard) -> list[str]:
    return [card.model, f"trained {iso_date(card.trained_at)}", f"on data to {iso_date(card.data_until)}"]


def _evaluation(report: "ReplayReport | None") -> Content:
    from cgef_model.evaluation.report import CGEF

    if report is None:
        return text("None yet. Press e to replay the site's newest questions, beside four simple lists.", MUTED)
    fresh, stale = report.fresh.answered, report.stale.answered
    lines = [_row(text("", MUTED), "fresh data: hit@5", "MRR", "stale data: hit@5", "MRR").stylize(MUTED)]
    for name in fresh.rankers:
        cells: list[Content | str] = []
        for figures in (fresh.rankers[name], stale.rankers[name]):
            hits = figures.hit_at_5.mean
            cells.append(plain_bar(hits, 13, CHOSEN if name == CGEF else "$primary") + f"{wording.percent(hits):>5}")
            cells.append(f"{figures.mrr.mean:.3f}" if figures.mrr else "-")
        lines.append(_row(text(name), *cells).stylize("bold" if name == CGEF else ""))
    scope = (
        f"{wording.count(fresh.questions, 'answered question')} from {iso_date(report.cut)} to "
        f"{iso_date(report.data_until)}; the {report.model} model; evaluated {iso_date(report.evaluated_at)}."
    )
    return paragraphs([text(report.summary), *lines, text(scope, MUTED)])


def _row(name: Content, *cells: Content | str) -> Content:
    fitted = (fit(Content.assemble(cell), width, right=True) for cell, width in zip(cells, (18, 6, 21, 6), strict=True))
    return fit(name, 17) + Content().join(fitted)
