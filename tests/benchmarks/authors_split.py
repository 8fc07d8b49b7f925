"""Read the split and candidate lists that the paper's authors published, from JSON lines in time order.

A line has "split" (train, validation or test), "title", "tags" and "accepted", and then "answerers" in training or
else "candidates". The files have no dates, so questions are put a day apart.
"""

import json
from itertools import count
from pathlib import Path
from statistics import mean

from cgef_model.evaluation.paper_split import Case, PaperSplit, Statistics
from cgef_model.records import Answer, Question
from cgef_model.results import Query
from cgef_model.times import DAY


def read_split(file: Path) -> PaperSplit:
    lines = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    training = [line for line in lines if line["split"] == "train"]
    ids, questions, answers = count(1), [], []
    for day, line in enumerate(training, 1):
        id, asked = next(ids), day * DAY
        own = {user: Answer(next(ids), id, asked + 1, user, 0) for user in line["answerers"]}
        accepted = own[line["accepted"]].id
        questions.append(Question(id, asked, None, line["title"], " ".join(line["tags"]), 0, accepted, None, None))
        answers += own.values()
    validation, test = (
        [
            Case(Query(line["title"], tuple(line["tags"])), line["accepted"], tuple(line["candidates"]))
            for line in lines
            if line["split"] == part
        ]
        for part in ("validation", "test")
    )
    experts, words = {answer.user_id for answer in answers}, mean(len(line["title"].split()) for line in lines)
    statistics = Statistics(len(lines), len(experts), len(answers), words, len(training), len(validation), len(test))
    return PaperSplit([*questions, *answers], validation, test, statistics)
