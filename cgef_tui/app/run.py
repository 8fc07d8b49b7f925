"""Start the app."""

import gc
import os
import sys
import threading

from cgef_model.errors import NotFoundError
from cgef_model.store.site import Site, find_site, list_sites

_PATIENCE = 0.5  # seconds to wait for a desk after quitting


def first_site(name: str | None) -> Site | None:
    """A wrong name is an error. With several sites and none current, any will do, since the app can switch."""
    try:
        return find_site(name)
    except NotFoundError:
        if name:
            raise
        return next(iter(list_sites()), None)


def collect_garbage_less_often() -> None:
    """At Python's default pace, the collector slows the start, and its full passes stall typing."""
    gc.set_threshold(50_000)


def run_app(site_name: str | None) -> None:
    collect_garbage_less_often()
    from cgef_tui.app.application import CgefApp

    app = CgefApp(first_site(site_name))
    app.run()
    for thread in threading.enumerate():
        if thread.name.startswith("cgef-desk"):
            thread.join(_PATIENCE)
            if thread.is_alive():  # Python would wait for it, perhaps for minutes, and nobody wants its result
                sys.stdout.flush()
                os._exit(app.return_code or 0)
    if app.return_code:
        sys.exit(app.return_code)
