"""The questions that the site itself calls unanswered, and who is already on them."""

from dataclasses import dataclass

from cgef_model.store.facts import Facts

_UNANSWERED = """
SELECT id, created, tags FROM questions q
WHERE closed IS NULL AND accepted_answer_id IS NULL
    AND NOT EXISTS (SELECT 1 FROM answers a WHERE a.question_id = q.id AND a.score > 0)
ORDER BY created DESC, id DESC
"""
_COMMENTERS = """
SELECT c.user_id FROM comments c JOIN questions q ON q.id = c.question_id
WHERE q.id = ? AND c.user_id > 0 AND c.user_id IS NOT q.asker_id
GROUP BY c.user_id ORDER BY min(c.created), c.user_id
"""


@dataclass(frozen=True)
class Unanswered:
    id: int
    created: int
    tags: tuple[str, ...]


def unanswered_questions(facts: Facts) -> list[Unanswered]:
    """Open, with no accepted answer and none with a positive score. Newest first."""
    return [Unanswered(id, created, tuple(tags.split())) for id, created, tags in facts.select(_UNANSWERED)]


def commenter_ids(facts: Facts, question_id: int) -> list[int]:
    """Everyone but the asker who commented on a question, earliest first."""
    return [user_id for (user_id,) in facts.select(_COMMENTERS, question_id)]


def answerer_ids(facts: Facts, question_id: int) -> list[int | None]:
    """The owner of each of a question's answers."""
    return [user_id for (user_id,) in facts.select("SELECT user_id FROM answers WHERE question_id = ?", question_id)]
