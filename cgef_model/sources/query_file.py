"""Read many new questions at once: JSON lines, a table with a title column, or one title a line."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cgef_model.errors import InputError
from cgef_model.results import Query
from cgef_model.sources.csv_table import column_key, find_table, is_null, to_text, whole_number
from cgef_model.times import parse_time

_FIELDS = {
    "id": "id",
    "title": "title",
    "tags": "tags",
    "body": "body",
    "askerid": "asker_id",
    "owneruserid": "asker_id",
    "asof": "as_of",
}
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*["}]')
_BETWEEN_VALUES = re.compile(r"[\s,]*")

Rows = Iterator[tuple[int, Mapping[str, Any]]]


def read_queries(path: Path | str) -> list[tuple[Any, Query]]:
    """Each question with its id as it was given, or None. The path "-" is standard input."""
    name = "Standard input" if str(path) == "-" else str(path)
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from None
    queries = []
    for line, fields in _rows(to_text(data, name), name):
        try:
            queries.append((fields.get("id"), _query(fields)))
        except (InputError, ValueError) as error:
            raise InputError(f"{name}, line {line}: {error}") from None
    return queries


def _rows(text: str, name: str) -> Rows:
    if _JSON_START.match(text):
        return _json_rows(text, name)
    table = find_table(text, name, _FIELDS)
    if table and "title" in table.columns:
        return table.rows
    return ((line, {"title": title}) for line, title in enumerate(text.splitlines(), 1) if title.strip())


def _json_rows(text: str, name: str) -> Rows:
    decoder = json.JSONDecoder()
    position, line = 0, 1
    while (start := _BETWEEN_VALUES.match(text, position).end()) < len(text):
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(f"{name}, line {error.lineno}: this is not valid JSON ({error.msg}).") from None
        for item in value if isinstance(value, list) else [value]:
            yield line, {_FIELDS.get(column_key(key), key): field for key, field in item.items()}
        line += text.count("\n", start, position)


def _query(fields: Mapping[str, Any]) -> Query:
    tags, as_of = fields.get("tags") or "", str(fields.get("as_of") or "")
    return Query(
        title=fields.get("title") or "",
        tags=(tags,) if isinstance(tags, str) else tuple(map(str, tags)),
        body=fields.get("body"),
        asker_id=whole_number(str(fields.get("asker_id"))),
        as_of=None if is_null(as_of) else parse_time(as_of),
    )
