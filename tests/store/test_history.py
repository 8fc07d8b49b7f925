from dataclasses import fields

import numpy as np

from cgef_model.progress import silent
from cgef_model.records import Answer, Question
from cgef_model.store.facts import Facts
from cgef_model.store.vectors import TitleVectors
from cgef_model.times import DAY
from cgef_model.training.encoder_choice import ENGLISH, exported_encoder
from tests.evaluation.made_up import START, made_up_records, made_up_site

MIDDLE = START + 100 * DAY


def history_of(records, name, since=0):
    with Facts(made_up_site(records, name).facts_file) as facts:
        return facts.history_since(since)


def contents(history):
    tags = [history.tags_of(row) for row in range(len(history.asked))]
    plain = [each.name for each in fields(history) if each.name not in ("tag_rows", "tag_text")]
    return {name: getattr(history, name).tolist() for name in plain}, tags


def test_a_prefix_and_a_window_equal_the_history_of_those_posts_alone():
    records = [each for each in made_up_records() if isinstance(each, Question | Answer)]
    earlier = [each for each in records if each.created < MIDDLE]
    assert contents(history_of(records, "all").before(MIDDLE)) == contents(history_of(earlier, "earlier"))
    later = [each for each in records if isinstance(each, Answer) or each.created >= MIDDLE]
    assert contents(history_of(records, "all", since=MIDDLE)) == contents(history_of(later, "later"))


def test_edges_leave_out_askers_robots_and_deleted_users_and_never_precede_their_question():
    question = Question(1, START, 5, "Merged", "", 0, 6, None, None)
    owners = {2: 5, 3: -1, 4: None, 5: 8, 6: 8}
    history = history_of(
        [question, *(Answer(id, 1, START - 50 + 10 * id, user, 0) for id, user in owners.items())], "a"
    )
    assert history.answer_ids.tolist() == [5, 6]
    assert history.answered.tolist() == [START, START + 10]
    assert (history.accepted.tolist(), history.first_of_pair.tolist()) == ([False, True], [True, False])


def test_titles_are_encoded_once_and_a_torn_cache_is_mended():
    site, encoder = made_up_site(made_up_records(30)), exported_encoder(ENGLISH, silent)
    with Facts(site.facts_file) as facts:
        first = TitleVectors(site, encoder, facts, facts.history, save=True)
        expected = first.dense()
        (file,) = site.folder.glob("vectors/*")
        file.write_bytes(file.read_bytes()[:-100])
        unsaved, mended, cached = (TitleVectors(site, encoder, facts, facts.history, save=save) for save in (0, 1, 1))
    assert [each.newly_encoded for each in (first, unsaved, mended, cached)] == [30, 1, 1, 0]
    assert np.allclose(cached.dense(), expected, atol=1e-3)
    assert np.allclose(unsaved.project(expected[:3]), expected[:3] @ expected.T, atol=1e-3)
