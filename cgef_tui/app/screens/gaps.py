"""The tags that are poorly covered, and who knows one of them."""

from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widgets import Static

from cgef_model.results import Node
from cgef_model.times import iso_date
from cgef_tui import wording
from cgef_tui.app.keys import key
from cgef_tui.app.screens.backlog import BacklogScreen
from cgef_tui.app.screens.page import BACK, EXPLORE, Page
from cgef_tui.app.widgets.cells import MUTED, PERSON, TAG, WARNING, dotted, paragraphs, person_node, plain_bar, text
from cgef_tui.app.widgets.table import Column, Table

if TYPE_CHECKING:
    from cgef_model.routing.experts import Experts, SubjectExpert
    from cgef_model.routing.gaps import Gap, Gaps


class GapsScreen(Page):
    section = "gaps"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "experts", "Who knows it", "List the people who know the highlighted tag", show=True),
        key("b", "backlog", "Its backlog", "Work through the highlighted tag's backlog", show=True),
        BACK,
    ]

    def body(self) -> ComposeResult:
        self.table: Table[Gap] = Table(
            [
                Column("tag", lambda gap: text(gap.tag, TAG), 22),
                Column("unanswered", lambda gap: f"{gap.unanswered:,} of {gap.questions:,}", 12, right=True),
                Column(
                    "", lambda gap: plain_bar(gap.unanswered / max(gap.questions, 1), 12, "$warning"), 12, needs=100
                ),
                Column("people", lambda gap: f"{gap.people:,}", 6, right=True),
                Column(" problem", lambda gap: text(gap.summary).pad_left(1)),
            ],
            node=lambda gap: Node("question", 0, gap.tag, gap.url),  # for its link; a tag is never explored
        )
        with Vertical(classes="pane") as pane:
            pane.border_title = "Gaps"
            yield self.table
            yield Static(id="reason")
            yield Static(id="footnote")

    def reload(self) -> None:
        self.table.show((), self.table.index, "Looking at every tag…")
        self.load(lambda reader: reader.gaps(), self._show, lambda why: self.table.show((), empty=text(why, WARNING)))

    def _show(self, gaps: "Gaps") -> None:
        notices = [text(f"! {notice}", WARNING) for notice in gaps.notices]
        # With a notice, an empty list does not mean that all is well.
        self.table.show(gaps.gaps, empty=paragraphs(notices) or "No tag has a gap.")
        key_to_table = (
            f"Across the site, {gaps.unanswered:,} of {wording.count(gaps.questions, 'open question')} are unanswered. "
            f"People: those with a good answer there who were seen in the last {gaps.away_days:g} days of the data."
        )
        self.query_one("#footnote", Static).update(paragraphs([text(key_to_table, MUTED), *notices * bool(gaps.gaps)]))
        self.query_one(".pane").border_title = dotted(["Gaps", wording.count(len(gaps.gaps), "tag")])
        self.show_problem()

    @on(Table.Moved)
    def show_problem(self) -> None:
        """In full, since a row cuts it short."""
        gap = self.table.current
        self.query_one("#reason", Static).update(text(f"↳ {gap.tag}: {gap.summary}", "italic") if gap else "")

    def action_experts(self) -> None:
        if self.table.current:
            self.app.push_screen(TagScreen(self.table.current.tag))

    def action_backlog(self) -> None:
        if self.table.current:
            self.app.get_screen("backlog", BacklogScreen).filter_by_tag(self.table.current.tag)
            self.app.action_section("backlog")


class TagScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [EXPLORE, BACK]

    def __init__(self, tag: str) -> None:
        super().__init__()
        self.tag = tag
        self.table: Table[SubjectExpert] = Table(
            [
                Column("name", lambda each: text(f"● {each.expert.name}", PERSON), 22),
                Column("good", lambda each: f"{each.well_received:,}", 4, right=True),
                Column("last answer", lambda each: text(iso_date(each.last_answer), MUTED), 11),
                Column("", lambda each: text("left" if each.left else "", WARNING), 4),
                Column("best answer", lambda each: each.best.question.title),
            ],
            node=lambda each: person_node(each.expert),
            classes="pane",
        )

    def body(self) -> ComposeResult:
        self.table.border_title = dotted(["Who knows", text(self.tag, TAG)])
        yield self.table

    def reload(self) -> None:
        self.load(lambda reader: reader.experts_on(self.tag), self._show)

    def _show(self, found: "Experts") -> None:
        self.table.show(found.experts, self.table.index, "Nobody has an accepted or upvoted answer under this tag.")
