"""Suggestions for a person to read, at 80 columns or in a pipe."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from cgef_model import Finder, Query, Suggestion, Suggestions
from cgef_model.results import PastQuestion, SimilarQuestion
from cgef_model.text import one_line
from cgef_model.times import iso_time
from cgef_tui import wording
from cgef_tui.cli.output import link
from cgef_tui.cli.paragraph import Paragraph

_STATUS_STYLES = {"solved": "green", "closed": "red", "duplicate": "yellow", "open": "dim"}
_BAR_STEPS = (0, 0.015, 0.04, 0.08, 0.15)  # the least strength that fills each cell


def suggestions_view(
    finder: Finder, query: Query, question: PastQuestion | None, found: Suggestions, id: Any = None
) -> Iterator[RenderableType]:
    yield from question_heading(finder, query, question, id)
    yield from (Paragraph(Text(notice, "yellow")) for notice in found.notices)
    if found.experts:
        yield from ("", ExpertList(found.experts, found.data_until), "", _legend(found.experts[0]))
    if found.similar:
        yield from ("", Text("Similar past questions", "bold"))
        yield from map(_similar_question, found.similar)


def question_heading(
    finder: Finder, query: Query, question: PastQuestion | None, id: Any = None
) -> Iterator[RenderableType]:
    """The question as it was understood, and how old the data is."""
    number = "" if id is None else f"{one_line(str(id))}: "
    yield Paragraph(Text.assemble(number, (query.title, "bold"), *((f" [{tag}]", "cyan") for tag in query.tags)))
    if question and question.url:
        yield link(question.url, question.url, "dim")
    meta = finder.facts.meta
    if query.as_of is not None and query.as_of <= meta["data_until"]:
        age = f"Data from {iso_time(query.as_of)} on is left out."
    else:
        age = wording.data_age(meta["data_until"], catching_up=bool(meta.get("catching_up")))
    yield Paragraph(Text(f"{finder.site.name} · {age}", "dim"))
    if question and (warning := wording.question_warning(question)):
        yield Paragraph(Text(warning, "bold yellow"))


class ExpertList:
    """A row of figures for each person, with the reason and the link beneath it at full width."""

    def __init__(self, experts: Sequence[Suggestion], data_until: int) -> None:
        self.experts = experts
        self.data_until = data_until

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        indent = len(str(len(self.experts))) + 2
        measure = "Match" if self.experts[0].chance is None else "Chance"
        header = (measure, "Answers", "Good", "Last answer", "Last visit")
        rows = [self._figures(each, options.ascii_only) for each in self.experts]
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        names = [
            Text.assemble(link(each.expert.name, each.expert.url, "bold"), f" ({each.expert.user_id})")
            for each in self.experts
        ]
        room = options.max_width - indent - sum(widths) - 2 * len(widths)
        room = max(len("Expert"), min(room, max(name.cell_len for name in names)))

        def line(rank: str, name: Text, cells: Sequence[str]) -> Iterator[Text]:
            start = Text.assemble(rank.rjust(indent - 2).ljust(indent), name)
            if name.cell_len > room:  # a long name keeps its whole line, and the figures keep their columns
                yield start
                start = Text()
            start.pad_right(indent + room - start.cell_len)
            start.append(f"  {cells[0]:<{widths[0]}}", None if cells is header else "cyan")
            yield start + "".join(f"  {cell:>{width}}" for cell, width in zip(cells[1:], widths[1:], strict=True))

        for text in line("#", Text("Expert"), header):
            text.stylize("bold")
            yield text
        for rank, (each, name, cells) in enumerate(zip(self.experts, names, rows, strict=True), 1):
            yield from line(str(rank), name, cells)
            yield Text(" " * indent + _fitted(each.reason, options.max_width - indent))
            if url := each.expert.url:
                yield Text(" " * indent) + link(url, url, "dim")

    def _figures(self, suggestion: Suggestion, ascii_only: bool) -> tuple[str, ...]:
        expert = suggestion.expert
        full, empty = "#." if ascii_only else "■·"
        bar = "".join(full if suggestion.strength >= step else empty for step in _BAR_STEPS)
        return (
            f"{bar} {wording.match(suggestion):>3}",
            f"{expert.answers:,}",
            wording.received(expert),
            wording.ago(expert.last_answer, self.data_until),
            wording.ago(expert.last_visit, self.data_until),
        )


def _fitted(reason: str, width: int) -> str:
    """One line. A reason ends with the title that it cites, so that is what gets shortened."""
    if cell_len(reason) <= width:
        return reason
    end = "…”" if reason.endswith("”") else "…"
    return set_cell_size(reason, max(width - len(end), 1)).rstrip() + end


def _legend(first: Suggestion) -> RenderableType:
    measure = "Match: relative to the others." if first.chance is None else "Chance: of answering without being asked."
    return Paragraph(Text(f"{measure} Good: accepted or upvoted. Times count back from the end of the data.", "dim"))


def _similar_question(similar: SimilarQuestion) -> RenderableType:
    question = similar.question
    status = Text(f"{question.status:<11}", _STATUS_STYLES[question.status])
    title = link(question.title, question.url) + Text(f" {question.url or f'#{question.id}'}", "dim")
    return Paragraph(title, len(status), first=status)
