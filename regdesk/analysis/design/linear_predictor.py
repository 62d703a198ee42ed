"""Coefficients for the columns of a design, whether a fit or the lasso gave them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Regressor, Values
from regdesk.arrays import Floats, Mask
from regdesk.caching import cached_property


@dataclass(frozen=True, eq=False)
class LinearPredictor:
    """η = intercept + Σ slope × column, with a slope for each column of the design. Nothing is centred."""

    design: Design
    intercept: float
    slopes: Floats

    @cached_property
    def coefficients(self) -> Mapping[Regressor, float]:
        """The slopes that are not 0."""
        slopes = zip(self.design.coding.regressors, self.slopes.tolist(), strict=True)
        return {regressor: slope for regressor, slope in slopes if slope}

    @cached_property
    def eta(self) -> Floats:
        """η in the design's rows."""
        return self._sum(self.design.sample.columns, self.design.n)

    def at(self, values: Values, count: int) -> Floats:
        """η of so many cases with these values, which have no gaps."""
        return self._sum(self.design.coding.encode(values)[0], count)

    def _sum(self, columns: Sequence[Floats | Mask], count: int) -> Floats:
        eta = np.full(count, self.intercept)
        for slope, column in zip(self.slopes, columns, strict=True):
            eta += slope * column
        return eta
