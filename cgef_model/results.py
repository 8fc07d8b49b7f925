"""What the library is asked, and what it answers. Times are Unix seconds."""

from dataclasses import dataclass
from typing import Literal

from cgef_model.errors import InputError
from cgef_model.records import BODY_CHARS
from cgef_model.text import one_line, split_tags

MAX_TITLE_CHARS = 1000

RankBy = Literal["chance", "fit"]
Status = Literal["open", "solved", "closed", "duplicate"]


@dataclass(frozen=True)
class Query:
    """A new question. Facts from `as_of` on are treated as if they did not exist."""

    title: str
    tags: tuple[str, ...] = ()
    body: str | None = None
    asker_id: int | None = None
    as_of: int | None = None
    question_id: int | None = None  # set for a question on the site: it is no evidence, and its answerers are left out
    answered_by: frozenset[int] = frozenset()  # further people to leave out
    created: int | None = None  # when it was asked, if it is not new

    def __post_init__(self) -> None:
        if len(self.title) > MAX_TITLE_CHARS:
            raise InputError(f"The title is over {MAX_TITLE_CHARS} characters long. Give the details as the body.")
        object.__setattr__(self, "title", one_line(self.title))
        object.__setattr__(self, "tags", split_tags(self.tags if isinstance(self.tags, str) else " ".join(self.tags)))
        object.__setattr__(self, "body", (self.body or "")[:BODY_CHARS] or None)
        if not self.title:
            raise InputError('The title is empty. Type the question, like "Why does my stout taste sour?"')


@dataclass(frozen=True)
class Expert:
    """Someone who has answered other people's questions; the counts cover those answers."""

    user_id: int
    name: str
    url: str | None
    answers: int
    well_received: int  # accepted or upvoted
    last_answer: int
    last_visit: int | None


@dataclass(frozen=True)
class PastQuestion:
    id: int
    title: str
    url: str | None
    tags: tuple[str, ...]
    created: int
    status: Status


@dataclass(frozen=True)
class PastAnswer:
    id: int
    url: str | None
    question: PastQuestion
    created: int
    score: int
    accepted: bool


@dataclass(frozen=True)
class SimilarQuestion:
    question: PastQuestion
    similarity: float  # cosine of its title with the new question


@dataclass(frozen=True)
class Suggestion:
    expert: Expert
    score: float
    parts: dict[str, float]  # adds up to `score`; a part can be negative
    strength: float  # 0 to 1
    chance: float | None  # of answering unprompted; None where that was not calibrated
    reason: str
    evidence: PastAnswer | None  # their most relevant answer that was not downvoted


@dataclass(frozen=True)
class Suggestions:
    experts: tuple[Suggestion, ...]
    similar: tuple[SimilarQuestion, ...]
    data_until: int  # the end of the facts used; "recently" counts back from here
    notices: tuple[str, ...]  # whole sentences to show, such as that nobody is a good match


@dataclass(frozen=True)
class Node:
    kind: Literal["question", "user"]
    id: int
    label: str
    url: str | None


@dataclass(frozen=True)
class Path:
    """A walk from a far end that matches the new question to the expert. Each hop is a real answer."""

    nodes: tuple[Node, ...]
    attention: tuple[float, ...]  # one per hop
    answer_ids: tuple[int, ...]  # one per hop
    contribution: float
    share: float  # the contribution over the sum of the parts' absolute values: over the score, if none is negative

    @property
    def hops(self) -> int:
        return len(self.attention)


@dataclass(frozen=True)
class Explanation:
    """`parts` add up to `score`, and so do the paths' contributions plus `rest`."""

    expert: Expert
    score: float
    parts: dict[str, float]
    paths: tuple[Path, ...]  # the best of each length, by falling contribution
    rest: float
