"""Shortlist by the order of the points, which is quickest when there are few columns."""

import numpy as np
from scipy.spatial import cKDTree

from knnlab.knn.distances import Metric
from knnlab.knn.lowest import lowest, rounding_down
from knnlab.knn.shortlist import Shortlist


class Line:
    """With one column, sort the points. A query's neighbours are then a run of them."""

    def __init__(self, points: np.ndarray, metric: Metric) -> None:
        values = metric.locate(points)[:, 0]
        self.order = values.argsort()
        self.values = values[self.order]
        self.middles = np.empty(0)

    def shortlist(self, queries: np.ndarray, width: int) -> Shortlist:
        span, x = width + 1, queries[:, 0]
        # The best run moves one place up when the query passes half-way between the point that
        # it would lose and the point that it would gain.
        middles = self.middles
        if len(middles) != len(self.values) - span:
            middles = self.middles = (self.values[:-span] + self.values[span:]) / 2
        start, rising = np.empty(len(x), int), x.argsort()  # Sorted values are found much faster.
        start[rising] = middles.searchsorted(x[rising])
        gaps = self.values.take(start + np.arange(span)[:, None]) - x
        places, gaps = lowest(np.abs(gaps.T, order="C"), width)
        points = self.order.take(start[:, None] + places)
        return Shortlist(points, gaps, growth=rounding_down(span, gaps.dtype))


class Tree:
    """A k-d tree, which skips whole boxes of points. It is quickest with few columns."""

    def __init__(self, points: np.ndarray, metric: Metric) -> None:
        leaf = 32 if points.size < 50_000 else 64  # how many points the smallest boxes hold
        self.tree = cKDTree(metric.locate(points), leaf, balanced_tree=False, compact_nodes=False)
        self.power = 1 if metric.manhattan else 2

    def shortlist(self, queries: np.ndarray, width: int) -> Shortlist:
        distances, points = self.tree.query(queries, width + 1, p=self.power)
        return Shortlist(points[:, :-1], distances)
