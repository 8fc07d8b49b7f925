"""How much of a very large site this machine can train on."""

import psutil

from cgef_model.store.facts import Facts

MAX_QUESTIONS = 1_500_000  # about a quarter of an hour of encoding on two cores
_BYTES_PER_QUESTION = 15_000  # of peak memory while training, with its answers


def affordable_questions() -> int:
    return min(MAX_QUESTIONS, int(psutil.virtual_memory().total) // 2 // _BYTES_PER_QUESTION)


def affordable_since(facts: Facts) -> int:
    """The start of the newest stretch that fits in half the machine's memory, or 0 if the whole site does."""
    limit = affordable_questions()
    oldest = facts.select("SELECT created FROM questions ORDER BY created DESC LIMIT 2 OFFSET ?", limit - 1)
    return int(oldest[0][0]) if len(oldest) == 2 else 0
