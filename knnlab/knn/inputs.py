"""Turn what the user passes as X into a table of floats, or say what is wrong with it."""

from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

# Distances square the values, and the squares must still fit in a float.
SMALLEST, LARGEST = 1e-50, 1e50

ONE_DIMENSION = (
    "X must be a table, with a row for each case and a column for each predictor. "
    "Reshape your data: for one predictor use df[['name']] or x.reshape(-1, 1), "
    "and for one row use [row]."
)


class NotNumbersError(ValueError, TypeError):
    """A column holds something other than numbers. scikit-learn expects either kind of error."""


def read_table(X: Any, names: list | None = None) -> tuple[np.ndarray, list | None]:
    """Return X as a two-dimensional array of finite floats, and its column names.

    `names` stand in if X has none of its own.
    """
    X = as_frame_if_named(X)
    if isinstance(X, pd.DataFrame):
        names = _unique(X.columns)
        return _as_floats(_frame_values(X), names), names
    values = _array_values(X)
    return _as_floats(values, names if names and len(names) == values.shape[1] else None), names


def read_queries(X: Any, names: list | None, p: int, owner: str) -> np.ndarray:
    """Return X as floats, with the p training columns in their training order.

    Columns are matched by name when both sides have names. A dict or Series is one row.
    """
    X = as_frame_if_named(X)
    if isinstance(X, Mapping | pd.Series):
        return _read_row(X, names, p)
    if names is not None and isinstance(X, pd.DataFrame) and X.columns.tolist() != names:
        _require(names, X.columns)
        X = X[names]
    values, _ = read_table(X, names)
    if values.shape[1] != p:
        raise ValueError(
            f"X has {values.shape[1]} features, but {owner} is expecting {p} features as input. "
            "Pass the same columns as in training."
        )
    return values


def as_table(row: Any) -> Any:
    """Wrap a flat list or array as a table of one row, and leave anything else alone."""
    row = as_frame_if_named(row)
    if isinstance(row, Mapping | pd.Series) or np.ndim(row) > 1:
        return row
    return [row] if np.ndim(row) == 1 else [[row]]


def column_name(names: list | None, position: int) -> str:
    """Name a column for an error message."""
    return f"Column {position if names is None else names[position]!r}"


def as_frame_if_named(X: Any) -> Any:
    """Turn a dict of columns, or a list of dicts, into a DataFrame. Leave the rest alone."""
    if isinstance(X, Mapping) and all(np.ndim(column) == 1 for column in X.values()):
        return pd.DataFrame(X)
    if isinstance(X, list) and X and all(isinstance(row, Mapping | pd.Series) for row in X):
        return pd.DataFrame(X)
    return X


def _read_row(row: Mapping | pd.Series, names: list | None, p: int) -> np.ndarray:
    hint = f" A dict or Series is read as one row. Otherwise, {ONE_DIMENSION}"
    if names is not None:
        _require(names, row.keys(), hint)
        cells = [row[name] for name in names]
    elif isinstance(row, Mapping):
        raise ValueError(
            "The training columns had no names, so a dict cannot be matched to them. "
            "Fit on a DataFrame, or pass the row as [[value, ...]]."
        )
    elif len(row) != p:
        raise ValueError(f"The row has {len(row)} values, but needs {p}.{hint}")
    else:
        cells = row.tolist()
    if any(isinstance(cell, list | tuple | np.ndarray | pd.Series) for cell in cells):
        raise ValueError("A dict or Series is one row. For several, pass a DataFrame.")
    return _as_floats(_array_values([cells]), names)


def _require(names: list, given: Any, hint: str = "") -> None:
    missing = [name for name in names if name not in given]
    if missing:
        raise ValueError(f"The query has no value for {missing}. It needs {names}.{hint}")


def _unique(columns: pd.Index) -> list:
    if not columns.is_unique:
        repeated = columns[columns.duplicated()][0]
        raise ValueError(f"Column {repeated!r} appears more than once. Drop or rename the copy.")
    return columns.tolist()


def _frame_values(frame: pd.DataFrame) -> np.ndarray:
    dtypes = frame.dtypes.tolist()
    if all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes):
        return frame.to_numpy(dtype=float)
    # A category may be coded with numbers, so only its type gives it away.
    for name, dtype in zip(frame.columns.tolist(), dtypes, strict=True):
        if isinstance(dtype, pd.CategoricalDtype):
            raise NotNumbersError(
                f"Column {name!r} holds categories, which have no distance. "
                "Drop it, or turn it into 0/1 columns with pd.get_dummies."
            )
    if all(dtype.kind in "biuf" for dtype in dtypes):
        return frame.to_numpy(dtype=float, na_value=np.nan)
    return frame.to_numpy()


def _array_values(X: Any) -> np.ndarray:
    if issparse(X):
        raise TypeError("X is sparse, which is not supported. Pass X.toarray().")
    if np.ma.isMaskedArray(X):
        X = np.ma.filled(X.astype(float), np.nan)
    try:
        values = np.asarray(X)
    except ValueError:
        raise ValueError("The rows of X must all have the same number of values.") from None
    if values.ndim != 2:
        raise ValueError(ONE_DIMENSION)
    # One word in a list makes NumPy turn every number into text, which hides the culprit.
    return np.asarray(X, dtype=object) if values.dtype.kind in "US" else values


def _as_floats(values: np.ndarray, names: list | None) -> np.ndarray:
    if len(values) == 0:
        raise ValueError("X has no rows.")
    if values.shape[1] == 0:
        raise ValueError(
            f"X has 0 feature(s) (shape={values.shape}) while a minimum of 1 is required."
        )
    if values.dtype.kind in "biuf" and _in_range(floats := values.astype(float, copy=False)):
        return floats
    columns = [read_numbers(column, column_name(names, j)) for j, column in enumerate(values.T)]
    return np.column_stack(columns)


def read_numbers(column: np.ndarray, name: str, advice: str | None = None) -> np.ndarray:
    """Return one column as finite floats. `advice` says what to do if it holds something else."""
    if column.dtype.kind in "biuf" and _in_range(numbers := column.astype(float)):
        return numbers
    refuse_missing(column, name)
    if column.dtype.kind not in "biuf":
        for kind in dict.fromkeys(map(type, column)):
            if not issubclass(kind, Real | Decimal | np.bool_) or kind is np.timedelta64:
                example = next(cell for cell in column if type(cell) is kind)
                problem, remedy = _describe(example)
                raise NotNumbersError(f"{name} holds {problem}. {advice or remedy}")
    numbers = column.astype(float)
    if np.abs(numbers).max() > LARGEST:
        raise ValueError(
            f"{name} has infinite values (inf), or values beyond {LARGEST:g}. "
            "Drop those rows, or correct the values."
        )
    return numbers


def _in_range(values: np.ndarray) -> bool:
    """A quick test that fails if any value is missing or too large."""
    flat = values.ravel("K")
    return bool(np.einsum("i,i->", flat, flat) <= LARGEST**2)


def refuse_missing(column: np.ndarray, name: str) -> None:
    """Raise an error if the column has gaps."""
    missing = np.count_nonzero(pd.isna(column))
    if missing:
        raise ValueError(
            f"{name} has missing values (NaN) in {missing} of {len(column)} rows. "
            "Drop those rows with dropna(), or fill the gaps."
        )


def _describe(cell: Any) -> tuple[str, str]:
    if isinstance(cell, str | bytes):
        return (
            f"text, such as {str(cell)!r}",
            "Drop it, turn it into 0/1 columns with pd.get_dummies or, if it should hold "
            "numbers, convert it with pd.to_numeric.",
        )
    if isinstance(cell, np.datetime64 | np.timedelta64) or hasattr(cell, "isoformat"):
        return "dates or times", "Drop it, or turn it into a number, such as days since a start."
    if isinstance(cell, complex | np.complexfloating):
        return "complex numbers", "Complex data not supported: use the real and imaginary parts."
    return (
        f"a {type(cell).__name__}",
        "Drop it: each cell of the argument must be neither a string nor an object, but a number.",
    )
