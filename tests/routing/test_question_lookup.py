import pytest

from cgef_model.errors import InputError, NotFoundError
from cgef_model.routing.question_lookup import find_question, query_for, same_host
from tests.routing.pantry import ASKER


@pytest.mark.parametrize(
    "text",
    [
        "502",
        " #502 ",
        "https://pantry.example/q/502/77",
        "<http://WWW.Pantry.example/questions/502/an-older-title?r=1#comment9>",
        "pantry.example/questions/502/slug/503#503",
        "https://pantry.example/a/503",
        "https://larder.example/questions/502/how-do-i-keep-tea-number-502",
    ],
)
def test_links_and_ids_give_the_stored_question(facts, text):
    query, question = query_for(facts, text)
    assert (query.question_id, query.tags, query.asker_id, query.title) == (502, ("tea",), ASKER, question.title)


@pytest.mark.parametrize("text", ["502 ways to brew tea?", "Is https://pantry.example/q/502 right?", "1/2", "²"])
def test_other_text_is_a_title(facts, text):
    assert query_for(facts, text) is None
    with pytest.raises(InputError, match="not a question's link"):
        find_question(facts, text)


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        ("999", NotFoundError, "no question 999"),
        ("https://other.example/q/502", InputError, "link is to other.example"),
        ("https://meta.pantry.example/questions/502/something-else-entirely", InputError, "link is to meta"),
        ("https://pantry.example/users/2", InputError, "not a link to a question"),
    ],
)
def test_a_wrong_link_is_never_read_as_a_title(facts, text, error, cause):
    with pytest.raises(error, match=cause):
        query_for(facts, text)


def test_a_closed_question_says_so(facts):
    assert query_for(facts, "506")[1].status == "closed"


def test_both_spellings_of_a_meta_site_are_one_host():
    assert same_host("meta.chess.stackexchange.com", "chess.meta.stackexchange.com")
    assert not same_host("chess.stackexchange.com", "chess.meta.stackexchange.com")
