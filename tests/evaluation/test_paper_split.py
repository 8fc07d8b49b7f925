"""The paper's filter, split and candidates, checked against the raw records."""

from collections import Counter, defaultdict

import numpy as np
import pytest

from cgef_model.errors import TrainingError
from cgef_model.evaluation.paper_protocol import candidate_rank
from cgef_model.evaluation.paper_split import Case, paper_split
from cgef_model.records import Answer, Question
from cgef_model.results import Query
from cgef_model.store.facts import Facts
from cgef_model.times import DAY
from tests.evaluation.made_up import START, made_up_records, made_up_site

LATECOMER = 555


def of_kind(records, kind):
    return [record for record in records if isinstance(record, kind)]


def split_of(records):
    with Facts(made_up_site(records).facts_file) as facts:
        return paper_split(facts)


@pytest.fixture
def records():
    """The made-up site, and at its end five accepted answers by someone new."""
    late = []
    for id in range(9000, 9010, 2):
        asked = START + 300 * DAY + id
        late += [
            Question(id, asked, 1, f"Late {id}", "", 0, id + 1, None, None),
            Answer(id + 1, id, asked, LATECOMER, 0),
        ]
    return made_up_records() + late


def kept_by_the_paper(records):
    """Question to its experts' answers, in time order."""
    questions = {question.id: question for question in of_kind(records, Question)}
    answers = [a for a in of_kind(records, Answer) if a.user_id not in (None, questions[a.question_id].asker_id)]
    counts, by_question = Counter(answer.user_id for answer in answers), defaultdict(list)
    for answer in answers:
        if counts[answer.user_id] >= 5:
            by_question[questions[answer.question_id]].append(answer)
    return {q: answers for q, answers in by_question.items() if q.accepted_answer_id in [a.id for a in answers]}


def test_statistics_count_what_the_filter_keeps(records):
    kept, statistics = kept_by_the_paper(records), split_of(records).statistics
    answers = [answer for each in kept.values() for answer in each]
    assert (statistics.questions, statistics.answers) == (len(kept), len(answers))
    assert statistics.answerers == len({answer.user_id for answer in answers})
    assert statistics.title_words == pytest.approx(np.mean([len(question.title.split()) for question in kept]))
    assert statistics.training + statistics.validation + statistics.test == len(kept)


def test_the_split_is_by_time_and_every_expert_is_in_training(records):
    kept, split = list(kept_by_the_paper(records)), split_of(records)
    early, middle = len(kept) * 8 // 10, len(kept) * 9 // 10
    trained = {question.id for question in of_kind(split.training, Question)}
    assert trained == {question.id for question in kept[:early]} | {9000}
    assert [case.query.title for case in split.validation] == [question.title for question in kept[early:middle]]
    assert [case.query.title for case in split.test] == [q.title for q in kept[middle:] if q.id != 9000]
    experts = {answer.user_id for answer in of_kind(split.training, Answer)}
    assert LATECOMER in experts
    assert all(experts.issuperset(case.candidates) for case in split.validation + split.test)
    assert max(record.created for record in split.training) < split.validation[0].query.as_of


def test_candidates_are_the_answerers_then_others_and_never_change(records):
    split = split_of(records)
    kept = {question.title: (question, answers) for question, answers in kept_by_the_paper(records).items()}
    for case in split.validation + split.test:
        question, answers = kept[case.query.title]
        answerers = {answer.user_id for answer in answers}
        assert [case.accepted] == [answer.user_id for answer in answers if answer.id == question.accepted_answer_id]
        assert len(set(case.candidates)) == len(case.candidates) == 20
        assert set(case.candidates[: len(answerers)]) == answerers
        assert case.query.asker_id is None
    assert split_of(records) == split


def test_too_few_experts_for_twenty_candidates_is_refused():
    with pytest.raises(TrainingError, match="20 experts, and leaves 150 and 12"):
        split_of(made_up_records(people=12))


@pytest.mark.parametrize(("accepted", "place"), [(1, 1), (2, 3), (3, 3), (4, 5)])
def test_only_candidates_compete_ties_lose_and_the_unscored_come_last(accepted, place):
    case = Case(Query("Why?"), accepted, (1, 2, 3, 4, 5))
    assert candidate_rank(case, np.array([9, 3, 2, 1]), np.array([9.0, 1, 1, 2])) == place
