"""One sitting at a site's backlog: the filters, the order, and what was done, so that it can be undone."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from cgef_model.results import Expert, PastQuestion
from cgef_model.routing.results import Backlog, BacklogItem, BacklogOptions
from cgef_model.store.notes import Notes, muted_ids

BATCH = 500  # newest questions ranked at first, which keeps a large site quick
_AGES: dict[str, tuple[float, float | None]] = {
    "": (0, None),
    "waited over a week": (7, None),
    "last 30 days": (0, 30),
    "last 90 days": (0, 90),
    "last year": (0, 365),
}


@dataclass(frozen=True)
class Deed:
    """Something done at one question, with the way to take it back."""

    question_id: int
    words: str
    do: Callable[[Notes], object]
    undo: Callable[[Notes], object]

    def outcome(self, undone: bool) -> str:
        return f"Undone: {self.words}." if undone else f"{self.words}. z undoes it."


def asking(question: PastQuestion, expert: Expert) -> Deed:
    return _noting(
        question,
        f"Marked {expert.name} as asked",
        lambda notes: notes.ask(question.id, expert.user_id, expert.name, question.title),
        lambda notes: notes.unask(question.id, expert.user_id),
    )


def _noting(
    question: PastQuestion, words: str, add: Callable[[Notes], object], remove: Callable[[Notes], object]
) -> Deed:
    """`add` says whether the note is new. One that was made elsewhere meanwhile is not this deed's to remove."""
    is_new = False

    def do(notes: Notes) -> None:
        nonlocal is_new
        is_new = bool(add(notes))

    return Deed(question.id, words, do, lambda notes: is_new and remove(notes))


@dataclass
class Sitting:
    options: BacklogOptions = field(default_factory=lambda: BacklogOptions(limit=BATCH))
    age: str = ""
    skipped: set[int] = field(default_factory=set)
    deeds: list[Deed] = field(default_factory=list)
    drafted: dict[int, Expert] = field(default_factory=dict)  # by question id
    strengths: dict[int, float] | None = None  # by question id, while the best matches come first

    def next_age(self) -> None:
        labels = list(_AGES)
        self.age = labels[(labels.index(self.age) + 1) % len(labels)]
        least, most = _AGES[self.age]
        self.options = replace(self.options, min_age=least, max_age=most)

    def ordered(self, backlog: Backlog) -> list[BacklogItem]:
        """A question keeps the place that it first had, so that rows do not jump as the assignment changes."""
        strengths = self.strengths
        if strengths is None:
            return list(backlog.items)
        for item in backlog.items:
            strengths.setdefault(item.question.id, item.experts[0].strength if item.experts else 0)
        return sorted(backlog.items, key=lambda item: -strengths[item.question.id])

    def muting(self, question: PastQuestion, expert: Expert) -> Deed:
        self.drafted = {id: each for id, each in self.drafted.items() if each != expert}
        return _noting(
            question,
            f"Muted {expert.name} everywhere",
            lambda notes: expert.user_id not in muted_ids(notes.site) and notes.mute(expert.user_id, expert.name),
            lambda notes: notes.unmute(expert.user_id),
        )

    def skipping(self, question: PastQuestion) -> Deed:
        """Or taking a skipped question up again."""

        def toggle(_: Notes) -> None:
            self.skipped ^= {question.id}

        return Deed(
            question.id, "Took it up again" if question.id in self.skipped else "Skipped for now", toggle, toggle
        )
