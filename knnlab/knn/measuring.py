"""Measure shortlisted points with care, from the raw values, and put each list in order."""

from collections.abc import Iterator

import numpy as np

from knnlab.knn.distances import Metric
from knnlab.knn.memory import Memory, Neighbours
from knnlab.knn.threads import chunks

# A block of lists holds about this many neighbours, which bounds the memory in use.
BLOCK = 2**17


def like_with_like(
    lists: np.ndarray, known: np.ndarray, k: int, blank: int, most: int
) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    """Deal the lists into blocks of at `most` so many, that need about the same work.

    The first `known` points on each list need no measuring. For each block, yield its positions,
    its lists without needless blanks, and how many points they can all skip.
    """
    settled, rest = (known == k).nonzero()[0], (known < k).nonzero()[0]
    groups = [(settled, k), (rest, lists.shape[1])]
    if len(rest) * lists.shape[1] > 4000 and lists[:, -1].max() == blank:
        lengths = (lists[rest] < blank).sum(axis=1)
        doublings = np.log2(lengths / (lengths.min() + 2)).round().clip(min=0)
        alike = [doublings == each for each in np.unique(doublings)]
        groups[1:] = [(rest[some], lengths[some].max()) for some in alike]
    for members, width in groups:
        for block in chunks(len(members), min(BLOCK // width, most)):
            some = members[block]
            yield some, lists[some, :width], known[some].min()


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
    if skip == width:
        return memory.recall(which, distances, points)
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
