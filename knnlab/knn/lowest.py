"""Pick the lowest scores by sorting whole numbers, several times faster than `argsort` can.

Each score's position is written over its last binary digits, which can only round the score down.
Read as integers, positive floats keep their order, and negative ones come first.
"""

import numpy as np

# In longer rows, the positions would take too many of a float32's digits.
LONGEST_IN_FLOAT32 = 2**13


def lowest(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return where each row's `count` lowest scores lie, and the values of those and the next.

    Values may be rounded down a little, so close scores may swap. `scores` is overwritten.
    """
    n = scores.shape[1]
    if (count + 1) * (600 + n) < 7 * n:  # So few are wanted that it is quicker to look for each.
        return _one_by_one(scores, count)
    if n > LONGEST_IN_FLOAT32:
        scores = scores.astype(float, copy=False)
    digits = (1 << (n - 1).bit_length()) - 1
    keys = as_integers(scores)
    keys &= ~digits
    keys |= np.arange(n, dtype=keys.dtype)
    if n > 256:
        keys.partition(count, axis=1)
        keys = keys[:, : count + 1].copy()
    keys.sort(axis=1)
    places = np.bitwise_and(keys[:, :count], digits, dtype=int)
    return places, (keys[:, : count + 1] & ~digits).view(scores.dtype)


def _one_by_one(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    rows = np.arange(len(scores))
    places = np.empty((len(scores), count + 1), int)
    values = np.empty(places.shape, scores.dtype)
    for i in range(count + 1):
        places[:, i] = best = scores.argmin(axis=1)
        values[:, i], scores[rows, best] = scores[rows, best], np.inf
    return places[:, :count], values


def rounding_down(n: int, precision: np.dtype) -> float:
    """The largest factor by which `lowest` can shrink a score, in rows of n."""
    step = np.finfo(float if n > LONGEST_IN_FLOAT32 else precision).eps
    return 1 + 2 ** (n - 1).bit_length() * float(step)


def as_integers(scores: np.ndarray) -> np.ndarray:
    """The same binary digits, read as whole numbers."""
    return scores.view(f"i{scores.itemsize}")
