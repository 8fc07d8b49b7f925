"""What the app remembers between runs. It is a convenience, so a file that cannot be used never stops the app."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cgef_model.store.site import Site, home

MOST_EARLIER = 100


class Typed(NamedTuple):
    """The contents of the title box and the tag box."""

    title: str
    tags: str = ""


def saved_theme() -> str:
    return _read(home() / "theme").strip()


def save_theme(name: str) -> None:
    with suppress(OSError):
        home().mkdir(parents=True, exist_ok=True)
    _write(home() / "theme", name)


def earlier_questions(site: Site) -> list[Typed]:
    """Newest first."""
    return [Typed(*line.split("\t")[:2]) for line in _read(site.folder / "earlier.tsv").splitlines() if line]


def remember_question(site: Site, typed: Typed) -> None:
    kept = [typed, *(each for each in earlier_questions(site) if each != typed)][:MOST_EARLIER]
    _write(site.folder / "earlier.tsv", "\n".join(map("\t".join, kept)))


def _read(file: Path) -> str:
    with suppress(OSError, ValueError):
        return file.read_text("utf-8")
    return ""


def _write(file: Path, text: str) -> None:
    with suppress(OSError):
        draft = file.with_suffix(".draft")
        draft.write_text(text, "utf-8")
        draft.replace(file)
