"""`cgef mute`."""

import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from cgef_model.errors import InputError, NotFoundError
from cgef_tui.cli.options import JsonOption, SiteOption, YesOption
from cgef_tui.cli.output import confirm, print_json, show, table

if TYPE_CHECKING:
    from cgef_model.store.facts import Facts
    from cgef_model.store.notes import Mute, Notes, Request

UserArgument = Annotated[str | None, typer.Argument(metavar="USER", help="An id, a profile URL or a name.")]


def mute(
    user: UserArgument = None,
    until: Annotated[
        str | None, typer.Option("--until", metavar="DATE", help="End on this ISO date (UTC), rather than never.")
    ] = None,
    reason: Annotated[str, typer.Option("--reason", metavar="TEXT", help="A reminder for yourself.")] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Opt this person in again.")] = False,
    list_only: Annotated[bool, typer.Option("--list", help="List who is muted, as with no USER.")] = False,
    yes: YesOption = False,
    site: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Opt someone out of all suggestions, or list who is.

    A muted person is left out of suggestions, the backlog, drafts, experts and gaps, here and in the app.

    \b
    Examples:
      cgef mute 1234 --reason "asked in chat"
      cgef mute "Marta Levain" --until 2031-09-01
      cgef mute 1234 --undo
      cgef mute
    """
    from cgef_model.routing.notes_file import mute_json
    from cgef_model.store.facts import Facts
    from cgef_model.store.notes import Notes
    from cgef_model.store.site import find_site
    from cgef_model.text import one_line

    if (user is None or undo) and (until or reason or (user is None and undo)):
        raise InputError("Give `cgef mute USER` with --until or --reason, or `cgef mute USER --undo`.")
    if list_only and user is not None:
        raise InputError("--list takes no USER. Leave one of them out.")
    notes, said = Notes(find_site(site)), None
    if user is not None:
        with Facts(notes.site.facts_file) as facts:
            if undo:
                said = _undo(notes, facts, user)
            else:
                end = None if until is None else _end(until)
                made = notes.mute(*person_named(facts, user, yes), until=end, reason=one_line(reason))
                said = f"Muted {made.name} ({made.user_id}) {_term(made)}. To undo: cgef mute {made.user_id} --undo"
    if as_json:
        print_json({"mutes": [mute_json(each) for each in notes.mutes()]})
    elif said:
        show(said)
    else:
        _show_list(notes.mutes(ended=True))


def person_named(facts: "Facts", text: str, yes: bool) -> tuple[int, str]:
    """The id and name meant. An id that the data lacks may be a newcomer's or a slip, so it needs confirming."""
    from cgef_model.ranking.catalogue import Catalogue

    try:
        user_id = Catalogue(facts).find_user(text)
    except NotFoundError:
        digits = text.strip()
        if not (digits.isascii() and digits.isdigit() and 0 < len(digits.lstrip("0")) < 19):
            raise
        user_id = int(digits)
        confirm(f"There is no user {user_id} in this site's data. Use that id anyway?", yes)
    if user_id <= 0:
        raise InputError(f"User {user_id} is a robot, and is never suggested.")
    return user_id, facts.users([user_id])[user_id].name


def noted_id(facts: "Facts", text: str, noted: "Iterable[Mute | Request]") -> int:
    """Notes outlive accounts and names, so whoever a note names is looked for there first."""
    matches = {each.user_id for each in noted if text.strip().casefold() == str(each.user_id)}
    if not text.strip().isdigit():
        matches = {each.user_id for each in noted if text.strip().casefold() == each.name.casefold()}
    return matches.pop() if len(matches) == 1 else person_named(facts, text, yes=True)[0]


def _undo(notes: "Notes", facts: "Facts", user: str) -> str:
    undone = notes.unmute(noted_id(facts, user, notes.mutes(ended=True)))
    if undone is None:
        raise NotFoundError(f"{user} is not muted. `cgef mute` lists who is.")
    why = f" ({undone.reason})" if undone.reason else ""
    return f"{undone.name} ({undone.user_id}) can be suggested again. They had been muted {_term(undone)}{why}."


def _end(text: str) -> int:
    from cgef_model.times import iso_date, parse_time

    end = parse_time(text)
    if end <= time.time():
        raise InputError(f"{text} has passed: a mute runs by the clock, and today is {iso_date(int(time.time()))}.")
    return end


def _term(mute: "Mute") -> str:
    from cgef_model.times import iso_date

    return "for good" if mute.until is None else f"until {iso_date(mute.until)}"


def _show_list(mutes: "list[Mute]") -> None:
    from cgef_model.times import iso_date

    rows = table("Name", "Id", "Since", "Muted", "Reason", right=("Id",))
    for each in mutes:
        term = _term(each) + ("" if each.holds_at(time.time()) else " (ended)")
        rows.add_row(each.name, str(each.user_id), iso_date(each.since), term, each.reason)
    show(rows if mutes else "Nobody is muted. Opt someone out with `cgef mute USER`.")
