from contextlib import ExitStack

import pytest

from cgef_model.ingest import ingest
from cgef_model.sources import api_client
from tests.api_server import ApiServer
from tests.dump_rows import HOST, write_tables


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch, tmp_path):
    monkeypatch.setattr(api_client, "REQUEST_GAP", 0)
    monkeypatch.setattr(api_client, "RETRY_WAITS", (0, 0))
    monkeypatch.setattr("cgef_model.config.platformdirs.user_config_dir", lambda name: str(tmp_path))


@pytest.fixture
def serve(monkeypatch):
    """Start an API on these tables, and point cgef at it. Breaking one of its limits fails the test."""
    servers = []
    with ExitStack() as stack:

        def start(tables, **options):
            servers.append(stack.enter_context(ApiServer(*tables, **{"site": HOST, "per_second": None} | options)))
            monkeypatch.setenv("CGEF_API_URL", servers[-1].url)
            return servers[-1]

        yield start
    assert [server.violations for server in servers] == [[]] * len(servers)


@pytest.fixture
def stored(tmp_path_factory):
    """Ingest tables as a site, without training."""

    def store(tables, name="made-up", **options):
        folder = write_tables(tables, tmp_path_factory.mktemp("dump") / "dump")
        return ingest(folder, name=name, train=False, **{"host": HOST} | options).site

    return store
