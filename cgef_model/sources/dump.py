"""A dump on disk, in whatever shape it has, as one stream of records."""

import hashlib
import stat
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path

from cgef_model.errors import SourceError
from cgef_model.progress import Progress, Step, silent
from cgef_model.records import Record
from cgef_model.sources.archives import files_under, members_of
from cgef_model.sources.background import in_background
from cgef_model.sources.hosts import default_name, host_in
from cgef_model.sources.members import Member, choose
from cgef_model.sources.unpack import SEVEN_ZIP, ZIP, Piece, Unpacker, host_inside
from cgef_model.sources.xml_table import XmlTable, looks_like_markup
from cgef_model.store.staging import Skipped

_PIECES_AHEAD = 32
_OTHER_KINDS = {
    **dict.fromkeys((".gz", ".tgz", ".bz2", ".xz", ".zst", ".tar", ".rar"), "Unpack it, and give what comes out."),
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers", ".parquet"), "Save the table as CSV, and give that."),
}


class Dump:
    """A .7z, a .zip, a folder, a Posts.xml or a CSV file. `wanted_host` picks among several sites in one."""

    def __init__(self, path: Path, wanted_host: str | None = None) -> None:
        self.notices: list[str] = []  # about what was read
        path = path.absolute()
        try:
            if path.is_dir():
                self._folder = path = path.resolve()
                self._members = choose(members_of(path, files_under(path)), str(path), None, wanted_host)
                self._is_csv = False
            else:
                _check_kind(path)
                self._folder, self._members = path.parent, _with_siblings(path)
                self._is_csv = _is_csv(path)
        except OSError as error:
            raise SourceError(f"Could not read {path}: {error.strerror}.") from error
        first = self._members[0]
        # `Posts.xml` says nothing about the site, but its folder may.
        outer = host_in(first.name) or (host_in(self._folder.name) if path.is_dir() or not first.dump else None)
        self._wanted_host = wanted_host or outer
        whole_archive = first.is_archive and not first.table
        self.host = (host_inside(self._folder / first.name, self._wanted_host) if whole_archive else None) or outer
        self.name = (outer and self.host) or default_name(path)

    @property
    def signature(self) -> str:
        """Changes whenever one of the files does."""
        stats = [(each.name, (self._folder / each.name).stat()) for each in self._members]
        marks = [(name, each.st_size, each.st_mtime_ns, each.st_ctime_ns, each.st_ino) for name, each in stats]
        return hashlib.sha256(repr((self._folder, marks, self.host)).encode()).hexdigest()

    def records(
        self, progress: Progress = silent, spool: Path | None = None
    ) -> Generator[Record | Skipped, None, None]:
        """Read it in one pass. `spool` is the folder for an archive that is inside another."""
        if self._is_csv:
            from cgef_model.sources.csv import read_csv

            progress(Step("Reading", 0, None, self._members[0].name))
            yield from read_csv(self._folder / self._members[0].name, self.notices.append)
        else:
            yield from self._parse(progress, spool)
        progress(Step("Reading", 100, 100))

    def _parse(self, progress: Progress, spool: Path | None) -> Generator[Record | Skipped, None, None]:
        def unpack(emit: Callable[[Piece], None]) -> None:
            Unpacker(emit, spool, self._wanted_host).read_files(self._folder, self._members)

        table = None
        with closing(in_background(unpack, _PIECES_AHEAD)) as pieces:
            for piece in pieces:
                progress(Step("Reading", 100 * piece.done, 100, piece.name.partition(" in ")[0]))
                if piece.table:
                    table = table or XmlTable(piece.table, piece.name)
                    yield from table.feed(piece.data) if piece.data else table.finish()
                    table = table if piece.data else None


def _with_siblings(file: Path) -> list[Member]:
    """`stackoverflow.com-Posts.7z` brings that site's other tables with it. A bare `Posts.xml` could be anyone's."""
    (member,) = members_of(file.parent, [file])
    if member.table != "posts" or not host_in(member.name):
        return [member]
    beside = members_of(file.parent, sorted(filter(Path.is_file, file.parent.iterdir())))
    others = [each for each in beside if each.dump == member.dump and each.table not in (None, "posts")]
    return choose([member, *others], str(file.parent), None, None)


def _check_kind(file: Path) -> None:
    if not stat.S_ISREG(file.stat().st_mode):
        raise SourceError(f"{file} is a pipe or a device. Save the dump as a file, and give that.")
    if advice := _OTHER_KINDS.get(file.suffix.lower()):
        raise SourceError(f"cgef does not read {file.suffix} files such as {file.name}. {advice}")


def _is_csv(file: Path) -> bool:
    if file.suffix.lower() in (".7z", ".zip", ".xml"):
        return False
    with file.open("rb") as opened:
        start = opened.read(1024)
    return not (start.startswith((SEVEN_ZIP, ZIP)) or looks_like_markup(start))
