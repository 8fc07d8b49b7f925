"""Any valid site reads back the same from any shape, and damaged bytes never give a wrong result or a traceback."""

import random
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cgef_model.errors import SourceError
from cgef_model.records import Answer, Comment, Duplicate, Question, User
from cgef_model.sources.dump import Dump
from cgef_model.text import one_line
from tests.dump_shapes import PACKED, SHAPES, as_stored, read_back, shaped, tea_site

characters = st.characters(exclude_categories=("Cc", "Cs", "Cn"))
lines = st.text(characters | st.sampled_from("<>&\"'#;"), min_size=1, max_size=20).map(one_line).filter(bool)
times = st.integers(1_200_000_000, 2_000_000_000)
scores = st.integers(-50, 5000)
tags = st.lists(st.sampled_from(["tea", "c#", ".net", "c++", "茶", "oolong-tea"]), unique=True).map(" ".join)


@st.composite
def sites(draw):
    owners = st.none() | st.sampled_from([-1, 1, 2, 3, 99_999_999])
    ids = draw(st.lists(st.integers(1, 999_999_999), min_size=1, max_size=8, unique=True))
    asked = ids[: draw(st.integers(1, len(ids)))]
    parents, accepted, bodies = st.sampled_from(asked), st.none() | st.sampled_from(ids), st.none() | lines
    questions = [
        draw(st.builds(Question, st.just(id), times, owners, lines, tags, scores, accepted, st.none() | times, bodies))
        for id in asked
    ]
    answers = [draw(st.builds(Answer, st.just(id), parents, times, owners, scores)) for id in ids[len(asked) :]]
    comments = draw(st.lists(st.builds(Comment, parents, st.integers(1, 5), times), max_size=3))
    duplicates = draw(st.lists(st.builds(Duplicate, parents, parents), max_size=1))
    people = {each.asker_id for each in questions} | {each.user_id for each in (*answers, *comments)}
    users = [draw(st.builds(User, st.just(id), lines, st.none() | times)) for id in sorted(people - {None})]
    return draw(st.permutations([*questions, *answers, *comments, *duplicates, *users]))


@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(sites(), st.sampled_from(list(SHAPES)), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.booleans())
def test_any_site_in_any_shape_reads_back_the_same(tmp_path, records, shape, encoding, odd):
    def rewrite(tables):
        for file in tables.iterdir():
            text = file.read_text("utf-8")
            if odd:
                text = text.replace(' Title="', ' Title="&#x0E;').replace("?>\n", "?>\n<!-- a licence -->\n", 1)
            file.write_text(text, encoding)

    folder = Path(mkdtemp(dir=tmp_path))
    assert read_back(shaped(shape, records, folder, rewrite), name=folder.name) == as_stored(records)


def damaged(data, rng):
    at, data = rng.randrange(len(data)), bytearray(data)
    match rng.randrange(4):
        case 0:
            data[at] ^= 1 << rng.randrange(8)
        case 1:
            del data[at:]
        case 2:
            data[at : at + 20] = bytes(len(data[at : at + 20]))
        case 3:
            data[at : at + rng.randrange(9)] = rng.randbytes(rng.randrange(9))
    return data


def outcomes(file, tries):
    """What comes of each of many kinds of damage: the records, or None where they were refused."""
    rng, whole = random.Random(0), file.read_bytes()
    for _ in range(tries):
        file.write_bytes(damaged(whole, rng))
        try:
            yield list(Dump(file).records())
        except SourceError:
            yield None


@pytest.mark.parametrize("shape", PACKED)
def test_a_damaged_archive_is_refused_or_read_right(shape, tmp_path):
    archive = shaped(shape, tea_site(), tmp_path)
    whole = list(Dump(archive).records())
    found = list(outcomes(archive, 40))
    assert all(records in (None, whole) for records in found)
    assert None in found


def test_damaged_xml_is_refused_or_differs_only_at_the_damage(tmp_path):
    """Bare XML has no checksum, so a changed digit cannot be noticed."""
    file = shaped("folder", tea_site(), tmp_path) / "Posts.xml"
    whole = set(Dump(file).records())
    found = list(outcomes(file, 150))
    assert all(records is None or len(whole - set(records)) <= 1 for records in found)
    assert found.count(None) > len(found) / 2
