"""Choose, among the files of a folder or an archive, those that make up one site's dump."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from cgef_model.errors import SourceError
from cgef_model.sources.hosts import host_in, plain_stem
from cgef_model.sources.rows import READERS
from cgef_model.text import one_line

_UNUSED_TABLES = ("badges", "posthistory", "tags", "votes")
_TABLE = re.compile(rf"(?:(.*)[-_. ])?({'|'.join([*READERS, *_UNUSED_TABLES])})")
_ARCHIVES = (".7z", ".zip")
_NAMES_SHOWN = 6


@dataclass(frozen=True)
class Member:
    name: str  # only ever compared and shown, never used as a path to write to
    size: int

    @property
    def parts(self) -> list[str]:
        return [part for part in re.split(r"[/\\]", self.name.lower()) if part not in ("", ".", "..")] or [""]

    @property
    def is_archive(self) -> bool:
        return self.parts[-1].endswith(_ARCHIVES)

    @property
    def table(self) -> str | None:
        """The table in `Posts.xml`, `POSTS.XML` or `stackoverflow.com-Posts.7z`, in lower case."""
        match = _TABLE.fullmatch(plain_stem(self.parts[-1]))
        return match[2] if match and (self.is_archive or self.parts[-1].endswith(".xml")) else None

    @property
    def dump(self) -> tuple[str, ...]:
        """The path without the names of tables, which the tables of one dump share."""
        stems = map(plain_stem, self.parts)
        return tuple(filter(None, (match[1] if (match := _TABLE.fullmatch(stem)) else stem for stem in stems)))


def choose(members: Sequence[Member], where: str, table: str | None, host: str | None) -> list[Member]:
    """The members to read, in their own order: a dump's tables, or else the one archive that holds them.

    `table` is given inside an archive of a single table. `host` settles which of several sites is meant.
    """
    visible = [each for each in members if not each.parts[-1].startswith(".") and "__macosx" not in each.parts]
    dumps: dict[tuple[str, ...], list[Member]] = defaultdict(list)
    for member in visible:
        if member.table in READERS:
            dumps[member.dump].append(member)
    needed = table or "posts"
    options = [tables for tables in dumps.values() if any(each.table == needed for each in tables)]
    options = options or [[each] for each in visible if each.is_archive and not each.table]
    if not options:
        raise SourceError(
            f"{where} has no {needed.title()}.xml, so there are no {needed} to read. It holds {_listed(visible)}. "
            "Give a site's whole dump, or the folder with all of its archives."
        )
    options = [tables for tables in options if host and host_in(tables[0].name) == host] or options
    depth = min(len(tables[0].parts) for tables in options)
    options = [tables for tables in options if len(tables[0].parts) == depth]
    if len(options) > 1:
        firsts = [next((each for each in tables if each.table == needed), tables[0]) for tables in options]
        raise SourceError(f"{where} holds several dumps: {_listed(firsts)}. Give one of them, or name it with --host.")
    return _one_of_each(options[0], where)


def _one_of_each(tables: list[Member], where: str) -> list[Member]:
    """A table that has been unpacked beside its archive is read once."""
    unpacked = {each.table for each in tables if not each.is_archive}
    chosen = [each for each in tables if not (each.is_archive and each.table in unpacked)]
    for member in chosen:
        if len(rivals := [each for each in chosen if each.table == member.table]) > 1:
            raise SourceError(f"{where} holds the same table twice: {_listed(rivals)}. Keep only one.")
    return chosen


def _listed(members: Sequence[Member]) -> str:
    names = [one_line(each.name)[-80:] for each in members[:_NAMES_SHOWN]]
    return ", ".join(names) + (" and more" if len(members) > _NAMES_SHOWN else "") if names else "nothing"
