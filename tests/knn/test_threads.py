"""Sharing work among cores changes no answer, and leaves nothing behind."""

import multiprocessing
import threading
import time

import pytest
from joblib import Parallel, delayed
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_info

from knnlab import KNNRegressor
from knnlab.knn import threads
from tests.knn.tables import table


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_a_joblib_worker_starts_no_threads_of_its_own(backend):
    assert Parallel(2, backend=backend)(delayed(threads.cores)() for _ in range(2)) == [1, 1]


def test_searches_side_by_side_agree_and_leave_the_thread_settings_alone():
    X, y, _, queries = table("normal", 2000, 12, queries=1500)
    before = threadpool_info()
    model = KNNRegressor().fit(X, y)
    answers = Parallel(3, prefer="threads")(delayed(model.predict)(queries) for _ in range(6))
    assert_array_equal(answers, [model.predict(queries)] * 6)
    assert threadpool_info() == before


def test_shared_work_comes_back_in_order_and_shares_no_further():
    def work(block):
        time.sleep(0.002)
        return block, threads.cores()

    assert threads.run_all(work, range(20)) == [(block, 1) for block in range(20)]


def test_a_helper_that_starts_late_leaves_the_thread_settings_alone(monkeypatch):
    limit = threads.blas().limit

    def slow_limit(limits):
        time.sleep(0.05 * (threading.current_thread() is not threading.main_thread()))
        return limit(limits=limits)

    before = threadpool_info()
    monkeypatch.setattr(threads.blas(), "limit", slow_limit)
    threads._helpers.dismiss()
    threads.run_all(abs, [1, 2])
    time.sleep(0.15)
    assert threadpool_info() == before


def test_an_interrupt_stops_the_work_and_frees_the_cores():
    before, begun = threads.cores(), []

    def work(block):
        begun.append(block)
        if threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        time.sleep(0.02)

    with pytest.raises(KeyboardInterrupt):
        threads.run_all(work, range(1000))
    count = len(begun)
    time.sleep(0.1)
    assert len(begun) == count < 1000
    assert threads.cores() == before


@pytest.mark.parametrize("bad", [0, 1, 2])
def test_an_error_in_any_block_stops_the_rest(bad):
    begun = []

    def work(block):
        begun.append(block)
        time.sleep(0.01)
        return 1 / (block - bad)

    with pytest.raises(ZeroDivisionError):
        threads.run_all(work, range(500))
    assert len(begun) < 250


def count_workers():
    def work(_):
        time.sleep(0.02)
        return threading.get_ident()

    return len(set(threads.run_all(work, range(8))))


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")  # pytest has threads too
def test_a_forked_process_gets_helpers_of_its_own():
    shared = count_workers() > 1
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert not any(thread.name.startswith("knnlab") for thread in threading.enumerate())
        assert (pool.apply_async(count_workers).get(timeout=30) > 1) == shared
