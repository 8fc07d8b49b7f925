"""Choose a dump by walking folders, or by typing or pasting its path."""

import asyncio
import os
from dataclasses import dataclass
from pathlib import Path

from rich.filesize import decimal

from cgef_tui.app.screens.picker import Picker
from cgef_tui.app.widgets.cells import MUTED, TAG, text
from cgef_tui.app.widgets.table import Column

_SUFFIXES = (".7z", ".zip", ".xml", ".csv")


@dataclass(frozen=True)
class Entry:
    label: str
    source: str
    size: str = ""
    descends: bool = False


def entries(typed: str) -> list[Entry]:
    """What the text names, or else the dumps and folders that it could become."""
    typed = typed.strip("'\"")  # as a file manager pastes it
    if typed.lower().startswith(("http://", "https://")):
        return [Entry(f"Download {typed}", typed)]
    path = Path(os.path.expanduser(typed))  # noqa: PTH111  Path.expanduser raises on a half-typed user name
    if path.is_file():
        return [_entry(path)]
    folder, begun = (path, "") if path.is_dir() else (path.parent, path.name.casefold())
    children = list(folder.iterdir()) if folder.is_dir() else []
    wanted = [
        child
        for child in children
        if begun in child.name.casefold()
        and (begun.startswith(".") or not child.name.startswith("."))
        and (child.is_dir() or (child.suffix.lower() in _SUFFIXES and child.is_file()))
    ]
    found = sorted(map(_entry, wanted), key=lambda entry: (entry.descends, entry.label.casefold()))
    if begun:
        return found
    is_dump = any(child.name.lower().endswith(("posts.xml", "posts.7z")) for child in children)
    whole = [Entry("This whole folder", str(folder.resolve()))] if is_dump else []
    return [*whole, *found, Entry("../", str(folder.resolve().parent), descends=True)]


def _entry(path: Path) -> Entry:
    if path.is_dir():
        return Entry(f"{path.name}/", str(path), descends=True)
    return Entry(path.name, str(path.absolute()), decimal(path.stat().st_size))


class DumpPicker(Picker[Entry]):
    def __init__(self) -> None:
        columns: list[Column[Entry]] = [
            Column("", lambda entry: text(entry.label, TAG if entry.descends else "bold")),
            Column("", lambda entry: text(entry.size, MUTED), 9, right=True),
        ]
        super().__init__(
            "Choose a dump",
            columns,
            lambda typed: asyncio.to_thread(entries, typed),
            "There is no folder, .7z, .zip, .xml or .csv by that name.",
            "Type or paste a path or a URL",
        )

    def choose(self, item: Entry) -> None:
        if item.descends:
            self.box.value = item.source.rstrip(os.sep) + os.sep
            self.box.cursor_position = len(self.box.value)
        else:
            self.dismiss(item)
