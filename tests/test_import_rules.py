"""Who may import what, in the source and in a fresh process."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

from cgef_model.demo import DEMO_QUESTION

ROOT = Path(__file__).parents[1]
TORCH_STACK = {"torch", "torch_geometric", "transformers"}
ONLY_UNDER = {
    **dict.fromkeys(TORCH_STACK, "cgef_model/training/"),
    "typer": "cgef_tui/cli/",
    "textual": "cgef_tui/app/",
    "rich": "cgef_tui/",
    "cgef_tui": "cgef_tui/",
}
WATCHER = """
import atexit, json, sys
sockets = []
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and sockets.append(event))
atexit.register(lambda: print(json.dumps([list(sys.modules), sockets]), file=sys.stderr))
"""


def loaded_by(code, *arguments):
    """The packages that a fresh process holds after this code, which must not touch the network."""
    done = subprocess.run([sys.executable, "-c", WATCHER + code, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    modules, sockets = json.loads(done.stderr.splitlines()[-1])
    assert not sockets
    return {name.partition(".")[0] for name in modules}


def loaded_by_command(*arguments):
    return loaded_by("from cgef_tui.cli.main import run; run()", *arguments)


@pytest.fixture(scope="module")
def sources():
    files = [*ROOT.glob("cgef_model/**/*.py"), *ROOT.glob("cgef_tui/**/*.py")]
    return {file.relative_to(ROOT).as_posix(): list(ast.walk(ast.parse(file.read_bytes()))) for file in files}


def packages_in(nodes):
    names = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return {name.partition(".")[0] for name in names}


@pytest.mark.parametrize("package", sorted(ONLY_UNDER))
def test_a_package_is_imported_only_by_its_own_layer(sources, package):
    importers = [file for file, nodes in sources.items() if package in packages_in(nodes)]
    assert importers
    assert [file for file in importers if not file.startswith(ONLY_UNDER[package])] == []


def test_the_library_never_prints(sources):
    printers = [file for file, nodes in sources.items() if any(getattr(node, "id", "") == "print" for node in nodes)]
    assert [file for file in printers if file.startswith("cgef_model/")] == []


def test_the_whole_public_api_loads_no_torch_and_no_interface():
    assert not loaded_by("from cgef_model import *") & {*TORCH_STACK, "typer", "textual", "cgef_tui"}


def test_help_loads_nothing_heavy():
    assert not loaded_by_command("--help") & {*TORCH_STACK, "numpy", "rich", "textual", "sqlite3", "httpx", "lxml"}


@pytest.mark.parametrize(("command", "unneeded"), [(["suggest"], set()), (["explain", "--json"], {"rich"})])
def test_a_whole_question_is_answered_offline_without_torch(demo_site, command, unneeded):
    loaded = loaded_by_command(*command, DEMO_QUESTION)
    assert "onnxruntime" in loaded
    assert not loaded & {*TORCH_STACK, *unneeded, "textual", "httpx", "lxml", "py7zr", "onnx", "huggingface_hub"}


def test_asking_leaves_no_telemetry_in_the_users_home(demo_site, tmp_path, monkeypatch):
    """ONNX Runtime uploads from native code, which the watch on sockets cannot see. Its device id and queue show."""
    for name in "ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    loaded_by_command("suggest", DEMO_QUESTION)
    assert list(tmp_path.rglob("*")) == []
