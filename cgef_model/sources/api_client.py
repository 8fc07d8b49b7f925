"""Call the Stack Exchange API within its limits: request rate, backoff, daily quota and paging depth."""

import logging
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, Self
from urllib.parse import quote_plus

import httpx

from cgef_model.config import config_file, load_config
from cgef_model.errors import SourceError
from cgef_model.store.site import home
from cgef_model.text import one_line
from cgef_model.times import iso_time

PAGE_SIZE = 100
REQUEST_GAP = 0.05  # seconds; over 30 requests a second earns a ban
RETRY_WAITS: tuple[float, ...] = (1, 2, 4, 8)
LONGEST_WAIT = 300  # seconds; rather than wait longer, stop and say when to come back

_THROTTLED = 502
_PASSING_ERRORS = (500, 503)
_SORT_FIELDS = {"activity": "last_activity_date", "creation": "creation_date"}

Item = dict[str, Any]


class ApiLimitError(SourceError):
    """The API will take no more requests for now."""


class _TryAgain(Exception):
    def __init__(self, problem: str, *, throttled: bool = False, wait: float = 0) -> None:
        self.problem, self.throttled, self.wait = problem, throttled, wait


class ApiClient:
    """Requests about one site. `quota` is how many are left today, once a reply has said so."""

    def __init__(self, host: str, on_wait: Callable[[str], None] = lambda note: None) -> None:
        self.host = host
        self.requests = 0
        self.quota: int | None = None
        self._config = load_config()
        self._on_wait = on_wait
        self._http = httpx.Client(timeout=30)
        self._backoff_file = home() / "api-backoff"
        self._not_before = 0.0
        with suppress(OSError, ValueError):
            self._not_before = float(self._backoff_file.read_text("ascii"))

    def __enter__(self) -> Self:
        logging.getLogger("httpx").addFilter(self._hide_key_in_log)
        return self

    def __exit__(self, *exception: object) -> None:
        logging.getLogger("httpx").removeFilter(self._hide_key_in_log)
        self._http.close()

    def pages(self, path: str, sort: str = "creation", since: int = 0, **options: str) -> Iterator[list[Item]]:
        """Every item from `since` on, oldest first. Those at the edge of a page can come twice.

        The window moves instead of the page number: deep pages are refused, and pages shift while the site changes.
        """
        page = 1
        while True:
            window = {"min": since} if since else {}
            reply = self._get(path, {"sort": sort, "order": "asc", "page": page, **window, **options})
            items = reply["items"]
            if items:
                yield items
            if not reply.get("has_more"):
                return
            newest = max((item[_SORT_FIELDS[sort]] for item in items), default=since)
            since, page = (newest, 1) if newest > since else (since, page + 1)

    def by_ids(self, path: str, ids: Iterable[int], **options: str) -> list[Item]:
        """Every item of a path such as "questions/{}/answers", for any number of ids."""
        return [
            item
            for batch in batches(ids)
            for page in self.pages(path.format(";".join(map(str, batch))), "creation", 0, **options)
            for item in page
        ]

    def _get(self, path: str, options: dict[str, Any]) -> Item:
        if self.quota == 0:
            raise ApiLimitError(f"Today's API quota is spent.{self._key_advice()}")
        waits = iter(RETRY_WAITS)
        while True:
            self._wait()
            try:
                return self._request(path, options)
            except _TryAgain as failure:
                if (wait := next(waits, None)) is None:
                    raise (ApiLimitError if failure.throttled else SourceError)(self._safe(failure.problem)) from None
                if failure.wait > LONGEST_WAIT:
                    raise ApiLimitError(self._closed_until(time.time() + failure.wait) + self._key_advice()) from None
                self._not_before = time.time() + max(failure.wait, wait)

    def _request(self, path: str, options: dict[str, Any]) -> Item:
        key = {"key": self._config.api_key} if self._config.api_key else {}
        self.requests += 1
        try:
            response = self._http.get(
                f"{self._config.api_url.rstrip('/')}/{path}",
                params={"site": self.host, "pagesize": PAGE_SIZE, **options, **key},
            )
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise SourceError("The API's address is not an http(s) URL. Correct CGEF_API_URL or api_url.") from None
        except httpx.HTTPError as error:
            raise _TryAgain(f"The API could not be reached ({error}). Check the connection.") from None
        self._not_before = time.time() + REQUEST_GAP
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
            wait = response.headers.get("retry-after", "")
            raise _TryAgain("The API is refusing requests.", throttled=True, wait=int(wait) if wait.isdecimal() else 0)
        reply = None
        with suppress(ValueError):
            reply = response.json()
        if isinstance(reply, dict) and "error_id" in reply:
            raise self._refusal(reply)
        if not (response.is_success and isinstance(reply, dict) and isinstance(reply.get("items"), list)):
            raise _TryAgain(f"The API's reply was not the JSON expected (HTTP {response.status_code}). It may be down.")
        self.quota = reply.get("quota_remaining", self.quota)
        if reply.get("backoff"):
            self._not_before += reply["backoff"]
            with suppress(OSError):  # on disk, since it binds the next run too
                self._backoff_file.write_text(str(self._not_before), "ascii")
        return reply

    def _refusal(self, reply: Item) -> Exception:
        message = self._safe(f"{reply.get('error_name')}: {reply.get('error_message')}")
        if reply["error_id"] == _THROTTLED:
            seconds = re.search(r"(\d{1,6}) seconds?", message)
            wait = int(seconds[1]) if seconds else 0
            return _TryAgain(f"The API is refusing requests ({message}).", throttled=True, wait=wait)
        if reply["error_id"] in _PASSING_ERRORS:
            return _TryAgain(f"The API is having trouble ({message}).")
        advice = f" Check CGEF_API_KEY, and api_key in {config_file()}." if "key" in message else ""
        return SourceError(f"The API refused a request about {self.host} ({message}).{advice}")

    def _wait(self) -> None:
        if self._not_before - time.time() > LONGEST_WAIT:
            raise ApiLimitError(self._closed_until(self._not_before))
        while (left := self._not_before - time.time()) > 0:
            if left > REQUEST_GAP:  # also the caller's chance to cancel
                self._on_wait(f"waiting {left:.0f} s for the API")
            time.sleep(min(left, 1))

    def _closed_until(self, moment: float) -> str:
        return f"The API's quota allows no more requests until {iso_time(int(moment))}."

    def _key_advice(self) -> str:
        return "" if self._config.api_key else " A key in CGEF_API_KEY raises it from 300 requests a day to 10,000."

    def _safe(self, text: str) -> str:
        """Text from outside, without the key or control codes."""
        if key := self._config.api_key:
            text = re.sub(r"\bkey=[^&\s]+", "key=***", text).replace(key, "***").replace(quote_plus(key), "***")
        return one_line(text)[:400]

    def _hide_key_in_log(self, record: logging.LogRecord) -> bool:
        """httpx logs each URL, and the key is part of it."""
        record.msg, record.args = self._safe(record.getMessage()), None
        return True


def batches(ids: Iterable[int]) -> list[list[int]]:
    """As many ids at a time as one request takes."""
    listed = list(ids)
    return [listed[start : start + PAGE_SIZE] for start in range(0, len(listed), PAGE_SIZE)]
