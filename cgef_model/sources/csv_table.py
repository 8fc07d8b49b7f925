"""Find the table in a file that a spreadsheet or pandas may have saved: its separator, header and rows."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from charset_normalizer import from_bytes

from cgef_model.errors import SourceError

MAX_CELL_CHARS = 16 << 20
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_HEADER_WITHIN_CHARS = 64 << 10
_NULLS = frozenset({"", "null", "nan", "nat", "none", "na", "n/a", "<na>", "#n/a", "\\n", "-"})
_WHOLE_NUMBER = re.compile(r"([+-]?(?:\d{1,15}|\d{1,3}(?:[,.' \u00a0\u202f]\d{3}){1,4}))(?:[.,]0{1,2})?", re.ASCII)


@dataclass(frozen=True)
class Table:
    """`rows` yields each row's line number and its cells in the wanted `columns`."""

    columns: frozenset[str]
    rows: Iterator[tuple[int, dict[str, str]]]


def to_text(data: bytes, name: str) -> str:
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"], preemptive_behaviour=False).best()
    if match is None:
        raise SourceError(f"{name} is not readable text. Save it as CSV in UTF-8.")
    return str(match)


def column_key(heading: str) -> str:
    """What `PostTypeId`, `post_type_id` and `Post Type ID` have in common."""
    return re.sub(r"[\W_]+", "", heading).lower()


def is_null(cell: str) -> bool:
    return cell.lower() in _NULLS


def whole_number(cell: str) -> int | None:
    """Read `1234`, `1234.0` or `1,234`; None for a null. Raises ValueError for anything else."""
    if is_null(cell):
        return None
    match = _WHOLE_NUMBER.fullmatch(cell.replace("−", "-").lstrip("'"))
    if match is None:
        raise ValueError(f"{cell[:40]!r} is not a whole number")
    return int(re.sub(r"[^\d-]", "", match[1]))


def find_table(text: str, name: str, headings: Mapping[str, str]) -> Table | None:
    """The table under the early row that holds most `headings` (column key to name); None if no row holds any."""
    csv.field_size_limit(MAX_CELL_CHARS)
    found, separator, header_line, header = 0, "", 0, [""]
    for candidate in _SEPARATORS:
        with suppress(SourceError):  # the wrong separator, or the cut end
            for line, cells in islice(_split(text[:_HEADER_WITHIN_CHARS], candidate, name), _HEADER_WITHIN_ROWS):
                names = [headings.get(column_key(cell), "") for cell in cells]
                if (count := len({*names} - {""})) > found:
                    found, separator, header_line, header = count, candidate, line, names
    if not found:
        return None
    return Table(frozenset(header) - {""}, _rows(text, name, separator, header_line, header))


def _rows(text: str, name: str, separator: str, start: int, header: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    places = {column: header.index(column) for column in header if column}
    for line, cells in _split(text, separator, name):
        if line <= start:
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            raise SourceError(
                f"{name}, line {line}: there are more values than headings. Quote values that hold {separator!r}."
            )
        row = {column: cells[place].strip() if place < len(cells) else "" for column, place in places.items()}
        if any(row.values()):
            yield line, row


def _split(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise SourceError(f"{name}, line {line}: the row is cut short or wrongly quoted ({error}).") from None
