"""A pooled model beside the same terms on the rows that have no gap."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.design.rows import RowUse
from regdesk.analysis.imputation.gaps import gaps_in
from regdesk.analysis.models.interface import FittedModel
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.records.inference import Estimate


class Change(Enum):
    """How the pooled estimate's conclusion differs from that of the complete cases."""

    GAINED = auto()
    LOST = auto()
    REVERSED = auto()
    MOVED = auto()


@dataclass(frozen=True)
class Disagreement:
    """Significance is gained or lost, or holds with opposite signs. One that has moved has only done that."""

    regressor: Regressor
    change: Change
    pooled: Estimate
    complete: Estimate


def on_complete_cases(fit: FittedModel, use: RowUse) -> tuple[FittedModel, RowUse]:
    """With the pooled model's references. Raises InputError if those rows cannot bear it."""
    data, design = fit.observed_data, fit.design
    gaps = gaps_in(data, design.values, use.rows)
    if not len(rows := use.rows[gaps.complete]):
        raise InputError(_("No row is complete in all the variables."))
    counts = {**use.gaps, **{name: use.inclusion.count(data[name].missing) for name in gaps.columns}}
    use = replace(use, rows=rows, incomplete=use.incomplete + gaps.incomplete, gaps=counts)
    return fit.diagnosed.refit(design.terms, rows, recode=lambda _imputed: data), use


def disagreements(pooled: FittedModel, complete: FittedModel) -> Iterator[Disagreement]:
    """A spline's pieces mean nothing singly, and levels cannot be compared from different references."""
    for regressor, own in pooled.estimates.items():
        other = complete.estimates.get(regressor) if is_comparable(regressor, pooled, complete) else None
        if other and own.p >= 0 and other.p >= 0 and (change := _change(own, other, pooled.alpha)):
            yield Disagreement(regressor, change, own, other)


def is_comparable(regressor: Regressor, pooled: FittedModel, complete: FittedModel) -> bool:
    own, other = pooled.design.coding.references, complete.design.coding.references
    alike = all(own.get(name) == other.get(name) for name in regressor.term.columns)
    return alike and not regressor.pieces


def _change(pooled: Estimate, complete: Estimate, alpha: float) -> Change | None:
    if pooled.p < alpha and complete.p < alpha and pooled.value * complete.value < 0:
        return Change.REVERSED
    if (pooled.p < alpha) != (complete.p < alpha):
        return Change.GAINED if pooled.p < alpha else Change.LOST
    return None if complete.low <= pooled.value <= complete.high else Change.MOVED
