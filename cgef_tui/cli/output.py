"""Results go to stdout and everything else to stderr. Strings are always literal, never markup.

Rich loads on first use, so JSON output never pays for it.
"""

import json
import sys
from typing import TYPE_CHECKING

import typer

from cgef_model.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.table import Table
    from rich.text import Text


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    class PlainConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # Rich would exit by itself, with the status of a failure

    return PlainConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def show(*blocks: "RenderableType") -> None:
    """Print results. A line of text is not wrapped, so that links and commands can be copied."""
    from rich.text import Text

    out = console()
    for block in blocks:
        out.print(block, soft_wrap=isinstance(block, str | Text))


def tell(message: str) -> None:
    """Say something that is not the result."""
    typer.secho(message, err=True, fg="yellow")


def print_json(value: object) -> None:
    """One line of ASCII, which every terminal and pipe can carry."""
    print(json.dumps(value))


def link(label: str, url: str | None, style: str = "") -> "Text":
    """Literal text that a terminal can open."""
    from rich.style import Style
    from rich.text import Text

    return Text.assemble((label, Style.parse(style) + Style(link=url)))


def table(*headers: str, right: tuple[str, ...] = ()) -> "Table":
    """A table without rules, whose cells wrap and lose nothing. `right` names the columns of numbers."""
    from rich.table import Column, Table

    columns = [Column(header, justify="right" if header in right else "left", overflow="fold") for header in headers]
    return Table(*columns, box=None, pad_edge=False, show_header=any(headers), header_style="bold")


def can_ask() -> bool:
    return sys.stdin.isatty()


def confirm(question: str, yes: bool) -> None:
    """Go on only if the user agrees. A script agrees with --yes."""
    if yes:
        return
    if not can_ask():
        raise InputError(f"{question} To confirm, run this again with --yes.")
    typer.confirm(question, abort=True, err=True)
