import pytest

from cgef_model.errors import InputError
from cgef_model.routing.template import COMMENT_CHARS, Cited, comment_length, fill, load_template, template_file

QUESTION, ANSWER = Cited("Why?", "https://x.example/q/1"), Cited("How?", "https://x.example/a/2")


def filled(template=None, **changes):
    if template is not None:
        template_file().write_bytes(template if isinstance(template, bytes) else template.encode())
    values = {"name": "Mo Ali", "mention": False, "question": QUESTION, "answer": ANSWER, "tags": ("a", "b")}
    return fill(load_template(), **values | changes)


def test_the_default_links_both_posts():
    text = filled()
    assert text.startswith("Hi Mo Ali,")
    assert "[Why?](https://x.example/q/1)" in text
    assert "[How?](https://x.example/a/2)" in text


def test_a_title_that_ends_a_sentence_gets_no_second_stop():
    template = "See {question_title}? You wrote {answer_title}. {answer_url}."
    assert filled(template) == "See Why? You wrote How? https://x.example/a/2."
    assert filled(template, question=Cited("Tea.", None), answer=Cited("Pots", "u")) == "See Tea.? You wrote Pots. u."


def test_a_template_saved_on_windows_is_read_like_any_other():
    assert (
        filled("\ufeff# note\r\n{ Name }:\r\n\r\n{{question_url}}  ({tags})\r\n")
        == "Mo Ali: https://x.example/q/1 (a, b)"
    )


def test_a_mention_has_no_spaces_and_is_never_left_out():
    assert filled("{name}: hello", mention=True) == "@MoAli: hello"
    assert filled("Hello", mention=True) == "@MoAli Hello"


def test_a_line_that_cites_goes_when_there_is_nothing_to_cite():
    assert filled("See {question_title}\nYou wrote {answer}\nThanks", answer=None) == "See Why? Thanks"


@pytest.mark.parametrize("letter", ["x", "[", "🍞"])
def test_long_titles_are_cut_and_links_stay_whole(letter):
    question, answer = (post._replace(title=letter * 400) for post in (QUESTION, ANSWER))
    text = filled(question=question, answer=answer)
    assert comment_length(text) <= COMMENT_CHARS
    assert f"…]({question.url})" in text
    assert f"…]({answer.url})" in text


def test_a_title_is_neither_markdown_nor_a_field():
    assert filled("{question_title}", question=Cited("[a](b) *c* {name}", None)) == r"\[a\](b) \*c\* {name}"


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("Hi\n{nmae}", r"Line 2 .* \{nmae\}"),
        ("Hi {name", "not a field"),
        ("Hi {name.__class__}", "not a field"),
        ("# only a note", "no message"),
        ("word " * 150, "comment holds 600"),
        ("word " * 9000, "far longer"),
        ("Olá".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_bad_template_names_the_cause(template, cause):
    with pytest.raises(InputError, match=cause):
        filled(template)
