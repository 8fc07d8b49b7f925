import logging
import traceback

import httpx
import pytest

from cgef_model.config import config_file, load_config
from cgef_model.errors import InputError, SourceError
from cgef_model.sources import api, api_client
from cgef_model.sources.api_client import ApiClient, ApiLimitError
from tests.dump_rows import HOST

KEY = "s3cret((Key))"
USUAL_GAP = api_client.REQUEST_GAP


def questions(count, in_one_second=1):
    moments = (divmod(id // in_one_second, 60) for id in range(count))
    return [
        {"Id": str(id), "PostTypeId": "1", "Title": "Why?", "CreationDate": f"2020-01-01T00:{minute:02}:{second:02}"}
        for id, (minute, second) in enumerate(moments, 1)
    ]


def all_ids():
    with ApiClient(HOST) as client:
        return {item["question_id"] for page in client.pages("questions", "activity") for item in page}


@pytest.mark.parametrize(("count", "in_one_second"), [(2800, 1), (620, 250), (200, 100)])
def test_paging_passes_page_25_and_crowded_seconds(serve, count, in_one_second):
    serve([questions(count, in_one_second)])
    assert all_ids() == set(range(1, count + 1))


def test_the_request_rate_stays_under_the_limit(serve, monkeypatch):
    monkeypatch.setattr(api_client, "REQUEST_GAP", USUAL_GAP)
    serve([questions(1)], per_second=30)
    with ApiClient(HOST) as client:
        assert len(client.by_ids("questions/{}", range(1, 3300))) == 1
        assert client.requests == 33


def test_a_backoff_binds_the_next_run_too(serve):
    server, notes = serve([questions(5)]), []
    server.faults[1] = "backoff"
    all_ids()
    with ApiClient(HOST, notes.append) as client:
        assert len(list(client.pages("questions", "activity"))) == 1
    assert len(server.log) == 2
    assert "waiting" in notes[0]


def test_lasting_throttling_is_a_limit_not_a_failure(serve):
    serve([questions(5)]).faults = dict.fromkeys(range(1, 9), "throttle")
    with pytest.raises(ApiLimitError, match="throttle_violation"):
        all_ids()


def test_an_unknown_site_is_not_retried(serve):
    server = serve([[]], site="other.example")
    with pytest.raises(SourceError, match="No site found"):
        all_ids()
    assert len(server.log) == 1


def test_an_address_that_is_no_url_names_the_setting(monkeypatch):
    monkeypatch.setenv("CGEF_API_URL", "off")
    with pytest.raises(SourceError, match="CGEF_API_URL"):
        all_ids()


@pytest.mark.parametrize("body", [b'{"items": [{"title": 5}]}', b'{"items": [7]}', b'{"items": [], "backoff": "x"}'])
def test_json_of_another_form_is_our_own_error(serve, body):
    serve([[]]).reply = lambda target: (200, body)
    with ApiClient(HOST) as client, pytest.raises(SourceError, match="not in the form"):
        list(api.active_threads(client, 0))


def test_the_key_comes_from_the_environment_before_the_file(serve, monkeypatch):
    config_file().write_text(f'\ufeffapi_key = "{KEY}"\r\n', "utf-8")
    server = serve([questions(1)], key=KEY)
    all_ids()
    assert server.quota == 9999
    assert KEY not in repr(load_config())
    monkeypatch.setenv("CGEF_API_KEY", " other\n")
    assert load_config().api_key == "other"


@pytest.mark.parametrize("fault", [None, "html", "drop"])
def test_the_key_is_in_no_error_or_log(serve, monkeypatch, caplog, fault):
    monkeypatch.setenv("CGEF_API_KEY", KEY)
    server = serve([[]], key="another")
    server.faults = dict.fromkeys(range(1, 9), fault)
    with caplog.at_level(logging.DEBUG), pytest.raises(SourceError) as refusal:
        all_ids()
    assert server.log[0][1]["key"] == KEY
    assert "s3cret" not in "".join(traceback.format_exception(refusal.value)) + caplog.text


@pytest.mark.parametrize("text", [f"api_key = {KEY}", "s3cret = 'x'", "[s3cret]\n[s3cret]", "api_key = 5"])
def test_a_bad_config_file_is_named_but_never_quoted(text):
    config_file().write_text(text)
    with pytest.raises(InputError, match=r"config\.toml") as refusal:
        load_config()
    assert "s3cret" not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize("query", ["questions?page=26&", "questions?pagesize=101&", f"users/{'1;' * 100}1?"])
def test_the_test_server_does_enforce_limits(serve, query):
    server = serve([questions(1)])
    assert httpx.get(f"{server.url}/{query}site={HOST}").status_code == 400
    assert server.violations.pop()
