"""Keep every core busy with work that is mostly NumPy, which releases the interpreter's lock."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Other = TypeVar("Other")

_MOST_THREADS = 4  # more only queue for the lock
_WORTH_A_THREAD = 100_000  # rows
_ONE_OF_MANY = "in-parallel"  # these threads already fill the cores, and more would only add memory


def side_by_side(rows: int, one: Callable[[], Result], other: Callable[[], Other]) -> tuple[Result, Other]:
    """Both results, computed at the same time if the work has enough rows to repay a thread."""
    if rows < _WORTH_A_THREAD or threading.current_thread().name.startswith(_ONE_OF_MANY):
        return one(), other()
    with ThreadPoolExecutor(1) as pool:
        pending = pool.submit(other)
        return one(), pending.result()


def for_each(rows: int, work: Callable[[Item], None], items: Sequence[Item]) -> None:
    """Do the work on every item, half of them on either side."""
    side_by_side(rows, lambda: list(map(work, items[::2])), lambda: list(map(work, items[1::2])))


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result, None, None]:
    """`map`, in order, never more than a few results ahead. `items` is read in the caller's thread."""
    from threadpoolctl import threadpool_limits

    threads = min(_MOST_THREADS, os.cpu_count() or 1)
    pending: deque[Future[Result]] = deque()
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads, _ONE_OF_MANY) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
