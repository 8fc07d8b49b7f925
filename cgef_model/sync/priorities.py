"""Choose what to spend quota on.

Votes, acceptances, closures, deletions, comments and new names are not activity, so the API has to be asked by id.
"""

from cgef_model.routing.unanswered import unanswered_questions
from cgef_model.store.facts import Facts
from cgef_model.sync.bookmark import Bookmark
from cgef_model.times import DAY

FEWEST_QUESTIONS = 300
LATEST_ANSWERERS = 1000
_QUESTIONS_PER_REQUEST_LEFT = 8  # with their answers and writers, that takes up to half of the quota

_SETTLES_AFTER = 30 * DAY
_CHECK_LIVELY, _CHECK_UNACCEPTED, _CHECK_SETTLED = DAY, 7 * DAY, 30 * DAY

_UNCHECKED = """
SELECT id, ifnull(synced, ?), closed IS NULL AND accepted_answer_id IS NULL,
    max(created, ifnull((SELECT max(created) FROM answers WHERE question_id = q.id), 0))
FROM questions q WHERE ifnull(synced, 0) < ?
"""
_PEOPLE = """
WITH fetched AS (SELECT id, asker_id FROM questions WHERE synced >= ?)
SELECT asker_id FROM fetched
UNION SELECT user_id FROM answers WHERE question_id IN (SELECT id FROM fetched)
UNION SELECT * FROM (SELECT user_id FROM answers GROUP BY user_id ORDER BY max(created) DESC, user_id LIMIT ?)
"""


def older_questions(facts: Facts, bookmark: Bookmark) -> tuple[list[int], int]:
    """The questions not yet fetched in this round, likeliest to have changed first, and how many are due a check."""
    unanswered = {question.id for question in unanswered_questions(facts)}
    overdue = []
    for id, seen, unaccepted, last_post in facts.select(_UNCHECKED, facts.meta["dump_until"], bookmark.round_began):
        lively = id in unanswered or seen - last_post < _SETTLES_AFTER
        interval = _CHECK_LIVELY if lively else _CHECK_UNACCEPTED if unaccepted else _CHECK_SETTLED
        overdue.append((max(bookmark.round_began - seen, 1) / interval, id))
    return [id for _, id in sorted(overdue, reverse=True)], sum(intervals >= 1 for intervals, _ in overdue)


def affordable(due: int, quota: int | None) -> int:
    """How many older questions a round checks."""
    return max(FEWEST_QUESTIONS, min(due, _QUESTIONS_PER_REQUEST_LEFT * (quota or 0)))


def questions_for_comments(facts: Facts, bookmark: Bookmark) -> list[int]:
    """The unanswered questions fetched in this round, since only the backlog shows comments."""
    fetched = {id for (id,) in facts.select("SELECT id FROM questions WHERE synced >= ?", bookmark.round_began)}
    ids = fetched.intersection(question.id for question in unanswered_questions(facts))
    return sorted(id for id in ids if id > bookmark.comments_after)


def people_to_check(facts: Facts, bookmark: Bookmark) -> list[int]:
    """The writers of the threads fetched in this round, and those who answered last, who are suggested most."""
    chosen = facts.select(_PEOPLE, bookmark.round_began, LATEST_ANSWERERS)
    return sorted(id for (id,) in chosen if id and id > bookmark.people_after)
