"""The rows of a table of coefficients: the constant, then each term, with a factor's levels under it."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.interface import FittedModel
from regdesk.document.table import TableColumn, Value
from regdesk.i18n import _
from regdesk.project.terms import Term
from regdesk.records.inference import Estimate
from regdesk.report.stats import VARIABLE

# Below a longer table, the findings would be more than a screen away.
MOST_ROWS_ABOVE_FINDINGS = 12
# A longer equation would fill the screen, and the table says the same.
MOST_IN_EQUATION = 80


@dataclass(frozen=True)
class _Row:
    label: str
    regressor: Regressor | None = None
    indented: bool = False
    remark: str | None = None
    # The factor that it is a level of.
    factor: Term | None = None


class CoefficientRows:
    def __init__(self, *fits: FittedModel, constant: Estimate | None = None) -> None:
        self._constant = constant
        self._rows = [_Row(_("Constant"))] if constant else []
        self._rows += [row for fit in fits for term in fit.terms for row in _rows_of(fit, term)]

    @property
    def labels(self) -> TableColumn:
        return VARIABLE(row.label for row in self._rows)

    @property
    def indented(self) -> frozenset[int]:
        return frozenset(i for i, row in enumerate(self._rows) if row.indented)

    def of(self, estimates: Mapping[Regressor, Estimate], part: Callable[[Estimate], Value]) -> list[Value]:
        values = self.by_regressor({regressor: part(estimate) for regressor, estimate in estimates.items()})
        return [part(self._constant), *values[1:]] if self._constant else values

    def estimates(
        self, estimates: Mapping[Regressor, Estimate], scale: Callable[[float], Value] = float
    ) -> list[Value]:
        """The estimates, with a word for the levels that have none."""
        values = self.of(estimates, lambda e: _("Not estimable") if math.isnan(e.value) else scale(e.value))
        # A factor with no estimates here has no reference either.
        estimated = {regressor.term for regressor in estimates}
        remarks = (row.remark if row.regressor or row.factor in estimated else None for row in self._rows)
        return [remark if value is None else value for remark, value in zip(remarks, values, strict=True)]

    def by_level(self, describe: Callable[[Term, str | None], Value]) -> list[Value]:
        """A value for each level of a factor, its reference too, and for each numeric term."""
        return [
            describe(row.factor, row.label)
            if row.factor
            else describe(row.regressor.term, None)
            if row.regressor
            else None
            for row in self._rows
        ]

    def by_regressor(self, values: Mapping[Regressor, Value]) -> list[Value]:
        return [values.get(row.regressor) if row.regressor else None for row in self._rows]


def _rows_of(fit: FittedModel, term: Term) -> Iterator[_Row]:
    coding = fit.design.coding
    remark = _("Not estimable") if term in fit.inseparable else None
    if not (coding.factors_in(term) or term.has_spline):
        yield _Row(str(term), Regressor(term), remark=remark)
        return
    yield _Row(str(term))
    if (reference := coding.reference_of(term)) is not None:
        yield _Row(reference, indented=True, remark=_("Reference"), factor=term)
    for regressor in (coding.regressors[j] for j in coding.columns[term]):
        yield _Row(
            regressor.level or "",
            regressor,
            True,
            remark if regressor in fit.positions else _("Redundant"),
            term,
        )
