"""The best points that a sieve has met so far, for each of a block of queries."""

import numpy as np

from knnlab.knn.lowest import as_integers

# A list may run on this far past its width, to take in the points that tie with its last.
ROOM_FOR_TIES = 256


class Hits:
    """Keeps every point that scores under its query's `limit`, and lowers the limit as it learns.

    The limit stays just above the `width`-th lowest score so far: by `margin` of that score, and
    then by the query's `blur`. So no point that has been left out scores under it.

    As in `lowest`, a hit is one whole number, whose binary digits hold the query, the leading
    digits of the score, and the point. One sort then puts every list in order.
    """

    def __init__(self, n: int, width: int, margin: float, blur: np.ndarray) -> None:
        self.n, self.width, self.margin, self.blur = n, width, margin, blur
        self.limit = np.zeros_like(blur)
        self.query_digits, self.point_mask = len(blur).bit_length(), 2 ** n.bit_length() - 1
        self.heads = np.arange(len(blur)) << (63 - self.query_digits)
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
        last = self._score_at(starts + self.width - 1)
        np.minimum(self.limit, self._just_above(last, slice(None)), out=self.limit)
        ends = self.keys.searchsorted(self._keys(self.heads, self.limit, self.point_mask))

        full = starts + self.width + ROOM_FOR_TIES
        if (ends > full).any():
            np.minimum(self.limit, self._score_at(full), out=self.limit, where=ends > full)
            self.limit[self.limit == 0] = -np.inf  # No point is nearer than 0, so stop looking.
        lengths = np.minimum(ends, full) - starts
        dropped_before = starts - (lengths.cumsum() - lengths)
        self.keys = self.keys.take(np.arange(lengths.sum()) + dropped_before.repeat(lengths))
        return lengths

    def lists(self) -> np.ndarray:
        """Each query's points, lowest score first. Short lists are filled up with n."""
        lengths = self._tidy()
        filled = np.arange(lengths.max()) < lengths[:, None]
        points = np.full(filled.shape, self.n)
        points[filled] = self.keys & self.point_mask
        return points

    def _just_above(self, scores: np.ndarray, who: np.ndarray | slice) -> np.ndarray:
        return np.maximum(scores, 0) * (1 + self.margin) + self.blur[who]

    def _keys(self, heads: np.ndarray, scores: np.ndarray, points: np.ndarray | int) -> np.ndarray:
        keys = as_integers(scores.astype(float)).clip(min=0)
        keys >>= self.query_digits
        keys &= ~self.point_mask
        keys |= heads
        keys |= points
        return keys

    def _score_at(self, places: np.ndarray) -> np.ndarray:
        """The score at one place in each query's list, rounded down."""
        digits = (self.keys.take(places, mode="clip") & ~self.point_mask) << self.query_digits
        return (digits & (2**63 - 1)).view(float)
