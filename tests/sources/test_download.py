import random
import threading
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cgef_model.errors import SourceError
from cgef_model.sources import download as downloading
from cgef_model.sources.archive_copy import archive_offer
from cgef_model.sources.download import discard_download, download

DATA = random.Random(0).randbytes(100_000)


class Files(BaseHTTPRequestHandler):
    """Serves `server.data` at any path. Each reply breaks off after the next of `server.breaks` bytes."""

    def do_GET(self):
        server, wanted = self.server, self.headers.get("Range")
        if self.path.startswith("/moved"):
            return self.answer(302, {"Location": "/elsewhere"}, b"")
        if not (wanted and server.ranges and self.headers.get("If-Range") in (None, server.extra.get("ETag"))):
            return self.answer(server.status, server.extra, server.data)
        start, size = int(wanted[6:-1]), len(server.data)
        if start >= size:
            return self.answer(416, {"Content-Range": f"bytes */{size}"}, b"")
        self.answer(206, server.extra | {"Content-Range": f"bytes {start}-{size - 1}/{size}"}, server.data[start:])

    def answer(self, status, headers, body):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        sent = body[: self.server.breaks.pop(0)] if self.server.breaks else body
        self.server.sent += len(sent)
        self.end_headers()
        self.wfile.write(sent)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(downloading, "RETRY_WAITS", (0,))
    with HTTPServer(("127.0.0.1", 0), Files) as files:
        vars(files).update(data=DATA, status=200, extra={"ETag": '"1"'}, ranges=True, breaks=[], sent=0)
        files.base = f"http://127.0.0.1:{files.server_port}"
        files.url = f"{files.base}/beer.stackexchange.com.7z?token=s3cret"
        threading.Thread(target=files.serve_forever, args=(0.01,), daemon=True).start()
        yield files
        files.shutdown()


def break_off(server):
    server.breaks = [60_000, 0]
    with pytest.raises(SourceError, match="same command to go on") as refusal:
        download(server.url)
    assert "s3cret" not in str(refusal.value)


def test_a_download_keeps_its_name_reports_progress_and_can_be_discarded(server, home):
    steps = []
    file = download(server.url.replace("/beer", "/moved/beer"), steps.append)
    assert (file.name, file.read_bytes()) == ("beer.stackexchange.com.7z", DATA)
    assert (steps[0].done, steps[-1].done, steps[-1].total) == (0, len(DATA), len(DATA))
    discard_download(file)
    assert not list((home / "downloads").iterdir())


def test_breaks_are_retried_for_as_long_as_it_gets_further(server):
    server.breaks = [15_000] * 6
    assert download(server.url).read_bytes() == DATA
    assert server.sent < len(DATA) + 10


@pytest.mark.parametrize("version", [{"ETag": '"1"'}, {}])
def test_the_next_run_resumes_and_a_finished_file_is_not_fetched_again(server, version):
    server.extra = version
    break_off(server)
    assert download(server.url).read_bytes() == download(server.url).read_bytes() == DATA
    assert server.sent < len(DATA) + 10


@pytest.mark.parametrize(
    "change",
    [{"data": DATA[::-1], "extra": {"ETag": '"2"'}}, {"data": DATA[5:]}, {"data": DATA[:900]}, {"ranges": False}],
    ids=["version", "size", "much smaller", "no ranges"],
)
def test_two_versions_are_never_joined(server, change):
    break_off(server)
    vars(server).update(change)
    assert download(server.url).read_bytes() == server.data


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"status": 404}, "no such file"),
        ({"status": 403}, "needs a login"),
        ({"extra": {"Content-Type": "text/html; charset=utf-8"}}, "a web page"),
        ({"extra": {"Content-Length": 1 << 40}}, "larger than any dump"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(server, home, change, message):
    vars(server).update(change, data=b"x")
    with pytest.raises(SourceError, match=message):
        download(server.url)
    assert not list((home / "downloads").iterdir())


@pytest.mark.parametrize("path", ["/..%2F..%2F..%2Fx.7z", "/%2E%2E", "/", "/a%5C..%5Cb%00"])
def test_a_name_cannot_leave_the_download_folder(server, home, path):
    assert download(server.base + path).resolve().parents[2] == home / "downloads"


def test_discarding_spares_the_users_own_files(tmp_path):
    file = tmp_path / "a" / "file" / "dump.7z"
    file.parent.mkdir(parents=True)
    file.touch()
    discard_download(file)
    assert file.exists()


@pytest.mark.parametrize(
    ("text", "file"),
    [
        ("Beer", "beer.stackexchange.com.7z"),
        ("https://beer.stackexchange.com/", "beer.stackexchange.com.7z"),
        ("meta.chess", "chess.meta.stackexchange.com.7z"),
        ("superuser", "superuser.com.7z"),
        ("mathoverflow", "mathoverflow.net.7z"),
        ("meta.askubuntu.com", "meta.askubuntu.com.7z"),
    ],
)
def test_a_sites_name_gets_an_offer_with_its_age(tmp_path, monkeypatch, text, file):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CGEF_ARCHIVE_URL", "mirror/")
    offer = archive_offer(text, today=date(2026, 6, 1))
    assert offer.url == f"mirror/{file}"
    assert "April 2024, 26 months ago" in offer.description


@pytest.mark.parametrize(
    "text",
    [
        "beer.7z",
        "beer.stackexchange.com.7",
        "beer.stackexchange.com7z",
        "./beer",
        "beer/",
        "Posts",
        "travl",
        "chess",
        "",
    ],
)
def test_a_mistyped_file_name_gets_no_offer(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "travel").mkdir()
    (tmp_path / "chess.7z").touch()
    assert archive_offer(text) is None


def test_a_name_is_downloaded_only_when_agreed(server, cgef, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CGEF_ARCHIVE_URL", server.base)
    assert "April 2024" in cgef("ingest", "beer", "--no-train").stderr
    assert "no file" in cgef("ingest", "beer.7z", "--no-train", "--yes").stderr
    assert server.sent == 0
    assert "beer.stackexchange.com.7z" in cgef("ingest", "beer", "--no-train", "--yes").stderr  # not a real archive
    assert server.sent == len(DATA)
