"""Pick the lowest scores by sorting whole numbers, several times faster than `argsort` can.

Each score's position is written over its last binary digits, which can only round the score down.
Read as integers, positive floats keep their order, and negative ones come first.
"""

import numpy as np


def lowest(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the places of the `count` lowest scores in each row, and the `count + 1` lowest.

    They come lowest first, but for `rounding_down`. The given scores are overwritten.
    """
    n = scores.shape[1]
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


def rounding_down(n: int, precision: np.dtype) -> float:
    """The largest factor by which `lowest` can shrink a score, in rows of n."""
    return 1 + 2 ** (n - 1).bit_length() * float(np.finfo(precision).eps)


def as_integers(scores: np.ndarray) -> np.ndarray:
    """The same binary digits, read as whole numbers."""
    return scores.view(f"i{scores.itemsize}")
