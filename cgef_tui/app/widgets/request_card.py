"""One backlog question in full: what is on it already, whom to ask, and the message."""

import re
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from cgef_model.routing.presence import AWAY_DAYS
from cgef_model.routing.wording import ALL_BUSY, SKIPPED, look_first
from cgef_model.text import one_line
from cgef_model.times import DAY, iso_date
from cgef_tui import wording
from cgef_tui.app.widgets.cells import GOOD, MUTED, PERSON, WARNING, dotted, paragraphs, tags, text

if TYPE_CHECKING:
    from cgef_model.routing.backlog import BacklogItem
    from cgef_model.routing.drafts import Draft


_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\]\\])*)\]\(https?://[^\s)]+\)")
_WAYS_ON = {ALL_BUSY: "+ raises the cap, and r ranks everyone.", SKIPPED: "s takes it up again."}
_ESCAPE = re.compile(r"\\([^\w\s]|_)")


class RequestCard(VerticalScroll):
    def compose(self) -> ComposeResult:
        for part in ("question", "proposal", "reach", "draft", "excerpt"):
            yield Static(id=part)

    def show(self, item: "BacklogItem | None", data_until: int = 0) -> None:
        self.border_title = f"Question {item.question.id}" if item else ""
        self._fill("question", _question(item) if item else Content())
        self._fill("proposal", _proposal(item, data_until) if item else Content())
        self.show_more("", None)
        self.scroll_home(animate=False)

    def show_more(self, excerpt: str, draft: "Draft | None") -> None:
        self._fill("excerpt", text(excerpt and f"The question: {excerpt}", MUTED))
        self._fill("draft", _as_posted(draft.text) if draft else Content())
        reach = [text(f"! {notice}", WARNING) for notice in draft.notices] + [text(draft.reach, MUTED)] if draft else []
        self._fill("reach", paragraphs(reach))

    def _fill(self, part: str, content: Content) -> None:
        static = self.query_one(f"#{part}", Static)
        static.update(content)
        static.set_class(not content, "-empty")


def _as_posted(markdown: str) -> Content:
    """The draft as its reader will see it: links show their words and not their addresses."""
    pieces = _LINK.split(one_line(markdown))
    return Content.assemble(*((_ESCAPE.sub(r"\1", each), "underline" * (n % 2)) for n, each in enumerate(pieces)))


def _question(item: "BacklogItem") -> Content:
    asked = f"{iso_date(item.question.created)}{f' by {item.asker.name}' if item.asker else ''}"
    facts = dotted([text(asked, MUTED), text(wording.count(item.score, "vote"), MUTED), tags(item.question.tags)])
    first = look_first(item)
    return paragraphs([text(item.question.title, "bold"), facts, text(first and f"! Look first: {first}", WARNING)])


def _proposal(item: "BacklogItem", data_until: int) -> Content:
    asked = [text(f"✓ Asked {each.name} on {iso_date(each.asked)}", GOOD) for each in item.requests]
    if not item.experts:
        is_waiting = item.requests and str(item.unassigned).startswith("asked")
        way_on = _WAYS_ON.get(str(item.unassigned), "r ranks everyone.")
        return paragraphs([*asked, text("" if is_waiting else f"Not assigned: {item.unassigned}. {way_on}", MUTED)])
    suggestion = item.experts[0]
    expert, idle = suggestion.expert, data_until - suggestion.expert.last_answer
    good = f"{expert.well_received} of {wording.count(expert.answers, 'answer')} good"
    record: list[Content | str] = [
        text("Ask") + " " + text(f"● {expert.name}", f"bold {PERSON}"),
        wording.match(suggestion),
        text(good, WARNING if 2 * expert.well_received < expert.answers else ""),
        text(f"last ans. {iso_date(expert.last_answer)}", WARNING if idle > AWAY_DAYS * DAY else ""),
    ]
    return paragraphs([*asked, dotted(record), text(suggestion.reason, "italic")])
