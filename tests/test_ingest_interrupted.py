"""Whatever stops an ingest, and whenever, the site goes on giving the suggestions that it gave before."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from cgef_model.demo import DEMO_QUESTION
from cgef_model.demo.dump import write_dump
from cgef_model.demo.story import Story
from cgef_model.errors import StoreError
from cgef_model.ingest import ingest
from cgef_model.ranking.finder import Finder
from cgef_model.records import Answer, Question
from cgef_model.results import Query
from cgef_model.sites import site_info
from cgef_model.store.notes import Notes

resource = pytest.importorskip("resource", reason="kills and file size limits need a POSIX system")

NEW_TITLES = 6

KILLED_INGEST = """
import os, signal, sys
from cgef_model.ingest import ingest
from cgef_model.store import vectors, writer

dump, name, stage = sys.argv[1:]

def progress(step):
    if step.stage == stage and step.done > 0:
        os.kill(os.getpid(), signal.SIGKILL)

def publishing(target, status, remaining, total):
    if stage == "Publishing" and remaining < total / 2:
        os.kill(os.getpid(), signal.SIGKILL)

vectors._SAVE_EVERY, writer._PAGES_PER_STEP, writer._give_up_if_busy = 2, 1, publishing
ingest(dump, name=name, progress=progress)
"""


@pytest.fixture
def site(demo_site):
    Notes(demo_site).mute(suggestions(demo_site).experts[0].expert.user_id, "The first choice")
    return demo_site


@pytest.fixture(scope="module")
def newer(tmp_path_factory):
    """The demo's next dump, with a newcomer who answers questions like the one we ask."""
    records = list(Story().records())
    end = max(record.created for record in records if isinstance(record, Question | Answer))
    for n in range(NEW_TITLES):
        id = 500_000 + 2 * n
        records.append(Question(id, end + n, None, f"{DEMO_QUESTION} (try {n})", "sourdough", 1, id + 1, None, None))
        records.append(Answer(id + 1, id, end + 100 + n, 777, 5))
    return write_dump(records, tmp_path_factory.mktemp("newer"))


def suggestions(site):
    with Finder(site) as finder:
        return finder.suggest(Query(DEMO_QUESTION, as_of=2**32))


def kill_in(stage, dump, site):
    done = subprocess.run([sys.executable, "-c", KILLED_INGEST, dump, site.name, stage], capture_output=True, text=True)
    assert done.returncode == -signal.SIGKILL, done.stderr


@pytest.mark.parametrize(
    ("stage", "left_to_encode"), [("Reading", 6), ("Storing", 6), ("Encoding", 4), ("Publishing", 0)]
)
def test_a_kill_leaves_the_old_suggestions_and_finished_vectors(site, newer, stage, left_to_encode):
    before = suggestions(site)
    kill_in(stage, newer, site)
    assert suggestions(site) == before
    assert (site.folder / "staging").exists()
    assert ingest(newer, name=site.name, train=False).newly_encoded == left_to_encode
    assert not (site.folder / "staging").exists()
    assert suggestions(site) != before


def test_a_kill_in_training_leaves_the_old_model_and_the_work_done(site, tmp_path):
    before, dump = suggestions(site), write_dump(Story().records(), tmp_path)
    kill_in("Training", dump, site)
    assert suggestions(site) == before
    again = ingest(dump, name=site.name, train=False)
    assert (again.already_read, again.newly_encoded) == (True, 0)
    assert not (site.folder / "training").exists()


@pytest.mark.parametrize("stage", ["Reading", "Storing", "Encoding"])
def test_ctrl_c_leaves_the_old_suggestions_and_no_litter(site, newer, stage):
    def progress(step):
        if step.stage == stage:
            raise KeyboardInterrupt

    before, files = suggestions(site), set(site.folder.rglob("*"))
    with pytest.raises(KeyboardInterrupt):
        ingest(newer, name=site.name, progress=progress)
    assert set(site.folder.rglob("*")) - files <= {site.folder / "write.lock"}
    assert suggestions(site) == before


@contextmanager
def disk():
    """Gives a function after which no file may grow past 2 kB, which programs see as they see a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    try:
        yield lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2048, limits[1]))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("moment", [("Reading", 100), ("Storing", 0), ("Encoding", 0), ("Encoding", NEW_TITLES)])
def test_a_full_disk_is_named_and_the_site_still_serves_on_it(site, newer, moment):
    before = suggestions(site)
    with disk() as fill:
        with pytest.raises(StoreError, match="Free some disk space"):
            ingest(newer, name=site.name, progress=lambda step: (step.stage, step.done) == moment and fill())
        assert suggestions(site) == before
    assert not (site.folder / "staging").exists()
    ingest(newer, name=site.name, train=False)
    assert suggestions(site) != before


def test_readers_carry_on_during_a_write(site, newer, monkeypatch):
    before, seen = suggestions(site), {}

    def read(stage):
        if stage not in seen:
            with ThreadPoolExecutor() as elsewhere:
                seen[stage] = elsewhere.submit(suggestions, site).result()

    monkeypatch.setattr("cgef_model.store.writer._PAGES_PER_STEP", 8)
    monkeypatch.setattr("cgef_model.store.writer._give_up_if_busy", lambda *state: read("Publishing"))
    with Finder(site) as open_all_along:
        ingest(newer, name=site.name, train=False, progress=lambda step: read(step.stage))
        assert open_all_along.suggest(Query(DEMO_QUESTION, as_of=2**32)) == before
    assert seen == dict.fromkeys(["Reading", "Storing", "Encoding", "Publishing"], before)
    assert suggestions(site) != before


@pytest.mark.parametrize("part", ["model.json", "encoder.onnx"])
def test_a_damaged_model_does_not_stand_in_the_way_of_new_facts(site, newer, part):
    questions = site_info(site).questions
    next(site.folder.rglob(part)).write_text("{")
    summary = ingest(newer, name=site.name, train=False)
    assert summary.info.questions == questions + NEW_TITLES
    assert any("cgef train" in notice for notice in summary.notices)
