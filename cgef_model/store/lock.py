"""One writer at a time for a site's facts, vectors and model."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from cgef_model.errors import StoreError
from cgef_model.store.site import Site


@contextmanager
def writing(site: Site) -> Iterator[None]:
    """Hold the site's write lock. The same thread may take it again."""
    site.folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(site.folder / "write.lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise StoreError(f"Another cgef is writing to {site.name}. Try again when it has finished.") from None
    try:
        yield
    finally:
        lock.release()
