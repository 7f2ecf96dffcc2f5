"""Shortlist by scoring points in bulk: all at once if they are few, or else a batch at a time."""

from contextlib import nullcontext

import numpy as np

from knnlab.knn.boxes import Boxes
from knnlab.knn.distances import Metric
from knnlab.knn.hits import Hits
from knnlab.knn.lowest import lowest, rounding_down
from knnlab.knn.scores import fit_scores
from knnlab.knn.shortlist import Shortlist
from knnlab.knn.threads import chunks, one_core

# This many scores at a time stay in the processor's cache.
PAIRS = 2**19
SMALLEST_BATCH = 1536

# Once it has freed one large array, Linux's C library keeps freed memory for the next batch.
# Until then it hands it back to the system every time, and a search takes up to half as long again.
np.empty(2**21)


class Scan:
    """Scores every point, and keeps the lowest."""

    def __init__(self, points: np.ndarray, metric: Metric, fine: bool = False) -> None:
        self.scores = fit_scores(points, metric, fine)

    def shortlist(self, queries: np.ndarray, width: int) -> Shortlist:
        scores = self.scores
        asks, doubt = scores.prepare(queries)
        # A small product stays on one core without being told.
        with one_core() if len(asks) * scores.table.size > 5e5 else nullcontext():
            found = [
                lowest(scores.between(asks[block], slice(None)), width)
                for block in chunks(len(asks), PAIRS // len(scores.table))
            ]
        points, values = map(np.concatenate, zip(*found, strict=True))
        growth = scores.growth * rounding_down(len(scores.table), values.dtype)
        return Shortlist(points, values, scores.power, doubt, growth, scores.excess(asks))


class Sieve:
    """Scores one batch of points after another, and keeps only those that beat the best so far.

    If the batches are boxes, a query starts in the nearest, and skips all that are too far away.
    A list runs on past `width` to take in ties.
    """

    def __init__(self, points: np.ndarray, metric: Metric, boxed: bool, fine: bool = False) -> None:
        self.boxes = Boxes(metric.locate(points), int(7 * len(points) ** 0.5)) if boxed else None
        ordered = points.take(self.boxes.order, axis=0) if self.boxes else points
        self.scores = fit_scores(ordered, metric, fine)

    def shortlist(self, queries: np.ndarray, width: int) -> Shortlist:
        scores, n = self.scores, len(self.scores.table)
        asks, doubt = scores.prepare(queries)
        excess = scores.excess(asks)
        hits = Hits(n, width, scores.growth * 1.0001, (1.1 * excess).astype(asks.dtype))

        def sift(who: np.ndarray, batch: slice, first: bool = False) -> None:
            for some in chunks(len(who), max(PAIRS // (batch.stop - batch.start), 32)):
                found = scores.between(asks.take(who[some], axis=0), batch)
                if first:
                    hits.begin(who[some], found)
                hits.add(who[some], batch.start, found)

        with one_core(), np.errstate():
            np.setbufsize(256)  # NumPy then compares rows of scores where they lie, with no copy.
            batches, gaps = self._batches(queries, width)
            # Each query's nearest batch sets its limit. Then it visits those within that limit.
            home = gaps.argmin(axis=0)
            for i in np.unique(home):
                sift((home == i).nonzero()[0], batches[i], first=True)
            gaps[home, np.arange(len(home))] = np.inf
            for i in np.flatnonzero((gaps < hits.limit).any(axis=1)):
                sift((gaps[i] < hits.limit).nonzero()[0], batches[i])
        points, values = hits.lists()
        if self.boxes:
            points = np.where(points < n, self.boxes.order.take(points, mode="clip"), n)
        growth = scores.growth * hits.rounding_down
        return Shortlist(points, values, scores.power, doubt, growth, excess)

    def _batches(self, queries: np.ndarray, width: int) -> tuple[list[slice], np.ndarray]:
        """Cut the table into runs of `width` rows or more. Give each query's gap to each run."""
        if self.boxes and np.diff(self.boxes.edges).min() >= width:
            edges = self.boxes.edges
            return list(map(slice, edges, edges[1:])), self.boxes.gaps(queries, self.scores.power)
        size = max(PAIRS // len(queries), SMALLEST_BATCH, 64 * width)
        batches = chunks(len(self.scores.table), size)
        return batches, np.zeros((len(batches), len(queries)))
