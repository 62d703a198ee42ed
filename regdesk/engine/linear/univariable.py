"""The F test of one term by itself, in many resamples at once."""

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.distributions import f_p
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.univariable import Tests, Univariable, spanned
from regdesk.records.rules import Candidates

# What rounding leaves of a sum of squares, as a share of it.
ROUNDING = 1e-15


class UnivariableF(Univariable):
    """The univariable tests of least squares."""

    def __init__(self, sample: ModelMatrix, candidates: Candidates) -> None:
        super().__init__(sample, candidates, cost=0.2)

    def of_columns(self, z: Floats, lower: int, rows: Indices) -> Tests:
        sample = self._sample
        y = sample.y if sample.weights is None else sample.y * np.sqrt(sample.weights)
        drawn = np.column_stack([z, y - z[:, :lower] @ (y @ z[:, :lower])])[rows]
        products = drawn.mT @ drawn
        ranks, explained = [], []
        for count in lower, z.shape[1]:
            values, vectors = spanned(products[:, :-1, :-1], count)
            ranks.append(vectors.any(axis=1).sum(axis=1))
            explained.append(np.sum(np.vecmat(products[:, -1, :-1], vectors) ** 2 / values, axis=1))
        df, residual_df, total = ranks[1] - ranks[0], rows.shape[1] - ranks[1], products[:, -1, -1]
        gain, rss = (explained[1] - explained[0]).clip(0), np.maximum(total - explained[1], ROUNDING * total)
        with np.errstate(divide="ignore", invalid="ignore"):
            f = np.where((df > 0) & (residual_df > 0), gain / df / (rss / residual_df), np.nan)
        return Tests(df, f, f_p(f, df, residual_df), np.zeros(len(rows), bool))
