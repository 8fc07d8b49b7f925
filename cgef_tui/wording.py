"""The words that the CLI and the TUI share. Everything here is plain text."""

import errno
import time

from cgef_model.results import Expert, Node, PastQuestion, Path, Suggestion
from cgef_model.store.model_card import HeldOut
from cgef_model.text import one_line
from cgef_model.times import DAY, iso_date


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def span(seconds: float) -> str:
    """A rough length of time, such as "3 weeks"."""
    days = max(seconds, 0) / DAY
    for unit, length, least in (("year", 365.25, 730), ("month", 30.44, 60), ("week", 7, 14), ("day", 1, 1)):
        if days >= least:
            return count(round(days / length), unit)
    return "under a day"


def ago(moment: int | None, data_until: int) -> str:
    """How long before the end of the data, in at most nine characters."""
    if moment is None:
        return "unknown"
    return "same day" if data_until - moment < DAY else span(data_until - moment)


def data_age(data_until: int, *, catching_up: bool = False, now: float | None = None) -> str:
    """When the data ends. `catching_up` is for a site whose sync is unfinished, and so has gaps."""
    if catching_up:
        return f"Data is incomplete: a sync is still catching up, and its newest post is from {iso_date(data_until)}."
    return f"Data ends {iso_date(data_until)}, {span((now or time.time()) - data_until)} ago."


def percent(share: float) -> str:
    """A whole percentage that never rounds to nothing or to certainty."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def share(fraction: float) -> str:
    """A signed share of a score, with enough digits to show a small one at its real size."""
    size = abs(fraction)
    if 0 < size < 0.00005:
        return "<0.01%" if fraction > 0 else ">-0.01%"
    return f"{fraction:.{0 if size >= 0.1 or not size else 1 if size >= 0.01 else 2}%}"


def strength(value: float) -> str:
    """A word for a person's share of the model's belief, which adds up to 1 over everyone."""
    return "strong" if value >= 0.15 else "fair" if value >= 0.04 else "weak"


def match(suggestion: Suggestion) -> str:
    """The chance of an unprompted answer where it was calibrated; elsewhere a word, and no percentage."""
    return strength(suggestion.strength) if suggestion.chance is None else percent(suggestion.chance)


def received(expert: Expert) -> str:
    """The share of their answers that were accepted or upvoted."""
    return percent(expert.well_received / expert.answers) if expert.answers else "-"


def attention(weight: float) -> str:
    """The attention on one hop, from 0 to 1."""
    return f"{weight:.2f}" if weight >= 0.095 else f"{weight:.3f}" if weight >= 0.0005 else "<.001"


def path_length(hops: int) -> str:
    return "First-order" if hops == 1 else f"High-order, {hops} hops"


def path_sentence(path: Path) -> str:
    """One plain sentence for a path, from its far end to the expert."""
    far, *rest = path.nodes
    if far.kind == "question":
        text = f"{_named(far)} {'resembles' if path.contribution >= 0 else 'is unlike'} the new question"
    else:
        text = f"{far.label} is a {'good' if path.contribution >= 0 else 'poor'} match for the new question"
    for hop, node in enumerate(rest):
        if node.kind == "question":
            text += f"{', who also' if hop > 1 else ' and also' if hop else ' and'} answered {_named(node)}"
        elif hop:
            text += f", as did {node.label}"
        else:
            text += f"{', and' if path.hops == 1 else ';'} {node.label} answered it"
    return f"{text}."


def _named(node: Node) -> str:
    return f"“{node.label}”"


def question_warning(question: PastQuestion) -> str | None:
    """Why a question on the site may need nobody."""
    return {
        "closed": "This question is closed, so nobody can answer it unless it is reopened.",
        "duplicate": "This question is closed as a duplicate, so nobody can answer it unless it is reopened.",
        "solved": "This question already has an accepted answer.",
    }.get(question.status)


def held_out_sentence(result: HeldOut) -> str:
    return (
        f"On the {count(result.questions, 'newest question')}, held out from training, an answerer was in the top five "
        f"{percent(result.hit_at_5)} of the time (MRR {result.mrr:.2f}). The best simple list, {result.best_list}, "
        f"managed {percent(result.best_list_hit_at_5)} (MRR {result.best_list_mrr:.2f})."
    )


def describe(error: Exception) -> str:
    """The cause and the way out. A message may quote a file or a site, so it loses its control codes."""
    message = str(error)
    if isinstance(error, MemoryError):
        message = "There is not enough memory. Close other programs, or train on recent questions with --since DATE."
    elif isinstance(error, OSError) and error.strerror:
        advice = "Free some space" if error.errno == errno.ENOSPC else "Check the path and its permissions"
        message = f"{error.strerror}{f': {error.filename}' if error.filename else ''}. {advice}, then try again."
    return "\n".join(line[: len(line) - len(line.lstrip(" "))] + one_line(line) for line in message.split("\n"))
