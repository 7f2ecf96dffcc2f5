"""Quick scores for many pairs of query and point at once.

A score is about the distance raised to `power`. `Shortlist` says how far out it can be.
"""

import numpy as np
from scipy.spatial.distance import cdist

from knnlab.knn.distances import Metric
from knnlab.knn.threads import by_rows


class ProductScores:
    """Squared Euclidean distances from one matrix product, since |q - x|² = -2 q·x + |x|² + |q|².

    That is very fast, above all in float32, but it subtracts large numbers to get a small one.
    Rounding can move a score by up to `error` × (|x|² + |q|²). So that much is taken off in
    advance.
    """

    power = 2

    def __init__(self, points: np.ndarray, metric: Metric, precision: type) -> None:
        n, p = len(points), metric.dimensions
        limits: np.finfo = np.finfo(precision)
        # A sum of p + 2 products is out by at most (p + 2) × eps / 2 of the sizes of its terms,
        # which here add up to at most 2 (|x|² + |q|²). The rest covers rounding the inputs.
        self.error = (1.5 * p + 8) * float(limits.eps)
        self.growth = 1 + 8 * self.error if self.error < 0.1 else 1e6
        self.least, self.most = float(limits.tiny) * (p + 2), float(limits.max) / 16
        self.table: np.ndarray = np.empty((n, p + 2), precision)  # each row is x, |x|², 1

        def fill(rows: slice) -> bool:
            into = self.table[rows]
            into[:, p + 1] = 1
            return bool(self._write(metric.locate(points[rows]), into[:, :p], into[:, p]).all())

        self.fits = all(by_rows(fill, points))

    def prepare(self, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Write the queries as `between` needs them. Also return the doubt in their scores."""
        p = queries.shape[1]
        asks = np.empty((len(queries), p + 2), self.table.dtype)  # each row is -2q, 1, |q|²
        fits = self._write(queries, asks[:, :p], asks[:, p + 1]) & self.fits
        asks[:, :p] *= -2
        asks[:, p] = 1
        # Numbers too small for the precision are lost. If any were too large, promise nothing.
        return asks, np.where(fits, self.least, np.inf)

    def between(self, asks: np.ndarray, rows: slice) -> np.ndarray:
        """The score of each query (down) with each of these rows of the table (across)."""
        return asks @ self.table[rows].T

    def excess(self, asks: np.ndarray) -> np.ndarray:
        """With `growth`, how far a squared distance can be above its score.

        The gap is at most 2 × `error` × (|x|² + |q|²), and |x|² ≤ 2 |q|² + 2 |q - x|².
        """
        return self.growth * (7 * self.error * asks[:, -1].astype(float) + 3 * self.least)

    def _write(self, rows: np.ndarray, values: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """Store the rows and their squared lengths. Say which were not too large to store."""
        lengths = np.einsum("ij,ij->i", rows, rows) * (1 - self.error)
        fits = lengths < self.most
        if not fits.all():
            rows, lengths = rows * fits[:, None], lengths * fits
        values[:], squares[:] = rows, lengths
        return fits


class ManhattanScores:
    """Manhattan distances, measured one by one in float64, as no matrix product gives them."""

    power, growth = 1, 1.0

    def __init__(self, points: np.ndarray, metric: Metric) -> None:
        self.table = metric.locate(points)

    def prepare(self, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return queries, np.zeros(len(queries))

    def between(self, asks: np.ndarray, rows: slice) -> np.ndarray:
        return cdist(asks, self.table[rows], "cityblock")

    def excess(self, asks: np.ndarray) -> np.ndarray:
        """None is needed. A little keeps a sieve's floor clear of its list, even at distance 0."""
        return 1e-11 * np.abs(asks).sum(axis=1) + 1e-140


Scores = ProductScores | ManhattanScores


def fit_scores(points: np.ndarray, metric: Metric, fine: bool) -> Scores:
    """`fine` scores take twice as long, and suit points too close for float32 to tell apart."""
    if metric.manhattan:
        return ManhattanScores(points, metric)
    return ProductScores(points, metric, np.float64 if fine else np.float32)
