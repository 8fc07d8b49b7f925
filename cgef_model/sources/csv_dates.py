"""Read dates however a spreadsheet or pandas has respelled them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from cgef_model.errors import InputError
from cgef_model.times import DAY

_ISO_START = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"(?!\d{8}$)\d+(?:[.,]\d+)?", re.ASCII)  # eight digits are 20240131
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)", re.ASCII)
_ZONE_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-])")  # dateutil would turn the offset's sign round
_ADVICE = "Save the dates like 2024-01-31 09:30:00."
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_YEARS = range(2000, 2100)  # a respelled date outside these was misread


def day_comes_first(cells: Iterable[tuple[int, str, str]]) -> bool | None:
    """Whether 03/04/2024 is in April, judged by all of a file's (line, column, date) cells. None if none shows it."""
    proof: dict[bool, str] = {}
    for line, column, cell in cells:
        if (date := _YEAR_LAST.match(cell)) and not is_ambiguous(cell) and int(date[1]) != int(date[3]):
            proof.setdefault(int(date[3]) <= 12, f"{column} {cell[:40]!r} on line {line}")
    if len(proof) == 2:
        raise InputError(f"{proof[True]} has the day first, but {proof[False]} has the month first. {_ADVICE}")
    return next(iter(proof), None)


def is_ambiguous(cell: str) -> bool:
    """Whether day and month could be either way round. No country puts the month first with dots."""
    date = _YEAR_LAST.match(cell)
    return bool(date and date[2] != "." and 12 >= int(date[1]) != int(date[3]) <= 12)


def read_date(cell: str, day_first: bool | None) -> datetime:
    """The moment in UTC, which is also assumed where there is no zone. Raises ValueError."""
    if day_first is None and is_ambiguous(cell):
        raise ValueError(f"{cell[:40]!r} is ambiguous: no date in the file shows if day or month is first. {_ADVICE}")
    if _ISO_START.match(cell):
        with suppress(ValueError, OverflowError):
            return _in_utc(datetime.fromisoformat(cell))
    with suppress(ValueError, ArithmeticError, OSError):
        moment = _from_number(cell) if _NUMBER.fullmatch(cell) else _from_words(cell[:100], bool(day_first))
        if moment.year in _YEARS:
            return _in_utc(moment)
    raise ValueError(f"{cell[:40]!r} is not a whole date. {_ADVICE}")


def _in_utc(moment: datetime) -> datetime:
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


def _from_number(cell: str) -> datetime:
    """A spreadsheet's days, or Unix seconds, milliseconds, microseconds or nanoseconds; the size tells which."""
    number = float(cell.replace(",", "."))
    if number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * DAY, 3))
    unit = next((unit for unit in (1e9, 1e6, 1e3) if number > 1e8 * unit), 1)
    return datetime.fromtimestamp(number / unit, UTC)


def _from_words(cell: str, day_first: bool) -> datetime:
    from dateutil import parser  # only for dates that are not ISO, since it is slow to load and to run

    text, day_first = _ZONE_BEFORE_OFFSET.sub("", cell), day_first and bool(_YEAR_LAST.match(cell))
    # dateutil fills in what a date lacks, so only a whole date reads the same with two defaults.
    one, other = (
        parser.parse(text, default=default, dayfirst=day_first, tzinfos=_utc_offset)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    if one != other:
        raise ValueError(cell)
    return one


def _utc_offset(zone: str | None, seconds: int | None) -> int:
    if zone and seconds is None:  # names such as CST mean different things in different places
        raise ValueError(zone)
    return seconds or 0
