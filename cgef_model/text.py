"""Make text from a site safe to show, and fit to encode."""

import html
import re
import unicodedata

# C0 and C1 controls, direction overrides, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CODE_OR_TAG = re.compile(r"<pre\b.*?(?:</pre>|$)|</?[a-z!][^<>]*(?:>|$)", re.DOTALL | re.IGNORECASE)


def one_line(text: str) -> str:
    """The text without control codes, with single spaces."""
    text = text if text.isprintable() else _UNPRINTABLE.sub("", text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def prose(body: str) -> str:
    """The words of an HTML or plain body, without code blocks."""
    return one_line(html.unescape(_CODE_OR_TAG.sub(" ", body)))


def split_tags(text: str) -> tuple[str, ...]:
    """Distinct lower-case tags from `<a><b>`, `|a|b|`, `[a] [b]`, `a,b` or `a b`."""
    return tuple(dict.fromkeys(re.findall(r"[^<>|,;\[\]\s'\"]+", one_line(text).lower())))
