"""Write docs/commands.md from the commands themselves: python tests/command_reference.py"""

import inspect
import re
from pathlib import Path

from cgef_tui.cli.main import SECTIONS, load_command

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
INTRODUCTION = """\
<!-- Written by `python tests/command_reference.py`. Edit the commands' help, not this page. -->

# Commands

`cgef` alone opens [the app](tui.md), on the site given with `--site`; without a terminal it prints help.
`cgef --version` prints the version, and every command takes `--help`. In the examples, ids, names, tags and dates
stand for your own site's.

Results go to stdout. Progress, warnings and errors go to stderr.

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | Failed or declined; the message says what to try |
| 2 | An unknown command or option, or a value that it cannot take |
| 130 | Stopped with Ctrl-C |
| 141 | The reader of a pipe closed it, as `head` does |
"""


def reference():
    parts = [INTRODUCTION]
    for title, names in SECTIONS.items():
        parts.append(f"## {title}\n")
        parts += [command_section(name) for name in names]
    return "\n".join(parts)


def command_section(name):
    command = load_command(name)
    paragraphs = [paragraph(text) for text in inspect.cleandoc(command.help).split("\n\n")]
    rows = [f"| `{spelling(each)}` | {meaning(each)} |" for each in command.params if not each.hidden]
    if rows:
        paragraphs.append("\n".join(["| Argument or option | Meaning |", "|---|---|", *rows]))
    return "\n\n".join([f"### cgef {name}", *paragraphs]) + "\n"


def paragraph(text):
    if not text.startswith("\b"):
        return text
    lines = text.splitlines()[1:]
    return "\n".join(["```sh", *(line.strip() for line in lines if not re.fullmatch(r"Examples?:", line)), "```"])


def spelling(parameter):
    if parameter.param_type_name == "argument":
        return parameter.metavar or parameter.name.upper()
    names = ", ".join([*parameter.opts, *parameter.secondary_opts])
    return f"{names} {parameter.metavar}" if parameter.metavar else names


def meaning(parameter):
    default = parameter.default
    shown = "" if default is None or isinstance(default, bool) else f" Default: `{default}`."
    return f"{parameter.help or ''}{shown}".replace("|", "\\|")


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
