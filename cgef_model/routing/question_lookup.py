"""Find a stored question from its link or id."""

import re

from cgef_model.errors import InputError, NotFoundError
from cgef_model.ranking.catalogue import Catalogue
from cgef_model.records import Question
from cgef_model.results import MAX_TITLE_CHARS, PastQuestion, Query
from cgef_model.store.facts import Facts

_ID = re.compile(r"#?(?P<id>[0-9]{1,18})")
_LINK = re.compile(
    r"(?:https?://)?(?P<host>[\w-]+(?:\.[\w-]+)+)?/(?P<kind>questions|q|a)/(?P<id>[0-9]{1,18})"
    r"(?:/(?P<slug>[^/?#\s]*))?(?:[/?#]\S*)?",
    re.IGNORECASE,
)


class MissingQuestionError(NotFoundError):
    def __init__(self, post_id: int) -> None:
        super().__init__(
            f"There is no question {post_id} in this site's data. If it is new, run `cgef sync`, or give its title."
        )
        self.post_id = post_id


def query_for(facts: Facts, text: str) -> tuple[Query, PastQuestion] | None:
    """The question that a link or an id names, as a query. None for any other text, which is a title."""
    question = _named_question(facts, text)
    return question and (query_of(question), Catalogue(facts).questions([question.id])[question.id])


def find_question(facts: Facts, text: str) -> Question:
    """The question that a link or an id names. Any other text is an error."""
    question = _named_question(facts, text)
    if question is None:
        raise InputError(f"{text!r} is not a question's link or id. Give one like 1234 or https://HOST/q/1234.")
    return question


def query_of(question: Question) -> Query:
    title = question.title[:MAX_TITLE_CHARS] or f"Question {question.id}"
    tags = tuple(question.tags.split())
    return Query(title, tags, question.body, question.asker_id, question_id=question.id, created=question.created)


def same_host(one: str, other: str) -> bool:
    """Meta sites moved from meta.X.stackexchange.com to X.meta.stackexchange.com, so the order does not count."""
    return set(one.lower().split(".")) - {"www"} == set(other.lower().split(".")) - {"www"}


def _named_question(facts: Facts, text: str) -> Question | None:
    text = text.strip().strip("<>")
    if number := _ID.fullmatch(text):
        return _found(_question_of_post(facts, int(number["id"])), int(number["id"]))
    link = _LINK.fullmatch(text)
    if link is None:
        if re.fullmatch(r"https?://\S+", text, re.IGNORECASE):
            raise InputError(f"{text} is not a link to a question. Use the address of its page, or its Share link.")
        return None
    question = _question_of_post(facts, int(link["id"]))
    host = facts.meta.get("host")
    # A renamed site keeps its ids, and then the title in the link proves that it is the same question.
    if host and link["host"] and not same_host(host, link["host"]) and not _titled(question, link["slug"]):
        raise InputError(
            f"That link is to {link['host']}, but this site is {host}. "
            f"Pick the site with --site or, if it was renamed, give the id alone: {link['id']}"
        )
    return _found(question, int(link["id"]))


def _found(question: Question | None, post_id: int) -> Question:
    if question is None:
        raise MissingQuestionError(post_id)
    return question


def _question_of_post(facts: Facts, post_id: int) -> Question | None:
    """Questions and answers share one series of ids, and an answer stands for its question."""
    parents = facts.select("SELECT question_id FROM answers WHERE id = ?", post_id)
    question_id = parents[0][0] if parents else post_id
    found = facts.questions([post_id, question_id])
    return found.get(post_id) or found.get(question_id)


def _titled(question: Question | None, slug: str | None) -> bool:
    letters = _letters(slug or "")
    return question is not None and len(letters) >= 10 and _letters(question.title).startswith(letters)


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())
