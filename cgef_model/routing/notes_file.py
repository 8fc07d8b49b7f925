"""Notes as a JSON file, to keep as a backup or to hand to another moderator."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cgef_model.errors import InputError, StoreError
from cgef_model.routing.follow_up import FollowUp
from cgef_model.routing.question_lookup import same_host
from cgef_model.store.facts import Facts
from cgef_model.store.notes import Mute, Notes, Request
from cgef_model.store.site import Site
from cgef_model.text import one_line
from cgef_model.times import iso_time, parse_time

FORMAT = 1
MOST_BYTES = 20_000_000
_LANDMARKS = 5


@dataclass(frozen=True)
class NotesFile:
    site: str | None
    host: str | None
    landmarks: dict[int, int]  # a few question ids and their times, which tell one site from another
    mutes: tuple[Mute, ...]
    requests: tuple[Request, ...]

    def is_foreign_to(self, facts: Facts) -> bool:
        """Whether the file shows that it is about another site, where the same ids are other people."""
        if any(self.landmarks[id] == each.created for id, each in facts.questions(self.landmarks).items()):
            return False
        if self.host and facts.meta.get("host"):
            return not same_host(self.host, facts.meta["host"])
        return bool(self.landmarks)


def export_notes(site: Site) -> str:
    """Every note, ended mutes too."""
    notes, host, oldest = Notes(site), None, []
    with suppress(StoreError), Facts(site.facts_file) as facts:  # damaged facts are when a backup is most wanted
        host = facts.meta.get("host")
        oldest = facts.select("SELECT id, created FROM questions ORDER BY created, id LIMIT ?", _LANDMARKS)
    document = {
        "format": FORMAT,
        "site": site.name,
        "host": host,
        "landmarks": [{"question_id": id, "created": iso_time(created)} for id, created in oldest],
        "mutes": [mute_json(each) for each in notes.mutes(ended=True)],
        "requests": [request_json(each) for each in notes.requests()],
    }
    return json.dumps(document, indent=2) + "\n"


def mute_json(mute: Mute) -> dict[str, Any]:
    return mute._asdict() | {"since": iso_time(mute.since), "until": _optional_time(mute.until)}


def request_json(request: Request) -> dict[str, Any]:
    return request._asdict() | {"asked": iso_time(request.asked)}


def follow_up_json(follow_up: FollowUp) -> dict[str, Any]:
    links = {name: getattr(follow_up, name) for name in ("outcome", "question_url", "user_url", "answer_url")}
    return request_json(follow_up.request) | links | {"answered": _optional_time(follow_up.answered)}


def read_notes(data: bytes, now: int) -> NotesFile:
    """Check a whole export before any of it is stored. A note with no date of its own gets `now`."""
    advice = "Give a file made by `cgef notes export`."
    if len(data) > MOST_BYTES:
        raise InputError(f"The file is over {MOST_BYTES // 1_000_000} MB, too large to be notes. {advice}")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The file is not JSON ({error}). {advice}") from None
    if not isinstance(document, dict) or not {"mutes", "requests"} & document.keys():
        raise InputError(f'The file has no "mutes" or "requests". {advice}')
    top = _Entry("The file", document, ("format", "site", "host", "landmarks", "mutes", "requests"), strict=False)
    if "format" in document and top.number("format") > FORMAT:
        raise InputError("These notes were exported by a newer cgef. Upgrade cgef to import them.")
    top.refuse_unknown()
    return NotesFile(
        site=top.text("site") or None,
        host=top.text("host") or None,
        landmarks={
            each.number("question_id"): each.time("created") or 0
            for each in top.entries("landmarks", ("question_id", "created"))
        },
        mutes=tuple(
            Mute(
                each.number("user_id"), each.name(), each.time("since") or now, each.time("until"), each.text("reason")
            )
            for each in top.entries("mutes", Mute._fields)
        ),
        requests=tuple(
            Request(
                each.number("question_id"),
                each.number("user_id"),
                each.name(),
                each.text("title"),
                each.time("asked") or now,
            )
            for each in top.entries("requests", Request._fields)
        ),
    )


def _optional_time(seconds: int | None) -> str | None:
    return None if seconds is None else iso_time(seconds)


class _Entry:
    """One JSON object, whose errors say where it is."""

    def __init__(self, place: str, fields: Any, known: tuple[str, ...], *, strict: bool = True) -> None:
        if not isinstance(fields, dict):
            raise InputError(f"{place} is not an object with {', '.join(known)}. Nothing was imported.")
        self.place, self.fields, self.known = place, fields, known
        if strict:
            self.refuse_unknown()

    def refuse_unknown(self) -> None:
        """A mistyped key would otherwise drop an opt-out, or its end, without a word."""
        for key in self.fields.keys() - set(self.known):
            raise InputError(
                f"{self.place} has {key!r}, which is none of {', '.join(self.known)}. Nothing was imported."
            )

    def entries(self, key: str, known: tuple[str, ...]) -> Iterator["_Entry"]:
        listed = self.fields.get(key) or []
        if not isinstance(listed, list):
            raise self._wrong(key, "a list")
        return (_Entry(f'Entry {number} of "{key}"', each, known) for number, each in enumerate(listed, 1))

    def number(self, key: str) -> int:
        """Other tools rewrite 12 as "12" or 12.0."""
        digits = str(self.fields.get(key)).strip().removesuffix(".0")
        if not (digits.isascii() and digits.isdigit() and len(digits) < 19 and int(digits)):
            raise self._wrong(key, "a whole number above 0")
        return int(digits)

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        if isinstance(value, list | dict):
            raise self._wrong(key, "text")
        return "" if value is None else one_line(str(value))

    def name(self) -> str:
        return self.text("name") or f"user{self.number('user_id')}"

    def time(self, key: str) -> int | None:
        if not (text := self.text(key)):
            return None
        try:
            return parse_time(text)
        except InputError:
            raise self._wrong(key, "an ISO time, like 2024-01-31 or 2024-01-31T09:30:00Z") from None

    def _wrong(self, key: str, wanted: str) -> InputError:
        found = json.dumps(self.fields[key])[:60] if key in self.fields else "missing"
        return InputError(f'{self.place}: "{key}" is {found}, but must be {wanted}. Nothing was imported.')
