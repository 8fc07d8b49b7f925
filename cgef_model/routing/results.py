"""What the backlog is asked, and what it answers. Times are Unix seconds."""

from dataclasses import dataclass

from cgef_model.errors import InputError
from cgef_model.results import PastQuestion, Query, Suggestion
from cgef_model.routing.presence import PER_EXPERT
from cgef_model.store.notes import Request

MOST_PER_QUESTION = 10
MOST_PER_EXPERT = 1_000_000


@dataclass(frozen=True)
class BacklogOptions:
    """Ages and `active_within` are in days before the end of the data."""

    tags: tuple[str, ...] = ()  # a question needs any one of them
    min_age: float = 0
    max_age: float | None = None
    per_expert: int = PER_EXPERT  # with their recent requests
    per_question: int = 1  # with its recent requests
    limit: int | None = None  # keeps the newest
    active_within: float | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.per_expert <= MOST_PER_EXPERT:
            raise InputError(f"The cap per expert must be between 1 and {MOST_PER_EXPERT:,}, not {self.per_expert}.")
        if not 1 <= self.per_question <= MOST_PER_QUESTION:
            raise InputError(f"Propose between 1 and {MOST_PER_QUESTION} people a question, not {self.per_question}.")
        if self.limit is not None and self.limit < 1:
            raise InputError(f"The limit must be at least one question, not {self.limit}.")
        if not self.min_age >= 0:
            raise InputError(f"The least age must be 0 days or more, not {self.min_age:g}.")
        if self.max_age is not None and not self.max_age >= self.min_age:
            raise InputError(f"The greatest age, {self.max_age:g} days, is below the least, {self.min_age:g} days.")


@dataclass(frozen=True)
class Person:
    user_id: int
    name: str
    url: str | None


@dataclass(frozen=True)
class BacklogItem:
    question: PastQuestion
    query: Query  # `Finder.explain` with this query adds up to each expert's score
    asker: Person | None
    waited_days: float
    score: int
    answers: int  # none of them accepted or upvoted
    experts: tuple[Suggestion, ...]  # with a strength and never a chance, which holds only for new questions
    commenters: tuple[Person, ...]  # their comment may be the answer
    requests: tuple[Request, ...]
    unassigned: str | None  # why there are no experts


@dataclass(frozen=True)
class Backlog:
    items: tuple[BacklogItem, ...]  # newest first
    options: BacklogOptions
    data_until: int
    total: int  # of unanswered questions on the site, before any filter
    value: float  # the sum of the proposals' strengths, which the assignment maximises
    notices: tuple[str, ...]
    older: int = 0  # questions that pass the filters, but not the limit
