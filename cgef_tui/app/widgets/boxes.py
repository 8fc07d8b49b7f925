"""Text boxes."""

import re
from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.suggester import Suggester
from textual.widgets import Input

from cgef_model.text import one_line, split_tags


class Box(Input):
    """A paste may hold control codes; they never reach the terminal."""

    virtual_size = Reactive(Size())  # a box keeps its size, so a keystroke need not lay the screen out again

    def watch_value(self, old: str, _: str) -> None:
        if not old:  # Textual does not scroll to the cursor on a box's first change, which may be a long paste
            self._scroll_to_cursor()

    def on_focus(self) -> None:
        self.call_later(self._scroll_to_cursor)

    def on_blur(self) -> None:
        self.scroll_to(x=0, animate=False, force=True)

    def validate_scroll_x(self, value: float) -> float:
        """A box that is not being edited shows the start of its text."""
        return super().validate_scroll_x(value) if self.screen.focused is self else 0

    def _scroll_to_cursor(self) -> None:
        self.scroll_to_region(Region(cell_len(self.value[: self.cursor_position]), 0, 1, 1), animate=False, force=True)

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(text if text.isprintable() else one_line(text), start, end)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """No title starts with a question mark, so in an empty box it opens the help."""
        if key == "question_mark":
            return bool(self.value)
        return key == "slash" or super().check_consume_key(key, character)  # the footer asks without a character

    def on_key(self, event: events.Key) -> None:
        if event.key == "question_mark" and not self.value:
            event.prevent_default()

    def set_text(self, text: str) -> None:
        self.value = one_line(text)
        self.cursor_position = len(self.value)


class TagCompleter(Suggester):
    """Completes the last word with the commonest tag that starts that way."""

    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.tags: Sequence[str] = ()

    def matches(self, value: str) -> list[str]:
        begun = _last_word(value).lower()
        given = split_tags(value[: len(value) - len(begun)])
        return [tag for tag in self.tags if tag.startswith(begun) and tag not in given]

    async def get_suggestion(self, value: str) -> str | None:
        return self.completed(value)

    def completed(self, value: str) -> str | None:
        begun, matches = _last_word(value), self.matches(value)
        if not begun or not matches or begun.lower() in matches:
            return None
        return value + matches[0][len(begun) :]


class TagBox(Box):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "To the experts"),
        Binding("tab", "complete", "Complete"),
    ]

    def __init__(self, id: str) -> None:
        self.completer = TagCompleter()
        super().__init__(placeholder="optional", suggester=self.completer, select_on_focus=False, id=id)

    @property
    def settled(self) -> str:
        """Without a tag that is still being typed, which would be reported as unknown at every letter."""
        if self.has_focus and self.completer.completed(self.value):
            return self.value.removesuffix(_last_word(self.value))
        return self.value

    def complete(self) -> bool:
        """Take the completion that is on show, if there is one."""
        if completed := self.completer.completed(self.value):
            self.set_text(completed)
        return bool(completed)

    def action_complete(self) -> None:
        if not self.complete():
            self.screen.focus_next()


def _last_word(value: str) -> str:
    return re.split(r"[\s,;<\[|]", value)[-1]
