import shutil

import pytest

from cgef_model.errors import InputError
from cgef_model.ingest import ingest
from cgef_model.store.facts import Facts
from tests.dump_shapes import HOST, shaped, tea_site


def link(summary):
    with Facts(summary.site.facts_file) as facts:
        return facts.url("q", 10)


@pytest.mark.parametrize(
    ("file", "name", "host"),
    [
        ("beer.stackexchange.com (1).7z", "beer.stackexchange.com", "beer.stackexchange.com"),
        ("Copy of 2024-04-Beer.StackExchange.com_2.7z", "beer.stackexchange.com", "beer.stackexchange.com"),
        ("chess.meta.stackexchange.com.7z", "chess.meta.stackexchange.com", "chess.meta.stackexchange.com"),
        ("meta.chess.stackexchange.com.7z", "meta.chess.stackexchange.com", "chess.meta.stackexchange.com"),
        ("meta.stackexchange.com.7z", "meta.stackexchange.com", "meta.stackexchange.com"),
        ("meta.askubuntu.com.7z", "meta.askubuntu.com", "meta.askubuntu.com"),
        ("mathoverflow.net.7z", "mathoverflow.net", "mathoverflow.net"),
        ("meta.stackoverflow.com.7z", "meta.stackoverflow.com", "meta.stackoverflow.com"),
        ("meta.ru.stackoverflow.com.7z", "meta.ru.stackoverflow.com", "ru.meta.stackoverflow.com"),
        ("pt.meta.stackoverflow.com.7z", "pt.meta.stackoverflow.com", "pt.meta.stackoverflow.com"),
        ("stackoverflow.com-Posts.7z", "stackoverflow.com", "stackoverflow.com"),
        ("my dump (2).7z", "my-dump", None),
        ("backup.final.7z", "backup.final", None),
        ("stackexchange.com.7z", "stackexchange.com", None),
        ("....7z", "site", None),
    ],
)
def test_name_and_links_come_from_the_file_name(file, name, host, tmp_path):
    summary = ingest(shutil.copy(shaped("zip", tea_site(), tmp_path), tmp_path / file), train=False)
    assert summary.site.name == name
    assert link(summary) == (host and f"https://{host}/q/10")
    assert any("--host" in notice for notice in summary.notices) == (host is None)


@pytest.mark.parametrize("shape", ["7z in a zip", "archive per table", "a folder for each table"])
def test_the_host_is_also_found_in_the_names_inside(shape, tmp_path):
    assert ingest(shaped(shape, tea_site(), tmp_path), train=False).info.host == HOST


def test_a_posts_file_takes_the_host_of_its_folder(tmp_path):
    folder = shaped("folder", tea_site(), tmp_path).rename(tmp_path / HOST)
    assert ingest(folder / "Posts.xml", train=False).site.name == HOST


def test_a_host_can_be_given_later_and_then_stays(tmp_path):
    first = shaped("folder", tea_site(), tmp_path / "first")
    assert link(ingest(first, name="tea", train=False)) is None
    assert ingest(first, name="tea", host="HTTPS://Tea.example/questions/1", train=False).info.host == "tea.example"
    assert ingest(shaped("folder", tea_site(8), tmp_path / "next"), name="tea", train=False).info.host == "tea.example"


def test_a_name_that_is_a_host_gives_links(tmp_path):
    assert ingest(shaped("folder", tea_site(), tmp_path), name=HOST, train=False).info.host == HOST


@pytest.mark.parametrize("options", [{"host": "tea"}, {"host": "a b.com"}, {"name": "../tea"}, {"name": "茶" * 99}])
def test_senseless_hosts_and_names_are_refused(options, tmp_path):
    with pytest.raises(InputError):
        ingest(shaped("folder", tea_site(), tmp_path), **options)
