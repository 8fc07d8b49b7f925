"""Offer archive.org's copy of a site that was given by name. Nothing here uses the network."""

import os
import re
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from pathlib import Path

from cgef_model.config import load_config
from cgef_model.sources.hosts import host_in, link_host
from cgef_model.sources.rows import READERS

LAST_UPLOAD = date(2024, 4, 1)

_WORDS_FOR_FILES = frozenset({*READERS, "data", "dump", "dumps", "export", "queryresults", "download", "downloads"})


@dataclass(frozen=True)
class Offer:
    host: str
    url: str
    description: str  # whole sentences, which say how old the copy is


def archive_offer(text: str, today: date | None = None) -> Offer | None:
    """For "beer", "chess.meta", a host or a site's home page. None for whatever is, or resembles, a file's name."""
    host = None if os.path.lexists(text) else _named_host(text.strip().lower())
    if host is None:
        return None
    today = today or date.today()
    months = 12 * (today.year - LAST_UPLOAD.year) + today.month - LAST_UPLOAD.month
    description = (
        f"archive.org's copy of {host} ends in {LAST_UPLOAD:%B %Y}, {months} months ago. "
        "`cgef sync` can fetch the rest, and a newer dump is in your profile's settings on the site."
    )
    file = f"{host}.7z"
    if host == "stackoverflow.com":
        file, description = f"{host}-Posts.7z", f"{description} This file holds only the posts, yet is huge."
    return Offer(host, f"{load_config().archive_url.rstrip('/')}/{file}", description)


def _named_host(text: str) -> str | None:
    if page := re.fullmatch(r"https?://([^/]+)/?", text):
        text = page[1]
    if host_in(text) == text:
        return link_host(text)
    if page or not re.fullmatch(r"[a-z0-9]+(\.meta)?|meta\.[a-z0-9]+", text) or _resembles_a_file(text):
        return None
    own_domains = (name for name in (f"{text}.com", f"{text}.net") if host_in(name) == name)
    host = next(own_domains, f"{text}.stackexchange.com")
    return link_host(host) if host_in(host) == host else None


def _resembles_a_file(word: str) -> bool:
    """A bare word can also be a slip for a folder here, or a file without its extension."""
    names = [name.lower() for each in Path().iterdir() for name in (each.name, each.stem)]
    return word in _WORDS_FOR_FILES or bool(get_close_matches(word, names, 1, 0.8))
