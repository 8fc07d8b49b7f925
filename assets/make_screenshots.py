"""Make the screenshots in this folder from the really trained demo site: python assets/make_screenshots.py

It trains the demo in a temporary folder. With --site, it uses that site of your own, and changes nothing in it.
"""

import argparse
import asyncio
import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from textual.pilot import Pilot

from cgef_model import Site, find_site, ingest_demo
from cgef_model.demo import DEMO_QUESTION
from cgef_tui.app.application import CgefApp
from cgef_tui.app.memory import Typed

FOLDER = Path(__file__).parent
FONTS = "'Fira Code', 'DejaVu Sans Mono', Menlo, Consolas"


async def save(pilot: Pilot[None], name: str) -> None:
    await pilot.pause()
    while pilot.app.workers:
        await pilot.pause(0.05)
    await pilot.pause(0.2)
    picture = pilot.app.export_screenshot(simplify=True)
    # GitHub shows an image without its web fonts, so name fonts that readers have.
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL).replace("Fira Code", FONTS)
    picture = picture.replace("font-size: 20px", "font-size: 20.26px")  # their letters then fill Rich's cells
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    (FOLDER / f"{name}.svg").write_text(picture, "utf-8")
    print(FOLDER / f"{name}.svg")


async def photograph(site: Site) -> None:
    app = CgefApp(site)
    async with app.run_test(size=(120, 36)) as pilot:
        app.ask(Typed(DEMO_QUESTION))
        while app.ask_screen.ranked is None:
            await pilot.pause(0.05)
        await pilot.press("enter")
        tree = app.ask_screen.why.paths
        tree.action_jump(next((row for row, branch in enumerate(tree.items) if branch.spot.depth == 3), 0))
        await save(pilot, "ask")
        await pilot.press("2")
        await save(pilot, "backlog")

    app = CgefApp(site)
    async with app.run_test(size=(80, 24)) as pilot:
        app.theme = "cgef-light"
        app.ask(Typed(DEMO_QUESTION))
        while app.ask_screen.ranked is None:
            await pilot.pause(0.05)
        await pilot.press("enter")
        await save(pilot, "why")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", help="a demo site that is already trained")
    name = parser.parse_args().site
    trained = find_site(name) if name else None
    with TemporaryDirectory() as home:
        os.environ["CGEF_HOME"] = home
        os.environ.pop("NO_COLOR", None)
        if trained:
            shutil.copytree(trained.folder, Site.named(trained.name).folder, ignore=shutil.ignore_patterns("notes.*"))
        asyncio.run(photograph(Site.named(trained.name) if trained else ingest_demo().site))


if __name__ == "__main__":
    main()
