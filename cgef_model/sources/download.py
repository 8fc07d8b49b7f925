"""Download a dump, going on from where an earlier try broke off."""

import hashlib
import json
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import httpx
from filelock import FileLock, Timeout

from cgef_model.errors import SourceError
from cgef_model.progress import Progress, Step, silent
from cgef_model.store.site import home
from cgef_model.times import DAY

MAX_BYTES = 128 << 30
RETRY_WAITS: tuple[float, ...] = (0.5, 2, 5)  # the count starts again whenever a try gets further
_ABANDONED_AFTER = 30 * DAY


class _Broken(Exception):
    """A failure that another try may get past."""


def is_url(text: str) -> bool:
    return text.strip().lower().startswith(("http://", "https://"))


def download(url: str, progress: Progress = silent) -> Path:
    """The file at this address, under its own name. It stays in the data folder until `discard_download`."""
    try:
        address = httpx.URL(url.strip())
    except httpx.InvalidURL as error:
        raise SourceError(f"That is not a valid address: {error}.") from None
    shown = address.copy_with(query=None, fragment=None, userinfo=b"")  # a personal link carries a token
    name = re.sub(r"[^\w.() -]", "_", unquote(address.path.rpartition("/")[2]))[-60:].strip(". ") or "dump"
    folder = home() / "downloads" / hashlib.sha256(str(address).encode()).hexdigest()[:16]
    file = folder / "file" / name
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock", timeout=0), httpx.Client(timeout=60, follow_redirects=True) as client:
            _clear_abandoned(folder)
            _fetch_with_retries(client, address, file, progress)
    except Timeout:
        raise SourceError(f"Another cgef is downloading {shown}. Try again when it has finished.") from None
    except (_Broken, OSError) as error:
        raise SourceError(f"The download of {shown} broke off ({error}). Run the same command to go on.") from None
    except SourceError as error:
        discard_download(file)
        raise SourceError(f"{shown} was not downloaded: {error}") from None
    return file


def discard_download(file: Path) -> None:
    """Remove a file that `download` returned. Any other file is left alone."""
    if file.parent.parent.parent == home() / "downloads":
        shutil.rmtree(file.parent.parent, ignore_errors=True)


def _clear_abandoned(current: Path) -> None:
    for file in current.parent.glob("*/file/*"):
        with suppress(OSError):
            if current not in file.parents and file.stat().st_mtime < time.time() - _ABANDONED_AFTER:
                discard_download(file)


def _fetch_with_retries(client: httpx.Client, address: httpx.URL, file: Path, progress: Progress) -> None:
    furthest, waits = _size(file), iter(RETRY_WAITS)
    while True:
        try:
            return _fetch(client, address, file, progress)
        except (httpx.HTTPError, _Broken) as error:
            if _size(file) > furthest:
                furthest, waits = _size(file), iter(RETRY_WAITS)
            if (wait := next(waits, None)) is None:
                raise _Broken(str(error) or type(error).__name__) from None
            time.sleep(wait)


def _fetch(client: httpx.Client, address: httpx.URL, file: Path, progress: Progress) -> None:
    """One try. Bytes are only appended to a file of the same size and version on the server."""
    note = file.parent.parent / "version.json"
    have, version, total = 0, None, None
    with suppress(OSError, ValueError):
        version, total = json.loads(note.read_bytes())
        have = _size(file) if total else 0
    headers = {"Accept-Encoding": "identity"}
    if have:  # from the last byte held, so that a finished file is checked in the same way
        have -= 1
        headers |= {"Range": f"bytes={have}-"} | ({"If-Range": version} if version else {})
    with client.stream("GET", address, headers=headers) as response:
        if response.status_code in (httpx.codes.PARTIAL_CONTENT, httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE):
            wanted = f"bytes {have}-{(total or 0) - 1}/{total}"
            if response.headers.get("content-range") != wanted or _version(response) not in (version, None):
                file.unlink(missing_ok=True)
                raise _Broken("the file changed on the server")
        else:
            _check(response)
            length = "" if "content-encoding" in response.headers else response.headers.get("content-length", "")
            have, total = 0, int(length) if length.isdecimal() else None
            file.unlink(missing_ok=True)
            note.write_text(json.dumps([_version(response), total]), "utf-8")
        _save(response, file, have, total, progress)


def _save(response: httpx.Response, file: Path, have: int, total: int | None, progress: Progress) -> None:
    too_large = SourceError(f"it is over {MAX_BYTES >> 30} GB, which is larger than any dump.")
    if total and total > MAX_BYTES:
        raise too_large
    if total and total - have > shutil.disk_usage(file.parent).free:
        raise OSError(f"it needs {(total - have) / 1e9:.1f} GB of free space in {home()}")
    with file.open("ab") as out:
        out.truncate(have)
        progress(Step("Downloading", have, total, file.name))
        for chunk in response.iter_bytes():
            have += out.write(chunk)
            if have > MAX_BYTES:
                raise too_large
            progress(Step("Downloading", have, total, file.name))
    if total and have < total:
        raise _Broken("the connection closed early")


def _check(response: httpx.Response) -> None:
    status = f"HTTP {response.status_code}"
    by_hand = "If it needs a login, save it with a browser and give cgef the file."
    if response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise _Broken(status)
    if response.status_code == httpx.codes.NOT_FOUND:
        raise SourceError(f"the server has no such file ({status}). Check the spelling.")
    if not response.is_success:
        raise SourceError(f"the server refused ({status}). {by_hand}")
    if response.headers.get("content-type", "").startswith("text/html"):
        raise SourceError(f"it is a web page, not a dump. {by_hand}")


def _version(response: httpx.Response) -> str | None:
    """What If-Range accepts: a strong ETag, or else a date."""
    tag: str = response.headers.get("etag", "")
    return tag if tag.startswith('"') else response.headers.get("last-modified")


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0
