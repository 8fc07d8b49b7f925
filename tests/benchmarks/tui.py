"""Time the app on a trained site: python -m tests.benchmarks.tui SITE

The first frame is timed from the start of the process, in a pseudo-terminal, beside an empty Textual app. The rest is
timed in this process, from the key or the edit until the screen has been drawn, beside a cold `cgef suggest`.
"""

import argparse
import asyncio
import os
import pty
import subprocess
import sys
import termios
import time
from statistics import median

from threadpoolctl import threadpool_limits

from cgef_model import find_site
from cgef_model.store.facts import Facts
from cgef_tui.app.application import CgefApp
from cgef_tui.app.memory import Typed
from cgef_tui.app.run import collect_garbage_less_often
from cgef_tui.app.widgets.cells import person_node

CGEF = [sys.executable, "-c", "from cgef_tui.cli.main import run; run()"]
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("first frame")

Empty().run()
"""
COLUMNS, LINES = 120, 36


def first_frame(command, mark):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (LINES, COLUMNS))
    untuned = {name: value for name, value in os.environ.items() if name != "TEXTUAL_FPS"}  # importing the app set it
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=untuned) as process:
        os.close(theirs)
        try:
            seen = b""
            while mark not in seen:
                seen += os.read(ours, 65536)
            return time.perf_counter() - began
        finally:
            process.kill()
            os.close(ours)


def cold_suggest(site, title):
    began = time.perf_counter()
    subprocess.run([*CGEF, "suggest", "--site", site.name, "--", title], check=True, capture_output=True)
    return time.perf_counter() - began


def model_alone(reader, titles):
    seconds = []
    for title in titles:
        began = time.perf_counter()
        reader.rank(Typed(f"{title} Thanks"), "chance", None, None)
        seconds.append(time.perf_counter() - began)
    return median(seconds)


async def timed(app, act, done):
    """Seconds from `act` until `done` holds and the screen has been drawn."""
    began = time.perf_counter()
    act()
    async with asyncio.timeout(600):
        while not done():
            assert app.return_code is None, "the app has stopped"
            await asyncio.sleep(0.001)
    drawn = asyncio.Event()
    app.screen.call_after_refresh(drawn.set)
    await drawn.wait()
    return time.perf_counter() - began


async def in_the_app(site, titles):
    collect_garbage_less_often()  # as `run_app` does
    app = CgefApp(site)
    ask = app.ask_screen
    async with app.run_test(size=(COLUMNS, LINES)) as pilot:
        times = {"Opening the site, after the first frame": await timed(app, lambda: None, lambda: app.info)}
        rankings, moves = [], []
        for title in titles:
            await pilot.pause()
            rankings.append(
                await timed(
                    app,
                    lambda t=title: ask.fill_in(Typed(t)),
                    lambda t=title: ask.ranked and ask.ranked.query.title == t,
                )
            )
            second = ask.experts.table.items[1].expert
            moves.append(
                await timed(
                    app, lambda: ask.experts.table.action_move(1), lambda e=second: ask.why.explanation.expert == e
                )
            )
        times["The next expert's paths"] = median(moves)
        times["The model's part of a ranking"] = await app.read(lambda reader: model_alone(reader, titles))

        def idle():
            return app.screen is not ask and app.screen.is_mounted and app.screen.revision >= 0 and not len(app.workers)

        busiest = (await app.read(lambda reader: reader.people("")))[0]
        path = ask.why.picture.paths[0]
        screens = {
            "Similar questions": ask.action_similar,
            "The busiest person's profile": lambda: app.explore(person_node(busiest)),
            "A question": lambda: app.explore(path.nodes[-2]),
            "Backlog": lambda: app.action_section("backlog"),
            "Gaps": lambda: app.action_section("gaps"),
            "Site": lambda: app.action_section("site"),
        }
        for name, act in screens.items():
            times[name] = await timed(app, act, idle)
            app.action_section("ask")
            await pilot.pause()
        times["Search for a person"] = await timed(app, app.action_find_person, lambda: app.screen.table.items)
    return median(rankings), times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    site = find_site(options.site)
    with Facts(site.facts_file) as facts:
        newest = facts.select("SELECT title FROM questions ORDER BY id DESC LIMIT ?", 4 * options.repeats)
    titles = [f"Please: {title}" for (title,) in newest]  # reworded, so that each has to be encoded

    starts = [
        (
            first_frame([*CGEF, "--site", site.name], b"palette"),  # the footer is drawn last
            first_frame([sys.executable, "-c", EMPTY_APP], b"first frame"),
            cold_suggest(site, title),
        )
        for title in titles[: options.repeats]
    ]
    ours, empty, cold = map(median, zip(*starts, strict=True))
    with threadpool_limits(1, "blas"):  # as the `cgef` command sets it
        ranking, others = asyncio.run(in_the_app(site, titles))
    print(f"{site.name} at {COLUMNS}x{LINES}; medians in milliseconds")
    print(f"{'First frame':42}{ours * 1000:7.0f}   an empty app {empty * 1000:.0f}: {ours / empty:.2f}x (at most 2.5)")
    print(
        f"{'A new ranking with its explanation':42}{ranking * 1000:7.0f}   "
        f"a cold suggest {cold * 1000:.0f}: {ranking / cold:.3f}x (at most 0.1)"
    )
    for name, seconds in others.items():
        print(f"{name:42}{seconds * 1000:7.0f}")


if __name__ == "__main__":
    main()
