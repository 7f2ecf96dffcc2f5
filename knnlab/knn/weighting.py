"""How much say each neighbour has."""

from functools import reduce

import numpy as np

from knnlab.knn.memory import Neighbours


def closeness(near: Neighbours, weights: str) -> np.ndarray | float:
    """The weight of one row at each neighbour's distance."""
    if weights == "uniform":
        return 1
    if weights == "similarity":
        return 1 / (1 + near.distances**2)
    # 1 / 0 is infinite, so where there are exact matches they take all the weight.
    exact = near.distances == 0
    matched = (exact & (near.counts > 0)).any(axis=1, keepdims=True)
    return np.where(matched, exact, 1 / np.where(exact, np.inf, near.distances))


def total(values: np.ndarray) -> np.ndarray:
    """Add along each list in order, so that zeros at its end cannot change even the last digit."""
    many = len(values) > 200  # The same sums either way, but this decides which is quicker.
    return reduce(np.add, values.T) if many else values.cumsum(axis=1)[:, -1]
