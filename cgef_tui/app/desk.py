"""Keep slow work off the screen's thread."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from cgef_model.store.site import Site

if TYPE_CHECKING:
    from cgef_tui.app.reader import Reader

Result = TypeVar("Result")
Stamp = tuple[tuple[str, int, int], ...]


def open_reader(site: Site) -> "Reader":
    from cgef_tui.app.reader import Reader

    return Reader(site)


def stamp_of(site: Site) -> Stamp:
    """Changes whenever a site's facts or model do."""
    found = []
    for file in (site.facts_file, site.folder / f"{site.facts_file.name}-wal", site.folder / "model.json"):
        with suppress(OSError):
            if (stat := file.stat()).st_size:  # a reader alone makes an empty log
                found.append((file.name, stat.st_mtime_ns, stat.st_size))
    return tuple(found)


class Desk:
    """One snapshot of a site, with the one thread that may use it. It starts opening at once."""

    def __init__(self, site: Site, opener: Callable[[Site], "Reader"]) -> None:
        self.site = site
        self.stamp = stamp_of(site)
        self._thread = ThreadPoolExecutor(1, "cgef-desk")
        self._reader: Future[Reader] = self._thread.submit(opener, site)
        self._closed = False

    async def call(self, work: Callable[["Reader"], Result]) -> Result:
        """Work that is cancelled before its turn never runs, so fast typing builds no queue."""
        return await asyncio.wrap_future(self._thread.submit(lambda: work(self._reader.result())))

    def close(self) -> None:
        """Close the snapshot after the work already handed in."""
        if not self._closed:
            self._closed = True
            self._thread.submit(lambda: self._reader.result().close())
            self._thread.shutdown(wait=False)
