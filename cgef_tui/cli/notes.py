"""`cgef notes`."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cgef_model.errors import InputError
from cgef_tui.cli.options import JsonOption, SiteOption, YesOption
from cgef_tui.cli.output import confirm, print_json, show, tell

if TYPE_CHECKING:
    from cgef_model.store.facts import Facts
    from cgef_model.store.site import Site

_STREAM = Path("-")


def notes(
    action: Annotated[
        Literal["export", "import"] | None, typer.Argument(metavar="ACTION", help="export or import.")
    ] = None,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", dir_okay=False, help="A JSON file, or - for stdout or stdin.")
    ] = None,
    yes: YesOption = False,
    site: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Export or import your mutes and requests.

    With no action, count them. An import adds to the notes and removes nothing; of two mutes for one person, the
    longer holds.

    \b
    Examples:
      cgef notes export notes.json
      cgef notes import notes.json
    """
    from cgef_model.routing.notes_file import export_notes
    from cgef_model.store.facts import Facts
    from cgef_model.store.notes import Notes
    from cgef_model.store.site import find_site
    from cgef_tui.wording import count

    chosen, result = find_site(site), {}
    if action == "export" and file in (None, _STREAM):
        sys.stdout.write(export_notes(chosen))
        return
    if action == "export" and file:
        _save(export_notes(chosen), file, yes)
    elif action == "import":
        with Facts(chosen.facts_file) as facts:
            result = _import(chosen, facts, file, yes)
    stored = Notes(chosen)
    mutes, requests = len(stored.mutes(ended=True)), len(stored.requests())
    if as_json:
        print_json({"site": chosen.name, "mutes": mutes, "requests": requests} | result)
        return
    if result:
        show(f"Read {count(result['read'], 'note')}, {result['added']:,} of them new.")
    show(f"{chosen.name} has {count(mutes, 'mute')} and {count(requests, 'request')}, in {stored.file}")


def _save(text: str, file: Path, yes: bool) -> None:
    """The file may be the only copy of other notes, so it is replaced only by consent, and whole."""
    from tempfile import TemporaryDirectory

    if not file.parent.is_dir():
        raise InputError(f"There is no folder {file.parent}. Make it, or write the file somewhere else.")
    if file.exists() and not file.is_file():
        raise InputError(f"{file} is not a plain file. Leave it out to print the notes.")
    if file.exists() and file.stat().st_size:
        confirm(f"{file} exists. Replace it?", yes)
    target = file.resolve()
    with TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder) / target.name
        draft.write_text(text, "utf-8")
        draft.replace(target)
    tell(f"Wrote {file}.")


def _import(site: "Site", facts: "Facts", file: Path | None, yes: bool) -> dict[str, int]:
    from contextlib import nullcontext

    from cgef_model.routing.notes_file import MOST_BYTES, read_notes
    from cgef_model.store.notes import Notes

    if file is None:
        raise InputError("Give the file to import, like `cgef notes import notes.json`.")
    with nullcontext(sys.stdin.buffer) if file == _STREAM else file.open("rb") as stream:
        found = read_notes(stream.read(MOST_BYTES + 1), int(time.time()))
    if found.is_foreign_to(facts):
        origin = found.host or found.site or "another site"
        confirm(f"These notes are from {origin}, and the same ids are other people on {site.name}. Import anyway?", yes)
    return {"read": len(found.mutes) + len(found.requests), "added": Notes(site).merge(found.mutes, found.requests)}
