"""Read many new questions at once: JSON lines, a table with a title column, or one title a line."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cgef_model.errors import InputError
from cgef_model.results import Query
from cgef_model.sources.csv_dates import day_comes_first, read_date
from cgef_model.sources.csv_table import column_key, find_table, is_null, lines, read_text, split_rows, whole_number

_FIELDS = {
    **{field: field for field in ("id", "title", "tags", "body")},
    "questionid": "id",
    "question": "title",
    "questiontitle": "title",
    "tag": "tags",
    "askerid": "asker_id",
    "owneruserid": "asker_id",
    "asof": "as_of",
}
_JSON_START = re.compile(r"""^[ \t]*(\[\s*)?\{\s*(["'}]|\w+\s*:)""", re.MULTILINE)
_FENCE = re.compile(r"^```\w*[ \t]*(?=\r?$)", re.MULTILINE)
_NEXT_VALUE = re.compile(r"[^\s,\ufeff]")

Rows = Iterator[tuple[int, Mapping[str, Any]]]


def read_queries(path: Path | str) -> list[tuple[Any, Query]]:
    """Each question with its id as it was given, or None. The path "-" is standard input."""
    name = "Standard input" if str(path) == "-" else str(path)
    try:
        if str(path) == "-":
            text = read_text(sys.stdin.buffer, name)
        else:
            with Path(path).expanduser().open("rb") as file:
                text = read_text(file, name)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from None
    rows = list(_rows(text, name, Path(path).suffix.lower()))
    day_first = day_comes_first((line, "as_of", _cell(fields, "as_of")) for line, fields in rows)
    queries = []
    for line, fields in rows:
        try:
            queries.append((fields.get("id"), _query(fields, day_first)))
        except (InputError, ValueError) as error:
            raise InputError(f"{name}, line {line}: {error}") from None
    return queries


def _rows(text: str, name: str, suffix: str) -> Rows:
    unfenced = _FENCE.sub("", text)
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(unfenced.lstrip()):
        return _json_rows(unfenced, name)
    named_as_table = suffix in (".csv", ".tsv")
    table = find_table(text, name, _FIELDS)
    # A title such as "Which goes first: author, title, or year?" is no header.
    if table and (named_as_table or all(len(cell.split()) < 4 and "?" not in cell for cell in table.header)):
        if "title" in table.columns:
            return table.rows
    elif _JSON_START.search(unfenced):
        return _json_rows(unfenced, name)
    elif not named_as_table:
        return ((line, {"title": title}) for line, title in enumerate(lines(unfenced), 1) if title.strip())
    elif (rows := list(split_rows(text, ",", name))) and all(len(cells) < 2 for _, cells in rows):
        return ((line, {"title": cells[0]}) for line, cells in rows if "".join(cells).strip())
    raise InputError(
        f"{name} has no column called title. The others that are read are id, tags, body, asker_id, as_of."
    )


def _json_rows(text: str, name: str) -> Rows:
    """Objects one after another, on one line or several each, or in a list."""
    decoder = json.JSONDecoder(parse_constant=lambda constant: None)  # pandas writes a null as NaN
    end, line = 0, 1
    while following := _NEXT_VALUE.search(text, end):
        start = following.start()
        line += text.count("\n", end, start)
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name}, line {line}: this is not valid JSON ({error}).") from None
        for item in value if isinstance(value, list) else [value]:
            fields = item if isinstance(item, dict) else {"title": item}
            # A field's own name wins over another that means the same.
            yield line, {_FIELDS.get(column_key(key), ""): each for key, each in fields.items()} | fields
        line += text.count("\n", start, end)


def _query(fields: Mapping[str, Any], day_first: bool | None) -> Query:
    title, body, tags = fields.get("title"), fields.get("body"), fields.get("tags") or []
    tags = [tags] if isinstance(tags, str) else tags
    if title is None:
        raise ValueError('"title" is missing.')
    if not isinstance(title, str) or not isinstance(body, str | None):
        raise ValueError('"title" and "body" must be text.')
    if not isinstance(tags, list) or not all(isinstance(tag, str | int | float | None) for tag in tags):
        raise ValueError('"tags" must be a list like ["hops", "yeast"].')
    field, as_of = "asker_id", _cell(fields, "as_of")
    try:
        asker_id = whole_number(_cell(fields, field))
        field = "as_of"
        moment = None if is_null(as_of) else int(read_date(as_of, day_first).timestamp())
    except ValueError as error:
        raise ValueError(f"{field} {error}") from None
    return Query(
        title=title.strip(),
        tags=tuple(str(tag) for tag in tags if tag is not None),
        body=body,
        asker_id=asker_id,
        as_of=moment,
    )


def _cell(fields: Mapping[str, Any], field: str) -> str:
    return str(fields.get(field)).strip()
