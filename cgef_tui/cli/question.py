"""Turn what was typed, a title or a link with its options, into a site and a query."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from cgef_model import CgefError, Finder, Query, Site, find_site, list_sites
from cgef_model.errors import NotFoundError
from cgef_model.results import PastQuestion
from cgef_model.routing.question_lookup import query_for, same_host
from cgef_model.store.facts import Facts
from cgef_model.times import parse_time

_LINK = re.compile(r"\s*https?://([^/\s]+)/")


@dataclass(frozen=True)
class Details:
    """What the options add to a question."""

    tags: tuple[str, ...]
    body: str | None
    asker_id: int | None
    as_of: int | None

    @classmethod
    def read(
        cls, finder: Finder, tags: list[str] | None, body: str | None, asker: str | None, as_of: str | None
    ) -> "Details":
        return cls(
            tuple(tags or ()),
            body,
            None if asker is None else _asker_id(finder, asker),
            None if as_of is None else parse_time(as_of),
        )

    def added_to(self, query: Query) -> Query:
        """The query with these tags too, and with the other details where it has none of its own."""
        return replace(
            query,
            tags=query.tags + self.tags,
            body=query.body or self.body,
            asker_id=query.asker_id or self.asker_id,
            as_of=self.as_of if query.as_of is None else query.as_of,
        )


def site_for(name: str | None, question: str | None) -> Site:
    """The site named, or else the only one that the question's link belongs to, or else the usual one."""
    if name is None and (link := _LINK.match(question or "")):
        hosted = [site for site in list_sites() if same_host(_host(site), link[1])]
        if len(hosted) == 1:
            return hosted[0]
    return find_site(name)


def read_question(finder: Finder, text: str, fetch: bool = False) -> tuple[Query, PastQuestion | None]:
    """A title's query, or that of the question which a link or an id names, with that question."""
    try:
        return query_for(finder.facts, text) or (Query(text), None)
    except NotFoundError as error:
        if not fetch:
            raise NotFoundError(f"{error} Or add --fetch, to get this one question from the site.") from None
    from cgef_model.sync import fetch_question

    return fetch_question(finder.facts, text)


def read_batch(finder: Finder, source: str, fetch: bool) -> list[tuple[Any, Query, PastQuestion | None]]:
    """Each question of a file, after its id. A line that holds only a link stands for that question."""
    from cgef_model.sources.query_file import read_queries

    return [
        (id, *read_question(finder, query.title, fetch))
        if id is None and _LINK.match(query.title) and query == Query(query.title)
        else (id, query, None)
        for id, query in read_queries(source)
    ]


def _asker_id(finder: Finder, text: str) -> int:
    """An id need not be known, since many askers are newer than the data."""
    try:
        return finder.catalogue.find_user(text)
    except NotFoundError:
        if re.fullmatch(r"\s*[0-9]{1,18}\s*", text):
            return int(text)
        raise


def _host(site: Site) -> str:
    with suppress(CgefError), Facts(site.facts_file) as facts:  # one damaged site must not hide the others
        return facts.meta.get("host") or ""
    return ""
