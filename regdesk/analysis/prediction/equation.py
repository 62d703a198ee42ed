"""A model as it predicts: its coefficients and, for a survival time, its baseline hazard."""

from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Values
from regdesk.analysis.design.linear_predictor import LinearPredictor
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.links import means
from regdesk.analysis.predictions import complete_cases, read_column, spread
from regdesk.arrays import Floats, Indices
from regdesk.caching import cached_property
from regdesk.data.dataset import Dataset
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.survival import CumulativeHazard
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.families import CAUSE_SPECIFIC, COX, FINE_GRAY, LINEAR, LOGISTIC
from regdesk.project.outcomes import Survival

PREDICTING = (LINEAR, LOGISTIC, COX, CAUSE_SPECIFIC, FINE_GRAY)
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Equation(LinearPredictor):
    """A model as it predicts.

    A survival time has no intercept, and its risk by time t is 1 − exp(−H₀(t)·exp η).

    A pooled model has the equations of its `imputations`, whose ln H₀ it averages.
    """

    shrunken: bool = False
    imputations: tuple["Equation", ...] = ()

    @property
    def is_survival(self) -> bool:
        return isinstance(self.design.outcome, Survival)

    def values_in(self, rows: Indices, table: Dataset | None = None) -> Values:
        """The inputs in these rows of its own or another table; NaN for a gap or an unusable value."""
        data = table or self.design.data
        return {n: read_column(self.design, data[n], data[n], rows)[0] for n in self.design.inputs}

    def eta_at(self, values: Values, count: int) -> Floats:
        """η of so many cases with these inputs, and NaN for one with a gap."""
        usable, complete, known = complete_cases(values, count)
        return spread(self.at(complete, known), usable, np.nan)

    def means(self, eta: Floats) -> Floats:
        """A logistic model's risks, or a linear model's η itself."""
        return means(self.design.family.link, eta)

    def risks(self, eta: Floats, times: Floats, strata: Indices | None = None) -> Floats:
        """The risks of the event by each time, by [case, time]. `strata` are as `strata_at` gives them."""
        log_hazards = np.vstack([self.log_hazards(times), np.full(len(times), np.nan)])
        with np.errstate(over="ignore"):
            return np.asarray(-np.expm1(-np.exp(eta[:, None] + log_hazards[0 if strata is None else strata])))

    def log_hazards(self, times: Floats) -> Floats:
        """ln H₀ by [stratum, time]. It is NaN past a stratum's follow-up, and where that has no event."""
        if self.imputations:
            return np.asarray(np.mean([each.log_hazards(times) for each in self.imputations], axis=0))
        return np.array([np.full(len(times), np.nan) if h is None else h.logs(times) for h in self._hazards])

    @cached_property
    def strata(self) -> list[tuple[int, ...]]:
        """Each stratum's positions among the levels of its columns. An unstratified model has one."""
        design = self.design
        if design.observed.strata is None:
            return [()]
        first = np.unique(design.observed.strata, return_index=True)[1]
        return [tuple(int(design.inputs[name][row]) for name in design.spec.strata) for row in first]

    def strata_at(self, values: Values, count: int) -> Indices:
        """Each case's position among the `strata`, or −1 if no development row has its levels."""
        found = np.full(count, -1)
        for place, codes in enumerate(self.strata):
            own = np.ones(count, bool)
            for name, code in zip(self.design.spec.strata, codes, strict=True):
                own &= values[name] == code
            found[own] = place
        return found

    @cached_property
    def risk_sets(self) -> RiskSets:
        """The development rows' risk sets, which are Fine and Gray's if events compete."""
        design = self.design
        return replace(
            design.risk_sets, competing=design.observed.competing if design.competing_count else None
        )

    @cached_property
    def _hazards(self) -> list[CumulativeHazard | None]:
        sets = self.risk_sets
        strata = np.zeros(self.design.n) if sets.strata is None else sets.strata
        return [
            CumulativeHazard(sets.take(own), self.eta[own]) if sets.event[own].any() else None
            for own in (strata == stratum for stratum in np.unique(strata))
        ]


def equation_of(analysis: Analysis) -> Equation:
    """The equation by which a model predicts. Raises InputError if it has none."""
    fit = analysis.fit
    if fit.family not in PREDICTING:
        message = _(
            "{model} cannot have the aim of prediction, which is for linear, logistic and survival models."
        )
        raise InputError(message.format(model=_(fit.family.noun)), field="aim")
    if refusal := fit.why_no_predictions:
        raise InputError(refusal, field="aim")
    if shrunken := analysis.shrunken:
        return shrunken_equation(shrunken, fit)
    return _as_fitted(fit.predictor)


def shrunken_equation(lasso: LinearPredictor, fit: FittedModel) -> Equation:
    """The equation of the lasso's coefficients, which a pooled fit's imputations share."""
    coding = lasso.design.coding

    def in_imputation(design: Design) -> Equation:
        sample = ModelMatrix(coding.encode(design.values)[0], design.y)
        return Equation(replace(design, coding=coding, sample=sample), lasso.intercept, lasso.slopes)

    imputations = tuple(in_imputation(each.design) for each in fit.fits) if fit.is_pooled else ()
    return Equation(lasso.design, lasso.intercept, lasso.slopes, True, imputations)


def _as_fitted(fit: FittedModel) -> Equation:
    if fit.infinite and not fit.firth:
        message = _(
            "The coefficient of {terms} is infinite, so the model cannot predict. Merge the level that has no"
            " events with another, or leave the term out."
        )
        terms = dict.fromkeys(str(regressor.term) for regressor in fit.infinite)
        raise InputError(message.format(terms=listed(terms, most=5)), field="predictors")
    coefficients = fit.combinations(np.eye(fit.size + fit.has_constant))[0]
    slopes = np.zeros(fit.design.coding.width)
    slopes[list(fit.kept)] = coefficients[fit.has_constant :]
    # A balanced design leaves a slope of pure rounding error, which must not get 100 points.
    least = _ROUNDING * (np.abs(fit.design.y).max() if fit.family.least_squares else 1)
    slopes[np.abs(slopes) * [np.abs(column).max() for column in fit.design.sample.columns] < least] = 0
    intercept = float(coefficients[0]) if fit.has_constant else 0.0
    imputations = tuple(map(_as_fitted, fit.fits)) if fit.is_pooled else ()
    return Equation(fit.design, intercept, slopes, imputations=imputations)
