"""How much of a very large site this machine can train on."""

import psutil

from cgef_model.errors import TrainingError
from cgef_model.store.facts import Facts
from cgef_model.times import DAY, iso_date

MAX_QUESTIONS = 1_500_000  # unless more are asked for: encoding these takes up to half an hour on two cores
_BYTES_PER_QUESTION = 15_000  # of peak memory while training, with its answers


def window_start(facts: Facts, wanted: int) -> int:
    """The time to train from; 0 is the whole site. Unless one is `wanted`, it takes at most half of the memory."""
    room = int(psutil.virtual_memory().total) // _BYTES_PER_QUESTION
    if not wanted:
        return _start_of_newest(facts, min(MAX_QUESTIONS, room // 2))
    if wanted < (earliest := _start_of_newest(facts, room)):
        raise TrainingError(
            f"The questions since {iso_date(wanted)} would not fit in this machine's memory. The facts are kept. "
            f"Give --since {iso_date(earliest + DAY)} or later, or leave it out."
        )
    return wanted


def _start_of_newest(facts: Facts, count: int) -> int:
    """When the oldest of the newest `count` questions was asked, or 0 if the site has no more than that."""
    if facts.meta["questions"] <= count:
        return 0
    return int(facts.select("SELECT created FROM questions ORDER BY created DESC LIMIT 1 OFFSET ?", count - 1)[0][0])
