"""Measure shortlisted points with care, from the raw values, and put each list in order."""

from collections.abc import Iterator

import numpy as np

from knnlab.knn.distances import Metric
from knnlab.knn.memory import Memory, Neighbours
from knnlab.knn.threads import chunks

# A block of lists holds about this many neighbours, which bounds the memory in use.
BLOCK = 2**17


def similar_lengths(
    points: np.ndarray, blank: int, most: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Deal the lists into blocks of at `most` so many. Yield each block's positions and lists.

    Lists of about the same length go together, so that little work is spent on blanks.
    """
    groups = [(np.arange(len(points)), points.shape[1])]
    if points.size > 4000 and points[:, -1].max() == blank:
        lengths = (points < blank).sum(axis=1)
        doublings = np.log2(lengths / (lengths.min() + 2)).round().clip(min=0)
        members = [np.flatnonzero(doublings == each) for each in np.unique(doublings)]
        groups = [(some, lengths[some].max()) for some in members]
    for some, width in groups:
        for block in chunks(len(some), min(BLOCK // width, most)):
            yield some[block], points[some[block], :width]


def measure(
    memory: Memory,
    metric: Metric,
    queries: np.ndarray,
    which: np.ndarray,
    points: np.ndarray,
    skip: int = 0,
) -> Neighbours:
    """Turn the lists of the queries at positions `which` into neighbours.

    The first `skip` points on each list are not measured, and are put at distance 0.
    """
    count, width = points.shape
    distances = np.zeros((count, width))
    for block in chunks(count, BLOCK // ((width - skip) * queries.shape[1])):
        rows = memory.points.take(points[block, skip:], axis=0, mode="clip")
        distances[block, skip:] = metric.between(rows, queries.take(which[block], axis=0))

    blanks = np.divmod(np.flatnonzero(points == len(memory.points)), width)
    # Blanks go beyond every real distance, and no two in a list tie.
    distances[blanks], points[blanks] = (1 + distances.max()) * (2 + blanks[1] / width), 0
    _nearest_first(distances[:, skip:], points[:, skip:])
    near = memory.recall(which, distances, points)
    near.counts[blanks] = 0
    return near


def _nearest_first(distances: np.ndarray, points: np.ndarray) -> None:
    """Sort each list by distance and then by point, so that every method gives the same list."""
    untidy = np.flatnonzero((distances[:, 1:] <= distances[:, :-1]).any(axis=1))
    if len(untidy):
        some = distances[untidy]
        order = some.argsort(axis=1)
        some.sort(axis=1)
        # One whole number holds the rank of the distance in its top half, and the point below.
        keys = points[untidy[:, None], order].astype(np.int64, copy=False)
        keys[:, 1:] += (some[:, 1:] > some[:, :-1]).cumsum(axis=1) << 32
        keys.sort(axis=1)
        distances[untidy], points[untidy] = some, keys & (2**32 - 1)
