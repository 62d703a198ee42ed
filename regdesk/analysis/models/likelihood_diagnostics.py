"""The diagnostics of a likelihood model. Each check is judged by its size as well as by P."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Self

import numpy as np

from regdesk.analysis.design.coding import Regressor, transformed
from regdesk.analysis.models.diagnostics import Shifts
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.links import means
from regdesk.analysis.models.separation import separation
from regdesk.analysis.models.term_lists import logarithms, next_powers, overlapping_terms
from regdesk.analysis.models.violations import (
    CONVINCING_P,
    Fault,
    Nonlinearity,
    Separation,
    Violation,
    curves_found,
    fails,
)
from regdesk.arrays import Floats, Indices
from regdesk.caching import cached_method, cached_property
from regdesk.engine.distributions import normal_critical
from regdesk.engine.likelihood.curvature import binned_means, score_tests
from regdesk.engine.likelihood.influence import Influence
from regdesk.engine.linear import overlap
from regdesk.engine.linear.collinearity import vif
from regdesk.errors import InputError
from regdesk.project.families import Link
from regdesk.project.terms import Term
from regdesk.records.inference import Check

MOST_REFITTED = 3
EVENTS_PER_BIN = 15
FEWEST_BINS, MOST_BINS = 5, 10


class LikelihoodDiagnostics:
    sigma = 1.0

    def __init__(self, fit: LikelihoodModel) -> None:
        self._fit = fit
        # What the size of a check is measured against. A row with many events is still one row.
        self._events = min(fit.design.limiting_events or fit.n, fit.design.n)

    @cached_property
    def residuals(self) -> Floats:
        return self._fit.result.likelihood.residuals(self._fit.result.eta)

    @property
    def greatest_distance(self) -> float:
        result = self._fit.result
        z = result.z if result.likelihood.strata is None else result.coordinates(self._fit.design.sample)
        return float(np.vecdot(z, z).max())

    @property
    def linear_predictors(self) -> Floats | None:
        """Each case's η, with the log of any person-time. None where an estimate is infinite."""
        fit, time = self._fit, self._fit.design.person_time
        return (
            None if fit.infinite and not fit.firth else fit.result.eta + (0 if time is None else np.log(time))
        )

    @property
    def fitted(self) -> Floats | None:
        """Each case's mean, in a family that has one."""
        fit, time = self._fit, self._fit.design.person_time
        if fit.family.link is Link.RELATIVE:
            return None
        return means(fit.family.link, fit.result.eta) * (1 if time is None else time)

    @property
    def checked(self) -> list[Fault]:
        if not self._fit.size:
            return []
        curve = [Fault.CURVE] if self.curves else []
        few = [] if self._fit.design.events is None else [Fault.FEW_EVENTS]
        return [Fault.SEPARATION, *few, Fault.INFLUENCE, *curve, *self._assumptions()]

    def _assumptions(self) -> dict[Fault, Violation | None]:
        """The family's own that can be checked, each with its violation if there is one."""
        return {}

    @cached_property
    def cases(self) -> Influence:
        return Influence(self._fit.result)

    @cached_property
    def curves(self) -> list[Term]:
        """Each numeric predictor's next power, and its log where it has one."""
        fit = self._fit
        terms = [*next_powers(fit).values(), *logarithms(fit)]
        terms = [term for term in terms if not fit.design.is_grouping(term.columns[0])]
        return sorted(terms, key=lambda term: list(fit.design.values).index(term.columns[0]))

    @cached_property
    def linearity(self) -> Mapping[Term, Check]:
        """The score test of adding each of those curves."""
        checks = score_tests(self._fit.result, map(self._column, self.curves), self._events)
        return {term: check for term, check in zip(self.curves, checks, strict=True) if check.df}

    def binned_residuals(self, name: str) -> tuple[Floats, Floats, Floats]:
        """In groups of rows by a predictor: its mean, the mean residual, and that mean's margin of error."""
        bins = int(np.clip(self._events // EVENTS_PER_BIN, FEWEST_BINS, MOST_BINS))
        x, mean, se = binned_means(
            self._fit.design.values[name], self.cases.residual, self.cases.variance, bins
        )
        return x, mean, normal_critical(self._fit.level) * se

    @property
    def separation(self) -> Separation | None:
        return separation(self._fit)

    @cached_property
    def violations(self) -> list[Violation]:
        curves = curves_found(self.linearity, self._curve(CONVINCING_P), self._fit.spec)
        return [*curves, *filter(None, self._assumptions().values())]

    @cached_method
    def vif(self, terms: tuple[Term, ...], /) -> float:
        """Undefined where an estimate is infinite."""
        fit, positions = self._fit, self._fit.positions_of(terms)
        if not fit.firth and fit.result.infinite[positions].any():
            return math.nan
        return float(vif(fit.result.factored, positions) ** (1 / len(positions)))

    @cached_method
    def partners(self, terms: tuple[Term, ...], /) -> tuple[Term, ...]:
        return overlapping_terms(self._fit, self._fit.result.factored, terms)

    def crude(self, regressor: Regressor) -> float:
        return self._fit.unadjusted(self._fit.group_of(regressor.term))[regressor].value

    @cached_method
    def shifts(self, regressor: Regressor, /) -> Shifts:
        """The unadjusted estimate less that adjusted for one other variable, by a refit of the two.

        Only the few variables that would shift it most in the weighted linear model are refitted.
        """
        fit, own = self._fit, self._fit.group_of(regressor.term)
        positions = fit.positions_of(own)
        linear = overlap.shifts(fit.result.factored, positions)[positions.index(fit.positions[regressor])]
        toward = np.sign(self.crude(regressor) - fit.estimates[regressor].value)
        others = [group for group in fit.term_groups if group != own]
        others.sort(key=lambda group: -toward * linear[fit.positions_of(group)].sum())
        shifts = [
            (group[0], self.crude(regressor) - self._adjusted(regressor, own + group))
            for group in others[:MOST_REFITTED]
        ]
        return tuple(sorted((s for s in shifts if not math.isnan(s[1])), key=lambda shift: -abs(shift[1])))

    def outliers(self) -> Indices:
        return self.cases.outliers() if self._fit.size else np.empty(0, np.intp)

    def unmasked(self) -> Indices:
        """None are sought: each surprising outcome that goes makes the next one look more so."""
        return np.empty(0, np.intp)

    def is_steady(self, _regressor: Regressor, _cases: Indices, /) -> bool:
        """Only a refit can tell."""
        return False

    def outlier_test(self) -> None:
        """An outcome that the model finds unlikely is no fault unless it moves an estimate."""

    def unit_leverage(self, term: Term, /) -> Indices:
        """A case that alone determines a coefficient separates, and is reported as that."""
        return np.empty(0, np.intp)

    def is_curved(self) -> bool:
        return self._curve(0.05) is not None

    def is_distorted(self, rest: Self) -> bool:
        return False

    def _adjusted(self, regressor: Regressor, terms: tuple[Term, ...]) -> float:
        with suppress(InputError):
            fit = self._fit.alone(tuple(term for term in self._fit.terms if term in terms))
            if regressor in fit.positions:
                return fit.estimate(fit.positions[regressor]).value
        return math.nan

    def _column(self, term: Term) -> Floats:
        """Centring spans the same space, given the lower powers, and keeps the powers apart."""
        part = term.parts[0]
        values = transformed(self._fit.design.values[part.column], part.transform)
        centred: Floats = values - values.mean()
        return (centred / (np.ptp(values) or 1)) ** part.power

    def _curve(self, level: float) -> Nonlinearity | None:
        """A score test is too eager where few cases are far out, so a refit must bear it out."""
        fit, shared = self._fit, level / max(len(self.linearity), 1)
        failed = [term for term, check in self.linearity.items() if fails(check, self._events, shared)]
        gains = {}
        for term in sorted(failed, key=lambda term: -self.linearity[term].statistic)[:2]:
            with suppress(InputError):
                test = fit.refit((*fit.design.terms, term), fit.design.rows).test_against(fit)
                if test and test.p < shared:
                    gains[term] = test.statistic
        best = max(gains, key=gains.__getitem__, default=None)
        return Nonlinearity(self.linearity[best], best) if best else None
