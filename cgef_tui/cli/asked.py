"""`cgef asked`."""

import time
from typing import TYPE_CHECKING, Annotated

import typer

from cgef_model.errors import InputError, NotFoundError
from cgef_tui.cli.mute import UserArgument, noted_id, person_named
from cgef_tui.cli.options import JsonOption, SiteOption, YesOption
from cgef_tui.cli.output import confirm, link, print_json, show, table, tell

if TYPE_CHECKING:
    from cgef_model.routing.follow_up import FollowUp
    from cgef_model.store.facts import Facts
    from cgef_model.store.notes import Notes
    from cgef_model.store.site import Site

_SHOWN_AFTER_SYNC = 20


def asked(
    question: Annotated[str | None, typer.Argument(metavar="QUESTION", help="The question's link or id.")] = None,
    user: UserArgument = None,
    on: Annotated[str | None, typer.Option("--on", metavar="DATE", help="The ISO date, if it was not today.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back this record.")] = False,
    list_only: Annotated[bool, typer.Option("--list", help="List the requests, as with no arguments.")] = False,
    yes: YesOption = False,
    site: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record that you asked someone, or list what came of it.

    They are never proposed for that question again, and for two weeks the request counts against their cap in the
    backlog.

    \b
    Examples:
      cgef asked 4521 1234
      cgef asked 4521 1234 --undo
      cgef asked
    """
    from cgef_model.routing.follow_up import follow_ups
    from cgef_model.routing.notes_file import follow_up_json
    from cgef_model.store.facts import Facts
    from cgef_model.store.notes import Notes
    from cgef_tui.cli.question import site_for

    if user is None and (question is not None or undo or on):
        raise InputError("Give the question and the person, like `cgef asked 4521 1234`; or neither, to list.")
    if user is not None and (list_only or (undo and on)):
        raise InputError("Record a request, --undo one or --list them, but one at a time.")
    notes, said = Notes(site_for(site, question)), None
    with Facts(notes.site.facts_file) as facts:
        if question is not None and user is not None:
            said = _undo(notes, facts, question, user) if undo else _record(notes, facts, question, user, on, yes)
        found = follow_ups(notes.site, facts)
        if as_json:
            print_json({"requests": [follow_up_json(each) for each in found]})
        elif said or not found:
            show(said or "No request is recorded. After asking someone, run `cgef asked QUESTION USER`.")
        else:
            _show_list(found, found, facts.meta["data_until"])


def show_follow_ups(site: "Site") -> None:
    """The latest answers to requests, then the newest requests; nothing if there are none."""
    from cgef_model.routing.follow_up import follow_ups
    from cgef_model.store.facts import Facts

    with Facts(site.facts_file) as facts:
        if found := follow_ups(site, facts):
            latest = sorted(found, key=lambda each: max(each.request.asked, each.answered or 0))[-_SHOWN_AFTER_SYNC:]
            show("")
            _show_list(sorted(latest, key=lambda each: not each.was_answered), found, facts.meta["data_until"])


def _record(notes: "Notes", facts: "Facts", question: str, user: str, on: str | None, yes: bool) -> str:
    from cgef_model.routing.presence import PER_EXPERT, REQUEST_DAYS, recent_load
    from cgef_model.store.notes import muted_ids
    from cgef_model.times import DAY, parse_time

    moment = None if on is None else parse_time(on)
    if moment is not None and not 0 < moment < time.time() + DAY:  # a day's grace, for zones ahead of UTC
        raise InputError(f"{on} cannot be when you asked. Give a past date, or leave --on out for today.")
    question_id, title = _question_named(facts, question, yes)
    user_id, name = person_named(facts, user, yes)
    about = f"{name} ({user_id}) about {f'“{title}”' if title else 'question'} ({question_id})"
    if not notes.ask(question_id, user_id, name, title, asked=moment):
        return f"It was already noted that you asked {about}."
    if user_id in muted_ids(notes.site):
        tell(f"{name} is muted, and should not be asked again.")
    elif (load := recent_load(notes.requests())[user_id]) >= PER_EXPERT:
        tell(f"{name} has now had {load} requests in {REQUEST_DAYS} days.")
    return f"Noted that you asked {about}."


def _undo(notes: "Notes", facts: "Facts", question: str, user: str) -> str:
    from cgef_model.times import iso_date

    question_id, _ = _question_named(facts, question, yes=True)
    undone = notes.unask(question_id, noted_id(facts, user, notes.requests(question_id)))
    if undone is None:
        raise NotFoundError(f"No request to {user} about question {question_id} is recorded. `cgef asked` lists them.")
    again = f"cgef asked {question_id} {undone.user_id} --on {iso_date(undone.asked)}"
    return f"Took back the request to {undone.name}. To restore it: {again}"


def _question_named(facts: "Facts", text: str, yes: bool) -> tuple[int, str]:
    from cgef_model.routing.question_lookup import MissingQuestionError, find_question

    try:
        question = find_question(facts, text)
    except MissingQuestionError as missing:
        if not missing.post_id:
            raise
        confirm(f"There is no question {missing.post_id} in this site's data. Use that id anyway?", yes)
        return missing.post_id, ""
    return question.id, question.title


def _show_list(shown: "list[FollowUp]", every: "list[FollowUp]", data_until: int) -> None:
    from cgef_model.times import iso_date
    from cgef_tui.cli.paragraph import Paragraph
    from cgef_tui.wording import count

    rows = table("Asked", "Person", "Question", "Outcome")
    for each in shown:
        request = each.request
        rows.add_row(
            iso_date(request.asked),
            link(f"{request.name} ({request.user_id})", each.user_url),
            link(f"{request.title} ({request.question_id})".lstrip(), each.question_url),
            link(each.outcome, each.answer_url, "green" if each.was_answered else ""),
        )
    answered = sum(each.was_answered for each in every)
    summary = (
        f"{answered:,} of {count(len(every), 'request')} answered by the person asked, as of {iso_date(data_until)}."
    )
    if len(shown) < len(every):
        summary += " `cgef asked` lists them all."
    elif any(each.outcome == "waiting" and each.request.asked > data_until for each in every):
        summary += " Some were made after that: `cgef sync` fetches newer answers."
    show(rows, "", Paragraph(summary))
