"""Check the tags that a report is limited to."""

from collections.abc import Iterable
from difflib import get_close_matches

from cgef_model.errors import NotFoundError
from cgef_model.store.history import History
from cgef_model.text import split_tags


def known_tags(history: History, tags: Iterable[str]) -> tuple[str, ...]:
    """The tags as the site spells them. A mistyped one is an error, since it would look like an empty backlog."""
    wanted = split_tags(tags if isinstance(tags, str) else " ".join(tags))
    for tag in wanted:
        if not history.tag_names:
            raise NotFoundError("This site's data has no tags. Leave the tag out.")
        if tag not in history.tag_names:
            close = get_close_matches(tag, history.tag_names, 3)
            hint = f"Did you mean {' or '.join(close)}?" if close else "`cgef gaps --all` lists the tags."
            raise NotFoundError(f"No question on this site is tagged {tag}. {hint}")
    return wanted
