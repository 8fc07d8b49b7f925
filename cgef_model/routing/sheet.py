"""A table to publish, as CSV or Markdown. Text from a site stays text in both."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

LICENCE_URL = "https://stackoverflow.com/help/licensing"

_MARKDOWN = re.compile(r"[\\`*_\[\]|~$#!@]|:(?=//)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


class Link(NamedTuple):
    label: str
    url: str | None


Cell = str | int | float | None | Link | list[Link]


@dataclass(frozen=True)
class Sheet:
    """In CSV, a column of links is followed by one of their addresses, and each row ends with the attribution."""

    title: str
    introduction: Sequence[str]  # sentences, for Markdown
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    source: Link  # the site
    linked: frozenset[str]  # the columns that hold links


def attribution(source: Link) -> str:
    return f"Stack Exchange ({source.url or source.label}), by the authors named, under CC BY-SA ({LICENCE_URL})"


def as_csv(sheet: Sheet) -> str:
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    names = [
        re.sub(r"\W+", "_", column.lower()) + suffix
        for column in sheet.columns
        for suffix in (("", "_url") if column in sheet.linked else ("",))
    ]
    writer.writerow([*names, "source"])
    for row in sheet.rows:
        values: list[object] = []
        for column, cell in zip(sheet.columns, row, strict=True):
            if column in sheet.linked:
                links = _links(cell)
                values += ["; ".join(each.label for each in links), " ".join(each.url for each in links if each.url)]
            else:
                values.append(cell)
        writer.writerow([*map(_inert, values), attribution(sheet.source)])
    return out.getvalue()


def as_markdown(sheet: Sheet) -> str:
    header = [list(sheet.columns), ["---"] * len(sheet.columns)]
    rows = [[_markdown_cell(cell) for cell in row] for row in sheet.rows]
    table = "\n".join(f"| {' | '.join(row)} |" for row in [*header, *rows]) if rows else "There is nothing to list."
    credit = (
        f"Source: Stack Exchange, {_markdown_cell(sheet.source)}. Titles and answers are by the authors named or "
        f"linked, under [CC BY-SA]({LICENCE_URL})."
    )
    return "\n\n".join([f"## {_literal(sheet.title)}", _literal(" ".join(sheet.introduction)), table, credit]) + "\n"


def _links(cell: Cell) -> list[Link]:
    return cell if isinstance(cell, list) else [cell] if isinstance(cell, Link) else []


def _inert(value: object) -> object:
    """A spreadsheet runs text that begins like a formula, even in quotes."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def _markdown_cell(cell: Cell) -> str:
    if isinstance(cell, Link | list):
        return ", ".join(f"[{_literal(label)}]({url})" if url else _literal(label) for label, url in _links(cell))
    return "" if cell is None else _literal(str(cell))


def _literal(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text).translate(_ENTITIES)
