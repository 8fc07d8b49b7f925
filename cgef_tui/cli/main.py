"""The `cgef` program: its commands, and the one place where errors become exit codes."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from cgef_model.errors import CgefError
from cgef_tui.cli.options import SiteOption

# Section of the help, then each command with the module that holds the function of that name.
SECTIONS = {
    "Ask": {
        "suggest": "suggest",
        "explain": "explain",
    },
    "The moderator's week": {
        "sync": "sync",
        "backlog": "backlog",
        "draft": "draft",
        "asked": "asked",
        "mute": "mute",
        "notes": "notes",
        "experts": "experts",
        "gaps": "gaps",
    },
    "Sites and models": {
        "demo": "demo",
        "ingest": "ingest",
        "train": "ingest",
        "evaluate": "evaluate",
        "info": "sites",
        "sites": "sites",
        "settings": "settings",
    },
}
MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}


@cache
def load_command(name: str) -> Any:
    holder = typer.Typer(add_completion=False, rich_markup_mode=None)
    holder.command(name)(getattr(import_module(f"cgef_tui.cli.{MODULES[name]}"), name))
    return typer.main.get_command(holder)


class LazyCommands(Mapping[str, Any]):
    """Builds a command when it is asked for, so that running one does not pay for the rest."""

    def __getitem__(self, name: str) -> Any:
        return load_command(name)

    def __iter__(self) -> Iterator[str]:
        return iter(MODULES)

    def __len__(self) -> int:
        return len(MODULES)


class Program(TyperGroup):
    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        self.commands = LazyCommands()  # type: ignore[assignment]

    def list_commands(self, ctx: Any) -> list[str]:
        return list(MODULES)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, MODULES))
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), load_command(name).get_short_help_str(200)) for name in names])

    def invoke(self, ctx: Any) -> None:
        dashed_title = any(word.startswith("-") and " " in word.partition("=")[0] for word in ctx.args)
        try:
            super().invoke(ctx)
            sys.stdout.flush()  # a closed pipe or a full disk must show here, not while Python exits
        except typer.TyperException as error:
            if "unexpected extra argument" in str(error):
                error.message += ". Put quotes around a title or a name of several words."
            elif dashed_title:
                error.message += ". Put a title that starts with a dash last, after --"
            raise
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(141) from None
        except KeyboardInterrupt:
            typer.echo("\nStopped. What had been saved is kept.", err=True)
            raise typer.Exit(130) from None
        except (CgefError, OSError, MemoryError) as error:
            from cgef_tui.wording import describe

            typer.echo(f"Error: {describe(error)}", err=True)
            raise typer.Exit(1) from None


app = typer.Typer(
    name="cgef",
    cls=Program,
    rich_markup_mode=None,  # Rich would double the time that help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"cgef {version('cgef')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def main(
    ctx: typer.Context,
    site: SiteOption = None,
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find who can answer a Stack Exchange question, and see why.

    With no command, open the interactive app. With no dump at hand, start with `cgef demo`.
    """
    if ctx.invoked_subcommand:
        if site is not None:
            ctx.default_map = {ctx.invoked_subcommand: {"site": site}}
    elif sys.stdin.isatty() and sys.stdout.isatty():
        from cgef_tui.app.run import run_app

        run_app(site)
    else:
        typer.echo(ctx.get_help())


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy starts sooner, and cgef runs its own threads
    atexit.register(gc.freeze)  # a last search for garbage would only delay the exit
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # closed by whatever started cgef
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a title must not crash a terminal that lacks its characters
    app(prog_name="cgef", windows_expand_args=False)  # the "?" in a title is no wildcard
