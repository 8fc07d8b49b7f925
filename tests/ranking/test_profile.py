"""A person's profile and a question's thread, on a site small enough to count by hand."""

import pytest

from cgef_model import Site
from cgef_model.errors import NotFoundError
from cgef_model.ranking.catalogue import Catalogue
from cgef_model.ranking.profile import TagCount, profile_of, thread_of
from cgef_model.records import Answer, Question
from cgef_model.store.facts import Facts
from cgef_model.store.writer import replace_facts
from cgef_model.times import parse_time

JANUARY, MARCH = parse_time("2020-01-15"), parse_time("2020-03-15")


@pytest.fixture
def catalogue():
    site = Site.named("tea")
    records = [
        Question(1, JANUARY, 9, "Green?", "green water", 0, 12, None, "<p>Is it <b>green</b>?</p>"),
        Question(2, JANUARY, 9, "Black?", "water", 0, None, None, None),
        Question(3, MARCH, 5, "Own?", "own", 0, None, None, None),
        Answer(11, 1, JANUARY + 1, 5, 4),
        Answer(12, 1, JANUARY + 2, 6, 1),
        Answer(13, 1, JANUARY + 3, 6, 0),
        Answer(14, 2, MARCH, 5, -1),
        Answer(15, 2, MARCH + 1, 7, 0),
        Answer(16, 2, MARCH + 2, 6, 0),
        Answer(17, 3, MARCH + 3, 5, 50),  # to their own question
    ]
    replace_facts(site, records, host=None)
    with Facts(site.facts_file) as facts:
        yield Catalogue(facts)


def test_a_profile(catalogue):
    profile = profile_of(catalogue, 5)
    assert profile.top_tags == (TagCount("water", 2), TagCount("green", 1))
    assert profile.activity == (1, 0, 1)
    assert [answer.id for answer in profile.best_answers] == [11]
    assert [(each.expert.user_id, each.shared_questions) for each in profile.co_answerers] == [(6, 2), (7, 1)]


def test_someone_who_only_asked_has_an_empty_profile(catalogue):
    profile = profile_of(catalogue, 9)
    assert (profile.activity, profile.top_tags, profile.best_answers, profile.co_answerers) == ((0, 0, 0), (), (), ())


def test_a_thread_starts_with_the_accepted_answer(catalogue):
    thread = thread_of(catalogue, 1)
    assert [reply.answer.id for reply in thread.replies] == [12, 11, 13]
    assert thread.excerpt.startswith("Is it green")
    assert thread_of(catalogue, 3).replies == ()
    with pytest.raises(NotFoundError):
        thread_of(catalogue, 404)
