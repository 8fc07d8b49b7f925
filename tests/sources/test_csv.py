import csv
import io
import random
from datetime import datetime, timedelta

import pytest

from cgef_model.errors import SourceError
from cgef_model.ingest import ingest
from cgef_model.records import Answer, Question, User
from cgef_model.sources import csv as posts_csv
from cgef_model.sources import csv_table, rows
from cgef_model.sources.csv import read_csv
from tests.dump_rows import facts_of, made_up_tables

HEADER = "Id,PostTypeId,ParentId,AcceptedAnswerId,CreationDate,Score,OwnerUserId,Title,Tags,ClosedDate,Body"
COLUMNS = HEADER.split(",")
NOON = 1706702400  # 2024-01-31 12:00 UTC

DATES = [
    *("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.%fZ", "%Y/%m/%d %H:%M:%S", "%d/%m/%Y %H:%M:%S", "%d.%m.%Y %H:%M:%S"),
    *("%m/%d/%y %I:%M:%S %p", "%d %b %Y %H:%M:%S", "%A, %B %d, %Y %H:%M:%S UTC", "%d-%m-%Y %H:%M:%S"),
    lambda moment: f"{moment + timedelta(hours=2):%Y-%m-%d %H:%M:%S}+02:00",
    lambda moment: f"{(moment - datetime(1899, 12, 30)) / timedelta(1):.10f}",
    lambda moment: str((moment - datetime(1970, 1, 1)) // timedelta(milliseconds=1)),
]
NUMBERS = [str, "{}.0".format, "{:.3f}".format, "{:,}".format, "{:e}".format, lambda n: f"{n:,}".replace(",", ".")]


def saved_at_random(posts, rng):
    """The posts as the bytes of a table, with every choice that a program makes when saving one."""
    date, number, null = rng.choice(DATES), rng.choice(NUMBERS), rng.choice(["", "NULL", "NaN"])
    heading = rng.choice([str, str.upper, lambda name: f" {name.lower()} ", lambda name: name.replace("Id", "_id")])

    def cell(post, column):
        if column not in post:
            return null
        if column.endswith("Date"):
            moment = datetime.fromisoformat(post[column])
            return date(moment) if callable(date) else moment.strftime(date)
        if column == "Tags" and rng.random() < 0.5:
            return post[column][1:-1].replace("><", ",")
        return number(int(post[column])) if column.endswith(("Id", "Score")) else post[column]

    columns, text = rng.sample(COLUMNS, len(COLUMNS)), io.StringIO()
    quoting, ending = rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]), rng.choice(["\n", "\r\n"])
    writer = csv.writer(text, delimiter=rng.choice(",;\t|"), quoting=quoting, lineterminator=ending)
    writer.writerows(rng.choice([[], [["My export"], []], [["Title", "Posts of a made-up site"]]]))
    index = rng.choice([[], [""]])
    writer.writerow(index + [heading(column) for column in columns])
    for post in rng.sample(posts, len(posts)):
        writer.writerow(["7"] * len(index) + [cell(post, column) for column in columns])
        writer.writerows([rng.choice([[], [""] * len(columns)])] * (rng.random() < 0.05))
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def posts_with_long_ids(seed):
    ids = ("Id", "ParentId", "AcceptedAnswerId")
    posts = made_up_tables(20, seed)[0]
    return [post | {name: str(int(post[name]) + 990) for name in ids if name in post} for post in posts]


@pytest.fixture
def read(tmp_path):
    def read_content(content, notify=print):
        (tmp_path / "posts.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_csv(tmp_path / "posts.csv", notify))

    return read_content


def dated(*dates):
    return "\n".join([HEADER, *(f'{id},1,,,"{date}",0,5,Why?,,,' for id, date in enumerate(dates, 1))])


@pytest.mark.parametrize("seed", range(60))
def test_any_way_of_saving_reads_like_the_dump(read, seed):
    posts = posts_with_long_ids(seed)
    assert set(read(saved_at_random(posts, random.Random(seed)))) == set(map(rows.post, posts))


def test_damaged_bytes_give_our_own_error_or_posts(read):
    rng, posts, refused = random.Random(0), posts_with_long_ids(0)[:25], 0
    for _ in range(150):
        data = bytearray(saved_at_random(posts, rng))
        place = rng.randrange(len(data))
        data[place : place + rng.choice([0, 1, 40, len(data)])] = rng.randbytes(rng.randint(0, 4))
        try:
            assert 0 < len(read(bytes(data))) <= len(posts)
        except SourceError as error:
            assert "posts.csv" in str(error)
            refused += 1
    assert 30 < refused < 150


@pytest.mark.parametrize(
    "date",
    ["1/31/2024 12:00", "Jan 31 2024 12:00PM", "45322,5", "1706702400", "Wed Jan 31 2024 14:00:00 GMT+0200"],
)
def test_date_spellings(read, date):
    assert read(dated(date))[0].created == NOON


def test_one_telling_date_settles_the_order_for_the_whole_file(read):
    assert read(dated("01/02/2024 12:00", "31/01/2024"))[0].created == NOON + 86_400
    assert read(dated("01/02/2024 12:00", "01/31/2024"))[0].created == NOON - 29 * 86_400
    assert read(dated("2024/02/01 12:00", "31/01/2024"))[0].created == NOON + 86_400


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (dated("01/01/2024", "01/02/2024"), "line 3: CreationDate '01/02/2024' is ambiguous"),
        (dated("13/01/2024", "01/13/2024"), "line 2 has the day first, but .* line 3 has the month first"),
        (dated("39:14.9"), "line 2: CreationDate '39:14.9' is not a whole date"),
        (dated("March 2024"), "not a whole date"),
        (dated("31 Jan 2024 12:00 CST"), "not a whole date"),
        (dated(""), "line 2: CreationDate is empty"),
        (dated("2024-01-31").replace(",5,", ",5.5,"), "line 2: OwnerUserId '5.5' is not a whole number"),
        (dated("2024-01-31").replace("Why?", "A, b, c, d, e"), "line 2: there are more values than headings"),
        (dated("2024-01-31").replace("Why?", ""), "The Title column of posts.csv is empty"),
        (dated("2024-01-31").replace("OwnerUserId", "Owner"), "no OwnerUserId column"),
        (dated("2024-01-31", "2024-01-31")[:-5], "cut short in the middle of line 3"),
        (dated("2024-01-31") + '"<p>Cut', "line 2: the row is cut short"),
        (HEADER, "no posts"),
        ("", "is empty"),
        ("Sign in to go on", "not a dump or a posts table"),
        (b"\x1f\x8b\x08\0\0\0\0\0", "not readable text"),
    ],
)
def test_a_refusal_names_its_cause(read, content, message):
    with pytest.raises(SourceError, match=message):
        read(content)


def test_an_ambiguous_closing_is_taken_as_the_soonest_after_the_post_and_told(read):
    notices = []
    table = f"{HEADER}\n1,1,,,2024-01-31,0,5,A,,03/02/2024 12:00,\n2,1,,,2024-01-31,0,5,B,,01/02/2024 12:00,"
    assert [question.closed for question in read(table, notices.append)] == [NOON + 3 * 86_400, NOON + 86_400]
    assert "line 2: ClosedDate '03/02/2024 12:00' was taken as 2024-02-03" in notices[0]


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(csv_table, "MAX_FILE_BYTES", 50)
    with pytest.raises(SourceError, match="the limit"):
        read(dated("2024-01-31"))


def test_what_the_table_lacks_is_told(read, monkeypatch):
    monkeypatch.setattr(posts_csv, "EXPLORER_ROWS", 1)
    notices = []
    read(dated("2024-01-31").replace("ClosedDate", "Views"), notices.append)
    assert "no ClosedDate column" in notices[0]
    assert "where the Data Explorer stops" in notices[1]
    assert len(notices) == 2


def test_joined_explorer_exports_give_names_and_keep_a_tag_called_null(read):
    header = "\ufeffId,PostTypeId,ParentId,CreationDate,OwnerUserId,Title,Tags,OwnerDisplayName,DisplayName\r\n"
    first = '"1","1","","2024-01-31 12:00:00","5","Two\r\nlines","null","Old","Zoë"\r\n'
    assert read(header + first + header + '"2","2","1","2024-01-31 12:00:00","","","","Gone",""') == [
        Question(1, NOON, 5, "Two lines", "null", 0, None, None, None),
        Answer(2, 1, NOON, None, 0),
        User(5, "Zoë", None),
    ]


def test_a_real_export_equals_its_dump(shared):
    export, dump = (
        facts_of(ingest(shared / "data" / file, train=False).site)
        for file in ("exports/ai-posts.csv", "dumps/ai-2018.7z")
    )
    assert len(export["questions"]) == 2151
    for part in "questions", "answers", "edges", "meta":
        assert export[part] == dump[part]


def test_a_file_over_the_limit_is_refused_unread(monkeypatch):
    monkeypatch.setattr(csv_table, "MAX_FILE_BYTES", 10)
    file = io.BytesIO(b"Id,Title\n1,Tea\n")
    with pytest.raises(SourceError, match="the limit for a table"):
        csv_table.read_text(file, "posts.csv")
    assert file.tell() == 0
