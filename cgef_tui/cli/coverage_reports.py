"""Experts and gaps in the terminal, as JSON and as sheets."""

from typing import Any

from cgef_model.routing.experts import Experts, SubjectExpert
from cgef_model.routing.gaps import Gap, Gaps
from cgef_model.routing.presence import AWAY_DAYS
from cgef_model.routing.sheet import Cell, Link, Sheet
from cgef_model.times import iso_date, iso_time
from cgef_tui import wording
from cgef_tui.cli.output import link, show, table
from cgef_tui.cli.paragraph import Paragraph


class ExpertsReport:
    def __init__(self, found: Experts) -> None:
        self.found = found
        self.notices = found.notices
        self.subject = f"in {' or '.join(found.tags)}" if found.tags else "on the site"
        self.summary = (
            f"{len(found.experts):,} of {wording.count(found.total, 'person', 'people')} with a good answer "
            f"{self.subject}. Good means accepted or upvoted; left means no answer or visit for {AWAY_DAYS} days."
        )

    def show(self) -> None:
        rows = table("Name", "Id", "Good", "Answers", "Last", "Best answer", right=("Id", "Good", "Answers"))
        for each in self.found.experts:
            name = link(each.expert.name, each.expert.url, "cyan").append(" (left)" if each.left else "", "dim")
            counts = (str(each.expert.user_id), f"{each.well_received:,}", f"{each.answers:,}")
            rows.add_row(name, *counts, iso_date(each.last_answer), link(each.best.question.title, each.best.url))
        if self.found.experts:
            show(rows, "")
        show(Paragraph(f"{self.summary} {wording.data_age(self.found.data_until)}"))

    def json(self) -> dict[str, Any]:
        experts = [_expert_json(each) for each in self.found.experts]
        return {"tags": self.found.tags, "total": self.found.total, "experts": experts}

    def sheet(self, source: Link) -> Sheet:
        columns = ("Name", "User id", "Good answers", "Accepted", "Answers", "Last answer", "Left", "Best answer")
        rows: list[list[Cell]] = [
            [
                Link(each.expert.name, each.expert.url),
                each.expert.user_id,
                each.well_received,
                each.accepted,
                each.answers,
                iso_date(each.last_answer),
                "yes" if each.left else "no",
                Link(each.best.question.title, each.best.url),
            ]
            for each in self.found.experts
        ]
        introduction = [self.summary, f"Data ends {iso_date(self.found.data_until)}.", *self.notices]
        return Sheet(f"Experts {self.subject}", introduction, columns, rows, source, frozenset({"Name", "Best answer"}))


class GapsReport:
    def __init__(self, found: Gaps, top: int | None = None) -> None:
        self.found, self.gaps = found, found.gaps[:top]
        self.notices = found.notices
        listed = "" if len(self.gaps) == len(found.gaps) else f"{len(self.gaps):,} of "
        self.summary = (
            f"{listed}{wording.count(len(found.gaps), 'tag')}. Across the site, {found.unanswered:,} of "
            f"{wording.count(found.questions, 'open question')} are unanswered. What people wrote is a share of the "
            f"tag's accepted or upvoted answers; left means no answer or visit for {found.away_days:g} days."
        )

    def show(self) -> None:
        rows = table("Tag", "Open", "Unanswered", "People", "Problem", right=("Open", "Unanswered", "People"))
        for gap in self.gaps:
            counts = (f"{count:,}" for count in (gap.questions, gap.unanswered, gap.people))
            rows.add_row(link(gap.tag, gap.url, "cyan"), *counts, gap.summary)
        if self.gaps:
            show(rows, "")
        show(Paragraph(f"{self.summary} {wording.data_age(self.found.data_until)}"))

    def json(self) -> dict[str, Any]:
        found = self.found
        totals = {"open_questions": found.questions, "unanswered": found.unanswered, "away_days": found.away_days}
        return totals | {"gaps": [_gap_json(gap) for gap in self.gaps]}

    def sheet(self, source: Link) -> Sheet:
        columns = ("Tag", "Open questions", "Unanswered", "Good answers", "People", "Top answerer", "Problem")
        rows: list[list[Cell]] = [
            [
                Link(gap.tag, gap.url),
                gap.questions,
                gap.unanswered,
                gap.good_answers,
                gap.people,
                Link(gap.top.name, gap.top.url) if gap.top else None,
                gap.summary,
            ]
            for gap in self.gaps
        ]
        introduction = [self.summary, f"Data ends {iso_date(self.found.data_until)}.", *self.notices]
        return Sheet("Tags short of answerers", introduction, columns, rows, source, frozenset({"Tag", "Top answerer"}))


def _expert_json(each: SubjectExpert) -> dict[str, Any]:
    best = each.best
    return {
        "user_id": each.expert.user_id,
        "name": each.expert.name,
        "url": each.expert.url,
        "answers": each.answers,
        "well_received": each.well_received,
        "accepted": each.accepted,
        "last_answer": iso_time(each.last_answer),
        "left": each.left,
        "best": {"id": best.id, "url": best.url, "title": best.question.title, "score": best.score},
    }


def _gap_json(gap: Gap) -> dict[str, Any]:
    top = gap.top and {"user_id": gap.top.user_id, "name": gap.top.name, "url": gap.top.url}
    return vars(gap) | {"top": top, "summary": gap.summary}
