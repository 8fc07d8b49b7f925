"""Walk a dump's folders and archives, nested or not, and pass on its tables' bytes."""

import errno
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple

from cgef_model.errors import CgefError, SourceError
from cgef_model.sources.archives import MAX_INDEX_BYTES, Container, IndexTooLargeError, Zip, pour
from cgef_model.sources.hosts import host_in
from cgef_model.sources.members import Member, choose
from cgef_model.sources.xml_table import looks_like_markup, web_page
from cgef_model.store.database import no_room
from cgef_model.text import one_line

MAX_NESTING = 3  # archives, one inside the other
MAX_UNPACKED_BYTES = 1 << 40
MAX_RATIO = 200  # real dumps unpack to about 5 to 10 times their size
RATIO_APPLIES_FROM = 256 << 20

_STORED_SHARE = 0.2  # facts take a quarter or more of the size of Posts.xml

SEVEN_ZIP, ZIP = b"7z\xbc\xaf\x27\x1c", b"PK\x03\x04"


class Piece(NamedTuple):
    """Some bytes of a member. Empty `data` ends it; `table` is None for one that is only passed over."""

    table: str | None
    name: str
    data: bytes
    done: float  # share of the whole job


@dataclass(frozen=True)
class Place:
    """Where a file sits: in which archives, and between which shares of the job."""

    name: str
    table: str | None = None
    depth: int = 0
    start: float = 0
    stop: float = 1

    def divide(self, members: list[Member]) -> dict[Member, "Place"]:
        per_byte = (self.stop - self.start) / max(1, sum(member.size for member in members))
        places, start = {}, self.start
        for member in members:
            stop = start + member.size * per_byte
            name = one_line(member.name)[-120:] + (f" in {self.name}" if self.depth else "")
            places[member], start = Place(name, member.table, self.depth, start, stop), stop
        return places


class Unpacker:
    """`host` says which site is meant where there are several."""

    def __init__(self, emit: Callable[[Piece], None], spool: Path | None, host: str | None) -> None:
        self._emit, self._host = emit, host
        self._spool = spool or Path(tempfile.gettempdir())
        self._allowance = 0

    def read_files(self, folder: Path, members: list[Member]) -> None:
        """A file that comes alone has to hold the posts, whatever it is called."""
        self._check_room(members)
        for member, named in Place(folder.name).divide(members).items():
            place = named if len(members) > 1 else replace(named, table="posts")
            with _reading(place.name), (folder / member.name).open("rb") as file:
                self._allowance = min(MAX_UNPACKED_BYTES, max(RATIO_APPLIES_FROM, MAX_RATIO * member.size))
                start = file.read(64)
                file.seek(0)
                if start.startswith((SEVEN_ZIP, ZIP)) or member.is_archive:
                    self._read_archive(file, place)
                else:
                    self._read_table(file, member, place)

    def _read_table(self, file: IO[bytes], member: Member, place: Place) -> None:
        def receive(member: Member, data: bytes) -> None:
            self._pass_on(place, data, file.tell() / max(1, member.size))

        pour(file, member, receive)

    def _read_archive(self, file: IO[bytes], place: Place) -> None:
        if place.depth == MAX_NESTING:
            raise SourceError(f"{place.name} is nested more than {MAX_NESTING} archives deep. Unpack the outer ones.")
        with _reading(place.name), ExitStack() as stack:
            archive = _open(file, place.name)
            chosen = choose(archive.members, place.name, place.table, self._host)
            route = archive.route(chosen)
            self._allow(sum(member.size for member in route), place.name)
            self._check_room(chosen, spooled=True)
            places = replace(place, depth=place.depth + 1).divide(route)
            received = dict.fromkeys(route, 0)
            # An archive's index is at its end, so one inside another has to be held somewhere that can seek.
            spools = {
                each: stack.enter_context(tempfile.TemporaryFile(dir=self._spool)) for each in chosen if each.is_archive
            }

            def receive(member: Member, data: bytes) -> None:
                inner = places[member]
                received[member] += len(data)
                if member not in spools:
                    inner = inner if member in chosen else replace(inner, table=None)
                    self._pass_on(inner, data, received[member] / max(1, member.size))
                elif data:
                    spools[member].write(data)
                    self._pass_on(replace(inner, table=None), data, 0)
                else:
                    with spools[member] as spool:
                        spool.seek(0)
                        self._read_archive(spool, inner)

            archive.stream(route, receive)

    def _pass_on(self, place: Place, data: bytes, share: float) -> None:
        done = place.start + share * (place.stop - place.start)
        self._emit(Piece(place.table, place.name, data if place.table else b"", done))

    def _allow(self, size: int, name: str) -> None:
        """Decoders stop at a member's declared size, so this refuses a bomb before any of it is unpacked."""
        self._allowance -= size
        if self._allowance < 0:
            raise SourceError(
                f"{name} would unpack to {size / 1e9:,.1f} GB. That is over the limit of {MAX_RATIO} times the file's "
                f"size, or {MAX_UNPACKED_BYTES >> 40} TB, and no real dump comes near it."
            )

    def _check_room(self, members: list[Member], *, spooled: bool = False) -> None:
        """Say at the start what would otherwise fail at the end."""
        posts = sum(each.size for each in members if each.table == "posts" and not each.is_archive)
        needed = posts * _STORED_SHARE + sum(each.size for each in members if spooled and each.is_archive)
        if needed > shutil.disk_usage(self._spool).free:
            raise no_room(self._spool, f"this dump needs at least {needed / 1e9:,.1f} GB")


def host_inside(archive: Path, wanted: str | None) -> str | None:
    """The host in the names of the members that would be read. Only the archive's index is opened."""
    with _reading(archive.name), archive.open("rb") as file:
        return host_in(choose(_open(file, archive.name).members, archive.name, None, wanted)[0].name)


def _open(file: IO[bytes], name: str) -> Container:
    start = file.read(1024)
    file.seek(0)
    if start.startswith(SEVEN_ZIP):
        from cgef_model.sources.seven_zip import SevenZip  # py7zr is slow to import

        return SevenZip(file)
    if start.startswith(ZIP):
        return Zip(file)
    if looks_like_markup(start):
        raise web_page(name)
    raise SourceError(f"{name} is {'not a .7z or .zip archive' if start else 'empty'}. Download the dump again.")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except CgefError:
        raise
    except IndexTooLargeError:
        raise SourceError(
            f"The list of files in {name} is over the limit of {MAX_INDEX_BYTES >> 20} MB, and no real dump comes near "
            "it. If a dump is among them, unpack that, and give the folder."
        ) from None
    except Exception as error:  # on damaged bytes the decoders raise anything, from IndexError to MemoryError
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        if isinstance(error, OSError) and error.errno in (errno.EACCES, errno.ENOENT, errno.EIO):
            raise SourceError(f"Could not read {name}: {error.strerror}.") from error
        cause = one_line(str(error.args[-1] if error.args else type(error).__name__))
        if "password" in cause.lower():
            raise SourceError(f"{name} needs a password, which no real dump does. Unpack it first.") from error
        if isinstance(error, NotImplementedError) or "Unsupported" in type(error).__name__:
            raise SourceError(
                f"{name} is packed in a way that cgef cannot read. Unpack it, and give the folder."
            ) from error
        raise SourceError(f"{name} is cut short or corrupt ({cause[:120]}). Download the dump again.") from error
