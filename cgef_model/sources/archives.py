"""Folders, .zip and .7z files behind one interface: list the members, then stream the chosen ones."""

import bz2
import copy
import os
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Protocol, cast

from cgef_model.sources.members import Member

CHUNK_BYTES = 1 << 20
MAX_FOLDER_DEPTH = 3
MAX_INDEX_BYTES = 2 << 20  # one site's is under a kilobyte; in memory an index can take 200 times its size

Receive = Callable[[Member, bytes], None]  # called with each chunk in turn, and with b"" at a member's end


class Container(Protocol):
    members: list[Member]

    def route(self, chosen: list[Member]) -> list[Member]:
        """Every member that has to be decoded to reach the chosen ones."""

    def stream(self, route: list[Member], receive: Receive) -> None: ...


class IndexTooLargeError(Exception):
    """An archive's list of members is over the limit."""


def check_index(size: int) -> None:
    if size > MAX_INDEX_BYTES:
        raise IndexTooLargeError


def pour(file: IO[bytes], member: Member, receive: Receive, chunk_bytes: int = CHUNK_BYTES) -> None:
    left = member.size
    while chunk := file.read(chunk_bytes):
        if (left := left - len(chunk)) < 0:
            raise ValueError(f"{member.name} is longer than it was said to be")
        receive(member, chunk)
    receive(member, b"")


def files_under(folder: Path) -> list[Path]:
    files = []
    for parent, folders, names in os.walk(folder):
        deep = len(Path(parent).relative_to(folder).parts) >= MAX_FOLDER_DEPTH
        folders[:] = [] if deep else [name for name in folders if not name.startswith(".")]
        files += [file for name in names if (file := Path(parent, name)).is_file()]
    return sorted(files)


def members_of(folder: Path, files: Sequence[Path]) -> list[Member]:
    return [Member(file.relative_to(folder).as_posix(), file.stat().st_size) for file in files]


class _SmallReads:
    """zipfile does not give out an index's size, but the index is the one thing that it reads whole."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        check_index(size)
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


class Zip:
    def __init__(self, file: IO[bytes]) -> None:
        self._archive = zipfile.ZipFile(cast(IO[bytes], _SmallReads(file)))
        self.members = [Member(each.filename, each.file_size) for each in self._archive.infolist() if not each.is_dir()]
        # A zip's index has no checksum, and damage there would silently hide a table.
        for entry in self._archive.infolist():
            if b"PK\x01\x02" in entry.comment + entry.extra:
                raise ValueError("its index is damaged")
            with suppress(RuntimeError):  # a password or an unknown method only matters for a chosen member
                self._archive.open(entry).close()  # compares the index with the member's own header

    def route(self, chosen: list[Member]) -> list[Member]:
        return chosen

    def stream(self, route: list[Member], receive: Receive) -> None:
        for member in route:
            entry = self._archive.getinfo(member.name)
            # zipfile puts no bound on what one read of BZip2 or LZMA expands to.
            if entry.compress_type == zipfile.ZIP_BZIP2:
                with self._archive.open(_as_stored(entry)) as packed, bz2.open(packed) as file:
                    pour(file, member, receive)
            else:
                with self._archive.open(entry) as file:
                    pour(file, member, receive, 4096 if entry.compress_type == zipfile.ZIP_LZMA else CHUNK_BYTES)


def _as_stored(entry: zipfile.ZipInfo) -> zipfile.ZipInfo:
    """An entry that gives the packed bytes. BZip2 carries checksums of its own."""
    raw = copy.copy(entry)
    raw.compress_type, raw.file_size = zipfile.ZIP_STORED, entry.compress_size
    del raw.CRC
    return raw
