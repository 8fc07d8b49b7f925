"""A throwaway copy of a site, to train on part of its facts while its own model and notes stay untouched."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from cgef_model.errors import StoreError
from cgef_model.progress import Progress, silent
from cgef_model.records import Answer, Comment, Duplicate, Question, Record, User
from cgef_model.store.facts import Facts
from cgef_model.store.lock import writing
from cgef_model.store.model_folder import load_model
from cgef_model.store.site import Site
from cgef_model.store.vectors import TitleVectors
from cgef_model.store.writer import replace_facts

FOREVER = 2**62

_PAST_ANSWERS = "answers a JOIN questions q ON q.id = a.question_id WHERE max(a.created, q.created) < ?1"
_PAST = {
    Question: """
        SELECT id, created, asker_id, title, tags, score,
            (SELECT a.id FROM answers a WHERE a.id = accepted_answer_id AND a.created < ?1),
            CASE WHEN closed < ?1 THEN closed END, body
        FROM questions WHERE created < ?1""",
    Answer: f"SELECT a.id, a.question_id, a.created, a.user_id, a.score FROM {_PAST_ANSWERS}",
    # A last visit is as of the dump, so it would tell who was still around later.
    User: f"SELECT id, name, NULL FROM users WHERE id IN (SELECT a.user_id FROM {_PAST_ANSWERS})",
    Comment: "SELECT question_id, user_id, created FROM comments WHERE created < ?1",
    Duplicate: "SELECT question_id, original_id FROM duplicates JOIN questions ON id = question_id WHERE closed < ?1",
}


def records_before(facts: Facts, moment: int = FOREVER) -> Iterator[Record]:
    """The facts without anything that is known to have happened from `moment` on."""
    for kind, select in _PAST.items():
        yield from map(kind._make, facts.connection.execute(select, [moment]))  # type: ignore[attr-defined]


@contextmanager
def scratch_site(site: Site, *, keep_vectors: bool = True) -> Iterator[Site]:
    """An empty site inside `site`'s folder, with a copy of its title vectors. One evaluation at a time may have it.

    With `keep_vectors`, titles encoded meanwhile go back to the site's cache, even after a failure.
    """
    scratch = Site(site.name, site.folder / "evaluating")
    lock = FileLock(site.folder / "evaluate.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise StoreError(f"Another cgef is evaluating {site.name}. Try again when it has finished.") from None
    try:
        shutil.rmtree(scratch.folder, ignore_errors=True)  # a killed run's
        scratch.folder.mkdir()
        if (site.folder / "vectors").is_dir():
            shutil.copytree(site.folder / "vectors", scratch.folder / "vectors")
        yield scratch
    except OSError as error:
        raise StoreError(
            f"The evaluation could not use its files ({error}). The facts and model of {site.name} are untouched. "
            "Make room for a second copy of the site, then try again."
        ) from error
    finally:
        if keep_vectors:
            _hand_back_vectors(scratch, site)
        shutil.rmtree(scratch.folder, ignore_errors=True)
        lock.release()


def load_facts(scratch: Site, records: Iterable[Record], host: str | None = None) -> None:
    """Make these the scratch site's only facts. Its model, if it has one, stays."""
    replace_facts(scratch, records, host=host, replace=True)


def encode_titles(scratch: Site, facts: Facts, progress: Progress = silent) -> TitleVectors:
    """The vectors that the scratch site's model needs for `facts`, saved so that its finders need not encode them."""
    with writing(scratch):
        return load_model(scratch).encode_titles(scratch, facts, progress)


def _hand_back_vectors(scratch: Site, site: Site) -> None:
    with suppress(StoreError, OSError), writing(site):  # only a cache, so a busy site goes without
        for file in (scratch.folder / "vectors").glob("*.bin"):
            own = site.folder / "vectors" / file.name
            if not own.exists() or own.stat().st_size < file.stat().st_size:
                own.parent.mkdir(exist_ok=True)
                file.replace(own)
