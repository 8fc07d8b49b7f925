"""How far syncing has got. It is saved in the same transaction as the rows that it accounts for."""

import json
import time
from dataclasses import asdict, dataclass, replace
from typing import Self

from cgef_model.store.facts import Facts
from cgef_model.times import HOUR

_OVERLAP = HOUR  # the API caches, so its newest activity can show late


@dataclass(frozen=True)
class Bookmark:
    """A round fetches new activity, then older questions, comments and people. It can take several runs."""

    host: str
    activity: int  # everything active before this moment is stored
    round_began: int  # a question with an earlier `synced` has not been fetched in this round
    everything: bool = False  # this round checks every question and person
    to_recheck: int | None = None  # older questions still to fetch, once their number is decided
    comments_after: int = 0  # question id
    people_after: int = 0  # user id
    finished: bool = False

    @classmethod
    def saved(cls, facts: Facts) -> Self | None:
        bookmark = cls(**json.loads(facts.meta["sync"])) if "sync" in facts.meta else None
        return bookmark if bookmark and bookmark.host == facts.meta["host"] else None

    def to_json(self) -> str:
        return json.dumps(asdict(self))


def next_bookmark(facts: Facts, everything: bool) -> Bookmark:
    """Go on with an unfinished round, or else begin one."""
    saved, dump_until = Bookmark.saved(facts), facts.meta["dump_until"]
    if saved and not saved.finished and (saved.everything or not everything):
        return replace(saved, activity=max(saved.activity, dump_until - _OVERLAP))
    ((latest,),) = facts.select("SELECT ifnull(max(synced), 0) FROM questions")
    activity = max(saved.activity if saved else 0, dump_until) - _OVERLAP
    return Bookmark(facts.meta["host"], max(activity, 0), max(int(time.time()), latest + 1), everything)
