"""The ranking: a row for each suggested person, the highlighted one's reason, and any notices."""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from cgef_model.results import Suggestion, Suggestions
from cgef_tui import wording
from cgef_tui.app.widgets.cells import MUTED, WARNING, frame, paragraphs, part_legend, person_node, split_bar, text
from cgef_tui.app.widgets.table import Column, Table

_ROOMY = 70  # from this width, each row has its reason beneath it


class Experts(Vertical):
    def __init__(self) -> None:
        super().__init__(id="experts-pane", classes="pane")
        self.table: Table[Suggestion] = Table((), node=lambda each: person_node(each.expert), id="experts")
        self.suggestions: Suggestions | None = None

    def compose(self) -> ComposeResult:
        yield self.table
        yield Static(id="reason")
        yield Static(id="notices")

    def show(self, suggestions: Suggestions | None, notices: Sequence[str] = (), empty: Content | str = "") -> None:
        self.suggestions = suggestions
        experts = suggestions.experts if suggestions else ()
        self._lay_out()
        self.table.show(experts, empty=empty)
        frame(self, subtitle=part_legend(experts[0].parts if experts else ()))
        strip = self.query_one("#notices", Static)
        if notices or strip.display:
            strip.update(paragraphs(text(f"! {notice}", WARNING) for notice in notices))
            strip.display = bool(notices)
        self.show_reason()

    def extend(self, more: Sequence[Suggestion]) -> None:
        if self.suggestions and more:
            self.suggestions = replace(self.suggestions, experts=(*self.suggestions.experts, *more))
            self._lay_out()
            self.table.extend(more)

    def show_reason(self) -> None:
        current, reason = self.table.current, self.query_one("#reason", Static)
        reason.display = current is not None and self.table.detail is None
        reason.update(text(f"↳ {current.reason}", "italic") if current else "", layout=False)

    def on_resize(self) -> None:
        self._lay_out()
        self.table.show(self.table.items, self.table.index, self.table.message)
        self.show_reason()

    def _lay_out(self) -> None:
        if not (self.suggestions and self.suggestions.experts):
            return
        experts, until, roomy = self.suggestions.experts, self.suggestions.data_until, self.size.width >= _ROOMY
        places = {each.expert.user_id: place for place, each in enumerate(experts, 1)}
        longest = max(each.strength for each in experts) or 1
        # Strengths fall off fast, and on a linear scale most bars would be too short to show their parts.
        bar = 20 if roomy else 10
        self.table.detail = (lambda each: text(each.reason, MUTED).pad_left(3)) if roomy else None
        self.table.columns = [
            Column("", lambda each: text(str(places[each.expert.user_id]), MUTED), 2, right=True),
            Column("name", lambda each: text(each.expert.name, "bold")),
            Column("match", lambda each: split_bar(sqrt(each.strength / longest), each.parts, bar), bar),
            Column("" if experts[0].chance is None else "chance", wording.match, 6, right=True),
            Column("answers", lambda each: f"{each.expert.answers:,}", 7, right=True, needs=_ROOMY - 2),
            Column("good", lambda each: wording.received(each.expert), 4, right=True),
            Column("last ans.", lambda each: wording.ago(each.expert.last_answer, until), 9, right=True),
        ]
