"""A scratch site holds the past alone, and leaves nothing behind."""

import pytest

from cgef_model.errors import InputError, StoreError, TrainingError
from cgef_model.evaluation.past_model import default_cut, past_model
from cgef_model.evaluation.replay import choose_questions
from cgef_model.evaluation.scratch import records_before, scratch_site
from cgef_model.records import Answer, Comment, Duplicate, Question, User
from cgef_model.store.facts import Facts
from cgef_model.times import DAY, HOUR
from tests.evaluation.made_up import START, made_up_records, made_up_site


def test_nothing_from_the_cut_on_is_copied():
    cut = START + 10
    early = Question(1, START, 5, "Early", "a", 0, 3, cut, None)
    closed = Question(6, START, 5, "Closed early", "a", 0, None, START + 1, None)
    past = [Answer(2, 1, START + 1, 7, 0), Comment(1, 9, START + 2), closed, Duplicate(6, 1)]
    future = [
        Answer(3, 1, cut, 8, 0),
        Question(4, cut, 5, "Merged into, so it has an older answer", "b", 0, None, None, None),
        Answer(5, 4, START, 8, 0),
        Comment(1, 9, cut),
        Duplicate(1, 4),
        User(8, "Later", cut),
    ]
    with Facts(made_up_site([early, User(7, "Sooner", cut + DAY), *past, *future]).facts_file) as facts:
        copied = set(records_before(facts, cut))
    assert copied == {early._replace(accepted_answer_id=None, closed=None), User(7, "Sooner", None), *past}


def test_a_killed_runs_files_go_and_so_do_a_failed_ones():
    site = made_up_site()
    with scratch_site(site) as scratch:
        pass
    scratch.folder.mkdir()
    (scratch.folder / "model.json").touch()
    with pytest.raises(KeyboardInterrupt), scratch_site(site) as scratch:
        assert not list(scratch.folder.iterdir())
        raise KeyboardInterrupt
    assert not scratch.folder.exists()


def test_a_second_evaluation_is_refused_and_harms_nothing():
    site = made_up_site()
    with scratch_site(site) as scratch:
        with pytest.raises(StoreError, match="Another cgef is evaluating brew"), scratch_site(site):
            pass
        assert scratch.folder.is_dir()


@pytest.mark.parametrize(("keep", "expected"), [(True, b"old new"), (False, b"old")])
def test_title_vectors_are_borrowed_and_handed_back(keep, expected):
    site = made_up_site()
    cache = site.folder / "vectors" / "encoder.bin"
    cache.parent.mkdir()
    cache.write_bytes(b"old")
    with scratch_site(site, keep_vectors=keep) as scratch, (scratch.folder / "vectors" / cache.name).open("ab") as copy:
        copy.write(b" new")
    assert cache.read_bytes() == expected


def test_the_default_cut_holds_back_a_fifth_of_the_answered_questions():
    with Facts(made_up_site().facts_file) as facts:
        questions = choose_questions(facts, default_cut(facts.history))
        assert questions.answered.sum() == len(set(facts.history.question_rows)) // 5
        assert not questions.answered.all()


def test_a_long_replay_is_thinned_evenly_and_keeps_the_never_answered():
    with Facts(made_up_site().facts_file) as facts:
        whole, thinned = (choose_questions(facts, START + 60 * DAY, most) for most in (2000, 40))
    assert len(whole.rows) == 180
    assert thinned.answered.sum() == 40
    assert thinned.answered.mean() == pytest.approx(whole.answered.mean(), abs=0.02)
    assert thinned.rows[[0, -1]].tolist() == [60, 239]


def test_a_question_waited_only_if_nobody_at_all_answered_within_a_day():
    questions = [Question(id, START + id, 5, "Why?", "", 0, None, None, None) for id in (10, 20, 30)]
    slow = [Answer(id + 1, id, START + 2 * DAY, 7, 0) for id in (10, 20)]
    by_a_deleted_user = Answer(22, 20, START + HOUR, None, 0)
    with Facts(made_up_site([*questions, *slow, by_a_deleted_user]).facts_file) as facts:
        assert choose_questions(facts, START).waited.tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("day", "problem"), [(-5, "Only 0 questions"), (20, "training takes 50"), (400, "No question")]
)
def test_a_cut_that_leaves_too_little_is_refused_with_one_that_works(day, problem):
    with pytest.raises(InputError, match=f"{problem}.*to cut at 2021"), past_model(made_up_site(), START + day * DAY):
        pass


def test_a_tiny_site_is_refused():
    with pytest.raises(TrainingError, match="too few to evaluate"), past_model(made_up_site(made_up_records(30))):
        pass


def answered_after(days):
    """70 questions, one a day, each with one answer."""
    questions = [Question(2 * day + 2, START + day * DAY, 5, "Why?", "", 0, None, None, None) for day in range(70)]
    return [*questions, *(Answer(each.id + 1, each.id, each.created + days * DAY, 7, 0) for each in questions)]


def test_the_default_cut_waits_until_enough_questions_have_their_answers():
    with Facts(made_up_site(answered_after(10)).facts_file) as facts:
        assert default_cut(facts.history) == START + 60 * DAY
    with (
        Facts(made_up_site(answered_after(30), "slower").facts_file) as facts,
        pytest.raises(TrainingError, match="nothing to replay"),
    ):
        default_cut(facts.history)
