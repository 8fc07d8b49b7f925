"""Stream the members of a .7z file, without writing any of them to disk.

py7zr reads the index and decodes every method but one. BZip2, which most dumps use, is slow to decode, so those
blocks go to indexed_bzip2, which is several times faster.
"""

import io
import zlib
from collections.abc import Iterator
from itertools import groupby
from typing import IO, Any, BinaryIO, cast

import indexed_bzip2
import py7zr
from py7zr.archiveinfo import HeaderStreamsInfo, SignatureHeader
from py7zr.io import NullIO, WriterFactory
from py7zr.properties import COMPRESSION_METHOD, PROPERTY

from cgef_model.sources.archives import CHUNK_BYTES, Receive, check_index
from cgef_model.sources.members import Member


class SevenZip:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        _check_index_size(cast(BinaryIO, file))
        self._archive = py7zr.SevenZipFile(cast(BinaryIO, file))
        entries = [entry for entry in self._archive.files if not entry.is_directory]
        self.members = [Member(entry.filename, entry.uncompressed) for entry in entries]
        self._entries = dict(zip(self.members, entries, strict=True))
        if len({member.name for member in self.members}) < len(entries):
            raise ValueError("two members have the same name")

    def route(self, chosen: list[Member]) -> list[Member]:
        """In a solid block, everything ahead of a member has to be decoded."""
        wanted, needed_blocks, route = set(chosen), set(), []
        for member in reversed(self.members):
            block = id(self._entries[member].folder)
            if member in wanted or (member.size and block in needed_blocks):
                needed_blocks.add(block)
                route.append(member)
        return route[::-1]

    def stream(self, route: list[Member], receive: Receive) -> None:
        for member in route:
            if not member.size:
                receive(member, b"")
        filled = [member for member in route if member.size]
        extents = self._bzip2_extents() if filled else {}
        if not extents:
            outlets = _Outlets(iter(filled), receive)
            self._archive.extract(targets=[member.name for member in filled], factory=outlets)
            return
        for block, members in groupby(filled, lambda member: id(self._entries[member].folder)):
            with indexed_bzip2.open(_Window(self._file, *extents[block]), parallelization=1) as decoded:
                for member in members:
                    self._take(decoded, member, receive)

    def _bzip2_extents(self) -> dict[int, tuple[int, int]]:
        """Each block's place and length in the file, if all are plain BZip2."""
        streams: Any = self._archive.header.main_streams
        blocks, packed = streams.unpackinfo.folders, streams.packinfo
        if any([coder["method"] for coder in block.coders] != [COMPRESSION_METHOD.MISC_BZIP2] for block in blocks):
            return {}
        start = self._archive.afterheader + packed.packpos
        return {id(block): (start + packed.packpositions[at], packed.packsizes[at]) for at, block in enumerate(blocks)}

    def _take(self, decoded: IO[bytes], member: Member, receive: Receive) -> None:
        left, checksum = member.size, 0
        while left and (chunk := decoded.read(min(left, CHUNK_BYTES))):
            left, checksum = left - len(chunk), zlib.crc32(chunk, checksum)
            receive(member, chunk)
        if left or self._entries[member].crc32 not in (None, checksum):
            raise ValueError(f"{member.name} fails its checksum")
        receive(member, b"")


def _check_index_size(file: BinaryIO) -> None:
    """The index is usually packed itself, so a tiny file can declare a huge one."""
    start = SignatureHeader.retrieve(file)
    check_index(start.nextheadersize)
    file.seek(start.nextheaderofs, io.SEEK_CUR)
    stored = io.BytesIO(file.read(start.nextheadersize))
    if zlib.crc32(stored.getvalue()) == start.nextheadercrc and stored.read(1) == PROPERTY.ENCODED_HEADER:
        blocks = HeaderStreamsInfo.retrieve(stored).unpackinfo.folders
        check_index(sum(max(block.unpacksizes) for block in blocks))
    file.seek(0)


class _Window(io.RawIOBase):
    """A stretch of a file, as a file."""

    def __init__(self, file: IO[bytes], start: int, length: int) -> None:
        self._file, self._start, self._length = file, start, length
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._length)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        left = max(0, self._length - self._position)
        self._file.seek(self._start + self._position)
        data = self._file.read(left if size < 0 else min(size, left))
        self._position += len(data)
        return data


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
