"""Where sites live on disk, and which one a command means."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from cgef_model.errors import InputError, NotFoundError

MAX_NAME_BYTES = 200  # file systems stop at 255


def home() -> Path:
    return Path(os.environ.get("CGEF_HOME") or platformdirs.user_data_dir("cgef")).expanduser()


@dataclass(frozen=True)
class Site:
    """One site's folder: facts.sqlite, notes.sqlite, vectors/, model.json and models/."""

    name: str
    folder: Path

    @classmethod
    def named(cls, name: str) -> "Site":
        """The place for a site of this name, which need not exist yet."""
        if not re.fullmatch(r"\w[\w.-]*", name) or len(name.encode()) > MAX_NAME_BYTES:
            raise InputError(f"{name!r} cannot be a site's name. Use a few letters, digits, dots and dashes.")
        return cls(name.lower(), home() / "sites" / name.lower())

    @property
    def facts_file(self) -> Path:
        return self.folder / "facts.sqlite"


def list_sites() -> list[Site]:
    return [Site(file.parent.name, file.parent) for file in sorted(home().glob("sites/*/facts.sqlite"))]


def find_site(name: str | None = None) -> Site:
    """The site with this name or first label; without a name, the only one or the one last ingested."""
    sites = list_sites()
    if not sites:
        raise NotFoundError("There is no site yet. Read a dump with `cgef ingest FILE`, or try `cgef demo`.")
    if name is None and len(sites) == 1:
        return sites[0]
    current = home() / "current"
    wanted = (name or (current.read_text("utf-8", "replace") if current.exists() else "")).lower()
    matches = [site for site in sites if site.name == wanted]
    if name:
        matches = matches or [site for site in sites if site.name.startswith(f"{wanted}.")]
    if len(matches) == 1:
        return matches[0]
    if name and not matches:
        raise NotFoundError(f"There is no site called {name!r}. The sites are: {_names(sites)}")
    problem = f"Several sites' names begin with {name!r}" if name else "There are several sites"
    raise NotFoundError(f"{problem}. Give one of these with --site: {_names(matches or sites)}")


def _names(sites: list[Site]) -> str:
    return ", ".join(site.name for site in sites)


def make_current(site: Site) -> None:
    """Make this the site that commands use when none is named."""
    draft = site.folder / "current"
    draft.write_text(site.name, "utf-8")
    draft.replace(home() / "current")
