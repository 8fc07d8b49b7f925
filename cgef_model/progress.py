"""How long jobs report, since the core never prints."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """`done` of `total` units of a stage, such as "Reading", "Encoding" or "Training"."""

    stage: str
    done: float
    total: float | None
    detail: str = ""


Progress = Callable[[Step], None]


def silent(step: Step) -> None:
    """Discard a report."""
