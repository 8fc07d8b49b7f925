import io
import json
import random

import pytest

from cgef_model.errors import CgefError
from cgef_model.results import Query
from cgef_model.sources.query_file import read_queries

FULL = {
    "id": "007",
    "title": "Café, or pub?",
    "tags": ["ale", "uk"],
    "body": "Hm",
    "asker_id": 12,
    "as_of": "2020-01-31",
}
QUERY = Query("Café, or pub?", ("ale", "uk"), "Hm", 12, 1580428800)


@pytest.fixture
def read(tmp_path):
    def read_content(content, name="questions", encoding="utf-8"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return read_queries(tmp_path / name)

    return read_content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(FULL, ensure_ascii=False) + "\r\n\r\n",
        json.dumps([FULL], indent=2),
        f"```json\n{json.dumps(FULL)}\n```\n",
        'id,title,tags,body,asker_id,as_of\n007,"Café, or pub?","ale,uk",Hm,12,2020-01-31T00:00:00Z',
        "Monday\n\nAs of;Asker ID;Title;Tags;Body;ID;Notes\n31/01/2020;12.0;Café, or pub?;<ale><uk>;Hm;007;x\n;;;\n",
    ],
)
def test_every_format_gives_the_same_query(read, content, encoding):
    assert read(content, encoding=encoding) == [("007", QUERY)]


def test_ids_come_back_unchanged_and_nulls_are_absent(read):
    ids = [7, "7", 1.5, None, [1], 10**30, "a\u2028b"]
    blank = dict.fromkeys(FULL) | {"title": "Why?", "asker_id": float("nan"), "question_id": 3}
    lines = [json.dumps(blank | {"id": id}, ensure_ascii=False) for id in ids]
    assert read("\n".join(lines)) == [(id, Query("Why?")) for id in ids]


@pytest.mark.parametrize(
    "first", ["Which goes first: author, title, or year?", '"Dry" or; not', "[b] {braces} in titles", "42"]
)
def test_plain_lines_are_titles_whatever_they_hold(monkeypatch, first):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{first}\r\n \r\nWhy 🍺?".encode())))
    assert read_queries("-") == [(None, Query(first)), (None, Query("Why 🍺?"))]


@pytest.mark.parametrize("header", ["", "Title\n", "question\n"])
def test_a_csv_of_one_column_needs_no_header(read, header):
    assert read(f'{header}"A, b?"\nWhy?\n', "list.CSV") == [(None, Query("A, b?")), (None, Query("Why?"))]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"title": "a"}\n\n{"title": "b"', "line 3: this is not valid JSON"),
        ("{'title': 'a'}", "line 1: this is not valid JSON"),
        ('# mine\n{"title": "a"}', "line 1: this is not valid JSON"),
        pytest.param('{"title": ' + "[" * 100_000, "not valid JSON", id="nested"),
        ('{"title": "a"}\n{"id": 2}', 'line 2: "title" is missing'),
        ('{"title": ["a"]}', "must be text"),
        ('{"title": "a", "tags": {"b": 1}}', '"tags" must be a list'),
        ('{"title": "a", "asker_id": "Ann"}', "asker_id 'Ann' is not a whole number"),
        ("title,as_of\na,01/02/2020", "line 2: as_of '01/02/2020' is ambiguous"),
        ("id,subject\n1,Why?", "no column called title"),
        ("id,title\n1,\n", "line 2: The title is empty"),
        (b"PK\x03\x04\x14\0\0\0", "save it as CSV"),
    ],
)
def test_a_refusal_names_its_cause(read, content, message):
    with pytest.raises(CgefError, match=message):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CgefError, match=r"nowhere\.csv cannot be read"):
        read_queries(tmp_path / "nowhere.csv")


def test_damaged_json_gives_our_own_error_or_queries(read):
    rng, refused = random.Random(0), 0
    for _ in range(300):
        data = bytearray(f"{json.dumps(FULL)}\n".encode() * 3)
        data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            assert read(bytes(data), "q.jsonl").count(("007", QUERY)) >= 2
        except CgefError:
            refused += 1
    assert 0 < refused < 300
