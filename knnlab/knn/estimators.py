"""The two estimators: neighbours average a number, or vote for a class."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state

from knnlab.knn import ties
from knnlab.knn.base import KNN
from knnlab.knn.memory import Neighbours
from knnlab.knn.responses import read_classes, read_response
from knnlab.knn.voting import class_totals, closest_of_each_class, lots
from knnlab.knn.weighting import closeness, total


class KNNRegressor(RegressorMixin, KNN):
    """Predict a number: the average response of the k nearest training rows.

    Parameters
    ----------
    k : int, default 5
        The number of neighbours, from 1 to the number of training rows.
    scale : {"standard", "range", "robust", None}, default "standard"
        Divide each column by its standard deviation, range or interquartile range in the
        training rows. Use ``None`` after PCA or another scaler.
    metric : {"euclidean", "manhattan", "mahalanobis", "learned"}, default "euclidean"
        ``"learned"`` fits a weight for each column from the response. It and ``"mahalanobis"``
        always standardise first, whatever `scale` is.
    feature_weights : dict, Series or list, optional
        Multiplies a column's squared (Euclidean) or absolute (Manhattan) difference, after
        scaling. A column that a dict leaves out has weight 1.
    weights : {"uniform", "distance", "similarity"}, default "uniform"
        A neighbour at distance d counts for 1, for 1 / d, or for 1 / (1 + d²). Under
        ``"distance"``, exact matches take all the weight.
    distance_ties : {"share", "all", "first"}, default "share"
        Rows tied with the k-th share the places left, all count fully, or enter in row order.

    Attributes
    ----------
    feature_weights_ : Series
        What each column counts for after scaling, as given or as learned.

    Examples
    --------
    >>> from knnlab import KNNRegressor, datasets
    >>> sine = datasets.load("sine")
    >>> model = KNNRegressor(k=3).fit(sine[["x"]], sine["y"])
    >>> model.predict({"x": 8.5}).round(7)
    array([0.5460616])
    """

    def predict(self, X: Any) -> np.ndarray:
        """Predict the response of each query.

        Parameters
        ----------
        X : table of queries, or one query as a dict or Series

        Examples
        --------
        >>> KNNRegressor(k=1).fit([[2], [4]], [10, 30]).predict([[1], [3]])
        array([10., 20.])
        """
        return self._answer(self._read_queries(X), self._average)

    def _average(self, near: Neighbours, k: int) -> np.ndarray:
        weights = self._places(near, k) * closeness(near, self.weights)
        # Adding the terms in order of size gives the same last digit, however they were listed.
        return total(np.sort(weights * near.responses, axis=1)) / total(weights)

    def _read_response(self, y: Any, n: int) -> tuple[np.ndarray, None]:
        return read_response(y, n), None


class KNNClassifier(ClassifierMixin, KNN):
    """Predict a class: the one with most votes among the k nearest training rows.

    Parameters
    ----------
    k, scale, metric, feature_weights, weights, distance_ties
        As for `KNNRegressor`.
    vote_ties : {"nearest", "distance", "prior", "random", "first"}, default "nearest"
        Which of the classes with most votes wins: the one with the closest neighbour, the one
        whose neighbours have the least total distance, the one commoner in training, one drawn
        by lot, or the lowest label. If the first two still tie, the commoner class wins, and
        only then the lowest label.
    random_state : int, optional
        The seed for ``vote_ties="random"``. A fitted model always gives one query one answer.

    Attributes
    ----------
    classes_ : array
        The classes in sorted order, which is the order of the columns of `predict_proba`.
    feature_weights_ : Series
        What each column counts for after scaling, as given or as learned.

    Examples
    --------
    >>> from knnlab import KNNClassifier
    >>> KNNClassifier(k=2).fit([[0], [9]], ["yew", "ash"]).predict([[1]]).tolist()
    ['yew']
    """

    def __init__(
        self,
        k: int = 5,
        *,
        scale: str | None = "standard",
        metric: str = "euclidean",
        feature_weights: Any = None,
        weights: str = "uniform",
        distance_ties: str = "share",
        vote_ties: str = "nearest",
        random_state: Any = None,
    ) -> None:
        super().__init__(
            k,
            scale=scale,
            metric=metric,
            feature_weights=feature_weights,
            weights=weights,
            distance_ties=distance_ties,
        )
        self.vote_ties = vote_ties
        self.random_state = random_state

    def predict(self, X: Any) -> np.ndarray:
        """Predict the class of each query.

        Parameters
        ----------
        X : table of queries, or one query as a dict or Series

        Examples
        --------
        >>> KNNClassifier(k=3).fit([[1], [2], [3], [9]], [0, 1, 1, 0]).predict([[0]])
        array([1])
        """
        queries = self._read_queries(X)
        elect = partial(self._elect, queries=queries, rough=self._ignores_distance())
        return self._decode(self._answer(queries, elect))

    def predict_proba(self, X: Any) -> np.ndarray:
        """Give each class's share of the vote, in the order of `classes_`.

        Parameters
        ----------
        X : table of queries, or one query as a dict or Series

        Examples
        --------
        >>> KNNClassifier(k=4).fit([[1], [2], [3], [9]], [0, 1, 1, 1]).predict_proba([[0]])
        array([[0.25, 0.75]])
        """
        votes = self._answer(self._read_queries(X), self._votes)
        # Votes that differ only by rounding are a tie, and must be shown as one.
        votes = np.where(ties.leaders(votes), votes.max(axis=1, keepdims=True), votes)
        return votes / votes.sum(axis=1, keepdims=True)

    def _votes(self, near: Neighbours, k: int) -> np.ndarray:
        weights = self._places(near, k) * closeness(near, self.weights)
        return class_totals(near, weights, len(self.classes_))

    def _elect(
        self,
        near: Neighbours,
        k: int,
        queries: np.ndarray,
        leave_out: bool = False,
        rough: bool = False,
    ) -> np.ndarray:
        """The code of each query's winning class."""
        running = ties.leaders(self._votes(near, k))
        winners = running.argmax(axis=1)
        if np.count_nonzero(running) > len(winners):
            tied = np.flatnonzero(running.sum(axis=1) > 1)
            near = near.select(tied)
            if rough:  # Breaking a tie may need the distances after all.
                near = self._search.measured(near, queries)

            def total_distance() -> np.ndarray:
                return class_totals(near, self._places(near, k) * near.distances, running.shape[1])

            costs = self._tie_costs(near, np.arange(len(tied)), queries, total_distance, leave_out)
            winners[tied] = ties.break_tie(running[tied], costs)
        return winners

    def _tie_costs(
        self,
        near: Neighbours,
        tied: np.ndarray,
        queries: np.ndarray,
        total_distance: Callable[[], np.ndarray],
        leave_out: bool,
    ) -> list[np.ndarray]:
        """What `vote_ties` holds against each class, in the order that it is looked at.

        There is a row for each of the `tied` lists in `near`.
        """
        classes = len(self.classes_)
        if self.vote_ties == "first":
            return []
        if self.vote_ties == "random":
            return [lots(queries[near.queries], self._seed, classes)[tied]]
        y = self._search.memory.y
        rarity = len(y) - self._class_counts
        if leave_out:  # The row that is left out is no longer part of its class.
            rarity = rarity + (y[near.queries[tied], None] == np.arange(classes))
        if self.vote_ties == "prior":
            return [rarity]
        if self.vote_ties == "distance":
            return [total_distance(), rarity]
        lists, repeats = np.unique(tied, return_inverse=True)  # One list can tie at many k.
        return [closest_of_each_class(near.select(lists), classes)[repeats], rarity]

    def _read_response(self, y: Any, n: int) -> tuple[np.ndarray, np.ndarray]:
        classes, codes = read_classes(y, n)
        return codes, classes

    def _note_classes(self, classes: np.ndarray, codes: np.ndarray) -> None:
        self.classes_, self._class_counts, self._seed = classes, np.bincount(codes), 0
        if self.vote_ties == "random":
            self._seed = check_random_state(self.random_state).randint(2**31 - 1)

    def _decode(self, responses: np.ndarray) -> np.ndarray:
        return self.classes_[responses]
