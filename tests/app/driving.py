"""Press keys, wait until the app has nothing left to do, and read the screen."""

import asyncio

PATIENCE = 300  # seconds; only a hang takes this long


async def settle(pilot):
    async with asyncio.timeout(PATIENCE):
        await pilot.pause()
        while pilot.app.desk is None and pilot.app.screen is pilot.app.ask_screen:
            await pilot.pause()
        while any(not worker.is_finished and worker.group != "job" for worker in pilot.app.workers):
            await pilot.pause()
        await pilot.pause()


async def press(pilot, *keys):
    for key in keys:
        await pilot.press(key)
        await settle(pilot)


async def paste(pilot, words):
    """As a terminal delivers a paste, which is far quicker than a key for each letter."""
    from textual.events import Paste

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
