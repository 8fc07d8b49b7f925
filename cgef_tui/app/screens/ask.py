"""Type a question, see the experts, and see why."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input

from cgef_model.results import RankBy, Suggestion
from cgef_model.store.site import Site
from cgef_tui.app.keys import key
from cgef_tui.app.memory import Typed, earlier_questions, remember_question
from cgef_tui.app.screens.page import Page
from cgef_tui.app.widgets.boxes import Box, TagBox
from cgef_tui.app.widgets.cells import MUTED, WARNING, dotted, frame, paragraphs, text
from cgef_tui.app.widgets.experts import Experts
from cgef_tui.app.widgets.table import Column, Table
from cgef_tui.app.widgets.why import Why

if TYPE_CHECKING:
    from cgef_tui.app.reader import Ranked
    from cgef_tui.app.sitting import Deed

ACTIVE_WITHIN = (None, 365, 90, 30)  # days
_INVITATION = paragraphs(
    [
        text("Type a question, and the people who could answer it appear here."),
        Content(" "),
        text(
            "Letter and number keys work outside the boxes: press Enter or Escape first, then 2 for the backlog.", MUTED
        ),
    ]
)
_KEY_TO_PICTURE = (
    ("The picture of why", "bold"),
    ("Your question resembles past questions. An expert answered some of them, or has shared", MUTED),
    ("other questions with the people who did. Each such path adds to the score.", MUTED),
)


class TitleBox(Box):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "To the experts"),
        Binding("tab", "app.focus_next", "Tags"),
        Binding("up", "screen.recall(1)", "Earlier"),
        Binding("down", "screen.recall(-1)", "Later", show=False),
    ]


class AskScreen(Page):
    section = "ask"
    AUTO_FOCUS = "#title"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "why", "Why", "See why the highlighted expert is suggested", show=True),
        key("slash", "edit('title')", "Edit", "Edit the question", show=True),
        key("t", "edit('tags')", "Tags", "Edit the tags; Tab takes a completion"),
        key("n", "new", "New", "Start a new question"),
        key("r", "earlier", "Recall", "Recall an earlier question"),
        key("s", "similar", "Similar", "List similar past questions", show=True),
        key("p", "profile", "Profile", "See the highlighted expert's profile", show=True),
        key("f", "toggle_fit", "By fit", "Rank by subject alone, or by the chance of an answer", show=True),
        key("w", "next_window", "Active", "Keep only people active within 365, 90 or 30 days"),
        key("d", "draft", "Draft", "Copy a message that asks the highlighted expert"),
        key("a", "asked", "Asked", "Mark the highlighted expert as asked about the linked question"),
        key("z", "undo", "Undo", "Undo the last asked"),
        key("escape", "leave", "Experts", "Go to the list of experts"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.title_box = TitleBox(placeholder="Type a title, or paste a link", select_on_focus=False, id="title")
        self.tag_box = TagBox(id="tags")
        self.experts = Experts()
        self.why = Why(self.experts)
        self.by: RankBy = "chance"
        self.active_within: int | None = None
        self.ranked: Ranked | None = None
        self._recallable: list[Typed] = []  # what was being typed, then the earlier questions
        self._recalled = 0
        self._requests: dict[Site | None, list[Deed]] = defaultdict(list)

    def body(self) -> ComposeResult:
        self.title_box.border_title, self.tag_box.border_title = "Question", "Tags"
        with Horizontal(id="boxes"):
            yield self.title_box
            yield self.tag_box
        yield self.why

    def on_mount(self) -> None:
        self._show_nothing(_INVITATION)

    @property
    def typed(self) -> Typed:
        return Typed(self.title_box.value.strip(), self.tag_box.value.strip())

    @property
    def _site(self) -> Site | None:
        return self.app.desk.site if self.app.desk else None

    def fill_in(self, typed: Typed | None) -> None:
        if typed:
            self.title_box.set_text(typed.title)
            self.tag_box.set_text(typed.tags)

    def reload(self) -> None:
        self.load(lambda reader: reader.tags(), self._offer_tags, lambda problem: None, "tags")
        self.rank(keep_place=True)

    @on(Input.Changed)
    def retyped(self) -> None:
        if self.tag_box.has_focus:
            self.tag_box.border_subtitle = text(" ".join(self.tag_box.completer.matches(self.tag_box.value)[:8]))
        self.rank()

    @on(Input.Blurred)
    def left_box(self, event: Input.Blurred) -> None:
        self.tag_box.border_subtitle = ""
        if event.input is self.tag_box and self.tag_box.completer.completed(self.tag_box.value):
            self.rank()  # a tag that was left half typed now counts as it stands

    @on(Input.Submitted)
    def submitted(self) -> None:
        self.tag_box.complete()
        self.action_leave()

    def rank(self, keep_place: bool = False) -> None:
        typed = self.typed._replace(tags=self.tag_box.settled.strip())
        by, days, current = self.by, self.active_within, self.experts.table.current
        user_id = current.expert.user_id if current and keep_place else None
        self.workers.cancel_group(self, "why")
        if typed.title and not self.app.info:
            self._show_nothing(text("Opening the site…", MUTED))
        self.load(lambda reader: reader.rank(typed, by, days, user_id), self._show, self._show_problem)

    @on(Table.Moved)
    def explain(self, event: Table.Moved) -> None:
        ranked, current = self.ranked, self.experts.table.current
        if event.table is self.experts.table and ranked and current:
            self.experts.show_reason()
            self.load(
                lambda reader: reader.explain(ranked.query, current.expert.user_id, ranked.by),
                lambda explanation: self.why.show(ranked.query.title, explanation),
                lambda problem: self.why.show("", None, text(problem, WARNING)),
                "why",
            )

    @on(Table.Ended)
    def lengthen(self, event: Table.Ended) -> None:
        ranked, days, have = self.ranked, self.active_within, len(self.experts.table.items)

        def show(more: Sequence[Suggestion]) -> None:
            if self.ranked is ranked and len(self.experts.table.items) == have:
                self.experts.extend(more)

        if event.table is self.experts.table and ranked:
            self.load(lambda reader: reader.more(ranked, days, have), show, lambda problem: None, "more")

    def _offer_tags(self, tags: list[str]) -> None:
        self.tag_box.completer.tags = tags
        self.tag_box.placeholder = "optional" if tags else "none on this site"

    def _show(self, ranked: "Ranked | None") -> None:
        if ranked is None:
            self._show_nothing(_INVITATION)
            return
        self.workers.cancel_group(self, "why")  # it may have started on the old list while this one was being made
        self.ranked = ranked
        self._caption(ranked.query.title if ranked.question else "")
        self.experts.show(ranked.suggestions, ranked.notices)
        self.experts.table.point_at(ranked.place)
        self.experts.show_reason()
        self.why.show(ranked.query.title, ranked.explanation)

    def _show_problem(self, problem: str) -> None:
        self._show_nothing(text(problem, WARNING))

    def _show_nothing(self, message: Content) -> None:
        self.workers.cancel_group(self, "why")
        self.ranked = None
        self._caption("")
        self.experts.show(None, empty=message)
        heading, *rest = (text(*line) for line in _KEY_TO_PICTURE)
        self.why.show("", None, paragraphs([heading, Content(" "), Content(" ").join(rest)]))

    def _caption(self, linked_title: str) -> None:
        frame(self.title_box, dotted(["Question", linked_title]))
        window = f"active within {self.active_within} days" if self.active_within else ""
        order = "by fit: subject alone" if self.by == "fit" else ""
        frame(self.experts, dotted(["Experts", order, window]))

    def _remember(self) -> None:
        if self.typed.title and self.app.desk:
            remember_question(self.app.desk.site, self.typed)

    def action_leave(self) -> None:
        self._remember()
        self._recalled = 0
        self.set_focus(self.experts.table)

    def action_edit(self, box: str) -> None:
        self.set_focus(self.query_one(f"#{box}"))

    def action_new(self) -> None:
        self._remember()
        self.fill_in(Typed(""))
        self.action_edit("title")

    def action_recall(self, step: int) -> None:
        if not self._recalled and self.app.desk:
            self._recallable = list(dict.fromkeys([self.typed, *earlier_questions(self.app.desk.site)]))
        if self._recalled + step < 0:
            self.action_leave()
        elif self._recalled + step < len(self._recallable):
            self._recalled += step
            self.fill_in(self._recallable[self._recalled])

    def action_earlier(self) -> None:
        from cgef_tui.app.screens.picker import Picker

        earlier = earlier_questions(self.app.desk.site) if self.app.desk else []

        async def search(words: str) -> list[Typed]:
            return [each for each in earlier if words.casefold() in " ".join(each).casefold()]

        columns: list[Column[Typed]] = [Column("", lambda each: dotted([each.title, text(each.tags, MUTED)]))]
        self.app.push_screen(Picker("Earlier questions", columns, search, "No earlier question matches."), self.fill_in)

    def action_why(self) -> None:
        from cgef_tui.app.screens.why import WhyScreen

        current = self.experts.table.current
        if self.why.picture.is_on_screen:
            self.set_focus(self.why.paths)
        elif self.ranked and current:
            self.app.push_screen(WhyScreen(self.ranked.query, current.expert.user_id, self.ranked.by))

    def action_profile(self) -> None:
        if self.experts.table.target:
            self.app.explore(self.experts.table.target)

    def action_similar(self) -> None:
        from cgef_tui.app.screens.question import SimilarScreen

        if self.ranked:
            self.app.push_screen(SimilarScreen(self.ranked.query.title, self.ranked.suggestions.similar))

    def action_toggle_fit(self) -> None:
        self.by = "fit" if self.by == "chance" else "chance"
        self.rank()

    def action_next_window(self) -> None:
        self.active_within = ACTIVE_WITHIN[(ACTIVE_WITHIN.index(self.active_within) + 1) % len(ACTIVE_WITHIN)]
        self.rank()

    def action_draft(self) -> None:
        ranked, current = self.ranked, self.experts.table.current
        if ranked and current:
            self.load(lambda reader: reader.draft(ranked.query, current), self.app.copy_draft, group="draft")

    def action_asked(self) -> None:
        from cgef_tui.app.sitting import asking

        ranked, current = self.ranked, self.experts.table.current
        if ranked and current and ranked.question:
            self._write(asking(ranked.question, current.expert))
        elif current:
            self.notify("A request is about a question on the site. Paste its link or id in place of the title.")

    def action_undo(self) -> None:
        if requests := self._requests[self._site]:
            self._write(requests[-1], undo=True)
        else:
            self.notify("There is nothing to undo.")

    def _write(self, deed: "Deed", *, undo: bool = False) -> None:
        from cgef_model.store.notes import Notes

        requests = self._requests[self._site]

        def written(_: object) -> None:
            requests[:] = [each for each in requests if each is not deed] if undo else [*requests, deed]
            self.notify(deed.outcome(undo), markup=False)
            self.app.notes_changed()

        self.load(lambda reader: (deed.undo if undo else deed.do)(Notes(reader.site)), written, group=None)
