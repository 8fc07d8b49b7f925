"""The paper's data set, made from any site: its filter, its split by time, and 20 candidates a question."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cgef_model.errors import TrainingError
from cgef_model.evaluation.groups import Groups
from cgef_model.evaluation.replay import query_as_asked
from cgef_model.records import Answer, Question, Record
from cgef_model.results import Query
from cgef_model.store.facts import Facts
from cgef_model.store.history import Flags, History, Ints
from cgef_model.training.train import MIN_ANSWERED_QUESTIONS

MIN_ANSWERS = 5
CANDIDATES = 20

Part = Literal["validation", "test"]


@dataclass(frozen=True)
class Case:
    """A held-out question. Its `as_of` is after everything in training."""

    query: Query
    accepted: int  # a user id
    candidates: tuple[int, ...]  # user ids, the accepted answerer's among them


@dataclass(frozen=True)
class Statistics:
    """The columns of the paper's Table 2, and the sizes of the split."""

    questions: int
    answerers: int
    answers: int
    title_words: float  # the mean
    training: int
    validation: int
    test: int


@dataclass(frozen=True)
class PaperSplit:
    training: list[Record]
    validation: list[Case]
    test: list[Case]
    statistics: Statistics
    host: str | None = None


def paper_split(facts: Facts, since: int = 0) -> PaperSplit:
    """Filter and split the questions asked from `since` on. The candidates are the same on every run."""
    history = facts.history
    edges = _kept_edges(history, since)
    rows, experts = np.unique(history.question_rows[edges]), np.unique(history.user_rows[edges])
    if len(experts) < CANDIDATES or len(rows) * 8 // 10 < MIN_ANSWERED_QUESTIONS:
        raise TrainingError(
            f"The paper's filter must leave {-(-MIN_ANSWERED_QUESTIONS * 10 // 8)} questions and {CANDIDATES} experts, "
            f"and leaves {len(rows)} and {len(experts)}. Try a larger site, or plain `cgef evaluate`."
        )
    by_question = Groups(history.question_rows[edges])
    edges_of = {row: edges[by_question[row]] for row in rows.tolist()}
    early, late = np.split(rows, [len(rows) * 8 // 10])
    moved = _introduce_experts(history, edges_of, early, late)
    validating = np.arange(len(late)) < len(rows) * 9 // 10 - len(early)

    questions = facts.questions(history.question_ids[rows])
    question_of = {row: questions[history.question_ids[row]] for row in edges_of}
    end = int(history.asked[late[0]])
    training = [
        record
        for row in [*early, *late[moved]]
        for record in _training_records(history, question_of[row], edges_of[row], end)
    ]
    random = np.random.default_rng(0)
    validation, test = (
        [_case(history, question_of[row], edges_of[row], experts, random) for row in late[part & ~moved]]
        for part in (validating, ~validating)
    )
    statistics = Statistics(
        questions=len(rows),
        answerers=len(experts),
        answers=len(edges),
        title_words=float(np.mean([len(question.title.split()) for question in questions.values()])),
        training=len(rows) - len(validation) - len(test),
        validation=len(validation),
        test=len(test),
    )
    return PaperSplit(training, validation, test, statistics, facts.meta.get("host"))


def _kept_edges(history: History, since: int) -> Ints:
    """Experts' answers to the questions whose accepted answer an expert wrote."""
    in_window = history.asked[history.question_rows] >= since
    answers = np.bincount(history.user_rows[in_window], minlength=len(history.user_ids))
    by_expert = in_window & (answers[history.user_rows] >= MIN_ANSWERS)
    solved = history.question_rows[by_expert & history.accepted]
    return np.flatnonzero(by_expert & np.isin(history.question_rows, solved))


def _introduce_experts(history: History, edges_of: dict[int, Ints], early: Ints, late: Ints) -> Flags:
    """Which late questions join training: the first of each expert who would otherwise be missing from it."""
    known = {user for row in early for user in history.user_rows[edges_of[row]].tolist()}
    moved = np.zeros(len(late), bool)
    for index, row in enumerate(late):
        answerers = history.user_rows[edges_of[row]].tolist()
        moved[index] = not known.issuperset(answerers)
        known.update(answerers)
    return moved


def _training_records(history: History, question: Question, edges: Ints, end: int) -> list[Record]:
    """Training ends before `end`. A later answer takes its question's date, so that it never looks like recent work."""
    created = min(question.created, end - 1)
    answers = [
        Answer(id, question.id, answered if answered < end else created, user_id, score)
        for id, answered, user_id, score in zip(
            history.answer_ids[edges].tolist(),
            history.answered[edges].tolist(),
            history.user_ids[history.user_rows[edges]].tolist(),
            history.scores[edges].tolist(),
            strict=True,
        )
    ]
    return [question._replace(created=created, closed=None), *answers]


def _case(history: History, question: Question, edges: Ints, experts: Ints, random: np.random.Generator) -> Case:
    """The accepted answerer, then the other answerers, then experts drawn uniformly."""
    accepted_first = edges[np.argsort(~history.accepted[edges], kind="stable")]
    drawn = random.choice(experts, CANDIDATES, replace=False)
    rows = list(dict.fromkeys([*history.user_rows[accepted_first].tolist(), *drawn.tolist()]))[:CANDIDATES]
    candidates = tuple(history.user_ids[rows].tolist())
    # The paper's questions are a title and tags; ruling out the asker would be a hint that it does not have.
    return Case(replace(query_as_asked(question), body=None, asker_id=None), candidates[0], candidates)
