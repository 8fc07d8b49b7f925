"""Deliver keys in order, however fast they come."""

import asyncio
from contextlib import suppress

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

_PATIENCE = 1.0  # seconds; a widget that is being removed may never answer


class TypeAheadApp(App[None]):
    """Textual hands each key to the focused widget at once, while the key before it may be about to move the focus.

    Over SSH, keys come in bursts, and the letters after a Tab would land in the box before it. So here each key waits
    until the one before has had its effect.
    """

    _waiting: "asyncio.Queue[events.Event] | None" = None
    _deliverer: "asyncio.Task[None] | None" = None

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        if self._waiting is None:
            self._waiting = asyncio.Queue()
            self._deliverer = asyncio.create_task(self._deliver(self._waiting))
        self._waiting.put_nowait(event)

    def on_unmount(self) -> None:
        if self._deliverer:
            self._deliverer.cancel()

    async def keys_delivered(self) -> None:
        if self._waiting:
            await self._waiting.join()

    async def _deliver(self, waiting: "asyncio.Queue[events.Event]") -> None:
        while True:
            event = await waiting.get()
            self.call_later(super().on_event, event)
            # The key goes down to the focus and back up, and may start a message that does the same.
            for _ in range(3):
                await _drained(self)
                for node in (self.focused or self.screen).ancestors_with_self if self.screen_stack else ():
                    await _drained(node)
            waiting.task_done()


async def _drained(node: MessagePump) -> None:
    reached = asyncio.Event()
    if node.call_later(reached.set):
        with suppress(TimeoutError):
            await asyncio.wait_for(reached.wait(), _PATIENCE)
