"""The training rows as kNN remembers them, and the neighbours that it recalls.

Identical rows are stored once, as a *point* with a count. A survey of 100,000 people with four
yes-or-no questions has only 16 points, however many of its distances tie.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

# With fewer rows than this, looking for repeats takes longer than it saves.
WORTH_MERGING = 500


class Neighbours(NamedTuple):
    """The points near some queries: a row for each query, nearest first.

    It holds the k nearest rows and all that tie with the k-th, and may hold more. A short list
    ends in blanks, which are further away than its points and have a count of 0. After a rough
    search, points that are surely among the k nearest come first, at a stand-in distance of 0.
    """

    queries: np.ndarray  # which queries these are, by position
    distances: np.ndarray
    points: np.ndarray
    counts: np.ndarray  # how many rows each point stands for
    responses: np.ndarray  # the mean response of those rows, or the class they share

    def select(self, which: np.ndarray) -> "Neighbours":
        """Keep only some of the queries."""
        return Neighbours(*(part[which] for part in self))

    def reorder(self, order: np.ndarray) -> "Neighbours":
        """Take the given places of each list."""
        flat = order + self.points.shape[1] * np.arange(len(order))[:, None]
        return Neighbours(self.queries, *(part.take(flat) for part in self[1:]))


class Memory:
    """The training rows X, merged into points. `y` holds floats, or integer class codes."""

    def __init__(self, X: np.ndarray, y: np.ndarray) -> None:
        self.y = y
        classify = y.dtype.kind != "f"
        merged = find_repeats(X, y if classify else None) if len(X) >= WORTH_MERGING else None
        self.merged = merged is not None
        if merged is None:
            self.points, self.point_of_row = X, np.arange(len(X))
            self.counts, self.responses = np.ones(len(X), dtype=int), y
            self.fewest_copies = self.most_copies = 1
            return
        examples, self.point_of_row = merged
        self.points = X.take(examples, axis=0)
        self.counts = np.bincount(self.point_of_row)
        self.fewest_copies, self.most_copies = int(self.counts.min()), int(self.counts.max())
        self.responses = (
            y[examples] if classify else np.bincount(self.point_of_row, y) / self.counts
        )

    def recall(self, queries: np.ndarray, distances: np.ndarray, points: np.ndarray) -> Neighbours:
        """Attach the points' counts and responses."""
        counts = self.counts.take(points) if self.merged else np.ones(points.shape, int)
        return Neighbours(queries, distances, points, counts, self.responses.take(points))

    def without_own_row(self, near: Neighbours) -> Neighbours:
        """For leave-one-out, where query i is training row i: forget that one row."""
        own = (near.points == self.point_of_row[near.queries, None]) & (near.counts > 0)
        counts, responses = near.counts - own, near.responses
        if self.y.dtype.kind == "f":
            others = counts[own]
            total = responses[own] * (others + 1) - self.y[near.queries]
            responses = responses.copy()
            responses[own] = total / np.maximum(others, 1)
        return near._replace(counts=counts, responses=responses)

    @cached_property
    def values_repeat(self) -> bool:
        """Do the first and last columns repeat a value in a sample? If not, ties are rare."""
        some = self.points[:: len(self.points) // 48 + 1, [0, -1]].T.tolist()
        return all(len(set(column)) < len(column) for column in some)

    @cached_property
    def members(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows listed point by point, each point's in row order, and where each starts."""
        return self.point_of_row.argsort(kind="stable"), self.counts.cumsum() - self.counts


def find_repeats(X: np.ndarray, classes: np.ndarray | None) -> tuple[np.ndarray, np.ndarray] | None:
    """Return one row for each point and the point of each row, or None if that gains little.

    Sorting by an arbitrary blend of the columns brings identical rows together. If it misses a
    pair, nothing is lost but time: the two points tie like any others.
    """
    if X.shape[1] > 40 and _few_repeats(_blend(X[:, :16], classes)):
        return None  # Rows that differ in their first columns need no further look.
    blend = _blend(X, classes)
    if _few_repeats(blend):
        return None
    order = blend.argsort()
    suspects = np.flatnonzero(np.diff(blend[order]) == 0)
    before, after = order[suspects], order[suspects + 1]
    same = (X.take(before, axis=0) == X.take(after, axis=0)).all(axis=1)
    if classes is not None:
        same &= classes[before] == classes[after]
    new = np.ones(len(X), dtype=bool)
    new[suspects + 1] = ~same
    point_of_row = np.empty(len(X), dtype=int)
    point_of_row[order] = new.cumsum() - 1
    return order[new], point_of_row


def _blend(X: np.ndarray, classes: np.ndarray | None) -> np.ndarray:
    blend = np.einsum("ij,j->i", X, np.sin(np.arange(1, X.shape[1] + 1) ** 2))
    return blend if classes is None else blend + classes


def _few_repeats(values: np.ndarray) -> bool:
    """Do few of the values repeat, and none of them often?"""
    ordered = np.sort(values)
    repeats = int(np.count_nonzero(ordered[1:] == ordered[:-1]))
    return repeats < 8 or (repeats < 0.15 * len(values) and not (ordered[8:] == ordered[:-8]).any())
