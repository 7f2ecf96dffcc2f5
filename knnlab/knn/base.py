"""What the regressor and the classifier have in common: remember rows, then find neighbours."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from knnlab.knn import ties
from knnlab.knn.inputs import as_table, read_queries, read_table
from knnlab.knn.memory import Memory, Neighbours
from knnlab.knn.options import check_choices, check_k, read_feature_weights
from knnlab.knn.responses import response_name
from knnlab.knn.rows import first_k, in_row_order, single_rows
from knnlab.knn.scaling import fit_metric
from knnlab.knn.search import Search
from knnlab.knn.weighting import closeness


class KNN(BaseEstimator):
    """The base of `KNNRegressor` and `KNNClassifier`."""

    def __init__(
        self,
        k: int = 5,
        *,
        scale: str | None = "standard",
        metric: str = "euclidean",
        feature_weights: Any = None,
        weights: str = "uniform",
        distance_ties: str = "share",
    ) -> None:
        self.k = k
        self.scale = scale
        self.metric = metric
        self.feature_weights = feature_weights
        self.weights = weights
        self.distance_ties = distance_ties

    def fit(self, X: Any, y: Any) -> Self:
        """Remember the training rows, and fit the scale and the metric to them.

        Parameters
        ----------
        X : DataFrame, array or list of rows
            Numbers only, with no missing values.
        y : one response for each row, matched by position

        Examples
        --------
        >>> from knnlab import KNNRegressor
        >>> KNNRegressor(k=1).fit([[1], [2]], [10, 20])
        KNNRegressor(k=1)
        """
        check_choices(vars(self))
        values, names = read_table(X)
        n, p = values.shape
        weights = read_feature_weights(self.feature_weights, self.metric, names, p)
        responses, classes = self._read_response(y, n)
        check_k(self.k, n)

        values = np.array(values, order="C")  # a copy, so that later edits to X change nothing
        metric, column_weights = fit_metric(
            values, responses, self.scale, self.metric, weights, names
        )

        # Nothing is stored until every check has passed, so a failed fit leaves the model whole.
        self._search, self._column_weights = (
            Search(Memory(values, responses), metric),
            column_weights,
        )
        self._note_classes(classes, responses)
        self._names, self._response_name = names, response_name(y)
        self._labels = X.index if isinstance(X, pd.DataFrame) else None
        self._dtypes = X.dtypes.tolist() if isinstance(X, pd.DataFrame) else [float] * p
        self.n_features_in_ = p
        self.__dict__.pop("feature_names_in_", None)
        if names is not None and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, dtype=object)
        return self

    @property
    def feature_weights_(self) -> pd.Series:
        """What each column counts for after scaling, as given or as learned.

        The numbers mean what the `feature_weights` option means. Mahalanobis distance mixes the
        columns, so it has none.

        Examples
        --------
        >>> from knnlab import KNNRegressor
        >>> model = KNNRegressor(k=1, feature_weights=[4, 1]).fit([[1, 5], [2, 7]], [10, 20])
        >>> model.feature_weights_.tolist()
        [4.0, 1.0]
        """
        self._require_fit()
        if self._column_weights is None:
            raise AttributeError("Mahalanobis distance mixes columns: it has no feature_weights_.")
        return pd.Series(self._column_weights, index=self._names, name="weight", copy=True)

    def kneighbors(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Find the k nearest training rows: nearest first, and tied rows in row order.

        Parameters
        ----------
        X : table of queries, or one query as a dict or Series

        Returns
        -------
        distances, indices : arrays with a row for each query and k columns
            Distances are measured after scaling. Indices are positions, counted from 0.

        Examples
        --------
        >>> from knnlab import KNNRegressor
        >>> model = KNNRegressor(k=2, scale=None).fit([[1], [4], [9]], [10, 20, 90])
        >>> model.kneighbors([[3]])
        (array([[1., 2.]]), array([[1, 0]]))
        """
        queries = self._read_queries(X)

        def listed(near: Neighbours) -> np.ndarray:
            rows = first_k(single_rows(self._search.memory, near, self.k, self.k), self.k)
            positions = np.take_along_axis(rows.points, in_row_order(rows), axis=1)
            return np.stack([rows.distances, positions], axis=1)

        found = self._search.answer(queries, self.k, listed)
        return found[:, 0], found[:, 1].astype(int)

    def explain(self, row: Any) -> pd.DataFrame:
        """Show the training rows that decide the prediction for one query.

        Parameters
        ----------
        row : dict, Series, list or table of one row

        Returns
        -------
        DataFrame
            Those rows under their own labels, nearest first: the predictors, ``distance``,
            ``weight`` (which sums to 1) and the response. A tie can make them more than k.
            A predictor or response whose name is taken gets ``_`` added to it.

        Examples
        --------
        >>> import pandas as pd
        >>> from knnlab import KNNRegressor
        >>> people = pd.DataFrame({"age": [30, 32, 36, 60], "glu": [90, 100, 120, 150]})
        >>> model = KNNRegressor(k=2, scale=None).fit(people[["age"]], people["glu"])
        >>> model.explain({"age": 33})
           age  distance  weight    glu
        1   32       1.0    0.50  100.0
        0   30       3.0    0.25   90.0
        2   36       3.0    0.25  120.0
        """
        query = self._read_queries(as_table(row))
        if len(query) != 1:
            raise ValueError(f"explain takes one row, but got {len(query)}. Pick one with .iloc.")
        memory = self._search.memory

        def evidence(near: Neighbours) -> np.ndarray:
            rows = single_rows(memory, near, self.k, most=len(memory.y))
            if self.distance_ties == "first":
                rows = first_k(rows, self.k)
            weights = self._places(rows, self.k) * closeness(rows, self.weights)
            columns = np.stack([rows.points, rows.distances, weights / weights.sum()], axis=2)
            return columns[:, in_row_order(rows)[0]]

        found = self._search.answer(query, self.k, evidence)[0]
        positions, distances, weights = found[found[:, 2] > 0].T
        positions = positions.astype(int)

        values = memory.points[memory.point_of_row[positions]]
        names = self._names or [f"x{j}" for j in range(self.n_features_in_)]
        response = "response" if self._response_name is None else self._response_name
        taken: list = ["distance", "weight"]
        for name in [*names, response]:
            while name in taken:
                name = f"{name}_"
            taken.append(name)
        predictors = [
            pd.Series(column).astype(dtype).array
            for column, dtype in zip(values.T, self._dtypes, strict=True)
        ]
        columns = [*predictors, distances, weights, self._decode(memory.y[positions])]
        return pd.DataFrame(
            dict(zip([*taken[2:-1], *taken[:2], taken[-1]], columns, strict=True)),
            index=positions if self._labels is None else self._labels[positions],
        )

    def _answer(
        self, queries: np.ndarray, decide: Callable[[Neighbours, int], np.ndarray]
    ) -> np.ndarray:
        """Find the neighbours of each query, and let `decide` turn them into an answer."""

        room = len(getattr(self, "classes_", [None]))

        def from_neighbours(near: Neighbours) -> np.ndarray:
            if self.distance_ties == "first":
                near = first_k(single_rows(self._search.memory, near, self.k, self.k), self.k)
            return decide(near, self.k)

        return self._search.answer(queries, self.k, from_neighbours, room, self._ignores_distance())

    def _ignores_distance(self) -> bool:
        return self.weights == "uniform"

    def _places(self, near: Neighbours, k: int) -> np.ndarray:
        if self.distance_ties == "first":  # `first_k` has already cut the lists down to k rows.
            return near.counts
        return ties.places(near.distances, near.counts, k, self.distance_ties)

    def _read_queries(self, X: Any) -> np.ndarray:
        self._require_fit()
        check_choices(vars(self))
        check_k(self.k, len(self._search.memory.y))
        queries = read_queries(X, self._names, self.n_features_in_, type(self).__name__)
        return np.ascontiguousarray(queries)  # or picking out some rows would copy them all

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted. Call fit(X, y) first.")

    def __sklearn_is_fitted__(self) -> bool:
        return "_search" in vars(self)

    def _read_response(self, y: Any, n: int) -> tuple[np.ndarray, Any]:
        """Return y as floats or as integer class codes, and the classes if there are any."""
        raise NotImplementedError

    def _note_classes(self, classes: Any, codes: np.ndarray) -> None:
        """Keep whatever a vote will need."""

    def _decode(self, responses: np.ndarray) -> np.ndarray:
        """Turn class codes back into labels."""
        return responses
