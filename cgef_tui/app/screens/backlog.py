"""Work through the unanswered questions by keyboard."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widgets import Static

from cgef_model.errors import CgefError
from cgef_model.progress import Step
from cgef_model.results import Expert, Node
from cgef_model.routing.results import Backlog, BacklogItem
from cgef_model.routing.wording import backlog_summary
from cgef_model.store.notes import Notes
from cgef_tui.app.desk import Desk
from cgef_tui.app.keys import key
from cgef_tui.app.memory import Typed
from cgef_tui.app.screens.page import BACK, Page
from cgef_tui.app.screens.picker import Picker
from cgef_tui.app.screens.why import WhyScreen
from cgef_tui.app.sitting import BATCH, Deed, Sitting, asking
from cgef_tui.app.widgets.backlog_table import backlog_table
from cgef_tui.app.widgets.cells import (
    GOOD,
    MUTED,
    TAG,
    WARNING,
    dotted,
    paragraphs,
    person_node,
    text,
)
from cgef_tui.app.widgets.request_card import RequestCard
from cgef_tui.app.widgets.table import Column, Table

if TYPE_CHECKING:
    from cgef_model.routing.drafts import Draft
    from cgef_tui.app.reader import Reader

Result = TypeVar("Result")


class Superseded(CgefError):
    """Stops a ranking whose options have since changed."""


class BacklogScreen(Page):
    section = "backlog"
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "why", "Why", "See why this person is proposed", show=True),
        key("d", "draft", "Draft", "Copy the draft", show=True),
        key("a", "asked", "Asked", "Mark this person as asked, and go to the next question", show=True),
        key("s", "skip", "Skip", "Skip this question for now, or take it up again", show=True),
        key("m", "mute", "Mute", "Mute this person, and propose someone else", show=True),
        key("z", "undo", "Undo", "Undo the last asked, skip or mute", show=True),
        key("o", "open", "Open", "Open the question in the browser", show=True),
        key("O", "open_reach", "Reach", "Open the place where the draft would reach them"),
        key("n", "next", "Next", "Go to the next question with a proposal"),
        key("e", "explore", "Question", "Read the question, and see similar ones"),
        key("p", "profile", "Profile", "See the proposed person's profile"),
        key("r", "others", "Others", "Rank everyone for this question"),
        key("b", "toggle_order", "Order", "Put the best matches first, or the newest"),
        key("t", "choose_tag", "Tag", "Filter by tag"),
        key("w", "next_age", "Age", "Filter by how long the questions have waited"),
        key("plus", "cap(1)", "Raise cap", "Allow one more request for each person"),
        key("minus", "cap(-1)", "Lower cap", "Allow one request fewer for each person"),
        key("M", "more", "More", f"Take in {BATCH} older questions"),
        replace(BACK, show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.sitting = Sitting()
        self.backlog: Backlog | None = None
        self.is_planning = False
        self.said = ""
        self.table = backlog_table()
        self.card = RequestCard(classes="pane")
        self._desk: Desk | None = None
        self._copy_of: Desk | None = None

    def body(self) -> ComposeResult:
        with Container(classes="pair"):
            with Vertical(id="list", classes="pane"):
                yield self.table
                yield Static(id="footnote")
            yield self.card

    def on_unmount(self) -> None:
        if self._desk:
            self._desk.close()

    async def read(self, work: Callable[["Reader"], Result]) -> Result:
        """On a desk of its own, so that a long ranking never holds up the other screens."""
        assert self._desk
        return await self._desk.call(work)

    def reload(self) -> None:
        if self.app.desk and self._copy_of is not self.app.desk:
            if self._desk:
                self._desk.close()
                if self._desk.site != self.app.desk.site:
                    self.sitting, self.backlog = Sitting(), None
                    self._say("")
            self._desk, self._copy_of = Desk(self.app.desk.site, self.app.opener), self.app.desk
        self._plan()

    def filter_by_tag(self, tag: str | None) -> None:
        if tag is not None:
            self.sitting.options, self.backlog = replace(self.sitting.options, tags=(tag,) if tag else ()), None
            if self._desk:
                self._plan()

    def _plan(self, stay_on: int | None = None, advance: bool = False) -> None:
        sitting, desk = self.sitting, self._desk
        options, skipped = sitting.options, frozenset(sitting.skipped)
        self.is_planning = True
        order = "newest first" if sitting.strengths is None else "best match first"
        self.query_one("#list").border_title = dotted(
            ["Backlog", text(" ".join(options.tags), TAG), sitting.age, order]
        )
        if self.backlog is None:
            self._show_nothing(text("Finding the unanswered questions…", MUTED))

        reported = -1.0

        def progress(step: Step) -> None:
            if replace(sitting.options, per_expert=options.per_expert) != options or self._desk is not desk:
                raise Superseded
            nonlocal reported
            if step.done // 20 != reported:
                reported = step.done // 20
                self.call_later(self._show_progress, step)

        self.load(
            lambda reader: reader.backlog(options, skipped, progress),
            lambda backlog: self._show(backlog, stay_on, advance),
            lambda problem: self._show_nothing(text(problem, WARNING)),
        )

    def _show_progress(self, step: Step) -> None:
        if self.is_planning:
            self.query_one("#footnote", Static).update(text(f"Ranking {step.done:,} of {step.total:,}…", MUTED))

    def _show_nothing(self, message: Content) -> None:
        self.table.show((), empty=message)
        self.query_one("#footnote", Static).update("")
        self.show_card()

    def _show(self, backlog: Backlog, stay_on: int | None, advance: bool) -> None:
        self.backlog, self.is_planning = backlog, False
        stay_on = stay_on or (self.table.current.question.id if self.table.current else None)
        items = self.sitting.ordered(backlog)
        ids = [item.question.id for item in items]
        self.table.show(items, ids.index(stay_on) if stay_on in ids else 0, "No question is waiting here.")
        if advance or (stay_on not in ids and ids and not items[0].experts):
            self.action_next()
        more = " Press M for older ones." if len(ids) == backlog.options.limit else ""
        notices = [text(f"! {notice}", WARNING) for notice in backlog.notices]
        self.query_one("#footnote", Static).update(paragraphs([text(backlog_summary(backlog) + more, MUTED), *notices]))
        self.show_card()

    @on(Table.Moved)
    def show_card(self) -> None:
        item = self.table.current
        self.workers.cancel_group(self, "card")
        self.card.show(item, self.backlog.data_until if self.backlog else 0)
        self._say(self.said)
        if item:
            self.load(
                lambda reader: (reader.thread(item.question.id).excerpt, _draft(reader, item)),
                lambda more: self.card.show_more(*more),
                group="card",
            )

    @property
    def target(self) -> Node | None:
        return self.table.target

    @property
    def _item(self) -> BacklogItem | None:
        """None while the list is being remade, so that a key never acts on someone who was not on show."""
        return None if self.is_planning else self.table.current

    def _proposed(self) -> Expert | None:
        item = self._item
        if item and not item.experts:
            self._say("Nobody is proposed here. r ranks everyone.")
        return item.experts[0].expert if item and item.experts else None

    def _write(self, deed: Deed, *, advance: bool = False, undo: bool = False) -> None:
        deeds = self.sitting.deeds

        def written(_: object) -> None:
            deeds[:] = deeds[:-1] if undo else [*deeds, deed]
            self._say(deed.outcome(undo))
            self.app.revision = self.revision = self.app.revision + 1  # only the other screens are out of date
            self._plan(deed.question_id, advance)

        def failed(problem: str) -> None:
            self.is_planning = False
            self.app.complain(problem)

        self.is_planning = True
        self.load(lambda reader: (deed.undo if undo else deed.do)(Notes(reader.site)), written, failed, group=None)

    def _say(self, words: str) -> None:
        """In the frame, since a toast would cover the next question."""
        self.said = words
        place = f"{self.table.index + 1} of {len(self.table.items)}" if self.table.items else ""
        self.query_one("#list").border_subtitle = dotted([text(words, f"bold {GOOD}"), place])

    def action_asked(self) -> None:
        # The assignment may have moved on since the draft was copied, and the request went to whoever it names.
        if (item := self._item) and (expert := self.sitting.drafted.pop(item.question.id, None) or self._proposed()):
            self._write(asking(item.question, expert), advance=True)

    def action_mute(self) -> None:
        if (item := self._item) and (expert := self._proposed()):
            self._write(self.sitting.muting(item.question, expert))

    def action_skip(self) -> None:
        if item := self._item:
            self._write(self.sitting.skipping(item.question), advance=item.question.id not in self.sitting.skipped)

    def action_undo(self) -> None:
        if not self.sitting.deeds:
            self._say("There is nothing to undo.")
        elif not self.is_planning:
            self._write(self.sitting.deeds[-1], undo=True)

    def action_draft(self) -> None:
        def copy(draft: "Draft") -> None:
            self.app.copy_to_clipboard(draft.text)
            self._say(f"Copied for {draft.expert.name}. O opens where to post it.")

        if (item := self._item) and (expert := self._proposed()):
            self.sitting.drafted[item.question.id] = expert
            self.load(lambda reader: reader.draft(item.query, item.experts[0]), copy, group="draft")

    def action_open_reach(self) -> None:
        if (item := self.table.current) and self._proposed():
            self.load(
                lambda reader: reader.draft(item.query, item.experts[0]).reach_url, self.app.browse, group="reach"
            )

    def action_why(self) -> None:
        if self.table.current and (expert := self._proposed()):
            self.app.push_screen(WhyScreen(self.table.current.query, expert.user_id, "chance"))

    def action_profile(self) -> None:
        if expert := self._proposed():
            self.app.explore(person_node(expert))

    def action_others(self) -> None:
        if self.table.current:
            self.app.ask(Typed(str(self.table.current.question.id)))

    def action_next(self) -> None:
        items, start = self.table.items, self.table.index
        later = (index % len(items) for index in range(start + 1, start + len(items)))
        self.table.action_move(next((index for index in later if items[index].experts), start) - start)

    def action_choose_tag(self) -> None:
        async def search(words: str) -> list[str]:
            every = await self.app.read(lambda reader: reader.tags())
            matches = sorted((tag for tag in every if words.lower() in tag), key=lambda tag: tag != words.lower())
            return matches if words else ["", *every]

        columns: list[Column[str]] = [Column("", lambda tag: text(tag, TAG) if tag else "any tag")]
        self.app.push_screen(Picker("Filter by tag", columns, search, "No tag matches."), self.filter_by_tag)

    def action_next_age(self) -> None:
        self.sitting.next_age()
        self.backlog = None
        self._plan()

    def action_toggle_order(self) -> None:
        self.sitting.strengths = {} if self.sitting.strengths is None else None
        self.backlog = None
        self._plan()

    def action_cap(self, step: int) -> None:
        options = self.sitting.options
        self.sitting.options = replace(options, per_expert=max(options.per_expert + step, 1))
        self._plan()

    def action_more(self) -> None:
        self.sitting.options = replace(self.sitting.options, limit=max(len(self.table.items), BATCH) + BATCH)
        self._plan()


def _draft(reader: "Reader", item: BacklogItem) -> "Draft | None":
    return reader.draft(item.query, item.experts[0]) if item.experts else None
