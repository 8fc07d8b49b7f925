"""A made-up site with a planted pattern, small enough to check by brute force."""

import numpy as np

from cgef_model.evaluation.scratch import load_facts
from cgef_model.records import Answer, Question, User
from cgef_model.store.site import Site
from cgef_model.times import DAY, HOUR

START = 1_600_000_000
TOPICS = ["yeast", "hops", "kegs", "malt", "water", "bottles"]
FORMS = ["How do I store {}?", "Where can I buy {}?", "Why do people argue about {}?", "What is the cost of {}?"]


def made_up_records(questions=240, people=30, seed=0):
    """A question a day. Each person keeps to one topic; there are also self-answers, newcomers and deleted users."""
    random, records = np.random.default_rng(seed), []
    for number in range(questions):
        id, asked, topic = 10 * (number + 1), START + number * DAY, int(random.integers(len(TOPICS)))
        asker = int(random.integers(1, 3 * people))
        regulars = range(topic + 1, people + 1, len(TOPICS))
        answers = []
        for offset in range(1, random.choice(4, p=[0.1, 0.4, 0.3, 0.2]) + 1):
            owner = random.choice([random.choice(regulars), 1000 + id + offset, asker, 0], p=[0.85, 0.09, 0.03, 0.03])
            delay = int(random.choice([HOUR, 5 * HOUR, 30 * HOUR, 20 * DAY + HOUR], p=[0.4, 0.3, 0.2, 0.1]))
            answers.append(Answer(id + offset, id, asked + delay, int(owner) or None, int(random.integers(4))))
        accepted = answers[0].id if answers and random.random() < 0.8 else None
        title = f"{random.choice(FORMS).format(TOPICS[topic])} Batch {number}"
        tags = " ".join([TOPICS[topic], "equipment"][: random.integers(3)])
        records += [Question(id, asked, asker, title, tags, 1, accepted, None, None), *answers]
    return records + [User(id, f"Brewer {id}", START + questions * DAY) for id in range(1, people + 1)]


def made_up_site(records=None, name="brew"):
    site = Site.named(name)
    load_facts(site, made_up_records() if records is None else records, "brew.example")
    return site
