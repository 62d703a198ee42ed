"""Generated inputs for the fits and the subset searches. Each is the same on every run."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from regdesk.data.dataset import Column, Dataset, Kind


def correlated(rows: int, count: int, correlation: float) -> pd.DataFrame:
    """Equally correlated columns x0, x1, …, and a response y that depends on the first eight."""
    random = np.random.default_rng(0)
    shared, own = random.normal(size=(rows, 1)), random.normal(size=(rows, count))
    x = correlation**0.5 * shared + (1 - correlation) ** 0.5 * own
    y = x[:, :8] @ random.normal(size=8) + 2 * random.normal(size=rows)
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def predictors(rows: int, count: int, correlation: float, chain: bool = False) -> np.ndarray:
    """All pairs are equally correlated, or in a `chain` by that to the power of their distance."""
    distance = np.abs(np.subtract.outer(range(count), range(count)))
    root = np.linalg.cholesky(correlation ** (distance if chain else distance.clip(max=1)), upper=True)
    return np.random.default_rng(0).normal(size=(rows, count)) @ root


def with_products(x: np.ndarray) -> np.ndarray:
    return np.column_stack([*x.T, *(a * b for a, b in combinations_with_replacement(x.T, 2))])


def linear(x: np.ndarray, true: int = 8) -> pd.DataFrame:
    signal, random = _signal(x, true)
    return _table(x).assign(y=signal + random.normal(size=len(x)))


def logistic(x: np.ndarray, true: int = 6) -> pd.DataFrame:
    signal, random = _signal(x, true)
    return _table(x).assign(y=(signal > random.logistic(size=len(x))).astype(int))


def cox(x: np.ndarray, true: int = 6) -> pd.DataFrame:
    signal, random = _signal(x, true)
    time, end = random.exponential(np.exp(-signal)), random.exponential(2, len(x))
    return _table(x).assign(time=np.minimum(time, end), status=(time <= end).astype(int))


def _signal(x: np.ndarray, true: int) -> tuple[np.ndarray, np.random.Generator]:
    """Of that many columns, chosen at random. Its standard deviation is 1."""
    random = np.random.default_rng(1)
    signal = x[:, random.permutation(x.shape[1])[:true]] @ random.normal(size=true)
    return (signal - signal.mean()) / (signal.std() or 1), random


def _table(x: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(x).add_prefix("x")


def dataset(table: pd.DataFrame) -> Dataset:
    """Columns of text are categorical."""

    def column(name: str) -> Column:
        if pd.api.types.is_numeric_dtype(table[name]):
            return Column(name, Kind.NUMERIC, table[name].to_numpy(float, copy=True))
        codes, texts = pd.factorize(table[name])
        return Column(name, Kind.FACTOR, np.full(len(table), np.nan), codes.astype(np.int32), tuple(texts))

    return Dataset(tuple(map(column, table.columns)))
