"""The list of unanswered questions, each with the person proposed."""

from textual.content import Content

from cgef_model.routing.results import BacklogItem
from cgef_model.routing.wording import ALL_BUSY, SKIPPED, look_first
from cgef_model.times import DAY
from cgef_tui import wording
from cgef_tui.app.widgets.cells import GOOD, MUTED, PERSON, WARNING, question_node, text
from cgef_tui.app.widgets.table import Column, Table


def _whom(item: BacklogItem) -> Content:
    if item.experts:
        return text(f"● {item.experts[0].expert.name}", PERSON)
    if item.requests and item.unassigned != SKIPPED:
        return text(f"✓ {item.requests[-1].name}", GOOD)
    return text({ALL_BUSY: "all at the cap"}.get(str(item.unassigned), str(item.unassigned)), MUTED)


def backlog_table() -> Table[BacklogItem]:
    columns: list[Column[BacklogItem]] = [
        Column("waited", lambda item: text(wording.ago(0, int(item.waited_days * DAY)), MUTED), 9, right=True),
        Column("", lambda item: text("!" if look_first(item) else "", WARNING), 1),
        Column("question", lambda item: text(item.question.title, "" if item.experts else MUTED)),
        Column("ask", _whom, 14),
        Column("match", lambda item: wording.match(item.experts[0]) if item.experts else "", 6, needs=66),
    ]
    return Table(columns, node=lambda item: question_node(item.question))
