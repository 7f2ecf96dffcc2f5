"""A quick method may list the wrong points, but no point that it leaves off is under its floor."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from knnlab import KNNRegressor
from knnlab.knn import hits, planning, screens
from knnlab.knn.boxes import Boxes
from knnlab.knn.lowest import lowest, rounding_down
from knnlab.knn.planning import Job, Plan
from tests.knn import oracle
from tests.knn.tables import KINDS, table


@pytest.fixture(autouse=True)
def skip_measuring_in_small_jobs_too(monkeypatch):
    monkeypatch.setattr(planning, "WORTH_SKIPPING", 0)


def shortlist(X, queries, plan, k=1, **space):
    """Return the lists, their floors, how many points go unmeasured, and every true distance."""
    search = KNNRegressor(**space).fit(X, np.zeros(len(X)))._search
    true = oracle.distances(search.memory.points, queries, **space)
    job = Job(queries, search.memory, search.metric, k, rough=True)
    return *search._shortlist(job, np.arange(len(queries)), plan), true


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("method", ["line", "tree", "scan", "sieve", "boxes"])
def test_a_floor_holds_and_an_unmeasured_point_has_a_whole_place(monkeypatch, kind, metric, method):
    monkeypatch.setattr(screens, "PAIRS", 2**12)
    monkeypatch.setattr(screens, "SMALLEST_BATCH", 60)
    monkeypatch.setattr(hits, "ROOM_FOR_TIES", 4)
    for seed, (p, width) in enumerate([(2, 1), (4, 3), (5, 7), (11, 30), (3, 150)]):
        X, _, _, queries = table(kind, 1500, 1 if method == "line" else p, 40, seed)
        X = X[X[:, 0].argsort()]  # Each batch is then nearer than the last, for some queries.
        k, plan = width // 2 + 1, Plan(method, width)
        *found, true = shortlist(X, queries, plan, k, scale=None, metric=metric)
        n = true.shape[1]
        for points, floor, known, distances in zip(*found, true, strict=True):
            points = points[points < n]
            assert len(set(points)) == len(points) >= min(width, n)
            assert (np.delete(distances, points) >= floor).all()
            if known:
                assert (oracle.places(distances, k, "share")[points[:known]] == 1).all()


@pytest.mark.parametrize("method", ["line", "tree", "scan", "sieve", "boxes"])
@pytest.mark.parametrize("n", [3000, 20_000])
def test_on_easy_data_the_first_list_is_right_and_its_floor_shows_it(method, n):
    X, _, _, queries = table("normal", n, 1 if method == "line" else 4, 100)
    lists, floors, known, true = shortlist(X, queries, Plan(method, 12), 10, scale=None)
    for points, distances in zip(lists, true, strict=True):
        assert set(distances.argsort()[:10]) <= set(points)
    assert (floors > np.sort(true)[:, 9]).all()
    assert np.mean(known == 10) > 0.9


@pytest.mark.parametrize("method", ["sieve", "boxes"])
def test_a_sieve_takes_in_every_tie_at_the_first_try(method):
    X, _, _, queries = table("binary", 5000, 18, 50)
    lists, floors, _, true = shortlist(X, queries, Plan(method, 10), scale=None)
    tenth = np.sort(true)[:, 9]
    assert_array_equal((lists < true.shape[1]).sum(axis=1), (true <= tenth[:, None]).sum(axis=1))
    assert (floors > tenth).all()


@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize(("n", "count"), [(5, 4), (640, 1), (640, 9), (8192, 17), (8193, 200)])
def test_lowest_rounds_down_by_no_more_than_it_says(precision, n, count):
    scores = (1 + np.random.default_rng(0).random((40, n))).astype(precision)
    places, values = lowest(scores.copy(), count)
    for true in np.sort(scores)[:, : count + 1], np.take_along_axis(scores, places, 1):
        found = values[:, : true.shape[1]].astype(float)
        assert (found <= true).all()
        assert (true <= found * rounding_down(n, scores.dtype)).all()
    assert all(len(set(row)) == count for row in places)


@pytest.mark.parametrize("kind", KINDS)
def test_boxes_hold_every_point_once_and_none_is_nearer_than_its_box(kind):
    X, _, _, queries = table(kind, 900, 4)
    boxes = Boxes(X, 50)
    sizes = np.diff(boxes.edges)
    assert_array_equal(np.sort(boxes.order), np.arange(900))
    assert 12 <= sizes.min() <= sizes.max() <= 50
    true = oracle.distances(X[boxes.order], queries, scale=None, metric="manhattan")
    assert (true * (1 + 1e-12) >= boxes.gaps(queries, 1).repeat(sizes, axis=0).T).all()
