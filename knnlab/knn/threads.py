"""Share blocks of work among the cores that are ours to use."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np
from joblib import cpu_count
from joblib.parallel import get_active_backend
from threadpoolctl import ThreadpoolController

from knnlab.progress import progress

_sharing = threading.Event()  # set while `run_all` has every core busy


def cores() -> int:
    """One inside a worker, ours or someone else's. Otherwise as many as NumPy itself may use."""
    if not _in_charge() or get_active_backend()[0].nesting_level:
        return 1
    return min([_cpus(), *(library.num_threads for library in blas().lib_controllers)])


def chunks(n: int, size: int) -> list[slice]:
    """Cut n items into equal runs of at most `size`, or of one if `size` is less."""
    count = -(-n // max(size, 1))
    return [slice(n * i // count, n * (i + 1) // count) for i in range(count)]


def run_all(
    work: Callable[[Any], Any], blocks: Sequence, label: str = "", worth_sharing: bool = True
) -> list:
    """Return `work(block)` for each block. NumPy and SciPy let threads run side by side.

    With a `label`, long work shows a progress bar.

    This uses plain threads because joblib looks for results only every 10 ms, and most searches
    are over by then.
    """
    turns = progress(blocks, label) if label else blocks
    if len(blocks) == 1 or not worth_sharing or (threads := cores()) == 1:
        return [work(block) for block in turns]
    offers: list[Future] = []
    # Each thread keeps one core busy, so it must start no more, even for its matrix products.
    with one_core():
        try:
            _sharing.set()
            offers.extend(_helpers(threads - 1).submit(work, block) for block in blocks)
            # This thread works too, on every block that no helper has begun.
            mine = [work(b) if offers[i].cancel() else None for i, b in enumerate(turns)]
            return [mine[i] if o.cancelled() else o.result() for i, o in enumerate(offers)]
        finally:
            _sharing.clear()
            wait([offer for offer in offers if not offer.cancel()])  # after an error or interrupt


def by_rows(work: Callable[[slice], Any], table: np.ndarray) -> list:
    """Return `work(rows)` for runs of the table's rows that are short enough to stay in cache."""
    runs = chunks(len(table), 2**17 // table.shape[1])
    return run_all(work, runs, worth_sharing=table.size > 1e6)


def one_core() -> AbstractContextManager:
    """Keep matrix products to one core. Only the main thread may change such a shared setting."""
    return blas().limit(limits=1) if _in_charge() else nullcontext()


def _in_charge() -> bool:
    return threading.current_thread() is threading.main_thread() and not _sharing.is_set()


@cache
def blas() -> ThreadpoolController:
    """The libraries that multiply NumPy's matrices, whose threads can be counted and limited."""
    return ThreadpoolController().select(user_api="blas")


@cache
def _helpers(count: int) -> ThreadPoolExecutor:
    """Threads that wait for work, since starting one takes longer than many a search."""
    pool, everyone = ThreadPoolExecutor(count, "knnlab"), threading.Barrier(count)

    def settle(_: int) -> None:
        # Some builds of NumPy keep this limit for each thread, and others for the whole process.
        # So every helper sets it now, while the caller's `one_core` is there to lift it again.
        blas().limit(limits=1)
        everyone.wait()

    list(pool.map(settle, range(count)))
    return pool


if hasattr(os, "register_at_fork"):  # A forked process has none of its parent's threads.
    os.register_at_fork(after_in_child=_helpers.cache_clear)


@cache
def _cpus() -> int:
    return cpu_count()
