"""The diagnostics of a linear model. Each check is judged by its size as well as by P."""

import math
from contextlib import suppress
from typing import Self

import numpy as np

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.diagnostics import Shifts
from regdesk.analysis.models.linear import LinearModel
from regdesk.analysis.models.term_lists import next_powers, overlapping_terms
from regdesk.analysis.models.violations import (
    CONVINCING_P,
    EXPOSURE_P,
    Fault,
    Nonlinearity,
    NonNormal,
    UnequalVariance,
    Violation,
    concerns_exposure,
    curves_found,
    fails,
)
from regdesk.arrays import Floats, Indices, has_at_most_two_values
from regdesk.caching import cached_method, cached_property
from regdesk.engine.linear import outliers, overlap
from regdesk.engine.linear.checks import shape
from regdesk.engine.linear.collinearity import vif
from regdesk.engine.linear.curvature import curvatures
from regdesk.engine.linear.influence import root_weights
from regdesk.errors import InputError
from regdesk.project.terms import Term
from regdesk.records.inference import Check

OUTLIER_P = 0.05
NOTABLE_SKEWNESS = 0.75
NOTABLE_KURTOSIS = 2.0
# Flatter than a uniform distribution: residuals in two heaps.
TWO_HEAPS = -1.4
NOTABLE_INFLATION = 1.2


class LinearDiagnostics:
    separation = None

    def __init__(self, fit: LinearModel) -> None:
        self._fit, self.sigma = fit, fit.sigma

    @property
    def residuals(self) -> Floats:
        return self._fit.cases.residual

    @property
    def greatest_distance(self) -> float:
        return float(np.max(self._fit.cases.leverage / root_weights(self._fit.design.sample) ** 2))

    @property
    def checked(self) -> list[Fault]:
        """Robust errors do without the assumptions about the scatter."""
        fit = self._fit
        if fit.exact or fit.residual_df <= 2:
            return []
        made = {
            Fault.INFLUENCE: True,
            Fault.OUTLIERS: not fit.has_wald_tests,
            Fault.CURVE: not math.isnan(fit.checks.reset.p),
            Fault.UNEQUAL_VARIANCE: not fit.has_wald_tests and not math.isnan(fit.checks.breusch_pagan.p),
            Fault.NON_NORMALITY: not fit.has_wald_tests,
        }
        return [fault for fault, ran in made.items() if ran]

    @property
    def _centred(self) -> LinearModel:
        """Overlap is judged as if there were an intercept."""
        return self._fit.with_intercept or self._fit

    @property
    def _is_heteroscedastic(self) -> bool:
        return fails(self._fit.checks.breusch_pagan, self._fit.n)

    @cached_property
    def _is_two_valued(self) -> bool:
        """The rarer value then has the large residuals, and is no outlier."""
        return has_at_most_two_values(self._fit.design.y)

    @cached_property
    def violations(self) -> list[Violation]:
        fit, uneven = self._fit, self._is_heteroscedastic
        # Unequal variance makes the tests for a curve too eager, so they must then be far more convincing.
        strongest = self._curve(CONVINCING_P**2 if uneven else CONVINCING_P)
        curves = curves_found(self._curvatures, strongest, fit.spec)
        if fit.clusters is not None:
            return [curve for curve in curves if _holds_across_clusters(fit, curve)]
        found: list[Violation] = [*curves]
        if uneven and not fit.spec.robust:
            found.append(UnequalVariance(fit.checks.breusch_pagan, not fit.cases.unit_leverage.any()))
        if _misshapen(fit):
            found.append(NonNormal(fit.checks.shapiro_wilk, *shape(fit.cases.standardized), fit.n))
        return found

    @cached_method
    def vif(self, terms: tuple[Term, ...], /) -> float:
        positions = self._centred.positions_of(terms)
        return float(vif(self._centred.solution, positions) ** (1 / len(positions)))

    @cached_method
    def partners(self, terms: tuple[Term, ...], /) -> tuple[Term, ...]:
        return overlapping_terms(self._centred, self._centred.solution, terms)

    def crude(self, regressor: Regressor) -> float:
        return self._fit.estimates[regressor].value + sum(amount for _term, amount in self.shifts(regressor))

    def shifts(self, regressor: Regressor, /) -> Shifts:
        group = self._fit.group_of(regressor.term)
        fit, amounts = self._shifts(group)
        row = amounts[fit.positions[regressor]]
        by_term = [(term, float(row[at].sum())) for term, at in fit.terms.items() if term not in group]
        return tuple(sorted(by_term, key=lambda shift: -abs(shift[1])))

    @cached_method
    def _shifts(self, group: tuple[Term, ...]) -> tuple[LinearModel, dict[int, Floats]]:
        fit = self._fit if self._fit.design.coding.cell_means_term in group else self._centred
        own = fit.positions_of(group)
        return fit, dict(zip(own, overlap.shifts(fit.solution, own), strict=True))

    def outliers(self) -> Indices:
        return np.empty(0, np.intp) if self._is_two_valued else outliers.outliers(self._fit.cases)

    def unmasked(self) -> Indices:
        return np.empty(0, np.intp) if self._is_two_valued else outliers.unmasked(self._fit.cases)

    def is_steady(self, regressor: Regressor, cases: Indices, /) -> bool:
        fit = self._fit
        # For more cases than coefficients, a refit is as quick.
        if fit.has_wald_tests or len(cases) > fit.size:
            return False
        return abs(fit.cases.joint_dfbetas(cases, fit.positions[regressor])) < 1

    def outlier_test(self) -> tuple[Indices, float, float] | None:
        """It assumes equal variance."""
        cases = self._fit.cases
        if self._is_two_valued or self._is_heteroscedastic:
            return None
        if (p := outliers.bonferroni_p(cases)).min() >= OUTLIER_P:
            return None
        return np.flatnonzero(p < OUTLIER_P), float(cases.externally_studentized[p.argmin()]), float(p.min())

    @cached_method
    def unit_leverage(self, term: Term, /) -> Indices:
        fit, positions = self._fit, self._fit.terms[term]
        cases = np.flatnonzero(fit.cases.unit_leverage)
        pulls = np.abs(fit.cases.take(cases).pulls(positions)).max(axis=1)
        noise = 1e-8 * np.linalg.norm(fit.solution.r_inverse[positions], axis=1).max()
        return cases[np.flatnonzero(pulls > noise)]

    def is_curved(self) -> bool:
        return self._curve(0.05) is not None

    def is_distorted(self, rest: Self) -> bool:
        """They inflate s or spoil the residuals' shape, and are not just the wide end of a fan."""
        inflated = self.sigma > NOTABLE_INFLATION * rest.sigma
        return not rest._is_heteroscedastic and (
            inflated or (_misshapen(self._fit) and not _misshapen(rest._fit))
        )

    @cached_property
    def _curvatures(self) -> dict[Term, Check]:
        """The test of adding each predictor's next power."""
        fit, powers = self._fit, next_powers(self._fit)
        added = [(fit.design.values_of(Regressor(base)), t.parts[0].power) for base, t in powers.items()]
        return dict(zip(powers.values(), curvatures(fit.cases, added), strict=True))

    def _curve(self, level: float) -> Nonlinearity | None:
        """The power that the residuals most call for, or else RESET. They share the level."""
        fit, checks = self._fit, self._curvatures
        if failed := [power for power in checks if fails(checks[power], fit.n, level / 2 / len(checks))]:
            best = max(failed, key=lambda power: checks[power].share)
            return Nonlinearity(checks[best], best)
        return Nonlinearity(fit.checks.reset, None) if fails(fit.checks.reset, fit.n, level / 2) else None


def _holds_across_clusters(fit: LinearModel, curve: Nonlinearity) -> bool:
    """The checks take the rows for independent, so a refit with its robust test must bear them out."""
    with suppress(InputError):
        if curve.power and (
            test := fit.refit((*fit.design.terms, curve.power), fit.design.rows).test_against(fit)
        ):
            return test.p < (EXPOSURE_P if concerns_exposure(curve, fit.spec) else CONVINCING_P)
    return False


def _misshapen(fit: LinearModel) -> bool:
    skewness, kurtosis = shape(fit.cases.standardized)
    notable = abs(skewness) >= NOTABLE_SKEWNESS or kurtosis >= NOTABLE_KURTOSIS or kurtosis <= TWO_HEAPS
    # Past Shapiro–Wilk's limit its P is undefined, and any notable departure is significant anyway.
    return notable and not fit.checks.shapiro_wilk.p >= CONVINCING_P
