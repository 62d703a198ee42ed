"""Faults of the model as a whole."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from regdesk.analysis.findings.causes import ENOUGH_PER_COEFFICIENT, enough, shortfall
from regdesk.analysis.findings.evidence import Evidence
from regdesk.analysis.findings.facts import Collinearity, InfluentialRows, SmallSample
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.violations import Nonlinearity, Violation, concerns_exposure

SEVERE_VIF = 10.0
FEWEST_ROWS_PER_COEFFICIENT = 5
# Influential rows move a coefficient by an SE and by this much in standardized units.
NOTABLE_SHIFT = 0.03
HANDFUL = 5


def influential_rows(evidence: Evidence) -> Iterator[InfluentialRows]:
    """The ends of a curve stray from a straight line, and are not at fault if the curve fits them.

    A square also fits any remote cluster, so the other rows must show the curve too.
    """
    for found in _influential(evidence):
        curved = (
            evidence.rest and evidence.rest.diagnostics.is_curved() and not evidence.diagnosed.remote_clusters
        )
        powers = [v.power for v in evidence.diagnostics.violations if isinstance(v, Nonlinearity) and v.power]
        bent = evidence.diagnosed.with_terms(powers) if curved and powers else None
        if bent is None or any(_influential(bent)):
            yield found


def _influential(evidence: Evidence) -> Iterator[InfluentialRows]:
    if evidence.rest is None:
        return
    influences = _influences(evidence)
    lost = [each for each in influences if each.after is None]
    moved = [each for each in influences if each.after is not None]
    yield from lost[:1]
    if not moved or set(moved[0].rows) <= {row for each in lost for row in each.rows}:
        return
    worst = max(moved, key=_shift_in_ses)
    if any(_matters(evidence.fit, each) for each in moved) or (
        worst.cases <= HANDFUL and evidence.diagnostics.is_distorted(evidence.rest.diagnostics)
    ):
        yield worst


def _influences(evidence: Evidence) -> list[InfluentialRows]:
    """On each coefficient, or on the intercept if the model has nothing else."""
    if not evidence.estimable and evidence.fit.has_constant:
        return [evidence.influence_on(None)]
    return [evidence.influence_on(regressor) for regressor in evidence.estimable]


def collinearity(evidence: Evidence) -> Iterator[Collinearity]:
    """Powers and interactions overlap with their own parts by design, so each group counts as one."""
    term_groups = evidence.fit.term_groups
    inflation = (
        {group: evidence.diagnostics.vif(group) for group in term_groups} if len(term_groups) > 1 else {}
    )
    if severe := [group for group, value in inflation.items() if value >= SEVERE_VIF]:
        worst = max(severe, key=inflation.__getitem__)
        yield replace(evidence.overlap(worst), affected=tuple(group[0] for group in severe))
        return
    # An interaction makes one group of two variables, which may still overlap with each other.
    plain = [term for term in evidence.fit.terms if len(term.columns) == 1]
    if 1 < len(plain) < len(evidence.fit.terms) and (additive := evidence.diagnosed.of_terms(plain)):
        yield from collinearity(additive)


def small_sample(evidence: Evidence) -> Iterator[SmallSample]:
    size, linear = evidence.size, evidence.fit.design.limiting_events is None
    fewest = FEWEST_ROWS_PER_COEFFICIENT * max(size, 2) if linear else ENOUGH_PER_COEFFICIENT * size
    if size and evidence.count < fewest:
        yield shortfall(evidence, enough(evidence))


def violations(evidence: Evidence, named: Collection[int]) -> list[Violation]:
    """A check that fails only because of the data rows already `named` is no second finding.

    The exposure's own checks always are findings, and come first.
    """
    spec, found = evidence.fit.spec, evidence.diagnostics.violations
    own = [each for each in found if concerns_exposure(each, spec)]
    failed = [each for each in found if each not in own]
    rest = (
        evidence.diagnosed.without(np.flatnonzero(np.isin(evidence.fit.design.rows, list(named))))
        if failed
        else None
    )
    remaining = rest.diagnostics.violations if rest else failed
    codes = {each.code for each in remaining if not concerns_exposure(each, spec)}
    return [*own, *(each for each in failed if each.code in codes)]


def outlying_rows(evidence: Evidence) -> Iterator[InfluentialRows]:
    if (test := evidence.diagnostics.outlier_test()) and (blamed := evidence.with_outliers(test[0])).rest:
        yield replace(max(_influences(blamed), key=_shift_in_ses), residual_test=test[1:])


def _shift(influence: InfluentialRows) -> float:
    return abs(influence.after.value - influence.before.value) if influence.after else math.inf


def _shift_in_ses(influence: InfluentialRows) -> float:
    return _shift(influence) / (influence.before.se or math.inf)


def _matters(fit: FittedModel, influence: InfluentialRows) -> bool:
    ses = [estimate.se for estimate in (influence.before, influence.after) if estimate]
    in_units = _shift(influence) * fit.standardizing_scales[influence.regressor] if influence.regressor else 0
    return _shift(influence) > min(ses) and in_units >= NOTABLE_SHIFT
