"""Run a producer on its own thread, so that unpacking overlaps with parsing."""

from collections.abc import Callable, Generator
from contextlib import suppress
from queue import Empty, Queue
from threading import Event, Thread
from typing import TypeVar

Item = TypeVar("Item")


class _Abandoned(BaseException):
    """Unwinds the producer once nobody is listening."""


def in_background(produce: Callable[[Callable[[Item], None]], None], ahead: int) -> Generator[Item, None, None]:
    """Yield what `produce` passes to its argument, at most `ahead` items early. Its errors are raised here."""
    queue: Queue[tuple[Item] | BaseException | None] = Queue(ahead)
    abandoned = Event()

    def emit(item: Item) -> None:
        if abandoned.is_set():
            raise _Abandoned
        queue.put((item,))

    def run() -> None:
        try:
            produce(emit)
        except BaseException as error:
            queue.put(error)
        else:
            queue.put(None)

    thread = Thread(target=run, name="unpack", daemon=True)
    thread.start()
    try:
        while isinstance(message := queue.get(), tuple):
            yield message[0]
        if message is not None:
            raise message
    finally:
        abandoned.set()
        while thread.is_alive():
            with suppress(Empty):
                queue.get_nowait()
            thread.join(0.001)
