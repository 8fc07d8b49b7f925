"""The backlog in the terminal, as JSON and as a sheet."""

from collections.abc import Iterator
from typing import Any

from rich.text import Text

from cgef_model.results import Suggestion
from cgef_model.routing.notes_file import request_json
from cgef_model.routing.results import Backlog, BacklogItem, Person
from cgef_model.routing.sheet import Cell, Link, Sheet
from cgef_model.routing.wording import backlog_summary, look_first
from cgef_model.times import DAY, iso_date
from cgef_tui import wording
from cgef_tui.cli.output import link, show
from cgef_tui.cli.paragraph import Paragraph
from cgef_tui.cli.suggestions_json import question_json, suggestion_json

_LINKED = ("Question", "Asker", "Proposed", "Their answer to", "Commented")


class BacklogReport:
    def __init__(self, backlog: Backlog) -> None:
        self.backlog = backlog
        self.notices = backlog.notices
        if backlog.older:
            whole = len(backlog.items) + backlog.older
            self.notices += (
                f"These are the newest {len(backlog.items):,} of {whole:,}. For all, add --limit {whole}.",
            )

    def show(self) -> None:
        """Strongest proposals first, since those are the ones to act on."""
        items = sorted(self.backlog.items, key=lambda item: -item.experts[0].strength if item.experts else 0)
        indent = max((len(str(item.question.id)) for item in items), default=0) + 2
        assigned, others = [item for item in items if item.experts], [item for item in items if not item.experts]
        for heading, group in (("Proposed", assigned), ("Not assigned", others)):
            if group:
                show(Text(heading, "bold"), *(line for item in group for line in _lines(item, indent)), "")
        show(Paragraph(f"{backlog_summary(self.backlog)} {wording.data_age(self.backlog.data_until)}"))
        if assigned:
            pair = f"{assigned[0].question.id} {assigned[0].experts[0].expert.user_id}"
            show(f"Next: cgef draft {pair}, and once you have sent it, cgef asked {pair}")

    def json(self) -> dict[str, Any]:
        return {
            "questions": [_item_json(item) for item in self.backlog.items],
            "unanswered": self.backlog.total,
            "per_expert": self.backlog.options.per_expert,
            "value": self.backlog.value,
        }

    def sheet(self, source: Link) -> Sheet:
        """A row for each proposal, or one for a question without any. Who was asked stays private."""
        columns = (
            "Id",
            "Question",
            "Asker",
            "Asked on",
            "Tags",
            "Proposed",
            "Strength",
            "Their answer to",
            "Commented",
        )
        rows = [
            [*_question_cells(item), *_proposal_cells(each), [_link(person) for person in item.commenters]]
            for item in self.backlog.items
            for each in item.experts or [None]
        ]
        introduction = [
            backlog_summary(self.backlog),
            f"Data ends {iso_date(self.backlog.data_until)}.",
            *self.backlog.notices,
        ]
        return Sheet("Unanswered questions", introduction, columns, rows, source, frozenset(_LINKED))


def _lines(item: BacklogItem, indent: int) -> Iterator[Paragraph]:
    question = item.question
    title = Text.assemble(
        link(question.title, question.url, "bold"), (f" ({wording.span(item.waited_days * DAY)})", "dim")
    )
    yield Paragraph(title, indent, Text(str(question.id).ljust(indent)))
    for each in item.experts:
        who = link(each.expert.name, each.expert.url, "cyan")
        yield Paragraph(Text.assemble(who, f" ({each.expert.user_id}), {wording.match(each)}. {each.reason}"), indent)
    if item.unassigned:
        yield Paragraph(Text(f"{item.unassigned[0].upper()}{item.unassigned[1:]}", "dim"), indent)
    if already := look_first(item):
        yield Paragraph(Text(f"Look first: {already}", "yellow"), indent)


def _item_json(item: BacklogItem) -> dict[str, Any]:
    commented = {person.user_id for person in item.commenters}
    return question_json(item.question) | {
        "asker": item.asker and vars(item.asker),
        "waited_days": round(item.waited_days, 1),
        "score": item.score,
        "answers": item.answers,
        "experts": [suggestion_json(each) | {"commented": each.expert.user_id in commented} for each in item.experts],
        "commenters": [vars(person) for person in item.commenters],
        "requests": [request_json(each) for each in item.requests],
        "unassigned": item.unassigned,
    }


def _question_cells(item: BacklogItem) -> list[Cell]:
    question, asker = item.question, _link(item.asker) if item.asker else None
    return [question.id, Link(question.title, question.url), asker, iso_date(question.created), " ".join(question.tags)]


def _proposal_cells(proposal: Suggestion | None) -> list[Cell]:
    if proposal is None:
        return [None, None, None]
    cited = Link(proposal.evidence.question.title, proposal.evidence.url) if proposal.evidence else None
    return [Link(proposal.expert.name, proposal.expert.url), wording.match(proposal), cited]


def _link(person: Person) -> Link:
    return Link(person.name, person.url)
