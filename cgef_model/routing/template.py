"""The moderator's template for drafts, and how it is filled in to fit a comment."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cgef_model.errors import InputError
from cgef_model.store.site import home
from cgef_model.text import one_line

COMMENT_CHARS = 600
_MOST_BYTES = 20_000
_LONGEST_TITLE, _SHORTEST_TITLE = 150, 20

DEFAULT = """\
# The message that `cgef draft` writes. Lines are joined by spaces; those that begin with # are left out.
# {name}      their name, as an @mention where that would notify them
# {question}  the question's title, linked; also {question_title} and {question_url}
# {answer}    their most relevant good answer, linked; also {answer_title} and {answer_url}
# {tags}      the question's tags
# A line that cites an answer is left out for someone who has no good answer.
Hi {name}, would you have time to look at {question}? It has no good answer yet.
I thought of you because of your answer to {answer}.
No obligation at all, and just say if you'd rather not be asked again. Thanks!
"""

FIELDS = ("name", "question", "question_title", "question_url", "answer", "answer_title", "answer_url", "tags")
_FIELD = re.compile(r"\{+\s*([^{}]*?)\s*\}+|[{}]")
_TITLE_THEN_STOP = re.compile(r"(\{+\s*(question|answer)(?:_title)?\s*\}+)[.?](?=\s|$)", re.IGNORECASE)


class Cited(NamedTuple):
    title: str
    url: str | None


def template_file() -> Path:
    return home() / "draft.txt"


def load_template(file: Path | None = None) -> list[str]:
    """The checked lines of this file or, without one, of the moderator's template or the default."""
    path = file or template_file()
    try:
        with path.open(encoding="utf-8-sig") as stream:
            text = stream.read(_MOST_BYTES + 1)
    except FileNotFoundError:
        if file:
            raise InputError(f"There is no template at {file}. `cgef draft --edit` makes one.") from None
        text = DEFAULT
    except UnicodeDecodeError:
        raise InputError(f"The template {path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise InputError(f"The template {path} could not be read: {error.strerror}.") from None
    if len(text) > _MOST_BYTES:
        raise InputError(f"The template {path} is far longer than a comment's {COMMENT_CHARS} characters. Shorten it.")
    lines = []
    for number, line in enumerate(map(one_line, text.splitlines()), 1):
        if line and not line.startswith("#"):
            for field in _FIELD.finditer(line):
                if _name_of(field) not in FIELDS:
                    known = ", ".join(f"{{{name}}}" for name in FIELDS)
                    raise InputError(f"Line {number} of {path} has {field[0]}, which is not a field. Use {known}.")
            lines.append(line)
    if not lines:
        raise InputError(f"The template {path} has no message. Write one, or delete the file to use the default.")
    return lines


def fill(
    lines: Sequence[str], *, name: str, mention: bool, question: Cited, answer: Cited | None, tags: Sequence[str]
) -> str:
    """The message, with the titles cut as little as a comment's length allows."""
    kept = [line for line in lines if answer or not any(each.startswith("answer") for each in _fields(line))]
    if not kept:
        raise InputError(f"{name} has no good answer, and every line of the template cites one. Give it its own line.")
    template = _without_second_stops(" ".join(kept), {"question": question, "answer": answer})
    # The site matches a mention against the name without its spaces, and before any Markdown is read.
    values = {"name": f"@{''.join(name.split())}" if mention else _literal(name), "tags": _literal(", ".join(tags))}
    if mention and "name" not in _fields(template):
        template = f"{{name}} {template}"
    for longest in range(_LONGEST_TITLE, _SHORTEST_TITLE - 1, -1):
        for kind, post in (("question", question), ("answer", answer)):
            values.update(_post_fields(kind, post, longest) if post else {})
        text = _FIELD.sub(lambda field: values[_name_of(field)], template)
        if (length := comment_length(text)) <= COMMENT_CHARS:
            return text
    raise InputError(
        f"Even with the titles cut short, the draft has {length} characters and a comment holds {COMMENT_CHARS}. "
        "Shorten the template: cgef draft --edit"
    )


def comment_length(text: str) -> int:
    """As a browser counts: an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _without_second_stops(template: str, posts: dict[str, Cited | None]) -> str:
    """Most titles end in a question mark, which then ends the sentence too."""

    def mend(found: re.Match[str]) -> str:
        post = posts[found[2].lower()]
        return found[1] if post and post.title.endswith(("?", found[0][-1])) else found[0]

    return _TITLE_THEN_STOP.sub(mend, template)


def _post_fields(kind: str, post: Cited, longest: int) -> dict[str, str]:
    title = _literal(post.title if len(post.title) <= longest else f"{post.title[: longest - 1].rstrip()}…")
    linked = f"[{title}]({post.url})" if post.url else f"“{title}”"
    return {kind: linked, f"{kind}_title": title, f"{kind}_url": post.url or linked}


def _literal(text: str) -> str:
    """Comments show HTML as text, so only their own small Markdown needs escaping."""
    return re.sub(r"[\\\[\]*_`]", r"\\\g<0>", text)


def _fields(line: str) -> list[str]:
    return [_name_of(field) for field in _FIELD.finditer(line)]


def _name_of(field: re.Match[str]) -> str:
    return (field[1] or "").lower()
