"""Fit and predict on tables of many shapes: some chosen, and some drawn at random."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from statistics import geometric_mean

import numpy as np
from sklearn.neighbors import KNeighborsRegressor

from benchmarks import peers
from benchmarks.jobs import draw, fit_predict
from benchmarks.timing import Rows, beside, duration, race, require
from knnlab import KNNRegressor

# Rows, queries, columns, k, and how the columns are drawn.
SHAPES = [
    (200, 40_000, 2, 16, "normal"),
    (100_000, 20_000, 5, 16, "normal"),
    (20_000, 5_000, 10, 16, "normal"),
    (20_000, 5_000, 30, 16, "normal"),
    (50_000, 2_000, 100, 16, "normal"),
    (20_000, 2_000, 784, 16, "normal"),
    (5_000, 5_000, 1, 5, "normal"),
    (300_000, 30_000, 3, 1, "uniform"),
    (30_000, 3_000, 7, 50, "uniform"),
    (100_000, 10_000, 12, 10, "correlated"),
    (1_500, 1_500, 64, 5, "uniform"),
    (8_000, 8_000, 20, 100, "clustered"),
    (5_000, 1_000, 300, 3, "correlated"),
    (3_000, 700, 2, 7, "normal"),
    (2_500, 600, 130, 5, "normal"),
]

# Tune the search on shapes from another seed, so that these stay a fair test.
SEED, SAMPLE = 2027, 100


def contest(n: int, queries: int, p: int, k: int, kind: str, seconds: float = 4) -> list[float]:
    """The times of knnlab, scikit-learn and, from 10 columns, faiss."""
    X, y = draw(n + queries, p, kind)
    # knnlab standardises as it always does. The peers are handed columns already scaled.
    X /= X[:n].std(axis=0, ddof=1)
    job = X[:n], y[:n], X[n:]
    models = [KNNRegressor(k), KNeighborsRegressor(k), *[peers.Faiss(k)] * (p >= 10)]
    times, answers = race(*(partial(fit_predict, m, *job) for m in models), seconds=seconds)
    require(np.allclose(answers[0], answers[1]), f"scikit-learn, {p} columns")
    require(np.isclose(answers[0], answers[-1]).mean() > 0.95, f"faiss, {p} columns")
    return times


def shapes() -> Rows:
    """Fit and predict"""
    yield ["Rows, queries, columns", "k", "Data", "knnlab", "scikit-learn", "faiss"]
    gains = []
    for n, queries, p, k, kind in SHAPES:
        ours, *others = contest(n, queries, p, k, kind)
        gains.append(others[0] / ours)
        rivals = [beside(time, ours) for time in others]
        yield [f"{n:,}, {queries:,}, {p}", str(k), kind, duration(ours), *rivals, ""][:6]
    yield ["Geometric mean", "", "", "", f"{geometric_mean(gains):.1f}×", ""]


def random_shapes() -> Iterator[tuple[int, int, int, int, str]]:
    """Sizes spread evenly on a log scale, less those that would take the peers many seconds."""
    rng = np.random.default_rng(SEED)
    while True:
        sizes = np.exp(rng.uniform(np.log([200, 200, 1, 1]), np.log([200_000, 40_000, 800, 100])))
        n, queries, p, k = sizes.astype(int).tolist()
        kind = str(rng.choice(["normal", "uniform", "correlated", "clustered"]))
        if max(n, queries) * p <= 1e7 and (p <= 6 or n * queries * (20 + p) <= 1e10):
            yield n, queries, p, k, kind


def sampled() -> Rows:
    """Fit and predict on shapes drawn at random"""
    yield ["Peer", "Its time", "Shapes", "Geometric mean", "Least", "Shapes that miss the goal"]
    results = [contest(*shape, seconds=2) for shape in islice(random_shapes(), SAMPLE)]
    spans = {"under 10 ms": (0, 0.01), "10 to 100 ms": (0.01, 0.1), "over 100 ms": (0.1, np.inf)}
    for place, peer, goal in [(1, "scikit-learn", 1.5), (2, "faiss", 1 / 1.3)]:
        pairs = [(times[place], times[0]) for times in results if len(times) > place]
        for span, (low, high) in {**spans, "any": (0, np.inf)}.items():
            if gains := [theirs / ours for theirs, ours in pairs if low <= theirs < high]:
                ratios = f"{geometric_mean(gains):.2f}×", f"{min(gains):.2f}×"
                yield [peer, span, str(len(gains)), *ratios, str(sum(g < goal for g in gains))]
