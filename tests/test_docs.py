import re
from pathlib import Path

import cgef_model
from cgef_tui.cli.main import MODULES, load_command
from tests import command_reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LIBRARY = (ROOT / "docs" / "library.md").read_text("utf-8")


def test_the_command_reference_is_current():
    written = command_reference.PAGE.read_text("utf-8")
    assert written == command_reference.reference(), "run: python tests/command_reference.py"


def test_links_between_pages_lead_somewhere():
    targets = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    ]
    assert [target for target in targets if not target.exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_commands_in_the_docs_use_real_options():
    calls = [
        (page.name, name, option)
        for page in PAGES
        for name, rest in re.findall(r"(?:^|`|&& |\$ )cgef ([a-z]+)([^`\n#&|]*)", page.read_text("utf-8"), re.MULTILINE)
        if name in MODULES
        for option in re.findall(r" (--[a-z-]+)", rest)
    ]
    known = {name: {"--help", *(flag for each in load_command(name).params for flag in each.opts)} for name in MODULES}
    assert calls
    assert [call for call in calls if call[2] not in known[call[1]]] == []


def test_every_public_name_loads_and_is_documented():
    assert sorted(cgef_model._HOMES) == sorted(cgef_model.__all__)
    assert all(callable(getattr(cgef_model, name)) for name in cgef_model.__all__)
    assert [name for name in cgef_model.__all__ if f"`{name}" not in LIBRARY] == []


def test_the_library_example_runs(demo_site, capsys):
    exec(re.search(r"```python\n(.*?)```", LIBRARY, re.DOTALL)[1], {})
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) > 3
    assert " > " in lines[-1]
