"""What the bootstrap and the reports ask of the measures of one family."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.engine.likelihood.clustered import ClusteredFit
from regdesk.engine.likelihood.concordance import dense_ranks
from regdesk.engine.likelihood.fitting import ordinary_fit
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.newton import NotConverged
from regdesk.engine.linear.least_squares import solve
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.validation.errors import UNDEFINED, Errors
from regdesk.records.inference import Estimate
from regdesk.records.performance import Grid, Metric, Performance

# For each measure, an array with a row for each resample.
ByMetric = Mapping[Metric, Floats]


@dataclass(frozen=True, eq=False)
class Predicted:
    """The cases' linear predictors, and their risks by [time, case]. A yes/no outcome has one time."""

    eta: Floats
    risks: Floats


class Measures(ABC):
    """The measures of how well predictions match the outcomes of some cases."""

    errors: Errors

    @abstractmethod
    def grid(self, predicted: Predicted, asked: Grid) -> Grid:
        """What was asked, with the places of these cases' curves."""

    @abstractmethod
    def performance(self, predicted: Predicted, grid: Grid) -> Performance: ...

    @abstractmethod
    def optimism(self, rows: Indices, eta: Floats, grid: Grid) -> ByMetric:
        """Each measure of each resample's model, on the resample less on the original rows.

        `eta` has each model's linear predictors of all the cases.
        """

    def observed(self, members: Mask, grid: Grid) -> Floats:
        """The risk among these cases at each time, if the outcome has one."""
        return np.empty((0, 4))

    def differences(self, first: Predicted, second: Predicted, grid: Grid) -> Mapping[Metric, list[Estimate]]:
        """The paired tests of two models' discrimination."""
        return {}


def counts_of(rows: Indices, n: int) -> Floats:
    """How often each resample holds each case."""
    cells = rows + n * np.arange(len(rows))[:, None]
    return np.bincount(cells.ravel(), minlength=len(rows) * n).reshape(-1, n).astype(float)


def varies(eta: Floats) -> Mask:
    """Whether each model has any predictor."""
    return np.asarray((eta != eta[:, :1]).any(axis=1))


def where_varied(eta: Floats, values: Floats) -> Floats:
    """The values, with NaN for a model of no predictors, which has no calibration slope or curve."""
    return np.where(varies(eta), values.T, np.nan).T


def regression(
    likelihood: Likelihood, columns: Floats, at: Floats, errors: Errors, robust: bool = False
) -> Floats:
    """Each combination `at` of the coefficients of the outcome on these columns, with Wald's interval."""
    sample = ModelMatrix(tuple(columns), np.zeros(columns.shape[1]))
    sample = likelihood.within_strata(sample)
    undefined = np.tile(UNDEFINED, (len(at), 1))
    if not dense_ranks(columns[0]).any() or (basis := solve(sample)).size < len(columns):
        return undefined
    try:
        fit = ordinary_fit(likelihood, sample, basis)
    except NotConverged:
        return undefined
    inference = ClusteredFit(fit, errors.clusters) if robust or errors.clusters is not None else fit
    return errors.around(*inference.combinations(at))
