from cgef_model import Finder, Query, site_info
from cgef_model.demo import write_demo
from cgef_model.demo.story import Story
from cgef_model.records import Answer, Comment, Duplicate, Question


def test_the_demo_is_the_same_every_time_and_holds_no_link(tmp_path):
    first, second = ({file.name: file.read_bytes() for file in write_demo(tmp_path / name).iterdir()} for name in "ab")
    assert first == second
    assert not any(b"http" in text for text in first.values())


def test_the_demo_has_every_kind_of_thread():
    records = list(Story().records())
    questions, answers, comments, duplicates = (
        [record for record in records if isinstance(record, kind)] for kind in (Question, Answer, Comment, Duplicate)
    )
    answered = {answer.question_id for answer in answers}
    assert len({question.title for question in questions}) == len(questions) > 250
    assert sum(question.id not in answered and not question.closed for question in questions) >= 10
    assert sum(bool(question.closed) for question in questions) > len(duplicates) > 0
    assert comments
    assert any(answer.score < 0 for answer in answers)


def test_the_stored_demo_says_that_it_is_made_up_and_has_no_host(trained_demo):
    info = site_info(trained_demo)
    assert "made-up" in info.site
    assert info.host is None
    assert info.answers == sum(isinstance(record, Answer) for record in Story().records())


def test_a_model_of_the_demo_finds_the_planted_specialists(demo_site):
    with Finder(demo_site) as finder:

        def leaders(title, by="chance"):
            return [each.expert.name for each in finder.suggest(Query(title), top=2, by=by).experts]

        assert "Cacao Kenji" in leaders("Why did my ganache split?")
        assert "Odile Feuilletée" in leaders("How do I get flaky croissants?")
        assert "Noor No-Wheat" in leaders("Which binder works in gluten-free bread?", by="fit")
