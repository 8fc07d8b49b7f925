"""Find who fits each of many questions, on several cores. Threads alone gain little, as they queue for Python's lock.

This process works from the front of the list, and extra ones from the back, until they meet. So an extra process that
is slow, dies, or finds the site changed costs nothing but time.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from threading import Thread

from cgef_model.progress import Progress, Step
from cgef_model.ranking.finder import Finder
from cgef_model.results import Query
from cgef_model.routing.fit import Fits, SubjectMatch
from cgef_model.routing.presence import has_left
from cgef_model.store.site import Site

CANDIDATES = 40  # a question, which keeps the assignment sparse
_QUESTIONS_A_PROCESS = 250  # fewer do not repay its start
_MOST_EXTRA = 3  # each holds the site in memory


@dataclass(frozen=True)
class Task:
    site: Site
    snapshot: object
    active_within: float | None
    queries: list[tuple[int, Query]]  # each with its place in the whole list


def fits_of(
    finder: Finder,
    queries: Sequence[Query],
    active_within: float | None,
    progress: Progress,
    meanwhile: Callable[[], object] = lambda: None,
) -> list[Fits]:
    """In the order of `queries`. `meanwhile` is other work for this process, done once the extra ones have started."""
    found: dict[int, Fits] = {}
    numbered = list(enumerate(queries))
    extra = min(_MOST_EXTRA, (os.cpu_count() or 1) - 1, len(queries) // _QUESTIONS_A_PROCESS)
    progress(Step("Ranking", 0, len(queries)))
    with ExitStack() as processes:
        for offset in range(extra):
            task = Task(finder.site, _snapshot(finder), active_within, numbered[-1 - offset :: -extra])
            with suppress(OSError):
                processes.enter_context(_extra_process(task, found))
        meanwhile()
        for place, fits in _fits(finder, (each for each in numbered if each[0] not in found), active_within):
            found[place] = fits
            if len(found) == len(queries):
                break
            progress(Step("Ranking", len(found), len(queries)))
    progress(Step("Ranking", len(queries), len(queries)))
    return [found[place] for place in range(len(queries))]


def _fits(
    finder: Finder, numbered: Iterable[tuple[int, Query]], active_within: float | None
) -> Iterator[tuple[int, Fits]]:
    match, available = SubjectMatch(finder), ~has_left(finder.facts, finder.history)
    places: deque[int] = deque()

    def queries() -> Iterator[Query]:
        for place, query in numbered:
            places.append(place)
            yield query

    for ranking in finder.rank_all(queries(), active_within=active_within):
        yield places.popleft(), match.fits(ranking, available, CANDIDATES)


def _snapshot(finder: Finder) -> object:
    """Equal for finders with the same facts and model. The facts' summary holds a checksum of their arrays."""
    return finder.facts.meta, finder.model.card


@contextmanager
def _extra_process(task: Task, found: dict[int, Fits]) -> Iterator[None]:
    # -P keeps the working folder, which may hold anything, off the import path.
    command = (sys.executable, "-P", "-c", f"from {__name__} import serve; serve()")
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def listen() -> None:
        assert process.stdin and process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError), process.stdout:
            with process.stdin:
                pickle.dump(task, process.stdin)
            while True:
                found.setdefault(*pickle.load(process.stdout))

    listener = Thread(target=listen, daemon=True)
    listener.start()
    try:
        yield
    finally:
        process.kill()
        process.wait()
        listener.join()


def serve() -> None:
    """An extra process: one task in, and then a result out for each question."""
    results = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a library prints stays out of the results
    task: Task = pickle.load(sys.stdin.buffer)
    with Finder(task.site) as finder:
        if _snapshot(finder) == task.snapshot:
            for result in _fits(finder, task.queries, task.active_within):
                pickle.dump(result, results)
                results.flush()
