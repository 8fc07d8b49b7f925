"""When a site's facts become another site's, its ids mean other people: its model goes, and its notes are set aside."""

import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from cgef_model.errors import NotFoundError, StoreError
from cgef_model.evaluation.report import forget_report
from cgef_model.store.facts import Facts
from cgef_model.store.notes import Notes
from cgef_model.store.site import Site, home
from cgef_model.store.writer import REPLACED, updating
from cgef_model.times import iso_date


def clear_replaced_site(site: Site) -> list[str]:
    """Does nothing unless the facts are marked as following another site's. Returns sentences to show.

    The mark is published with the facts and removed last, so a run that is killed is finished by the next.
    Needs the site's write lock.
    """
    mark = None
    with suppress(StoreError, NotFoundError), Facts(site.facts_file) as facts:
        mark = facts.meta.get(REPLACED)
    if not mark:
        return []
    notices = [*_forget_model(site), *_set_notes_aside(site, json.loads(mark)["host"])]
    with updating(site) as update:
        update.set_meta(**{REPLACED: None})
    return notices


def _forget_model(site: Site) -> Iterator[str]:
    if (card := site.folder / "model.json").exists():
        card.unlink()
        yield "The model of the site that this one replaced was removed: the same ids mean other people here."
    forget_report(site)
    for name in "models", "vectors":
        shutil.rmtree(site.folder / name, ignore_errors=True)


def _set_notes_aside(site: Site, old_host: str | None) -> Iterator[str]:
    from cgef_model.routing.notes_file import export_notes

    notes, moved = Notes(site), "Your notes on the site that this one replaced were set aside"
    try:
        exported = json.loads(export_notes(site)) | {"host": old_host, "landmarks": []}  # the facts are the new site's
    except StoreError:
        file = shutil.move(notes.file, _free_name(site, ".sqlite"))
        yield f"{moved} as they were, since they cannot be read: {file}"
        return
    if exported["mutes"] or exported["requests"]:
        file = _free_name(site, ".json")
        with file.open("x", encoding="utf-8") as written:
            json.dump(exported, written, indent=2)
            written.flush()
            os.fsync(written.fileno())
        notes.file.unlink()
        yield f"{moved}, in {file}. If you read that site again, bring them back with `cgef notes import FILE`."


def _free_name(site: Site, suffix: str) -> Path:
    """Outside the site's folder, so that removing the new site does not take the old one's notes."""
    folder = home() / "notes-set-aside"
    folder.mkdir(exist_ok=True)
    names = (folder / f"{site.name}-{iso_date(int(time.time()))}-{number}{suffix}" for number in count(1))
    return next(name for name in names if not name.exists())
