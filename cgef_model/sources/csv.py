"""Read a posts table saved as CSV by the Data Explorer, a spreadsheet or pandas."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from cgef_model.errors import InputError, SourceError
from cgef_model.records import BODY_CHARS, Record, User
from cgef_model.sources import rows as dump_rows
from cgef_model.sources.csv_dates import day_comes_first, is_ambiguous, read_date
from cgef_model.sources.csv_table import Row, column_key, find_table, is_null, read_text, whole_number
from cgef_model.store.staging import Skipped

EXPLORER_ROWS = 50_000

_REQUIRED = ("Id", "PostTypeId", "ParentId", "CreationDate", "OwnerUserId", "Title")
_WITHOUT = {
    "AcceptedAnswerId": "no answer counts as accepted",
    "Score": "no answer counts as upvoted",
    "Tags": "questions are matched without tags",
    "ClosedDate": "closed questions count as open",
}
_NUMBERS = ("Id", "PostTypeId", "ParentId", "OwnerUserId", "AcceptedAnswerId", "Score")
_DATES = ("CreationDate", "ClosedDate", "DeletionDate", "LastAccessDate")
_HEADINGS = {column_key(name): name for name in (*_REQUIRED, *_WITHOUT, *_DATES, "Body", "DisplayName")} | {
    "postid": "Id",
    "ownerdisplayname": "DisplayName",
}
_NULL_TEXTS = frozenset({"NULL", "NaN", "NA", "<NA>", "\\N"})  # in lower case, "null" and "nan" are real tags
_THREE_DECIMALS = re.compile(r"-?\d+[.,]000")


def read_csv(path: Path, notify: Callable[[str], object] = lambda notice: None) -> Iterator[Record | Skipped]:
    """The posts, and their owners if the table names them. `notify` is told what the table lacks."""
    rows = _read_rows(path, notify)
    try:
        day_first = day_comes_first((line, column, row.get(column, "")) for line, row in rows for column in _DATES)
    except InputError as error:
        raise SourceError(f"{path.name}: {error}") from None
    if day_first is None and (settled := _settle_later_dates(rows)):
        more = f", and {len(settled) - 1:,} more likewise" if len(settled) > 1 else ""
        notify(f"{path.name}, {settled[0]}, the reading that comes soonest after the post{more}.")
    _drop_three_decimals(rows)
    owners: dict[int, User] = {}
    for line, row in rows:
        try:
            plain = _as_in_a_dump(row, day_first)
        except ValueError as error:
            raise SourceError(f"{path.name}, line {line}: {error}") from None
        yield dump_rows.post(plain)
        if plain.get("OwnerUserId") and plain.get("DisplayName"):
            owner = dump_rows.user(plain | {"Id": plain["OwnerUserId"]})
            owners[owner.id] = max(owner, owners.get(owner.id, owner), key=_recency)
    yield from owners.values()


def _read_rows(path: Path, notify: Callable[[str], object]) -> list[Row]:
    try:
        with path.open("rb") as file:
            text = read_text(file, path.name)
    except OSError as error:
        raise SourceError(f"Could not read {path}: {error.strerror}.") from error
    table = find_table(text, path.name, _HEADINGS)
    if table is None:
        problem = "is not a dump or a posts table" if text.strip() else "is empty"
        raise SourceError(f"{path.name} {problem}. A posts table has the columns {', '.join(_REQUIRED)}.")
    rows = []
    for line, row in table.rows:
        if "Body" in row:
            row["Body"] = row["Body"].replace("\r\n", "\n")[:BODY_CHARS]
        rows.append((line, row))
    if missing := [column for column in _REQUIRED if column not in table.columns]:
        raise SourceError(f"{path.name} has no {' or '.join(missing)} column. Export it again with that in it.")
    if not rows:
        raise SourceError(f"{path.name} has headings but no posts.")
    if len(rows[-1][1]) < len(table.columns) and not text.endswith(("\n", "\r")):
        raise SourceError(f"{path.name} is cut short in the middle of line {rows[-1][0]}. Save it again.")
    for column in "Title", "OwnerUserId":
        if all(is_null(row.get(column, "")) for _, row in rows):
            raise SourceError(f"The {column} column of {path.name} is empty. Export it again with its values.")
    for column, effect in _WITHOUT.items():
        if column not in table.columns:
            notify(f"{path.name} has no {column} column, so {effect}.")
    if len(rows) == EXPLORER_ROWS:
        notify(
            f"{path.name} has exactly {EXPLORER_ROWS:,} rows, where the Data Explorer stops, so posts are probably "
            "missing. Export the rest too, and join the files."
        )
    return rows


def _settle_later_dates(rows: list[Row]) -> list[str]:
    """Choose a reading for each ambiguous date of closing, deletion or visit, and describe the choices.

    That a question was closed matters far more than when, so such a date is not worth refusing the file for.
    """
    settled = []
    for line, row in rows:
        for column in _DATES[1:]:
            if is_ambiguous(cell := row.get(column, "")):
                with suppress(ValueError):  # the row is refused later, with its cause
                    posted = read_date(row.get("CreationDate", ""), None).date()
                    readings = read_date(cell, True), read_date(cell, False)
                    chosen = min(each for each in readings if each.date() >= posted)
                    row[column] = chosen.isoformat()
                    settled.append(f"line {line}: {column} {cell[:40]!r} was taken as {chosen.date()}")
    return settled


def _drop_three_decimals(rows: list[Row]) -> None:
    """12.000 is twelve where every number in its column ends like that, and otherwise twelve thousand."""
    for column in _NUMBERS:
        if all(_THREE_DECIMALS.fullmatch(row[column]) for _, row in rows if not is_null(row.get(column, ""))):
            for _, row in rows:
                if not is_null(row.get(column, "")):
                    row[column] = row[column][:-4]


def _as_in_a_dump(row: dict[str, str], day_first: bool | None) -> dict[str, str]:
    """The row with plain numbers and ISO dates, and without its nulls."""
    plain = {}
    for column, cell in row.items():
        try:
            if column not in _NUMBERS and column not in _DATES:
                plain[column] = "" if cell in _NULL_TEXTS else cell
            elif not is_null(cell):
                plain[column] = str(whole_number(cell) if column in _NUMBERS else read_date(cell, day_first))
        except ValueError as error:
            raise ValueError(f"{column} {error}") from None
    for column in "Id", "PostTypeId", "CreationDate":
        if column not in plain:
            raise ValueError(f"{column} is empty. Mend the row, or delete it.")
    return plain


def _recency(user: User) -> tuple[int, str]:
    """Joined exports can disagree about someone; the order of the rows must not decide."""
    return user.last_visit or 0, user.name
