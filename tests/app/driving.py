"""Press keys, wait until the app has nothing left to do, and read the screen."""

import asyncio

from textual.events import Key, Paste
from textual.keys import _character_to_key
from textual.widgets import Footer

PATIENCE = 600  # seconds; only a hang takes this long, even with training on a busy machine


async def settle(pilot):
    async with asyncio.timeout(PATIENCE):
        app = pilot.app
        await pilot.pause(0)
        await app.keys_delivered()
        while (app.desk is None and app.screen is app.ask_screen) or any(each.group != "job" for each in app.workers):
            await asyncio.sleep(0.01)
        await pilot.pause()
        while not all(map(_is_current, app.screen.query(Footer))):
            await pilot.pause()


def _is_current(footer):
    """A footer is rebuilt a frame after the focus moves."""
    wanted = {each.binding.action for each in footer.screen.active_bindings.values() if each.binding.show}
    return {key.action for key in footer.children if key.is_mounted} == wanted | {"command_palette"}


async def press(pilot, *keys):
    for key in keys:
        burst(pilot.app, key)
        await settle(pilot)


def burst(app, *keys):
    """Keys that arrive together, with no time for the app between them."""
    for key in keys:
        app.post_message(Key(_character_to_key(key), key) if len(key) == 1 else Key(key, None))


async def paste(pilot, words):
    """As a terminal delivers a paste, which is far quicker than a key for each letter."""
    await settle(pilot)
    pilot.app.post_message(Paste(words))
    await settle(pilot)


async def until(pilot, condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.05)
    await settle(pilot)


def lines(app):
    return [strip.text for strip in app.screen._compositor.render_strips()]


def shown(app):
    return "\n".join(lines(app))
