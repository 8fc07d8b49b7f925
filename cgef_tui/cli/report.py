"""Deliver a report to the terminal, or as CSV, JSON or Markdown, to stdout or a file."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol

import typer

from cgef_model.errors import InputError
from cgef_tui.cli.output import print_json, tell

if TYPE_CHECKING:
    from cgef_model.routing.sheet import Link, Sheet
    from cgef_model.store.facts import Facts
    from cgef_model.store.site import Site

Format = Literal["text", "csv", "json", "markdown", "md"]
_BY_SUFFIX: dict[str, Format] = {".csv": "csv", ".json": "json", ".md": "markdown", ".markdown": "markdown"}

FormatOption = Annotated[
    Format | None,
    typer.Option("--format", metavar="FORMAT", help="text, csv, json, or markdown (md) for a meta post."),
]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", dir_okay=False, help="Write to a .csv, .json or .md file."),
]


class Report(Protocol):
    @property
    def notices(self) -> Sequence[str]: ...

    def show(self) -> None: ...

    def json(self) -> dict[str, Any]: ...

    def sheet(self, source: "Link") -> "Sheet": ...


class Destination:
    """Checked before the work begins, so that a wrong option costs no wait."""

    def __init__(self, format: Format | None, as_json: bool, file: Path | None) -> None:
        if as_json and format not in (None, "json"):
            raise InputError(f"--json and --format {format} disagree. Give one of them.")
        self.file = None if file == Path("-") else file
        self.format = (
            "json" if as_json else format or (self.file and _BY_SUFFIX.get(self.file.suffix.lower())) or "text"
        )
        if self.file and self.format == "text":
            raise InputError(f"End the name {file} in .csv, .json or .md, or give --format csv, json or markdown.")
        if self.file and not self.file.parent.is_dir():
            raise InputError(f"There is no folder {self.file.parent}. Make it, or write the file somewhere else.")

    def deliver(self, report: Report, site: "Site", facts: "Facts") -> None:
        from cgef_model.routing.sheet import Link, as_csv, as_markdown, attribution
        from cgef_model.times import iso_time

        host = facts.meta.get("host")
        source = Link(host or site.name, host and f"https://{host}")
        if self.format == "text":
            report.show()
        elif self.format == "json":
            about = {"site": site.name, "data_until": iso_time(facts.meta["data_until"]), "notices": report.notices}
            document = about | report.json() | {"source": attribution(source)}
            if self.file:
                self._write(json.dumps(document, indent=2) + "\n")
            else:
                print_json(document)
        else:
            self._write((as_csv if self.format == "csv" else as_markdown)(report.sheet(source)))
            if not host:
                tell("This site has no host, so there are no links. To publish, ingest it again with --host HOST.")
        for notice in report.notices:
            tell(notice)

    def _write(self, text: str) -> None:
        if self.file is None:
            sys.stdout.flush()
            sys.stdout.buffer.write(text.encode())  # whatever the console's own encoding
        else:
            self.file.write_text(text, "utf-8-sig" if self.format == "csv" else "utf-8")  # Excel needs the mark
            tell(f"Wrote {self.file}.")
