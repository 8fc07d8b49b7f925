"""Find the table in a file that a spreadsheet or pandas may have saved: its separator, header and rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

from ftfy import guess_bytes

from cgef_model.errors import SourceError

MAX_FILE_BYTES = 1 << 30
MAX_CELL_CHARS = 16 << 20
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_HEADER_WITHIN_CHARS = 64 << 10
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_NULLS = frozenset({"", "null", "nan", "nat", "none", "na", "n/a", "<na>", "#n/a", "\\n", "-"})
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}(?:[,.' ]\d{3}){1,4})(?:[.,]00?)?")
_DECIMAL = re.compile(r"[+-]?\d{1,15}(?:[.,]\d+)?(?:[eE][+-]?\d\d?)?")

Row = tuple[int, dict[str, str]]


@dataclass(frozen=True)
class Table:
    """`rows` yields each row's line number and its cells in the wanted `columns`; a short row lacks its last cells."""

    header: list[str]
    columns: frozenset[str]
    rows: Iterator[Row]


def read_text(file: BinaryIO, name: str) -> str:
    if _bytes_left(file) > MAX_FILE_BYTES or len(data := file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
        raise SourceError(f"{name} is over {MAX_FILE_BYTES >> 30} GB, the limit for a table.")
    with suppress(UnicodeDecodeError):
        text = guess_bytes(data)[0].removeprefix("\ufeff")
        if "\0" not in text[:12]:
            return text
    raise SourceError(f"{name} is not readable text. From a spreadsheet, save it as CSV in UTF-8.")


def _bytes_left(file: BinaryIO) -> int:
    """Without reading them. A pipe cannot say, and gives 0."""
    if not file.seekable():
        return 0
    here, end = file.tell(), file.seek(0, io.SEEK_END)
    return end - file.seek(here)


def lines(text: str) -> Iterator[str]:
    """Each line with its end. Unlike `splitlines`, this breaks only where an editor does, and copies nothing ahead."""
    return (line[0] for line in _LINE.finditer(text))


def column_key(heading: str) -> str:
    """What `PostTypeId`, `post_type_id` and `Post Type ID` have in common."""
    return re.sub(r"[\W_]+", "", heading).lower()


def is_null(cell: str) -> bool:
    return cell.lower() in _NULLS


def whole_number(cell: str) -> int | None:
    """Read `1234`, `1234.0`, `1,234` or `1.234e3`; None for a null. Raises ValueError for anything else."""
    if cell.isdecimal() and len(cell) < 16:
        return int(cell)
    if is_null(cell):
        return None
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").lstrip("'")
    if grouped := _GROUPED.fullmatch(text):
        return int(re.sub(r"[^\d-]", "", grouped[1]))
    if _DECIMAL.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer() and abs(number) < 1e15:
        return int(number)
    raise ValueError(f"{cell[:40]!r} is not a whole number.")


def find_table(text: str, name: str, headings: Mapping[str, str]) -> Table | None:
    """The table under the early row that holds most `headings`; None if no row holds any.

    `headings` maps column keys to names. Of two keys for one name, the first is preferred.
    """
    csv.field_size_limit(MAX_CELL_CHARS)
    found, table = 0, None
    for separator in _SEPARATORS:
        with suppress(SourceError):  # the wrong separator, or the sample's cut end
            for line, cells in islice(split_rows(text[:_HEADER_WITHIN_CHARS], separator, name), _HEADER_WITHIN_ROWS):
                places: dict[str, int] = {}
                keys = [column_key(cell) for cell in cells]
                for key, column in headings.items():
                    if key in keys:
                        places.setdefault(column, keys.index(key))
                if len(places) > found:
                    found = len(places)
                    table = Table(cells, frozenset(places), _rows(text, name, separator, line, cells, places))
    return table


def split_rows(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line number, and its cells."""
    reader = csv.reader(lines(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise SourceError(f"{name}, line {line}: the row is cut short, too long or wrongly quoted ({error}).") from None


def _rows(text: str, name: str, separator: str, start: int, header: list[str], places: dict[str, int]) -> Iterator[Row]:
    for line, cells in split_rows(text, separator, name):
        repeated_header = len(header) > 1 and cells[1:] == header[1:]  # from joined files; cell 0 may hold a BOM
        if line <= start or repeated_header or cells == ["```"]:
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            raise SourceError(
                f"{name}, line {line}: there are more values than headings. Quote each value that holds {separator!r}."
            )
        row = {column: cells[place].strip() for column, place in places.items() if place < len(cells)}
        if any(row.values()):
            yield line, row
