"""Fixtures for every test: a data folder of its own, the trained demo site, and the real dumps where they exist."""

import os
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from cgef_model import Site
from cgef_model.demo import DEMO_SITE, ingest_demo
from cgef_tui.cli.main import app


@pytest.fixture(scope="session")
def new_home(tmp_path_factory):
    """Makes a CGEF_HOME with no sites. All share their exported encoders, since an export takes seconds.

    CGEF_TEST_ENCODERS names a folder that keeps them between runs.
    """
    encoders = Path(os.environ.get("CGEF_TEST_ENCODERS") or tmp_path_factory.mktemp("encoders")).resolve()
    encoders.mkdir(parents=True, exist_ok=True)

    def make():
        folder = tmp_path_factory.mktemp("home")
        (folder / "encoders").symlink_to(encoders, target_is_directory=True)
        return folder

    return make


@pytest.fixture(autouse=True)
def home(new_home, monkeypatch):
    """A CGEF_HOME for this test alone, none of the developer's own settings, and no way to the real services."""
    for name in list(os.environ):
        if name in ("FORCE_COLOR", "NO_COLOR", "COLUMNS") or (name.startswith("CGEF_") and "_TEST_" not in name):
            monkeypatch.delenv(name)
    folder = new_home()
    monkeypatch.setenv("CGEF_HOME", str(folder))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    monkeypatch.setenv("CGEF_API_URL", "off")
    monkeypatch.setenv("CGEF_ARCHIVE_URL", "off")
    return folder


@pytest.fixture(scope="session")
def trained_demo(new_home):
    """The demo site, trained once with the default encoder. Only read it; `demo_site` is a copy to write to.

    CGEF_TEST_DEMO names the folder of a demo site that is already trained, to skip the training.
    """
    if ready := os.environ.get("CGEF_TEST_DEMO"):
        return Site(DEMO_SITE, shutil.copytree(ready, new_home() / "sites" / DEMO_SITE))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CGEF_HOME", str(new_home()))
        ingest_demo()
        return Site.named(DEMO_SITE)


@pytest.fixture
def demo_site(trained_demo, home):
    """A copy of the trained demo, as the only site in this test's CGEF_HOME."""
    site = Site.named(DEMO_SITE)
    shutil.copytree(trained_demo.folder, site.folder)
    return site


@pytest.fixture
def cgef():
    """Run a command in this process: `cgef("info", "--json").stdout`. A traceback fails the test."""

    def invoke(*arguments, input=None):
        return CliRunner().invoke(app, [str(each) for each in arguments], input=input, catch_exceptions=False)

    return invoke


@pytest.fixture(scope="session")
def shared():
    """The folder whose data/ holds real dumps: CGEF_TEST_SHARED, or `shared` beside the checkout."""
    folder = Path(os.environ.get("CGEF_TEST_SHARED") or Path(__file__).parents[2] / "shared")
    if not (folder / "data").is_dir():
        pytest.skip(f"needs real Stack Exchange dumps under {folder / 'data'}")
    return folder
