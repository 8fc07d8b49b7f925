"""Time 1,000 backlog questions beside one cold `cgef suggest`: python -m tests.benchmarks.backlog SITE

Both are whole commands in fresh processes, on a copy of the site. Where its own backlog is shorter, the copy's newest
questions lose their answers until there are 1,000. The cap, and the total value against two greedy passes, are checked
on both backlogs. It fails if a check does, or if the backlog takes over 15 times as long as the suggestion.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from statistics import median
from tempfile import TemporaryDirectory

from cgef_model import Finder, Site, find_site
from cgef_model.routing.backlog import BacklogPlanner
from cgef_model.routing.unanswered import unanswered_questions
from cgef_model.store.facts import Facts
from cgef_model.store.writer import updating
from tests.routing.greedy import greedy_value

CGEF = [sys.executable, "-c", "from cgef_tui.cli.main import run; run()"]
QUESTIONS, MOST_TIMES = 1000, 15


def timed(*arguments):
    began = time.perf_counter()
    done = subprocess.run([*CGEF, *arguments, "--json"], capture_output=True, check=True)
    return time.perf_counter() - began, json.loads(done.stdout)


def lengthen_backlog(site):
    with Facts(site.facts_file) as facts:
        waiting = {each.id for each in unanswered_questions(facts)}
        newest = [id for (id,) in facts.select("SELECT id FROM questions WHERE closed IS NULL ORDER BY created DESC")]
        emptied = facts.questions([id for id in newest if id not in waiting][: max(0, QUESTIONS - len(waiting))])
        answers = [id for id, parent in facts.select("SELECT id, question_id FROM answers") if parent in emptied]
    with updating(site) as update:
        update.remove_posts(answers)
        update.upsert(question._replace(accepted_answer_id=None) for question in emptied.values())
    print(f"\nIn the copy, {len(emptied):,} more questions lose their answers.")


def check_assignment(site):
    with Finder(site) as finder:
        planner = BacklogPlanner(finder)
        offers, backlog = planner.offers(), planner.plan()
    load = Counter(each.expert.user_id for item in backlog.items for each in item.experts)
    problem = offers.questions, offers.people, offers.values, offers.places, offers.room
    best_first, in_turn = greedy_value(*problem), greedy_value(*problem, order=range(len(offers.values)))
    most = max(load.values(), default=0)
    print(f"{len(backlog.items):,} questions, {len(offers.values):,} pairs, {load.total():,} proposals")
    print(f"most for one person: {most}, under a cap of {backlog.options.per_expert}")
    print(f"total value: {backlog.value:.2f}; greedy, best pair first: {best_first:.2f}; in turn: {in_turn:.2f}")
    return most <= backlog.options.per_expert and backlog.value >= max(best_first, in_turn) - 1e-9


def check_speed(site, runs):
    suggest, backlog = [], []
    for _ in range(runs):
        suggest += [timed("suggest", "What should I know before I start?", "--site", site.name)[0] for _ in range(2)]
        seconds, found = timed("backlog", "--limit", str(QUESTIONS), "--site", site.name)
        backlog.append(seconds)
    ratio, count = median(backlog) / median(suggest), len(found["questions"])
    print(f"cold suggest: {median(suggest):.2f} s; {count:,} backlog questions: {median(backlog):.2f} s, {ratio:.1f}x")
    if count < QUESTIONS:
        print(f"This site has fewer than {QUESTIONS:,} open questions, so it cannot show the bound.")
    return count == QUESTIONS and ratio <= MOST_TIMES


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    site = find_site(arguments.site)
    passed = [check_assignment(site)]
    with TemporaryDirectory() as home:
        os.environ["CGEF_HOME"] = home
        copy = Site.named(site.name)
        shutil.copytree(site.folder, copy.folder)
        lengthen_backlog(copy)
        passed += [check_assignment(copy), check_speed(copy, arguments.runs)]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
