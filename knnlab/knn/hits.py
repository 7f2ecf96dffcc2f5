"""The best points that a sieve has met so far, for each of a block of queries."""

import numpy as np

from knnlab.knn.lowest import as_integers

# A list may run on this far past its width, to take in the points that tie with its last.
ROOM_FOR_TIES = 256


class Hits:
    """Keeps every point that scores under its query's `limit`, and lowers the limit as it learns.

    The limit stays just above the `width`-th lowest score so far: that score times `growth`,
    plus the query's `excess`. No point that has been left out scores under the limit.

    As in `lowest`, a hit is one whole number, whose binary digits hold the query, the leading
    digits of the score, and the point. One sort then puts every list in order.
    """

    def __init__(self, n: int, width: int, growth: float, excess: np.ndarray) -> None:
        self.n, self.width, self.growth, self.excess = n, width, growth, excess
        self.limit = np.zeros_like(excess)
        self.query_digits, self.point_mask = len(excess).bit_length(), 2 ** n.bit_length() - 1
        self.rounding_down = 1 + 2.0 ** (self.query_digits + n.bit_length() - 52)
        self.heads = np.arange(len(excess)) << (63 - self.query_digits)
        self.keys = np.empty(0, np.int64)
        self.unsorted: list[tuple] = []
        self.waiting = 0

    def begin(self, who: np.ndarray, scores: np.ndarray) -> None:
        """Set these queries' limits from their first scores, of which each has `width` or more."""
        last = np.partition(as_integers(scores), self.width - 1, axis=1)[:, self.width - 1]
        self.limit[who] = self._just_above(last.view(scores.dtype), who)

    def add(self, who: np.ndarray, start: int, scores: np.ndarray) -> None:
        """Sift the scores of these queries (down) with the points from `start` on (across)."""
        places = (scores < self.limit.take(who)[:, None]).ravel().nonzero()[0]
        rows = places // scores.shape[1]
        self.unsorted.append(
            (who.take(rows), scores.take(places), places - rows * scores.shape[1] + start)
        )
        self.waiting += len(places)
        if self.waiting > 3 * len(self.heads) * self.width + len(self.keys) // 4:
            self._tidy()

    def _tidy(self) -> np.ndarray:
        """Sort the hits, lower the limits and drop what is over them. Return the lists' lengths."""
        if self.unsorted:
            who, scores, points = map(np.concatenate, zip(*self.unsorted, strict=True))
            self.unsorted, self.waiting = [], 0
            self.keys = np.append(self.keys, self._keys(self.heads.take(who), scores, points))
            self.keys.sort()
        starts = self.keys.searchsorted(self.heads)
        last = self._scores(self.keys.take(starts + self.width - 1, mode="clip"))
        np.minimum(self.limit, self._just_above(last, slice(None)), out=self.limit)
        ends = self.keys.searchsorted(self._keys(self.heads, self.limit, self.point_mask))

        full = starts + self.width + ROOM_FOR_TIES
        if (ends > full).any():
            first_dropped = self._scores(self.keys.take(full, mode="clip"))
            np.minimum(self.limit, first_dropped, out=self.limit, where=ends > full)
            self.limit[self.limit == 0] = -np.inf  # No point is nearer than 0, so stop looking.
        lengths = np.minimum(ends, full) - starts
        dropped_before = starts - (lengths.cumsum() - lengths)
        self.keys = self.keys.take(np.arange(lengths.sum()) + dropped_before.repeat(lengths))
        return lengths

    def lists(self) -> tuple[np.ndarray, np.ndarray]:
        """The points and scores of a `Shortlist`, whose floor is the limit."""
        lengths = self._tidy()
        filled = np.arange(lengths.max() + 1) < lengths[:, None]
        points = np.full(filled.shape, self.n)
        scores = self.limit.astype(float)[:, None].repeat(filled.shape[1], axis=1)
        points[filled], scores[filled] = self.keys & self.point_mask, self._scores(self.keys)
        return points[:, :-1], scores

    def _just_above(self, scores: np.ndarray, who: np.ndarray | slice) -> np.ndarray:
        return np.maximum(scores, 0) * self.growth + self.excess[who]

    def _keys(self, heads: np.ndarray, scores: np.ndarray, points: np.ndarray | int) -> np.ndarray:
        keys = as_integers(scores.astype(float)).clip(min=0)
        keys >>= self.query_digits
        keys &= ~self.point_mask
        keys |= heads
        keys |= points
        return keys

    def _scores(self, keys: np.ndarray) -> np.ndarray:
        return (((keys & ~self.point_mask) << self.query_digits) & (2**63 - 1)).view(float)
