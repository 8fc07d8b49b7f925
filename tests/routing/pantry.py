"""A made-up site of a few dozen posts, with one tag for each kind of gap. It has no model."""

from cgef_model.records import Answer, Comment, Question, User
from cgef_model.store.site import Site
from cgef_model.store.writer import replace_facts
from cgef_model.times import DAY

HOST = "pantry.example"
END = 1_700_000_000
ANN, BOB, CAT, DAN, EVE, ASKER = range(1, 7)
HOSTILE_TITLE = '=HYPERLINK("x") <script>alert(1)</script> [b] | *a* & http://evil.example'
HOSTILE_NAME = "@Ann [x](y)"


def question(id, tags, days_ago=30, *, title=None, accepted=None, closed=None, asker=ASKER):
    return Question(
        id, END - days_ago * DAY, asker, title or f"How do I keep {tags} number {id}?", tags, 1, accepted, closed, None
    )


def answered(first_id, tag, owners, days_ago=30):
    """A question for each owner, with their upvoted answer."""
    for id, owner in zip(range(first_id, first_id + 100, 2), owners, strict=False):
        yield question(id, tag, days_ago, title=HOSTILE_TITLE if id == 200 else None)
        yield Answer(id + 1, id, END - days_ago * DAY + 60, owner, 9 if id == 200 else 1)


def pantry_records():
    return [
        *answered(100, "rice", [ANN, BOB, CAT, BOB, CAT, ANN]),
        *answered(200, "jam", [ANN, ANN, ANN, ANN, BOB]),
        *answered(300, "lard", [DAN, DAN, DAN, EVE, DAN], days_ago=900),
        *answered(400, "tea", [BOB, CAT]),
        question(500, "tea", 0),
        question(502, "tea", 10),
        Answer(503, 502, END - DAY, BOB, 0),
        Comment(502, CAT, END - DAY),
        question(504, "tea", 20),
        Answer(505, 504, END - DAY, CAT, -1),
        question(506, "tea", closed=END - DAY),
        question(508, "tea", accepted=509),
        Answer(509, 508, END - DAY, ASKER, 0),
        User(ANN, HOSTILE_NAME, END),
        User(BOB, "Bob", END),
        User(CAT, "Cat", None),
        User(DAN, "Dan", END - 800 * DAY),
        User(EVE, "Eve", END - DAY),
        User(ASKER, "Asker", END),
    ]


def pantry_site(name="pantry", host=HOST, records=None):
    site = Site.named(name)
    replace_facts(site, pantry_records() if records is None else records, host=host)
    return site
