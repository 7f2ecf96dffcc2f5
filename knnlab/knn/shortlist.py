"""What a quick method knows about the points near some queries."""

from typing import NamedTuple

import numpy as np


class Shortlist(NamedTuple):
    """A row of points for each query, with quick scores that bound their distances.

    A score is about the distance raised to `power`. For every point on a list,

        score - doubt  ≤  distance ** power  ≤  score × growth + excess.

    Counting negative scores as 0, they never fall along a row. There is one more score than there
    are points, and the left-hand bound holds with that last score for every point off the list.
    A short list is filled up with *blanks*, which are numbered one past the last point.
    """

    points: np.ndarray
    scores: np.ndarray
    power: int = 1
    doubt: np.ndarray | float = 0
    growth: float = 1
    excess: np.ndarray | float = 0

    def at_least(self, place: int) -> np.ndarray:
        """A distance that no point is under, except those before this place on each list.

        At the last place, -1, this is the *floor*.
        """
        return np.maximum(self.scores[:, place] - self.doubt, 0, dtype=float) ** (1 / self.power)

    def count_under(self, distances: np.ndarray, k: int) -> np.ndarray:
        """How many of the first k points on each list are surely under its distance."""
        limit = (np.maximum(distances, 0) ** self.power - self.excess) / self.growth
        counts = np.full(len(limit), k)
        some = np.flatnonzero((self.scores[:, k - 1] >= limit) | (limit <= 0))
        counts[some] = (self.scores[some, :k].clip(min=0) < limit[some, None]).sum(axis=1)
        return counts
