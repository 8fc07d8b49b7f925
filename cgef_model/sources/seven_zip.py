"""Stream the members of a .7z file through py7zr, without writing any of them to disk."""

from collections.abc import Iterator
from typing import IO, BinaryIO, cast

import py7zr
from py7zr.io import NullIO, WriterFactory

from cgef_model.sources.archives import CHUNK_BYTES, Receive
from cgef_model.sources.members import Member


class SevenZip:
    def __init__(self, file: IO[bytes]) -> None:
        self._archive = py7zr.SevenZipFile(cast(BinaryIO, file))
        entries = [entry for entry in self._archive.files if not entry.is_directory]
        self.members = [Member(entry.filename, entry.uncompressed) for entry in entries]
        self._blocks = [entry.folder for entry in entries]

    def route(self, chosen: list[Member]) -> list[Member]:
        """In a solid block, everything ahead of a member has to be decoded."""
        wanted, open_blocks, route = set(chosen), set(), []
        for member, block in zip(reversed(self.members), reversed(self._blocks), strict=True):
            if member in wanted or (member.size and id(block) in open_blocks):
                open_blocks.add(id(block))
                route.append(member)
        return route[::-1]

    def stream(self, route: list[Member], receive: Receive) -> None:
        for member in route:
            if not member.size:
                receive(member, b"")
        filled = [member for member in route if member.size]
        self._archive.extract(targets=[member.name for member in filled], factory=_Outlets(iter(filled), receive))


class _Outlets(WriterFactory):
    """py7zr asks for one outlet per member, in the archive's order."""

    def __init__(self, members: Iterator[Member], receive: Receive) -> None:
        self._members, self._receive = members, receive

    def create(self, filename: str) -> NullIO:
        return _Outlet(next(self._members), self._receive)


class _Outlet(NullIO):
    def __init__(self, member: Member, receive: Receive) -> None:
        self._member, self._receive = member, receive

    def write(self, data: bytes | bytearray) -> int:
        view = memoryview(data)
        for start in range(0, len(data), CHUNK_BYTES):
            self._receive(self._member, bytes(view[start : start + CHUNK_BYTES]))
        return len(data)

    def close(self) -> None:
        """py7zr calls this only once the member's checksum has been verified."""
        self._receive(self._member, b"")
