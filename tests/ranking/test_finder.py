"""What a caller may rely on, checked on the really trained demo site."""

from dataclasses import replace

import numpy as np
import pytest

from cgef_model import Finder, Query
from cgef_model.demo import DEMO_QUESTION
from cgef_model.errors import InputError, NotFoundError
from cgef_model.evaluation.scratch import load_facts, records_before
from cgef_model.records import Answer, Question, User
from cgef_model.store.facts import Facts
from cgef_model.store.model_folder import load_model, save_model
from cgef_model.times import DAY, HOUR

QUESTION = Query(DEMO_QUESTION)
OTHER = Query("How do I keep butter from leaking out of croissants?")


@pytest.fixture(scope="module")
def finder(trained_demo):
    with Finder(trained_demo) as finder:
        yield finder


def change_facts(site, change):
    with Facts(site.facts_file) as facts:
        records, end = list(records_before(facts)), facts.history.end
    load_facts(site, change(records, end))
    return end


def answered_questions(first_id, user_id, titles, start, score):
    for number, title in enumerate(titles):
        id, asked = first_id + 2 * number, start + number * HOUR
        yield Question(id, asked, None, title, "", 0, None, None, None)
        yield Answer(id + 1, id, asked + 600, user_id, score)


@pytest.mark.parametrize("by", ["chance", "fit"])
def test_every_walk_accounts_for_the_graph_and_topic_parts_but_the_own_vector(demo_site, by):
    model = load_model(demo_site)
    assert model.arrays["users"].any()
    without_own = model.arrays | {"layers": model.arrays["layers"] * np.float32([0, 1, 1, 1])[:, None, None]}
    save_model(demo_site, replace(model.card, folder="changed"), without_own, model.encoder.folder)
    with Finder(demo_site) as finder:
        asker = int(finder.history.user_ids[0])
        query = replace(QUESTION, tags=finder.history.tags_of(0), asker_id=asker)
        for suggestion in finder.suggest(query, top=3, by=by).experts:
            explanation = finder.explain(query, suggestion.expert.user_id, by=by, paths=None)
            assert explanation.score == suggestion.score == pytest.approx(sum(explanation.parts.values()))
            assert explanation.rest == pytest.approx(explanation.parts.get("availability", 0), abs=1e-4)
            assert {path.hops for path in explanation.paths} == {1, 2, 3}


def test_listed_paths_are_the_best_that_visit_no_node_twice(finder):
    user_id = finder.suggest(QUESTION).experts[0].expert.user_id
    listed, every = (finder.explain(QUESTION, user_id, paths=limit).paths for limit in (4, None))
    for hops in 1, 2, 3:
        simple = [path for path in every if path.hops == hops and len(set(path.nodes)) == hops + 1]
        assert [path.contribution for path in listed if path.hops == hops] == [path.contribution for path in simple[:4]]


def test_each_hop_is_a_real_answer_and_paths_depend_on_the_question(finder):
    user_id = finder.suggest(QUESTION).experts[0].expert.user_id
    paths = finder.explain(QUESTION, user_id).paths
    for path in paths:
        assert (path.nodes[-1].kind, path.nodes[-1].id) == ("user", user_id)
        for one, other, answer_id in zip(path.nodes[:-1], path.nodes[1:], path.answer_ids, strict=True):
            ends = {one.kind: one.id, other.kind: other.id}
            stored = finder.facts.select("SELECT question_id, user_id FROM answers WHERE id = ?", answer_id)
            assert stored == [(ends["question"], ends["user"])]
    others = finder.explain(OTHER, user_id).paths
    for hops in 1, 3:
        assert [each.nodes for each in paths if each.hops == hops] != [
            each.nodes for each in others if each.hops == hops
        ]


def test_as_of_scores_as_if_later_posts_were_absent(finder, demo_site):
    moment = int(finder.history.asked[200])
    query = replace(QUESTION, as_of=moment, tags=finder.history.tags_of(250))
    load_facts(demo_site, list(records_before(finder.facts, moment)))
    with Finder(demo_site) as earlier:
        absent, hidden = earlier.rank(query), finder.rank(query)
        assert earlier.suggest(query).similar == finder.suggest(query).similar
    assert absent.user_ids.tolist() == hidden.user_ids.tolist()
    assert absent.scores == pytest.approx(hidden.scores, abs=1e-5)


def test_before_the_first_answer_there_is_nobody(finder):
    found = finder.suggest(replace(QUESTION, as_of=0))
    assert (found.experts, found.similar) == ((), ())
    assert "Nobody is left" in found.notices[-1]


def test_a_batch_ranks_as_single_questions_do(finder):
    queries = [QUESTION, replace(OTHER, body="<p>They leak in the oven.</p>"), Query("Rye")]
    for query, ranking in zip(queries, finder.rank_all(queries), strict=True):
        assert ranking.scores.tolist() == finder.rank(query).scores.tolist()


def test_a_new_answerer_counts_at_once_and_a_poorly_received_one_does_not_lead(demo_site):
    titles = [f"{DEMO_QUESTION} Attempt {number}" for number in range(12)]

    def add(records, end):
        good = answered_questions(90_000, 7001, titles[:4], end, score=3)
        poor = answered_questions(91_000, 7002, titles, end, score=-2)
        return [*records, *good, *poor, User(7001, "Newcomer", None)]

    end = change_facts(demo_site, add)
    with Finder(demo_site) as finder:
        for by in "chance", "fit":
            found = finder.suggest(replace(QUESTION, as_of=end + DAY), top=1000, by=by).experts
            places = {each.expert.user_id: place for place, each in enumerate(found)}
            assert places[7001] < min(3, places[7002])
            assert found[places[7002]].evidence is None
            assert "Attempt" not in found[places[7002]].reason


def test_fit_finds_a_specialist_who_left_and_activity_can_be_required(demo_site):
    titles = [f"How do I temper chocolate for {use}?" for use in ("truffles", "bars", "shells", "dipping", "curls")]
    change_facts(
        demo_site, lambda records, end: [*records, *answered_questions(90_000, 7001, titles, end - 900 * DAY, 2)]
    )
    query = Query("Why is my tempered chocolate dull?")
    with Finder(demo_site) as finder:
        assert finder.rank(query, by="fit").user_ids[0] == 7001 != finder.rank(query).user_ids[0]
        assert 7001 not in finder.rank(query, by="fit", active_within=365).user_ids


def test_a_chance_is_given_only_where_it_was_calibrated(finder):
    end = finder.history.end
    chances = finder.rank(replace(QUESTION, as_of=end + HOUR)).chance
    assert 1 > chances[0] > chances[-1] > 0
    assert (np.diff(chances) <= 0).all()
    stale = [finder.rank(replace(QUESTION, as_of=end + weeks * 7 * DAY)) for weeks in (500, 900)]
    assert stale[0].chance is None
    assert stale[0].scores == pytest.approx(stale[1].scores, abs=1e-4)
    old = replace(QUESTION, as_of=end + HOUR, question_id=int(finder.history.question_ids[5]))
    assert finder.rank(old).chance is None
    assert finder.rank(replace(QUESTION, as_of=end + HOUR, created=end - 30 * DAY)).chance is None


def test_the_asker_and_earlier_answerers_are_left_out(finder):
    history = finder.history
    everyone = set(finder.rank(QUESTION).user_ids.tolist())
    assert everyone == set(history.user_ids.tolist())
    row, asker = history.question_rows[50], int(history.user_ids[-1])
    answerers = set(history.user_ids[history.user_rows[history.question_rows == row]].tolist())
    query = replace(QUESTION, asker_id=asker, question_id=int(history.question_ids[row]))
    assert set(finder.rank(query).user_ids.tolist()) == everyone - answerers - {asker}


def test_a_strange_question_and_an_unknown_tag_are_pointed_out(finder):
    assert finder.suggest(QUESTION).notices == ()
    notices = " ".join(finder.suggest(Query("Kubernetes ingress returns 502", ("k8s",))).notices)
    assert "unlike anything" in notices
    assert "tagged k8s" in notices


def test_the_reason_leads_with_the_larger_part(finder):
    cited = [each for each in finder.suggest(QUESTION, top=1000).experts if "“" in each.reason]
    leads = [each.reason.startswith(("Answered", "Accepted")) for each in cited]
    assert leads == [each.parts["graph"] + each.parts["topic"] >= each.parts["availability"] for each in cited]
    assert cited and all(each.evidence.score >= 0 and each.evidence.question.title in each.reason for each in cited)


def test_people_are_found_by_id_link_or_name(demo_site):
    def add(records, end):
        posts = [each for id in (1, 2, 3) for each in answered_questions(90_000 + 10 * id, 7000 + id, ["Q"], end, 1)]
        return [*records, *posts, User(7001, "Åsa", None), User(7002, "åsa", None), User(7003, "7001", None)]

    change_facts(demo_site, add)
    with Finder(demo_site) as finder:
        find = finder.catalogue.find_user
        assert find("7001") == find("https://bread.example/users/7001/asa?tab=answers") == 7001
        assert find("@7001") == 7003
        with pytest.raises(NotFoundError, match=r"(?s)2 people.*7001.*7002"):
            find("Åsa")
        for unknown in "9" * 30, "Nobody at all":
            with pytest.raises(NotFoundError):
                find(unknown)


@pytest.mark.parametrize("title", ["", " \x1b\n", "x" * 1001])
def test_an_empty_or_endless_title_is_refused(title):
    with pytest.raises(InputError, match="title"):
        Query(title)


def test_the_threads_of_a_large_site_change_no_result(trained_demo, monkeypatch):
    def results():
        with Finder(trained_demo) as finder:
            found = finder.suggest(QUESTION, top=3)
            assert [each.expert.user_id for each in found.experts] == finder.rank(QUESTION).user_ids[:3].tolist()
            return found, finder.explain(QUESTION, found.experts[0].expert.user_id)

    monkeypatch.setattr("time.time", lambda: 2_000_000_000)
    monkeypatch.setattr("cgef_model.store.vectors.BLOCK_VALUES", 2_000)
    monkeypatch.setattr("cgef_model.ranking.full.scorer._PEOPLE_AT_ONCE", 16)
    alone = results()
    monkeypatch.setattr("cgef_model.parallel._WORTH_A_THREAD", 0)
    assert results() == alone
