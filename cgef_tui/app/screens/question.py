"""A past question with its answerers and its neighbours, and the list of questions like a new one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical
from textual.widgets import Static

from cgef_model.results import Node, SimilarQuestion
from cgef_model.times import iso_date
from cgef_tui import wording
from cgef_tui.app.keys import key
from cgef_tui.app.memory import Typed
from cgef_tui.app.screens.page import BACK, EXPLORE, Page
from cgef_tui.app.widgets.cells import MUTED, PERSON, dotted, person_node, question_node, status, tags, text, votes
from cgef_tui.app.widgets.table import Column, Table

if TYPE_CHECKING:
    from cgef_model.ranking.profile import Reply, Thread


def _similar_table() -> Table[SimilarQuestion]:
    columns: list[Column[SimilarQuestion]] = [
        Column("alike", lambda each: text(f"{each.similarity:.2f}", MUTED), 5, right=True),
        Column("title", lambda each: each.question.title),
        Column("asked", lambda each: text(iso_date(each.question.created), MUTED), 10, needs=90),
        Column("status", lambda each: status(each.question), 9),
    ]
    return Table(columns, node=lambda each: question_node(each.question), id="similar", classes="pane")


class SimilarScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [EXPLORE, key("escape,s", "app.back", "Back", "Go back", show=True)]

    def __init__(self, title: str, similar: Sequence[SimilarQuestion]) -> None:
        super().__init__()
        self.table = _similar_table()
        self.table.border_title = dotted(["Similar past questions", title])
        self.table.show(similar, empty="There is no past question yet.")

    def body(self) -> ComposeResult:
        yield self.table


class QuestionScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        EXPLORE,
        key("a", "ask", "Who else?", "Rank the people who could answer this question", show=True),
        key("O", "open_own", "Open question", "Open this question in the browser", show=True),
        BACK,
    ]

    def __init__(self, question: Node) -> None:
        super().__init__()
        self.question = question
        self.similar = _similar_table()
        self.replies: Table[Reply] = Table(
            [
                Column("votes", lambda reply: votes(reply.answer), 6, right=True),
                Column("name", lambda reply: text(f"● {reply.expert.name}", PERSON)),
                Column("answers", lambda reply: f"{reply.expert.answers:,}", 7, right=True),
                Column("answered", lambda reply: text(iso_date(reply.answer.created), MUTED), 10),
            ],
            node=lambda reply: person_node(reply.expert),
            id="replies",
            classes="pane",
        )

    def body(self) -> ComposeResult:
        self.replies.border_title, self.similar.border_title = "Answered by", "Similar questions"
        with Vertical(id="heading", classes="pane") as heading:
            heading.border_title = f"Question {self.question.id}"
            yield Static(text(self.question.label, "bold"))
            yield Static(id="record")
            yield Static(id="excerpt")
        with Container(classes="pair"):
            yield self.replies
            yield self.similar

    def reload(self) -> None:
        self.load(lambda reader: reader.thread(self.question.id), self._show)
        self.load(
            lambda reader: reader.similar(self.question.id),
            lambda similar: self.similar.show(similar, self.similar.index),
            lambda problem: self.similar.show((), empty=problem),
            "similar",
        )

    def _show(self, thread: "Thread") -> None:
        question = thread.question
        answerers = wording.count(len({reply.expert.user_id for reply in thread.replies}), "answerer")
        record = dotted([status(question), f"asked {iso_date(question.created)}", answerers, tags(question.tags)])
        self.query_one("#record", Static).update(record)
        excerpt = self.query_one("#excerpt", Static)
        excerpt.update(text(thread.excerpt, MUTED))
        excerpt.display = bool(thread.excerpt)
        self.replies.show(thread.replies, self.replies.index, "No answer yet, leaving aside the asker's own.")

    def action_open_own(self) -> None:
        self.app.browse(self.question.url)

    def action_ask(self) -> None:
        self.app.ask(Typed(str(self.question.id)))
