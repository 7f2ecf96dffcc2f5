"""The made-up data, and the call, that most sections time."""

from typing import Any

import numpy as np


def draw(n: int, p: int, kind: str = "normal") -> tuple[np.ndarray, np.ndarray]:
    """Return n rows of p columns, and a noisy response."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    if kind == "uniform":
        X = rng.random((n, p))
    elif kind == "correlated":
        X = 0.05 * X + rng.normal(size=(n, 3)) @ rng.normal(size=(3, p))
    elif kind == "clustered":
        X += 5 * rng.normal(size=(20, p))[rng.integers(20, size=n)]
    elif kind in ("binary", "five-point"):
        X = rng.integers(2 if kind == "binary" else 5, size=(n, p)).astype(float)
    return X, np.sin(X[:, 0]) + X[:, -1] + rng.normal(size=n)


def fit_predict(model: Any, X: Any, y: Any, queries: Any) -> np.ndarray:
    return model.fit(X, y).predict(queries)
