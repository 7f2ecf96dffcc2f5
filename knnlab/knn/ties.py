"""What happens when distances tie, and when votes do.

Each array has a row for each query. Along it lie that query's neighbours, nearest first, and
`counts` says how many identical training rows each neighbour stands for.
"""

from collections.abc import Iterable

import numpy as np

TOLERANCE = 1e-9


def tied_with(value: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and the highest number that count as equal to `value`."""
    return value * (1 - TOLERANCE), value * (1 + TOLERANCE)


def kth_distance(distances: np.ndarray, counts: np.ndarray, k: int) -> np.ndarray:
    """The distance to each query's k-th nearest row, as a column."""
    if counts.shape[1] >= k and (counts[:, :k] == 1).all():
        return distances[:, k - 1, None]
    place = (counts.cumsum(axis=1) >= k).argmax(axis=1)
    return distances[np.arange(len(place)), place, None]


def tied_share(k: int | np.ndarray, nearer: np.ndarray, tied: np.ndarray, rule: str) -> np.ndarray:
    """What each tied row counts for: an equal part of the places left, or a whole place."""
    return (k - nearer) / tied if rule == "share" else np.ones(tied.shape)


def places(distances: np.ndarray, counts: np.ndarray, k: int, rule: str) -> np.ndarray:
    """How many of the k places each neighbour gets.

    Every row is compared with the k-th and with no other, so ties never chain.

    >>> places(np.array([[1.0, 2, 2, 3]]), np.array([[1, 1, 1, 1]]), k=2, rule="share")
    array([[1. , 0.5, 0.5, 0. ]])
    """
    if counts.sum() == int(k) * len(counts):  # There is a place for every row.
        return counts.astype(float)
    low, high = tied_with(kth_distance(distances, counts, k))
    nearer = counts * (distances < low)
    tied = counts * (distances <= high) - nearer
    share = tied_share(k, nearer.sum(axis=1), tied.sum(axis=1), rule)
    return nearer + tied * share[:, None]


def earliest(distances: np.ndarray, rows: np.ndarray, k: int) -> np.ndarray:
    """The rule "first": where the k neighbours lie, if earlier rows take the places left."""
    low, high = tied_with(distances[:, k - 1, None])
    queue = np.where(distances < low, -1, np.where(distances <= high, rows, np.inf))
    return queue.argsort(axis=1, kind="stable")[:, :k]


def leaders(votes: np.ndarray) -> np.ndarray:
    """Mark the classes that have the most votes."""
    return votes >= tied_with(votes.max(axis=-1, keepdims=True))[0]


def break_tie(running: np.ndarray, costs: Iterable[np.ndarray]) -> np.ndarray:
    """Of the classes still running, keep the cheapest by each cost in turn, then take the first."""
    for cost in costs:
        cost = np.where(running, cost, np.inf)
        running = cost <= tied_with(cost.min(axis=-1, keepdims=True))[1]
    return running.argmax(axis=-1)
