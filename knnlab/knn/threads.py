"""Share blocks of work among the cores that are ours to use."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, partial
from typing import Any

import numpy as np
from joblib import cpu_count
from joblib.parallel import get_active_backend
from threadpoolctl import ThreadpoolController

from knnlab.progress import progress


def cores() -> int:
    """How many threads to use: as many as NumPy may, or 1 if work is already being shared."""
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
    failed = False

    def attempt(block: Any) -> Any:
        nonlocal failed
        try:
            return None if failed else work(block)
        except BaseException:
            failed = True
            raise

    # Each thread keeps one core busy, so it must start no more, even for its matrix products.
    with one_core(), _helpers.hired(threads - 1) as pool:
        offers = [pool.submit(attempt, block) for block in blocks]
        # This thread works too, on every block that no helper has begun.
        mine = [attempt(block) if offers[i].cancel() else None for i, block in enumerate(turns)]
        return [mine[i] if offer.cancelled() else offer.result() for i, offer in enumerate(offers)]


def by_rows(work: Callable[[slice], Any], table: np.ndarray) -> list:
    """Return `work(rows)` for runs of the table's rows that are short enough to stay in cache."""
    runs = chunks(len(table), 2**17 // table.shape[1])
    return run_all(work, runs, worth_sharing=table.size > 1e6)


def one_core() -> AbstractContextManager:
    """Keep matrix products to one core. Only the main thread may change such a shared setting."""
    return blas().limit(limits=1) if _in_charge() else nullcontext()


def _in_charge() -> bool:
    main = threading.main_thread()  # It counts as finished while Python shuts down.
    return threading.current_thread() is main and main.is_alive() and not _helpers.busy


@cache
def blas() -> ThreadpoolController:
    """The libraries that multiply NumPy's matrices, whose threads can be counted and limited."""
    return ThreadpoolController().select(user_api="blas")


@cache
def _cpus() -> int:
    return cpu_count()


class _Helpers:
    """Threads that wait for work, since starting one takes longer than many a search."""

    def __init__(self) -> None:
        self.pool: ThreadPoolExecutor | None = None
        self.count, self.busy = 0, False

    @contextmanager
    def hired(self, count: int) -> Iterator[ThreadPoolExecutor]:
        if count != self.count:
            self.dismiss()
        try:
            self.busy = True
            if self.pool is None:
                self.pool, self.count = ThreadPoolExecutor(count, "knnlab"), count
                # Some builds of NumPy keep a limit for each thread, and others for the process.
                # So every helper sets it now, while the caller is there to lift it again.
                everyone = threading.Barrier(count, timeout=10)
                list(
                    self.pool.map(lambda _: (blas().limit(limits=1), everyone.wait()), range(count))
                )
            yield self.pool
        except BaseException:  # After an error or an interrupt, no work may go on unseen.
            self.busy = False
            self.dismiss()
            raise
        finally:
            self.busy = False

    def dismiss(self) -> None:
        """End the threads, unless they are at work."""
        if self.pool is not None and not self.busy:
            pool, self.pool = self.pool, None
            pool.shutdown(cancel_futures=True)


_helpers = _Helpers()
if hasattr(os, "register_at_fork"):  # Threads do not survive a fork, and Python warns of any.
    os.register_at_fork(
        before=_helpers.dismiss, after_in_child=partial(_Helpers.__init__, _helpers)
    )
