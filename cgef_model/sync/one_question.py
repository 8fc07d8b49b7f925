"""Fetch one question that is newer than the stored facts."""

import re
from dataclasses import replace

from cgef_model.errors import InputError, NotFoundError
from cgef_model.results import PastQuestion, Query, Status
from cgef_model.routing.question_lookup import query_of
from cgef_model.sources.api import threads_by_id
from cgef_model.sources.api_client import ApiClient
from cgef_model.store.facts import Facts
from cgef_model.sync.same_site import host_of


def fetch_question(facts: Facts, text: str) -> tuple[Query, PastQuestion]:
    """The question that an id or a link to this site names.

    It is not stored: one new post would make months-old facts look current.
    """
    number = re.search(r"(?:^\W*|/q/|/questions/)([0-9]{1,18})\b(?!\.\w)", text, re.IGNORECASE)
    if number is None:
        raise InputError(f"Only a question can be fetched, and {text!r} is not a question's link or id.")
    with ApiClient(host_of(facts)) as client:
        threads = threads_by_id(client, [int(number[1])])
    if not threads:
        raise NotFoundError(f"{client.host} has no question {number[1]}. It may have been deleted, or be an answer.")
    question, answers = threads[0].question, threads[0].answers
    status: Status = "closed" if question.closed else "solved" if question.accepted_answer_id else "open"
    query = replace(query_of(question), answered_by=frozenset(each.user_id for each in answers if each.user_id))
    url = facts.url("q", question.id)
    return query, PastQuestion(question.id, question.title, url, query.tags, question.created, status)
