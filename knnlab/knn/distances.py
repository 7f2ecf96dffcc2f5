"""How far apart two rows are."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from knnlab.knn.inputs import as_frame_if_named, as_table, read_queries, read_table

EPSILON = float(np.finfo(float).eps)
# NumPy is slow along a short last axis, so up to this many columns are stored one by one.
NARROW = 8


@dataclass
class Metric:
    """A linear map, and then Euclidean or Manhattan distance.

    Scaling, feature weights and the learned metric each stretch the columns. Mahalanobis
    distance goes on to mix them, with a whitening matrix.
    """

    centre: np.ndarray
    stretch: np.ndarray
    whitening: np.ndarray | None = None
    manhattan: bool = False

    def between(self, rows: np.ndarray, queries: np.ndarray) -> np.ndarray:
        """Measure from each query to its own list of raw rows, which are overwritten.

        Subtracting first and mapping afterwards keeps equal differences equal. The other way
        round, each row would be rounded on its own, and that can split a tie.
        """
        narrow = len(self.stretch) <= NARROW
        if narrow:
            rows = np.ascontiguousarray(rows.transpose(2, 0, 1)).transpose(1, 2, 0)
        rows -= queries[:, None]
        # Each row is mapped and added up alone, so its rounding does not depend on its list.
        steps = self._map(rows[:, :, None])[:, :, 0]
        (np.abs if self.manhattan else np.square)(steps, out=steps)
        total = reduce(np.add, steps.transpose(2, 0, 1)) if narrow else np.einsum("qij->qi", steps)
        return total if self.manhattan else np.sqrt(total)

    def locate(self, rows: np.ndarray) -> np.ndarray:
        """Give rows new coordinates, in which plain distance is this metric but for rounding."""
        mapped = self._map(rows - self.centre)
        if self.whitening is None and self.dimensions < len(self.stretch):
            return mapped.compress(self.stretch > 0, axis=1)
        return mapped

    def rounding(
        self, queries: np.ndarray, located: np.ndarray, n: int
    ) -> tuple[float, np.ndarray]:
        """How far a distance between located rows can be from what `between` gives.

        Returns a share of that distance, and an amount for each query. A coordinate is rounded in
        proportion to its distance from the centre. A training row is no further from there than
        the query is, plus the distance between the two.
        """
        p = len(self.stretch)
        scaled = located if self.whitening is None else (queries - self.centre) * self.stretch
        size = np.sqrt(p * np.einsum("qj,qj->q", scaled, scaled))
        if self.whitening is not None:
            # Whitening can magnify rounding. No standardised value is beyond √n.
            size = (size + 2 * np.sqrt(n * p)) * np.linalg.norm(self.whitening)
        share = 4 * (p + 4) * EPSILON
        return share, size * share + 1e-150  # The square of anything less is lost.

    @property
    def dimensions(self) -> int:
        """The number of coordinates that count."""
        if self.whitening is not None:
            return self.whitening.shape[1]
        return int(np.count_nonzero(self.stretch))

    def _map(self, differences: np.ndarray) -> np.ndarray:
        differences *= self.stretch
        return differences if self.whitening is None else differences @ self.whitening


def similarity(a: Any, b: Any) -> Any:
    """Score how alike two rows are: 1 / (1 + the sum of squared differences).

    The values are used as given, with no scaling. Identical rows score 1.

    Parameters
    ----------
    a, b : list, array, dict or Series
        Two rows, matched by name if both have names. One of the two may be a table.

    Returns
    -------
    float, or a score for each row of the table (a Series for a DataFrame)

    Examples
    --------
    >>> from knnlab import similarity
    >>> round(similarity({"age": 33, "bmi": 36.1, "bp": 90}, {"bp": 93, "age": 33, "bmi": 35.1}), 3)
    0.091
    >>> similarity([[0, 0], [0, 1], [2, 0]], [0, 0])
    array([1. , 0.5, 0.2])
    """
    a, b = as_frame_if_named(a), as_frame_if_named(b)
    if np.ndim(b) == 2 and (np.ndim(a) < 2 or len(a) == 1):
        a, b = b, a
    (rows, names), (row, row_names) = _read_rows(a), _read_rows(b)
    if len(row) > 1:
        raise ValueError("similarity compares two rows, or a table with one row, not two tables.")
    if names is not None and row_names is not None:
        if set(names) != set(row_names):
            raise ValueError(f"Both sides need the same names, but got {names} and {row_names}.")
        row = row[:, [row_names.index(name) for name in names]]
    elif rows.shape[1] != row.shape[1]:
        raise ValueError(
            f"Both sides need as many values, but got {rows.shape[1]} and {row.shape[1]}."
        )

    scores = 1 / (1 + ((rows - row) ** 2).sum(axis=1))
    if isinstance(a, pd.DataFrame):
        return pd.Series(scores, index=a.index, name="similarity")
    return scores if np.ndim(a) == 2 else float(scores[0])


def _read_rows(rows: Any) -> tuple[np.ndarray, list | None]:
    if isinstance(rows, Mapping | pd.Series):
        names = list(rows.keys())
        return read_queries(rows, names, len(names), "similarity"), names
    return read_table(as_table(rows))
