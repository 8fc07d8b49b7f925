import pytest

from cgef_model.errors import SourceError
from cgef_model.records import BODY_CHARS
from cgef_model.sources.xml_table import MAX_ROW_BYTES, XmlTable
from cgef_model.store.staging import Skipped

DATED = 'CreationDate="2020-01-01T00:00:00.000"'


def question(title="Tea?", more=""):
    return f'<row Id="1" PostTypeId="1" {DATED} Title="{title}" {more}/>'


def parse(text, encoding="utf-8", chunk=None):
    data = text if isinstance(text, bytes) else text.encode(encoding)
    table, step = XmlTable("posts", "Posts.xml"), chunk or len(data) or 1
    records = [record for at in range(0, len(data), step) for record in table.feed(data[at : at + step])]
    return records + table.finish()


@pytest.mark.parametrize("chunk", [1, 2, 3, 7, None])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_encodings_and_forbidden_references_at_every_chunk_edge(encoding, chunk):
    title = "a&#x0E;&#x00;&#27;&#xFFFE;&#xd800;&#0000008;\x1bb > &#xD83C;&#xDF75; 🍵 &amp;#x0E; &#xE9;"
    text = f'<?xml version="1.0" encoding="utf-16"?>\r\n<!-- CC BY-SA -->\r\n<posts>\r\n{question(title)}</posts>'
    assert [record.title for record in parse(text, encoding, chunk)] == ["ab > 🍵 🍵 &#x0E; é"]


@pytest.mark.parametrize("style", ["&#{};", "&#x{:X};", "&#x{:04x};"])
def test_exactly_the_references_that_xml_forbids_are_dropped(style):
    codes = [*range(300), *range(0xD7F0, 0xE010, 7), 0xD7FF, 0xD800, 0xDFFF, 0xE000, *range(0xFFFC, 0x10002)]
    allowed = [c for c in codes if c in (9, 10, 13) or 32 <= c < 0xD800 or 0xE000 <= c <= 0xFFFD or c > 0xFFFF]
    body = "".join(style.format(code) + "." for code in codes)
    (record,) = parse(f"<posts>{question(more=f'Body={chr(34)}{body}{chr(34)}')}</posts>")
    assert record.body == "".join(chr(code) * (code in allowed) + "." for code in codes)


@pytest.mark.parametrize("tags", ["&lt;green&gt;&lt;c++&gt;", "|green|c++|"])
def test_either_tag_style(tags):
    assert parse(f"<posts>{question(more=f'Tags={tags!r}')}</posts>")[0].tags == "green c++"


def test_empty_numbers_are_nulls_and_bodies_are_cut():
    more = f'OwnerUserId="" Score="" AcceptedAnswerId="" ClosedDate="" DeletionDate="" Body="{"x" * 9999}"'
    (record,) = parse(f"<posts>{question(more=more)}</posts>")
    assert (record.asker_id, record.score, record.accepted_answer_id, record.closed) == (None, 0, None, None)
    assert len(record.body) == BODY_CHARS


def test_control_codes_never_reach_a_title():
    assert parse(f"<posts>{question('a&#x9B;31m&#x202E;b&#xA;c&#x7F;')}</posts>")[0].title == "a31mb c"


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (f'Id="1" PostTypeId="5" {DATED} Title="Wiki"', "tag wikis"),
        (f'Id="1" PostTypeId="1" {DATED} DeletionDate="2020-02-01T00:00:00"', "deleted"),
        (f'Id="1000000010" PostTypeId="2" {DATED} OwnerUserId="-1"', "fabricated"),
        (f'Id="2" PostTypeId="2" {DATED}', "without a question"),
        ('Id="1" PostTypeId="1" CreationDate="soon"', "unreadable"),
        (f'PostTypeId="1" {DATED}', "unreadable"),
    ],
)
def test_rows_are_skipped_with_a_reason(row, reason):
    (record,) = parse(f"<posts><row {row}/></posts>")
    assert isinstance(record, Skipped)
    assert reason in record.reason


def test_real_posts_of_the_community_user_are_kept():
    assert parse(f"<posts>{question(more='OwnerUserId=' + repr('-1'))}</posts>")[0].asker_id == -1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (f"<posts>{question()}", "cut short after 1 rows"),
        (f"<posts>{question()[:30]}", "cut short"),
        (f"<posts>{question('a' + chr(0) * 50)}</posts>", "is damaged"),
        (f"<posts>{question('é')}</posts>".encode("latin-1"), "is damaged"),
        (f"<posts>{question('&nbsp;')}</posts>", "is damaged"),
        ("<!DOCTYPE html><title>Log in</title>", "web page"),
        ("<!doctype html><title>Log in</title>", "web page"),
        ("<html lang=en><body>Log in", "web page"),
        ('<users><row Id="1"/></users>', "holds <users>"),
        ("<posts>" + "<row>" * 9, "holds <row>"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_damage_is_refused_with_its_cause(text, cause):
    with pytest.raises(SourceError, match=cause):
        parse(text)


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    (tmp_path / "private").write_text("private")
    for value in '"expanded"', f'SYSTEM "{(tmp_path / "private").as_uri()}"':
        with pytest.raises(SourceError, match="DOCTYPE"):
            parse(f"<!DOCTYPE posts [<!ENTITY e {value}>]><posts>{question('&e;')}</posts>")


def test_an_endless_row_is_refused_at_the_limit():
    table = XmlTable("posts", "Posts.xml")
    table.feed(b'<posts><row Body="')
    with pytest.raises(SourceError, match="over 8 MB"):
        table.feed(b"x" * (MAX_ROW_BYTES + 1))
