"""Start the app."""

import os
import sys
import threading

from cgef_model.errors import NotFoundError
from cgef_model.store.site import Site, find_site, list_sites
from cgef_tui.app.application import CgefApp

_PATIENCE = 0.5  # seconds to wait for a desk after quitting


def first_site(name: str | None) -> Site | None:
    """A wrong name is an error. With several sites and none current, any will do, since the app can switch."""
    try:
        return find_site(name)
    except NotFoundError:
        if name:
            raise
        return next(iter(list_sites()), None)


def run_app(site_name: str | None) -> None:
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
