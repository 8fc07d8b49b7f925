"""A reader whose results are made up and never change, so that pictures of the app depend on no model or clock."""

from dataclasses import replace

from cgef_model.evaluation.metrics import Estimate
from cgef_model.evaluation.report import Ceiling, Comparison, Figures, Regime, ReplayReport
from cgef_model.ranking.profile import CoAnswerer, Profile, Reply, TagCount, Thread
from cgef_model.results import (
    Expert,
    Explanation,
    Node,
    PastAnswer,
    PastQuestion,
    Path,
    Query,
    SimilarQuestion,
    Suggestion,
    Suggestions,
)
from cgef_model.routing.drafts import Draft
from cgef_model.routing.gaps import Gap, Gaps
from cgef_model.routing.results import Backlog, BacklogItem, Person
from cgef_model.sites import SiteInfo
from cgef_model.store.model_card import Epoch, HeldOut, ModelCard
from cgef_model.store.site import Site
from cgef_model.times import DAY
from cgef_tui.app.application import CgefApp
from cgef_tui.app.reader import Ranked

UNTIL = 1_700_000_000
HOST = "https://tea.example.org"
NAMES = ("Asha Assam", "Bo Oolong", "Cecily Pot", "Dmitri Samovar", "Edda Leaf", "Farid Mint", "Gus Kettle")
TITLES = (
    "Why does my green tea turn bitter after two minutes?",
    "What water temperature suits sencha?",
    "Can I steep the same oolong leaves five times, or do they lose everything worth having?",
    "Does hard water change the taste of tea?",
    "How should I store matcha?",
    "Is a clay pot better than glass?",
    "Why is there a film on my black tea?",
)
AWKWARD = (
    "[b]bold[/b] and [unclosed $error",
    "绿茶为什么会变苦？水温应该是多少度才合适呢，请告诉我",
    "👩‍👩‍👧 tea 🍵 for 🇯🇵 everyone ❤️",
    "لماذا الشاي الأخضر مر؟ למה התה מר",
    "\x1b[31mred\x1b]0;title\x07 \u202eevil\nline",
    "[@click=app.quit]click[/]",
    "e\u0301" * 60,
)


class FixedReader:
    names, titles = NAMES, TITLES

    def __init__(self, site):
        self.site = site

    def expert(self, n):
        url = f"{HOST}/users/{n + 1}"
        return Expert(n + 1, self.names[n], url, 140 // (n + 1), 120 // (n + 2), UNTIL - 3 * n**3 * DAY, UNTIL)

    def question(self, n):
        status = ("solved", "open", "closed", "duplicate")[n % 4]
        return PastQuestion(
            n + 100, self.titles[n], f"{HOST}/q/{n + 100}", ("green", "water"), UNTIL - n * 40 * DAY, status
        )

    def answer(self, n):
        return PastAnswer(
            n + 200, f"{HOST}/a/{n + 200}", self.question(n), UNTIL - n * 39 * DAY, 14 - 2 * n, n % 2 == 0
        )

    def suggestion(self, n, chance=True):
        parts = {"graph": 0.5 + n % 3 / 4, "topic": 2 - n / 2, "availability": 1.5 - n / 8}
        reason = f"Accepted answer to “{self.titles[n]}”"
        odds = 0.25 / (n + 1) if chance else None
        return Suggestion(self.expert(n), sum(parts.values()), parts, 0.3 - n / 24, odds, reason, self.answer(n))

    def close(self):
        pass

    def info(self):
        curve = tuple(Epoch(1 + 4 / (n + 2), 0.5 - 1 / (n + 4)) for n in range(12))
        held_out = HeldOut(120, 0.44, 0.61, "top in tags", 0.33, 0.48)
        card = ModelCard("full", {"since": 0}, UNTIL + DAY, UNTIL, 1200, 2500, curve, held_out, {}, "model")
        folder = self.site.folder
        return SiteInfo(self.site.name, "tea.example.org", folder, 1200, 2500, 310, 44, UNTIL, UNTIL, False, card, None)

    def evaluation(self):
        def regime(best):
            names = ("cgef", "most answers", "top in tags", "recently active", "similar titles")
            means = {name: Estimate(best - n / 16, 0, 1) for n, name in enumerate(names)}
            rankers = {name: Figures(*[replace(mean, mean=mean.mean / 2)] * 3, mean, 9) for name, mean in means.items()}
            return Regime(Comparison(150, 90, rankers, Ceiling(0.8, 0.9), names[1], Estimate(0.1, 0, 1)), None, None)

        summary = "One of the top five went on to answer 62% of the questions, against 56% for the best simple list."
        cut = UNTIL - 200 * DAY
        return ReplayReport("tea", "full", {}, UNTIL + DAY, cut, UNTIL, False, 170, summary, regime(0.62), regime(0.5))

    def tags(self):
        return ["green", "water", "grading", "oolong"]

    def rank(self, typed, by, active_within, user_id):
        if not typed.title:
            return None
        query = Query(typed.title, typed.tags)
        experts = tuple(self.suggestion(n, by == "chance") for n in range(len(self.names)))
        notices = ("This question is unlike anything on the site.",) if "coffee" in typed.title else ()
        suggestions = Suggestions(experts, self.similar(0), UNTIL, notices)
        return Ranked(query, by, None, suggestions, 0, self.explain(query, 1, by))

    def more(self, ranked, active_within, have):
        return ()

    def explain(self, query, user_id, by):
        """The last person has only direct paths."""
        me = self.suggestion(user_id - 1)
        paths = [self._path(me, 0.75, [0], [0.31]), self._path(me, 0.25, [3], [0.12])]
        if user_id < len(self.names):
            paths += [
                self._path(me, 0.125, [1, user_id, 2], [0.5, 0.2, 0.04]),
                self._path(me, 0.0625, [6, (user_id + 1) % 7, 2], [1.0, 0.3, 0.04]),
                self._path(me, 0.03125, [user_id, 2], [0.2, 0.04]),
                self._path(me, 0.004, [4, user_id, 5], [0.25, 0.1, 0.002]),
            ]
        return Explanation(me.expert, me.score, me.parts, tuple(paths), me.score - sum(p.contribution for p in paths))

    def _path(self, me, worth, numbers, attention):
        nodes = [
            Node("user", n + 1, self.names[n], f"{HOST}/users/{n + 1}")
            if (len(numbers) - place) % 2 == 0
            else Node("question", n + 100, self.titles[n], f"{HOST}/q/{n + 100}")
            for place, n in enumerate([*numbers, me.expert.user_id - 1])
        ]
        answer_ids = tuple(nodes[hop].id * nodes[hop + 1].id for hop in range(len(attention)))
        return Path(tuple(nodes), tuple(attention), answer_ids, worth, worth / me.score)

    def similar(self, question_id):
        return tuple(SimilarQuestion(self.question(n), 0.9 - n / 10) for n in range(7))

    def thread(self, question_id):
        replies = tuple(Reply(self.expert(n), self.answer(n)) for n in range(3))
        return Thread(self.question(question_id - 100), "I boil the kettle and pour at once. What goes wrong?", replies)

    def profile(self, user_id):
        return Profile(
            self.expert(user_id - 1),
            tuple(TagCount(tag, 40 // n) for n, tag in enumerate(self.tags(), 1)),
            tuple(n * 7 % 11 * (n > 8) for n in range(48)),
            UNTIL - 1440 * DAY,
            UNTIL,
            tuple(map(self.answer, range(7))),
            tuple(CoAnswerer(self.expert(n), 12 // n) for n in range(1, 6)),
        )

    def people(self, words):
        return [self.expert(n) for n, name in enumerate(self.names) if words.lower() in name.lower()]

    def mute_of(self, user_id):
        return None

    def draft(self, query, suggestion):
        words = f"Hello {suggestion.expert.name}, you once answered something close to “{query.title}”. Could you look?"
        return Draft(suggestion.expert, words, suggestion.evidence, "Use chat, or comment on this answer.", HOST, ())

    def backlog(self, options, skip, progress):
        people = [Person(n + 1, name, None) for n, name in enumerate(self.names)]
        items = tuple(
            BacklogItem(
                question=replace(self.question(n), status="open"),
                query=Query(self.titles[n]),
                asker=people[6 - n],
                waited_days=n * 40,
                score=n,
                answers=0,
                experts=() if n == 4 else (self.suggestion((n + 1) % 3, chance=False),),
                commenters=tuple(people[3:4]) if n % 3 == 0 else (),
                requests=(),
                unassigned="nobody fits" if n == 4 else None,
            )
            for n in range(7)
        )
        return Backlog(items, options, UNTIL, len(items), 1.0, ())

    def gaps(self):
        gaps = (
            Gap("grading", None, 20, 9, 12, 4, self.expert(0), 0.25, 0.25, ("unanswered",)),
            Gap("oolong", None, 31, 2, 40, 3, self.expert(1), 0.75, 0.125, ("one person",)),
        )
        return Gaps(gaps, 1100, 90, 180, UNTIL, ())


class AwkwardReader(FixedReader):
    names = titles = AWKWARD


def fixed_app(reader=FixedReader):
    return CgefApp(Site.named("tea.made-up"), reader)
