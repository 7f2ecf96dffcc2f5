"""Quick ways to shortlist the points near a query when there are few columns.

Each returns `width` points for every query, and a *floor*: a distance that no point left off the
list can be under. The list may be a little wrong, but the floor never is.
"""

import numpy as np
from scipy.spatial import cKDTree

from knnlab.knn.distances import Metric
from knnlab.knn.lowest import lowest


class Line:
    """With one column, sort the points. A query's neighbours are then a run of them."""

    def __init__(self, points: np.ndarray, metric: Metric) -> None:
        values = metric.locate(points)[:, 0]
        self.order = values.argsort()
        self.values = values[self.order]
        self.middles: dict[int, np.ndarray] = {}

    def shortlist(self, queries: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
        span, x = width + 1, queries[:, 0]
        # The best run moves one place up when the query passes half-way between the point that
        # it would lose and the point that it would gain.
        if span not in self.middles:
            self.middles[span] = (self.values[:-span] + self.values[span:]) / 2
        start, rising = np.empty(len(x), int), x.argsort()  # Sorted values are found much faster.
        start[rising] = self.middles[span].searchsorted(x[rising])
        gaps = self.values.take(start + np.arange(span)[:, None]) - x
        places, floor = lowest(np.abs(gaps.T, order="C"), width)
        return self.order.take(start[:, None] + places), floor


class Tree:
    """A k-d tree, which skips whole boxes of points. It is quickest with few columns."""

    def __init__(self, points: np.ndarray, metric: Metric) -> None:
        leaf = min(max(20 * metric.dimensions - 20, 20), 48) if len(points) < 100_000 else 64
        self.tree = cKDTree(metric.locate(points), leaf, balanced_tree=False, compact_nodes=False)
        self.power = 1 if metric.manhattan else 2

    def shortlist(self, queries: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
        distances, points = self.tree.query(queries, width + 1, p=self.power)
        return points[:, :-1], distances[:, -1]
