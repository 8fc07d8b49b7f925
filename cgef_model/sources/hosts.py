"""Tell a site's host and default name from what its files are called."""

import re
from pathlib import Path

from cgef_model.errors import InputError

_KNOWN = re.compile(
    r"(?<![a-z0-9])(meta\.)?"
    r"([a-z0-9]+(\.meta)?\.stackexchange\.com|((ru|pt|es|ja)\.(meta\.)?)?stackoverflow\.com"
    r"|(superuser|serverfault|askubuntu|stackapps)\.com|mathoverflow\.net)(?![a-z0-9])"
)
_OLD_META = re.compile(r"^meta\.(\w+)\.(stackexchange\.com|stackoverflow\.com)$")
_ADDRESS = re.compile(r"(?:https?://)?((?:[a-z0-9][a-z0-9-]{0,62}\.)+[a-z][a-z0-9-]{0,62}(?::\d{1,5})?)(?:/.*)?")
_BROWSER_COPY = re.compile(r"\s*\(\d+\)$")


def host_in(name: str) -> str | None:
    """The Stack Exchange host in a file's name. Other dotted names are no evidence of one."""
    match = _KNOWN.search(name.lower())
    return match[0] if match else None


def link_host(text: str) -> str:
    """The host for links, from a host or an address as typed. Meta sites have moved from meta.X to X.meta."""
    match = _ADDRESS.fullmatch(text.strip().lower())
    if not match:
        raise InputError(f"{text!r} is not a host. Write it like --host beer.stackexchange.com")
    return _OLD_META.sub(r"\1.meta.\2", match[1])


def plain_stem(name: str) -> str:
    """A file's name without its extension, and without the number that a browser gives a second copy."""
    return _BROWSER_COPY.sub("", re.sub(r"\.(7z|zip|xml|csv|tsv|txt)$", "", name, flags=re.IGNORECASE))


def default_name(path: Path) -> str:
    """A site name made from the file's stem."""
    return re.sub(r"[^\w.-]+", "-", plain_stem(path.name))[:50].strip(".-") or "site"
