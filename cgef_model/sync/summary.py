"""What a sync did, in numbers and in words."""

from dataclasses import asdict, dataclass

from cgef_model.routing.follow_up import FollowUp
from cgef_model.store.history import History
from cgef_model.store.model_card import ModelCard
from cgef_model.times import DAY, iso_date

_WORTHWHILE_SHARE = 0.1
_WORTHWHILE_AGE, _WORTHWHILE_ANSWERS = 180 * DAY, 50

_WORDS = {
    "new_questions": "new question{s}",
    "new_answers": "new answer{s}",
    "edited": "question{s} retitled or retagged",
    "accepted": "answer{s} accepted",
    "closed": "question{s} closed",
    "reopened": "question{s} reopened",
    "deleted_posts": "post{s} deleted",
    "renamed": "name{s} changed",
}


@dataclass(frozen=True)
class Changes:
    """The four counts after the first two are of questions that were already stored."""

    new_questions: int = 0
    new_answers: int = 0
    edited: int = 0
    accepted: int = 0
    closed: int = 0
    reopened: int = 0
    deleted_posts: int = 0
    renamed: int = 0


@dataclass(frozen=True)
class SyncSummary:
    site: str
    changes: Changes
    stopped: str | None  # why it has not caught up
    data_until: int
    unchecked: int  # older questions that are due a check, and were left for a later sync
    requests: int
    quota_remaining: int | None
    training_advice: str | None  # None while training is not worthwhile
    answered: tuple[FollowUp, ...]  # the moderator's requests whose answers came with this sync

    @property
    def caught_up(self) -> bool:
        return self.stopped is None

    @property
    def sentences(self) -> tuple[str, ...]:
        counts = [(number, _WORDS[name]) for name, number in asdict(self.changes).items() if number]
        found = ", ".join(f"{number:,} {words.format(s='s' * (number != 1))}" for number, words in counts)
        lines = [f"Saved {found}."] if found else [] if self.stopped else ["Nothing new was found."]
        if self.stopped:
            lines += [
                f"{self.site} has not caught up. {self.stopped}",
                "Run `cgef sync` again later, to go on from here.",
            ]
        else:
            lines.append(f"{self.site} has caught up. Its newest post is from {iso_date(self.data_until)}.")
        if self.unchecked:
            lines.append(
                f"{self.unchecked:,} older questions were not checked for votes, acceptances and closures. "
                "Each sync checks more of them, and `cgef sync --all` checks every one."
            )
        if self.training_advice:
            lines.append(self.training_advice)
        if self.quota_remaining is not None:
            lines.append(f"API requests: {self.requests:,} made, {self.quota_remaining:,} left today.")
        return tuple(lines)


def training_advice(site: str, card: ModelCard | None, history: History) -> str | None:
    command = f"cgef train --site {site}"
    if card is None:
        return f"There is no model yet. Train one: {command}"
    unlearned = int((history.answered > card.data_until).sum())
    if card.model == "paper" and unlearned:
        return f"The paper's model does not see new answers ({unlearned:,}). To use them: {command} --model paper"
    aged = history.end - card.data_until > _WORTHWHILE_AGE and unlearned >= _WORTHWHILE_ANSWERS
    if aged or unlearned >= max(_WORTHWHILE_SHARE * card.answers, 1):
        return (
            f"Suggestions already use the new posts, but training again is worthwhile: the model learned from "
            f"{card.answers:,} answers, and {unlearned:,} have come since. Run: {command}"
        )
    return None
