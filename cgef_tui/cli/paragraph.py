"""Wrapped text for a terminal or a pipe."""

from collections.abc import Iterator

from rich.console import Console, ConsoleOptions
from rich.text import Text


class Paragraph:
    """Text that wraps between words under a hanging indent, with no spaces left at the ends of lines.

    `first` stands in the first line's indent.
    """

    def __init__(self, text: Text | str, indent: int = 0, first: Text | None = None) -> None:
        self.text = Text(text) if isinstance(text, str) else text
        self.margin = Text(" " * indent)
        self.first = first or self.margin

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        width = max(options.max_width - self.margin.cell_len, 2)
        for number, line in enumerate(self.text.wrap(console, width, overflow="fold")):
            line.rstrip()
            yield Text.assemble(self.margin if number else self.first, line)
