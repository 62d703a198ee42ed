"""A pooled model beside the same terms on the rows that have no gap."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from regdesk.analysis.conclusions import Change, change
from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.design.rows import RowUse
from regdesk.analysis.imputation.gaps import gaps_in
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.violations import NotEstimable
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.terms import Term
from regdesk.records.inference import Estimate, JointTest

# With fewer complete cases, terms may depend on each other by chance.
ROWS_PER_COEFFICIENT = 3


@dataclass(frozen=True)
class Disagreement:
    """What the `complete` cases make of a `pooled` estimate, or with no regressor of a whole term's test."""

    term: Term
    regressor: Regressor | None
    change: Change
    pooled: Estimate | JointTest
    complete: Estimate | JointTest


def on_complete_cases(fit: FittedModel, use: RowUse) -> tuple[FittedModel, RowUse]:
    """A pooled model refitted to the complete cases. Raises InputError if they cannot bear it."""
    data, design = fit.observed_data, fit.design
    gaps = gaps_in(data, design.values, use.rows)
    if not len(rows := use.rows[gaps.complete]):
        raise InputError(_("No row is complete in all the variables."))
    counts = {**use.gaps, **{name: use.inclusion.count(data[name].missing) for name in gaps.columns}}
    use = replace(use, rows=rows, incomplete=use.incomplete + gaps.incomplete, gaps=counts)
    return fit.diagnosed.refit(design.terms, rows, recode=lambda _imputed: data), use


def disagreements(pooled: FittedModel, complete: FittedModel) -> Iterator[Disagreement]:
    """Where the complete cases lead to another conclusion than the pooled model.

    A term of several coefficients is judged whole, and by its levels only if that test agrees.
    """
    if complete.design.n == pooled.design.n:
        return
    alpha = pooled.alpha
    for term in (term for term in pooled.terms if term in complete.terms):
        if len(pooled.terms[term]) > 1:
            own, other = pooled.test_of(term), complete.test_of(term)
            if found := _significance(own.p, other.p, alpha):
                yield Disagreement(term, None, found, own, other)
                continue
        for regressor, after in comparable_estimates(pooled, complete, term).items():
            before = pooled.estimates[regressor]
            found = _significance(before.p, after.p, alpha) or change(before, after, alpha)
            if found and before.p >= 0 and after.p >= 0:
                yield Disagreement(term, regressor, found, before, after)


def comparable_estimates(pooled: FittedModel, complete: FittedModel, term: Term) -> dict[Regressor, Estimate]:
    """A term's estimates in the complete cases: none for a spline, or under another reference."""
    own, other = pooled.design.coding, complete.design.coding
    if term.has_spline or any(
        own.references.get(name) != other.references.get(name) for name in term.columns
    ):
        return {}
    regressors = (own.regressors[j] for j in own.columns[term])
    return {
        each: complete.estimates[each]
        for each in regressors
        if each in pooled.positions and each in complete.positions
    }


def lost_dependences(pooled: FittedModel, complete: FittedModel) -> list[NotEstimable]:
    """The terms that follow exactly from others in ample complete cases, but not among the imputed values."""
    if complete.n < ROWS_PER_COEFFICIENT * pooled.size:
        return []
    whole = (each for each in complete.dependences if each.term not in complete.terms)
    return [each for each in whole if each.term in pooled.terms]


def _significance(pooled: float, complete: float, alpha: float) -> Change | None:
    """Whether significance was lost or gained.

    It is told before any change of sign, which means little in an estimate that is not significant.
    """
    return (
        Change.LOST if pooled < alpha <= complete else Change.GAINED if complete < alpha <= pooled else None
    )
