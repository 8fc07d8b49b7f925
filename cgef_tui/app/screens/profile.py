"""One person: their record, activity, tags, best answers and co-answerers."""

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widgets import Static

from cgef_model.results import Node, PastAnswer
from cgef_model.store.notes import Mute, Notes
from cgef_model.times import iso_date
from cgef_tui import wording
from cgef_tui.app.keys import key
from cgef_tui.app.screens.page import BACK, EXPLORE, Page
from cgef_tui.app.widgets.cells import GOOD, MUTED, PERSON, TAG, WARNING, dotted, person_node, text, votes
from cgef_tui.app.widgets.chart import Chart
from cgef_tui.app.widgets.table import Column, Table

if TYPE_CHECKING:
    from cgef_model.ranking.profile import CoAnswerer, Profile
    from cgef_tui.app.reader import Reader


def _answer_node(answer: PastAnswer) -> Node:
    return Node("question", answer.question.id, answer.question.title, answer.url)


class ProfileScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        EXPLORE,
        key("O", "open_own", "Open profile", "Open this person's profile in the browser", show=True),
        key("m", "toggle_mute", "Mute", "Mute this person, or undo that", show=True),
        BACK,
    ]

    def __init__(self, person: Node) -> None:
        super().__init__()
        self.person = person
        self.mute: Mute | None = None
        self._confirming = False
        self.answers: Table[PastAnswer] = Table(
            [
                Column("", votes, 6, right=True),
                Column("", lambda answer: answer.question.title),
                Column("", lambda answer: text(iso_date(answer.created), MUTED), 10, needs=60),
            ],
            node=_answer_node,
            id="answers",
            classes="pane",
        )
        self.company: Table[CoAnswerer] = Table(
            [
                Column("", lambda each: text(f"● {each.expert.name}", PERSON)),
                Column("", lambda each: text(wording.count(each.shared_questions, "shared question"), MUTED), 21, True),
            ],
            node=lambda each: person_node(each.expert),
            id="company",
            classes="pane",
        )

    def body(self) -> ComposeResult:
        self.answers.border_title, self.company.border_title = "Best answers", "Frequent co-answerers"
        with Vertical(id="heading", classes="pane") as heading:
            heading.border_title = dotted([text(f"● {self.person.label}", PERSON), f"user {self.person.id}"])
            yield Static(id="record")
            yield Static(id="top-tags")
            yield Chart()
        with Container(classes="pair"):
            yield self.answers
            yield self.company

    def reload(self) -> None:
        self.load(lambda reader: (reader.profile(self.person.id), reader.mute_of(self.person.id)), self._show)

    def _show(self, found: tuple["Profile", Mute | None]) -> None:
        profile, self.mute = found
        self._confirming = False
        expert = profile.expert
        record = [
            text(wording.count(expert.answers, "answer"), "bold"),
            text(f"{wording.received(expert)} good", GOOD) if expert.answers else "",
            f"last answer {iso_date(expert.last_answer)}" if expert.answers else "",
            f"last visit {iso_date(expert.last_visit)}" if expert.last_visit else "",
        ]
        self.query_one("#record", Static).update(dotted(record))
        self._show_mute()
        tags = Content("  ").join(
            text(each.tag, TAG) + Content.styled(f"×{each.answers}", MUTED) for each in profile.top_tags[:12]
        )
        self.query_one("#top-tags", Static).update(text("Top tags", MUTED) + "  " + (tags or "none"))
        caption = f"answers a month, at most {max(profile.activity)}"
        self.query_one(Chart).show(profile.activity, iso_date(profile.since)[:7], caption, iso_date(profile.until)[:7])
        self.answers.show(profile.best_answers, self.answers.index, "No answer to show.")
        self.company.show(profile.co_answerers, self.company.index, "Nobody else answered the same questions.")

    def action_open_own(self) -> None:
        self.app.browse(self.person.url)

    def action_toggle_mute(self) -> None:
        """Goes by what is on show. Ending a mute loses its date and reason, so it takes a second press."""
        id, name, muted = self.person.id, self.person.label, self.mute is not None
        if muted and not self._confirming:
            self._confirming = True
            self._show_mute()
            return

        def write(reader: "Reader") -> None:
            if muted:
                Notes(reader.site).unmute(id)
            elif reader.mute_of(id) is None:
                Notes(reader.site).mute(id, name)

        self.load(write, lambda _: self.app.notes_changed(), group=None)

    def _show_mute(self) -> None:
        words = ""
        if mute := self.mute:
            words = f"muted {f'until {iso_date(mute.until)}' if mute.until else 'for good'}"
            words = f"press m again to unmute ({words})" if self._confirming else f"{words}: never suggested"
        self.query_one("#heading").border_subtitle = dotted([text(words, WARNING), mute.reason if mute else ""])
