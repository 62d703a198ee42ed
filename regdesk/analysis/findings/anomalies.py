"""Coefficients that contradict what the user expects, or what the same data show without adjustment."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.findings.causes import AnomalyQuery, causes
from regdesk.analysis.findings.evidence import Evidence
from regdesk.analysis.findings.facts import (
    Collinearity,
    NothingSignificant,
    NotSelected,
    SignReversed,
    Unexpected,
)
from regdesk.engine.distributions import t_critical
from regdesk.project.specification import Expectation
from regdesk.project.terms import Term, with_parents
from regdesk.records.inference import Estimate

# An estimate is looked into because it is extreme, so chance gets a wider berth than the usual interval.
REACH_OF_CHANCE = 0.999


def unexpected(evidence: Evidence) -> Iterator[Unexpected]:
    for regressor, estimate in evidence.estimable.items():
        expected = evidence.queries.expectations.get(regressor.term)
        if regressor.term in evidence.fit.inseparable or regressor.pieces:
            continue
        if expected and not expected.low <= estimate.value <= expected.high:
            yield _unexpected(evidence, regressor, estimate, expected)


def reversed_signs(evidence: Evidence) -> Iterator[SignReversed]:
    """Significant both alone and in the model, with opposite signs."""
    fit = evidence.fit
    for regressor, adjusted in fit.estimates.items():
        if (
            not adjusted.p < fit.alpha
            or len(fit.group_of(regressor.term)) > 1
            or len(regressor.term.parts) > 1
            or regressor.pieces
        ):
            continue
        # Without a constant the first factor's coefficients are intercepts, not effects.
        if regressor.term == fit.design.coding.cell_means_term or regressor.term in fit.inseparable:
            continue
        if evidence.diagnostics.crude(regressor) * adjusted.value >= 0:
            continue
        crude = fit.unadjusted((regressor.term,))[regressor]
        if crude.p < fit.alpha:
            shifts = evidence.diagnostics.shifts(regressor)
            yield SignReversed(
                regressor, crude, adjusted, shifts, causes(_reversal(evidence, regressor, crude))
            )


def nothing_significant(evidence: Evidence) -> Iterator[NothingSignificant]:
    fit = evidence.fit
    if len(fit.terms) < 2 or not fit.overall.p < fit.alpha or _has_significant_term(evidence):
        return
    # The term that overlaps most is the likeliest to have lost its significance to the others.
    term = max(fit.terms, key=lambda term: np.nan_to_num(evidence.diagnostics.vif((term,))))
    found = causes(_insignificance(evidence, term))
    affected = tuple(other for other in fit.terms if evidence.diagnostics.vif((other,)) >= 2)
    found = tuple(replace(c, affected=affected) if isinstance(c, Collinearity) else c for c in found)
    yield NothingSignificant(fit.overall.p, min(test.p for test in fit.tests.values()), found)


def not_selected(evidence: Evidence) -> Iterator[NotSelected]:
    spec = evidence.fit.spec
    for term in evidence.queries.important:
        if term in evidence.fit.design.terms or term not in spec.predictors:
            continue
        wider = evidence.with_terms(with_parents((term,), spec.predictors))
        if wider is None:
            yield NotSelected(term, math.nan, ())
        elif term not in wider.fit.terms:
            yield NotSelected(term, math.nan, _exact_overlap(wider, term))
        else:
            yield NotSelected(term, wider.fit.test_of(term).p, causes(_insignificance(wider, term)))


def _has_significant_term(evidence: Evidence) -> bool:
    """A term's test may take a refit, so the likeliest is tried before the rest."""
    fit, estimates = evidence.fit, evidence.estimable
    likeliest = min(estimates, key=lambda each: estimates[each].p, default=None)
    if likeliest and fit.test_of(likeliest.term).p < fit.alpha:
        return True
    return any(test.p < fit.alpha for test in fit.tests.values())


def _unexpected(
    evidence: Evidence, regressor: Regressor, estimate: Estimate, expected: Expectation
) -> Unexpected:
    gap = min(max(estimate.value, expected.low), expected.high) - estimate.value
    reach = t_critical(REACH_OF_CHANCE, estimate.df) * estimate.se

    def resolved(other: Estimate) -> bool:
        """Inside the range, or having closed most of the way to it, or passed it narrowly."""
        miss = abs(min(max(other.value, expected.low), expected.high) - other.value)
        return miss == 0 or (miss <= abs(gap) / 2 and miss <= 2 * other.se)

    query = AnomalyQuery(
        evidence, regressor, resolved, abs(gap) <= reach, math.copysign(1, gap), seeks_omitted=True
    )
    by_chance = estimate.low <= expected.high and expected.low <= estimate.high
    return Unexpected(regressor, estimate, expected, by_chance, causes(query))


def _reversal(evidence: Evidence, regressor: Regressor, crude: Estimate) -> AnomalyQuery:
    sign = math.copysign(1, crude.value)
    return AnomalyQuery(
        evidence, regressor, lambda other: other.value * sign > 0, imprecise=False, direction=sign
    )


def _insignificance(evidence: Evidence, term: Term) -> AnomalyQuery:
    fit = evidence.fit
    regressor = min(
        (regressor for regressor in fit.positions if regressor.term == term),
        key=lambda s: np.nan_to_num(fit.estimates[s].p, nan=math.inf),
    )
    return AnomalyQuery(evidence, regressor, lambda other: other.p < fit.alpha, imprecise=True)


def _exact_overlap(wider: Evidence, term: Term) -> tuple[Collinearity, ...]:
    found = next((each for each in wider.fit.dependences if each.term == term), None)
    return (Collinearity(term, found.partners, math.inf),) if found else ()
