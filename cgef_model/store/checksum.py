"""Notice damage that would otherwise give a wrong ranking without a word."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

_CHUNK_BYTES = 1 << 20


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def checksum_of(stream: Readable, checksum: int = 0) -> int:
    """CRC-32, going on from `checksum`."""
    while chunk := stream.read(_CHUNK_BYTES):
        checksum = zlib.crc32(chunk, checksum)
    return checksum


def checksum_of_files(files: Iterable[Path]) -> int:
    checksum = 0
    for file in files:
        with file.open("rb") as stream:
            checksum = checksum_of(stream, checksum)
    return checksum
