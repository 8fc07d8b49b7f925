"""Work through the unanswered questions by keyboard."""

from collections.abc import Callable
from dataclasses import dataclass, replace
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
from cgef_model.routing.results import Backlog, BacklogItem, BacklogOptions
from cgef_model.routing.wording import backlog_summary
from cgef_model.store.notes import Notes
from cgef_tui.app.desk import Desk
from cgef_tui.app.keys import key
from cgef_tui.app.memory import Typed
from cgef_tui.app.screens.page import BACK, Page
from cgef_tui.app.screens.picker import Picker
from cgef_tui.app.screens.why import WhyScreen
from cgef_tui.app.widgets.backlog_table import backlog_table
from cgef_tui.app.widgets.cells import (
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

BATCH = 500  # newest questions ranked at first, which keeps a large site quick
AGES: dict[str, tuple[float, float | None]] = {
    "": (0, None),
    "waited over a week": (7, None),
    "last 30 days": (0, 30),
    "last 90 days": (0, 90),
    "last year": (0, 365),
}


class Superseded(CgefError):
    """Stops a ranking whose options have since changed."""


@dataclass(frozen=True)
class Deed:
    """Something done to one question, with the way to take it back."""

    question_id: int
    words: str
    do: Callable[[Notes], object]
    undo: Callable[[Notes], object]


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
        key("t", "choose_tag", "Tag", "Filter by tag"),
        key("w", "next_age", "Age", "Filter by how long the questions have waited"),
        key("plus", "cap(1)", "Raise cap", "Allow one more request for each person"),
        key("minus", "cap(-1)", "Lower cap", "Allow one request fewer for each person"),
        key("M", "more", "More", f"Take in {BATCH} older questions"),
        replace(BACK, show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.options = BacklogOptions(limit=BATCH)
        self.age = ""
        self.backlog: Backlog | None = None
        self.skipped: set[int] = set()
        self.deeds: list[Deed] = []
        self.drafted: dict[int, Expert] = {}
        self.is_planning = False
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
                    self.options, self.age, self.backlog = BacklogOptions(limit=BATCH), "", None
                    self.skipped, self.deeds, self.drafted = set(), [], {}
            self._desk, self._copy_of = Desk(self.app.desk.site, self.app.opener), self.app.desk
        self._plan()

    def filter_by_tag(self, tag: str | None) -> None:
        if tag is not None:
            self._change(replace(self.options, tags=(tag,) if tag else ()))

    def _change(self, options: BacklogOptions) -> None:
        self.options, self.backlog = options, None
        if self._desk:
            self._plan()

    def _plan(self, stay_on: int | None = None, advance: bool = False) -> None:
        options, desk, skipped, loop_call = self.options, self._desk, frozenset(self.skipped), self.call_later
        self.is_planning = True
        self.query_one("#list").border_title = dotted(["Backlog", text(" ".join(options.tags), TAG), self.age])
        if self.backlog is None:
            self._show_nothing(text("Finding the unanswered questions…", MUTED))

        def progress(step: Step) -> None:
            if self.options != options or self._desk is not desk:
                raise Superseded
            if step.done % 20 == 0:
                loop_call(self._show_progress, step)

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
        ids = [item.question.id for item in backlog.items]
        self.table.show(backlog.items, ids.index(stay_on) if stay_on in ids else 0, "No question is waiting here.")
        if advance or (stay_on not in ids and ids and not backlog.items[0].experts):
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
        self.query_one("#list").border_subtitle = f"{self.table.index + 1} of {len(self.table.items)}" if item else ""
        if item:
            self.load(
                lambda reader: (reader.thread(item.question.id).excerpt, _draft(reader, item)),
                lambda more: self.card.show_more(*more),
                group="card",
            )

    @property
    def target(self) -> Node | None:
        return self.table.target

    def _proposed(self) -> Expert | None:
        """Nobody while the list is being remade, so that a key never acts on someone who was not on show."""
        item = self.table.current
        if item and not item.experts and not self.is_planning:
            self.notify(f"Nobody is proposed here: {item.unassigned}.", timeout=2, markup=False)
        return item.experts[0].expert if item and item.experts and not self.is_planning else None

    def _do(self, deed: Deed, advance: bool) -> None:
        self._write(deed.do, lambda: self.deeds.append(deed), deed.question_id, advance)
        self._say(f"{deed.words} Press z to undo.")

    def _write(self, change: Callable[[Notes], object], then: Callable[[], object], at: int, advance: bool) -> None:
        def written(_: object) -> None:
            then()
            self.app.revision = self.revision = self.app.revision + 1
            self._plan(at, advance)

        def failed(problem: str) -> None:
            self.is_planning = False
            self.app.clear_notifications()
            self.app.complain(problem)

        self.is_planning = True
        self.load(lambda reader: change(Notes(reader.site)), written, failed, group=None)

    def _say(self, words: str) -> None:
        self.app.clear_notifications()
        self.notify(words, timeout=3, markup=False)

    def action_asked(self) -> None:
        item = self.table.current
        if item is None or self.is_planning:
            return
        # The assignment may have moved on since the draft was copied, and the request went to whoever it names.
        if expert := self.drafted.pop(item.question.id, None) or self._proposed():
            id, title = item.question.id, item.question.title
            deed = Deed(
                id,
                f"Marked {expert.name} as asked.",
                lambda notes: notes.ask(id, expert.user_id, expert.name, title),
                lambda notes: notes.unask(id, expert.user_id),
            )
            self._do(deed, advance=True)

    def action_mute(self) -> None:
        if self.table.current and (expert := self._proposed()):
            self.drafted = {id: each for id, each in self.drafted.items() if each != expert}
            deed = Deed(
                self.table.current.question.id,
                f"Muted {expert.name} everywhere.",
                lambda notes: notes.mute(expert.user_id, expert.name),
                lambda notes: notes.unmute(expert.user_id),
            )
            self._do(deed, advance=False)

    def action_skip(self) -> None:
        if self.table.current and not self.is_planning:
            id = self.table.current.question.id
            skipping = id not in self.skipped

            def toggle(_: Notes) -> None:
                self.skipped ^= {id}

            self._do(Deed(id, "Skipped until you quit." if skipping else "Taken up again.", toggle, toggle), skipping)

    def action_undo(self) -> None:
        if not self.deeds:
            self._say("There is nothing to undo.")
        elif not self.is_planning:
            deed = self.deeds[-1]
            self._write(deed.undo, self.deeds.pop, deed.question_id, advance=False)
            self._say(f"Undone: {deed.words}")

    def action_draft(self) -> None:
        if (item := self.table.current) and (expert := self._proposed()):
            self.drafted[item.question.id] = expert
            self.load(lambda reader: reader.draft(item.query, item.experts[0]), self.app.copy_draft, group="draft")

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
        labels = list(AGES)
        self.age = labels[(labels.index(self.age) + 1) % len(labels)]
        self._change(replace(self.options, min_age=AGES[self.age][0], max_age=AGES[self.age][1]))

    def action_cap(self, step: int) -> None:
        self.options = replace(self.options, per_expert=max(self.options.per_expert + step, 1))
        self._plan()

    def action_more(self) -> None:
        self.options = replace(self.options, limit=len(self.table.items) + BATCH)
        self._plan()


def _draft(reader: "Reader", item: BacklogItem) -> "Draft | None":
    return reader.draft(item.query, item.experts[0]) if item.experts else None
