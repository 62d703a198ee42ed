"""A model as it predicts: its coefficients and, for a survival time, its baseline hazard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Regressor, Values
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.links import means
from regdesk.analysis.predictions import complete_cases, read_column, spread
from regdesk.arrays import Floats, Indices, Mask
from regdesk.caching import cached_property
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.survival import CumulativeHazard
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.families import CAUSE_SPECIFIC, COX, FINE_GRAY, LINEAR, LOGISTIC
from regdesk.project.outcomes import Survival

PREDICTING = (LINEAR, LOGISTIC, COX, CAUSE_SPECIFIC, FINE_GRAY)


@dataclass(frozen=True, eq=False)
class Equation:
    """The linear predictor η = intercept + Σ slope × column, with a slope for each column of the design.

    Nothing is centred, and a survival time has no intercept. Its risk by time t is 1 − exp(−H₀(t)·exp η).
    """

    design: Design
    intercept: float
    slopes: Floats
    shrunken: bool = False

    @property
    def is_survival(self) -> bool:
        return isinstance(self.design.outcome, Survival)

    @cached_property
    def coefficients(self) -> Mapping[Regressor, float]:
        """The slopes that are not 0."""
        slopes = zip(self.design.coding.regressors, self.slopes.tolist(), strict=True)
        return {regressor: slope for regressor, slope in slopes if slope}

    def linear_predictor(self, columns: Sequence[Floats | Mask], count: int | None = None) -> Floats:
        """From the columns of a design coded as this one. A model with none needs the `count` of cases."""
        eta = np.full(len(columns[0]) if count is None else count, self.intercept)
        for slope, column in zip(self.slopes, columns, strict=True):
            eta += slope * column
        return eta

    @cached_property
    def eta(self) -> Floats:
        """Of the development rows."""
        return self.linear_predictor(self.design.sample.columns, self.design.n)

    def values_in(self, rows: Indices) -> Values:
        """The inputs in these rows of the data. NaN stands for a gap, a new level or an undefined log."""
        data = self.design.data
        return {n: read_column(self.design, data[n], data[n], rows)[0] for n in self.design.inputs}

    def eta_at(self, values: Values, count: int) -> Floats:
        """Of so many cases with these inputs, and NaN for one with a gap."""
        usable, complete, known = complete_cases(values, count)
        return spread(self.linear_predictor(self.design.coding.encode(complete)[0], known), usable, np.nan)

    def means(self, eta: Floats) -> Floats:
        """A logistic model's risks, or a linear model's η itself."""
        return means(self.design.family.link, eta)

    def risks(self, eta: Floats, times: Floats, strata: Indices | None = None) -> Floats:
        """Of the event by each time, by [case, time]. `strata` are as `strata_at` gives them."""
        log_hazards = np.vstack([self.log_hazards(times), np.full(len(times), np.nan)])
        with np.errstate(over="ignore"):
            return np.asarray(-np.expm1(-np.exp(eta[:, None] + log_hazards[0 if strata is None else strata])))

    def log_hazards(self, times: Floats) -> Floats:
        """ln H₀ by [stratum, time]. It is NaN past a stratum's follow-up, and where that has no event."""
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
        """Of the development rows, which are Fine and Gray's if events compete."""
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
    """Raises InputError for a model that has none."""
    fit = analysis.fit
    if fit.family not in PREDICTING:
        message = _(
            "{model} cannot have the aim of prediction, which is for linear, logistic and survival models."
        )
        raise InputError(message.format(model=_(fit.family.noun)), field="aim")
    if refusal := fit.why_no_predictions:
        raise InputError(refusal, field="aim")
    return _as_fitted(getattr(fit, "predictor", fit))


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
    return Equation(fit.design, float(coefficients[0]) if fit.has_constant else 0.0, slopes)
