"""Extra processes give the same fits as this one, and one that fails changes nothing."""

import subprocess

import pytest

from cgef_model import Finder
from cgef_model.progress import silent
from cgef_model.records import Answer
from cgef_model.routing import fit_processes
from cgef_model.routing.fit_processes import fits_of
from cgef_model.routing.question_lookup import query_of
from cgef_model.store.writer import updating


def plain(found):
    return [(each.user_rows.tolist(), each.edges.tolist()) for each in found]


@pytest.fixture
def started(monkeypatch):
    """From here on, forty questions take two extra processes, which are listed."""
    processes, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: processes.append(popen(*a, **k)) or processes[-1])
    monkeypatch.setattr(fit_processes, "_QUESTIONS_A_PROCESS", 20)
    monkeypatch.setattr(fit_processes.os, "cpu_count", lambda: 4)
    return processes


@pytest.mark.parametrize("event", ["nothing", "a kill", "new facts"])
def test_the_fits_are_those_of_one_process(demo_site, request, monkeypatch, event):
    with Finder(demo_site) as finder:
        questions = list(finder.facts.questions(finder.history.question_ids[-40:]).values())
        queries = [query_of(each) for each in questions]
        alone = fits_of(finder, queries, None, silent)
        if event == "new facts":
            with updating(demo_site) as update:
                update.upsert([Answer(900_000, questions[0].id, finder.history.end + 1, 101, 5)])
        started, rank_all, ranked_here = request.getfixturevalue("started"), finder.rank_all, []
        monkeypatch.setattr(finder, "rank_all", lambda *a, **k: (ranked_here.append(1) or r for r in rank_all(*a, **k)))

        def let_them_end():
            for process in started:
                if event == "a kill":
                    process.kill()
                process.wait()

        shared = fits_of(finder, queries, None, silent, let_them_end)
    assert plain(shared) == plain(alone)
    for ours, theirs in zip(shared, alone, strict=True):
        assert ours.strength == pytest.approx(theirs.strength, rel=1e-5)
    assert len(started) == 2
    assert (len(ranked_here) == len(queries)) == (event != "nothing")


def test_an_interruption_stops_the_extra_processes(demo_site, started):
    def interrupt():
        raise KeyboardInterrupt

    with Finder(demo_site) as finder, pytest.raises(KeyboardInterrupt):
        questions = finder.facts.questions(finder.history.question_ids[-40:]).values()
        fits_of(finder, [query_of(each) for each in questions], None, silent, interrupt)
    assert [process.returncode is not None for process in started] == [True, True]
