"""The causes that the data support for one anomalous coefficient, likeliest first."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.findings.evidence import Evidence
from regdesk.analysis.findings.facts import (
    TELLING_SHIFT,
    Cause,
    Confounding,
    InfluentialRows,
    NarrowRange,
    SmallSample,
)
from regdesk.engine.remote_values import remote, remote_cluster
from regdesk.errors import InputError
from regdesk.project.terms import Term
from regdesk.project.usable import usable_predictors
from regdesk.records.inference import Estimate

# Past this VIF, the SE is more than doubled.
NOTABLE_VIF = 4.0
# A confounder is named if it accounts for this much of the shift.
NOTABLE_PART = 0.15
TINY_VARIATION = 0.02
USUAL_VARIATION = 0.1
NEARLY_ALL = 0.9
# Rows, or in a logistic or Cox model events.
ENOUGH_PER_COEFFICIENT = 10
FEW_ROWS = 30
# An effect this many SEs from zero is found with 80% power at the 5% level.
DETECTABLE = 2.8
# The smallest standardized coefficient worth planning a sample for.
SMALL_EFFECT = 0.2
# Trying the unused columns stops at this many, or when their refits would pass this many cells.
MOST_OMITTED = 40
OMITTED_CELLS = 30_000_000

# How many times a cause inflates the SE ranks it. One shown to undo the anomaly outranks those.
Ranked = Iterator[tuple[float, Cause]]
_SHOWN = 1e300


@dataclass(frozen=True, eq=False)
class AnomalyQuery:
    """`resolved` says whether an estimate would raise no question, and `direction` where that lies.

    Causes of imprecision are supported only if the estimate is `imprecise` enough to be there by chance.
    `seeks_omitted` lets the columns outside the model be tried as confounders.
    """

    evidence: Evidence
    regressor: Regressor
    resolved: Callable[[Estimate], bool]
    imprecise: bool
    direction: float = 0
    seeks_omitted: bool = False

    @property
    def estimate(self) -> Estimate:
        return self.evidence.fit.estimates[self.regressor]


def causes(query: AnomalyQuery) -> tuple[Cause, ...]:
    if query.regressor not in query.evidence.estimable:
        return ()
    found = [*_influence(query)]
    if not any(rank >= _SHOWN for rank, _cause in found):
        found = [*_leverage(query)] or found
    # An estimate that is clear once a few rows are set aside does not suffer from imprecision.
    if any(_is_clear(cause, query) for _rank, cause in found):
        query = replace(query, imprecise=False)
    found += _overlap(query)
    if query.imprecise:
        found += [*_narrow_range(query), *_small_sample(query)]
    # Where a comparison rests on a few rows, it is no wonder that one of them can turn it.
    if few := next((cause.others for _rank, cause in found if isinstance(cause, NarrowRange)), None):
        found = [(1 if _is_some_of(cause, few) else rank, cause) for rank, cause in found]
    if query.seeks_omitted and not any(rank >= _SHOWN for rank, _cause in found):
        found += _omitted(query)
    return tuple(cause for _rank, cause in sorted(found, key=lambda ranked: -ranked[0]))


def _influence(query: AnomalyQuery) -> Ranked:
    if query.evidence.rest is None:
        return
    influence = query.evidence.influence_on(query.regressor)
    before, after = influence.before, influence.after
    if after is None:
        yield 2 * _SHOWN, influence
        return
    moved = after.value - before.value
    if query.resolved(after) and (abs(moved) > min(before.se, after.se) or before.se > 1.25 * after.se):
        yield 2 * _SHOWN, influence
    elif moved * query.direction > 2 * after.se:
        yield abs(moved) / (after.se or math.inf), influence


def _leverage(query: AnomalyQuery) -> Ranked:
    """Rows so remote in the predictor that the others can neither vouch for nor convict any one of them."""
    evidence, regressor = query.evidence, query.regressor
    values = evidence.fit.design.values_of(regressor)
    if not len(far := remote(values)):
        return
    blamed = evidence.with_outliers(np.union1d(far, evidence.outliers))
    if evidence.diagnostics.is_steady(regressor, blamed.outliers):
        return
    influence = blamed.influence_on(regressor)
    before, after = influence.before, influence.after
    if after is None or not query.resolved(after):
        return
    # A cluster that holds most of the predictor's spread decides the estimate, even if the rest say little.
    decisive = len(remote_cluster(values)) and abs(after.value - before.value) > before.se
    if decisive or influence.is_beyond_chance:
        yield 2 * _SHOWN, influence


def _is_clear(cause: Cause, query: AnomalyQuery) -> bool:
    after = cause.after if isinstance(cause, InfluentialRows) else None
    return after is not None and query.resolved(after) and after.p < query.evidence.fit.alpha


def _is_some_of(cause: Cause, few: int) -> bool:
    return isinstance(cause, InfluentialRows) and (cause.after is not None or cause.cases < few)


def _overlap(query: AnomalyQuery) -> Ranked:
    """Collinearity where the VIF is large, and otherwise confounding by the model's other terms."""
    evidence, regressor, adjusted = query.evidence, query.regressor, query.estimate
    fit = evidence.fit
    if len(fit.terms) < 2 or regressor.term in fit.inseparable:
        return
    crude = fit.unadjusted(fit.group_of(regressor.term))[regressor]
    gap = crude.value - adjusted.value
    # Unrelated terms shift an estimate by up to about the crude SE, by chance alone.
    least_gap = crude.se if crude.p < fit.alpha else TELLING_SHIFT * max(crude.se, adjusted.se)
    shifted = query.resolved(crude) and abs(gap) > least_gap
    inflation = evidence.vif_beyond_chance(regressor.term)
    if inflation >= NOTABLE_VIF and (query.imprecise or shifted):
        yield inflation**0.5, evidence.overlap((regressor.term,))
    elif shifted and (shifts := evidence.diagnostics.shifts(regressor)):
        least = min(NOTABLE_PART, max(amount / gap for _term, amount in shifts))
        terms = tuple(term for term, amount in shifts if amount / gap >= least)[:3]
        rank = min(abs(gap) / crude.se, NOTABLE_VIF**0.5) if query.imprecise else _SHOWN
        yield rank, Confounding(regressor, terms, crude.value, adjusted.value, shifts)


def _omitted(query: AnomalyQuery) -> Ranked:
    """A column outside the model that clearly belongs in it, and whose entry undoes the anomaly."""
    fit = query.evidence.fit
    unused = [
        t for t in usable_predictors(fit.design.data, fit.spec) if t.columns[0] not in fit.design.values
    ]
    unused = unused[: min(MOST_OMITTED, OMITTED_CELLS // (fit.n * (fit.size + 2)))]
    found: list[tuple[float, Confounding]] = []
    for term in unused:
        with suppress(InputError):
            found += _confounder(query, term, 0.01 / len(unused))
    if found:
        yield NOTABLE_VIF**0.5 if query.imprecise else _SHOWN, min(found, key=lambda pair: pair[0])[1]


def _confounder(query: AnomalyQuery, term: Term, level: float) -> Iterator[tuple[float, Confounding]]:
    """With its P, if that is below the level."""
    wider, regressor, crude = query.evidence.with_terms([term]), query.regressor, query.estimate
    if wider is None or term not in wider.fit.terms or regressor not in wider.fit.positions:
        return
    adjusted = wider.fit.estimate(wider.fit.positions[regressor])
    gap = crude.value - adjusted.value
    # Many columns are tried, so coming near the expected values earns one no credit.
    undone = abs(gap) > crude.se and query.resolved(replace(adjusted, se=0))
    if undone and (p := wider.fit.test_of(term).p) < level:
        yield p, Confounding(regressor, (term,), crude.value, adjusted.value, ((term, gap),), True)


def _narrow_range(query: AnomalyQuery) -> Ranked:
    design, regressor = query.evidence.fit.design, query.regressor
    if len(regressor.term.parts) > 1:
        return
    name, n = regressor.term.columns[0], len(design.rows)
    values = design.values[name]
    if regressor.levels:
        counts = np.bincount(values)
        levels = design.coding.levels[name]
        compared = [levels.index(level) for level in (*regressor.levels, design.coding.references[name])]
        others = int(counts[compared].min())
        rare = others <= (1 - NEARLY_ALL) * n * 2 / len(levels)
    else:
        others = int(np.count_nonzero(values != np.quantile(values, 0.5, method="lower")))
        rare = others <= (1 - NEARLY_ALL) * n
    low, high = float(values.min()), float(values.max())
    if rare and others:
        cost = 0.5 * n / math.sqrt(others * (n - others))
        yield cost, NarrowRange(regressor, low, high, cost, n, others)
    elif not regressor.levels and 0 < values.std() < TINY_VARIATION * abs(values.mean()):
        cost = float(USUAL_VARIATION * abs(values.mean()) / values.std())
        yield cost, NarrowRange(regressor, low, high, cost, n)


def _small_sample(query: AnomalyQuery) -> Ranked:
    evidence, estimate = query.evidence, query.estimate
    fit, least = evidence.fit, enough(evidence)
    if evidence.count >= least:
        return
    # The count that would detect an effect as large as this estimate, or a small one if that is larger.
    beta = abs(fit.betas[query.regressor])
    t = abs(estimate.statistic) * max(1, SMALL_EFFECT / beta) if beta else math.inf
    df = evidence.fit.design.limiting_events or fit.residual_df
    spent = evidence.count - df
    needed = max(least, spent + df * (DETECTABLE / t) ** 2 if t > 0 else 0)
    yield math.sqrt((least - spent) / df), shortfall(evidence, needed)


def enough(evidence: Evidence) -> int:
    return max(ENOUGH_PER_COEFFICIENT * evidence.size, FEW_ROWS)


def shortfall(evidence: Evidence, needed: float) -> SmallSample:
    """The rows that would give the count `needed`, if they had events as often as these."""
    n, selected = evidence.fit.n, evidence.candidates is not None
    return SmallSample(
        n,
        evidence.size,
        selected,
        _round_up(needed * n / evidence.count),
        evidence.fit.design.limiting_events,
    )


def _round_up(rows: float) -> int:
    """To two significant digits, and at least to tens: it is only a guide."""
    unit = int(10 ** max(1, math.floor(math.log10(rows)) - 1))
    return math.ceil(rows / unit) * unit
