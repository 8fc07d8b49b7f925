"""One writer at a time for a site's facts, vectors and model."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from cgef_model.errors import StoreError
from cgef_model.store.database import explained, no_room
from cgef_model.store.site import Site

_DISK_FAULTS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR, errno.EIO}


@contextmanager
def writing(site: Site) -> Iterator[None]:
    """Hold the site's write lock, and report a full disk as a StoreError. The same thread may take it again."""
    lock = FileLock(site.folder / "write.lock", is_singleton=True)
    try:
        site.folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise StoreError(f"Another cgef is writing to {site.name}. Try again when it has finished.") from None
    except OSError as error:
        raise no_room(site.folder, error.strerror) from error
    try:
        with explained(site.facts_file):
            yield
    except OSError as error:
        if error.errno in _DISK_FAULTS:
            raise no_room(site.folder, error.strerror) from error
        raise
    finally:
        lock.release()
        if not lock.is_locked:
            _forget_if_empty(site)


def _forget_if_empty(site: Site) -> None:
    """A refused first ingest leaves no folder behind."""
    with suppress(OSError):
        if {file.name for file in site.folder.iterdir()} <= {"write.lock"}:
            (site.folder / "write.lock").unlink(missing_ok=True)
            site.folder.rmdir()
