"""The plain phrases that the command line, the TUI and the exports share."""

from collections.abc import Sequence
from urllib.parse import quote

from cgef_model.results import PastAnswer
from cgef_model.routing.results import Backlog, BacklogItem
from cgef_model.store.facts import Facts
from cgef_model.store.notes import Request
from cgef_model.times import iso_date

SKIPPED = "skipped"
ALL_BUSY = "all who fit are at the cap"

STATUS_WARNINGS = {
    "solved": "This question already has an accepted answer.",
    "closed": "This question is closed, so nobody can answer it.",
    "duplicate": "This question is closed as a duplicate, so nobody can answer it.",
}


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def nobody_fits(requests: Sequence[Request]) -> str:
    return "nobody else fits" if requests else "nobody fits"


def waiting_for(requests: Sequence[Request]) -> str:
    return f"asked {requests[-1].name} on {iso_date(requests[-1].asked)}"


def evidence(answer: PastAnswer) -> str:
    return f"{'Accepted' if answer.accepted else 'Upvoted'} answer to “{answer.question.title}”"


def look_first(item: BacklogItem) -> str:
    """What is already on the question and may settle it without asking anyone, or nothing."""
    found = []
    if item.commenters:
        found.append(f"{', '.join(person.name for person in item.commenters)} commented")
    if item.answers:
        found.append(f"{counted(item.answers, 'answer')} without upvotes")
    return "; ".join(found)


def backlog_summary(backlog: Backlog) -> str:
    listed = len(backlog.items)
    people = {each.expert.user_id for item in backlog.items for each in item.experts}
    assigned = sum(bool(item.experts) for item in backlog.items)
    questions = counted(backlog.total, "unanswered question")
    return (
        f"{questions if listed == backlog.total else f'{listed:,} of {questions}'}; {assigned:,} shared among "
        f"{counted(len(people), 'person', 'people')}, at most {backlog.options.per_expert:,} each."
    )


def caveats(facts: Facts) -> tuple[str, ...]:
    if facts.meta.get("catching_up"):
        return ("The last sync has not caught up, so newer answers may be missing. Run `cgef sync` again.",)
    return ()


def tag_url(facts: Facts, tag: str) -> str | None:
    host = facts.meta.get("host")
    return f"https://{host}/questions/tagged/{quote(tag, safe='')}" if host else None
