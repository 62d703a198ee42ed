"""The rows of a table of coefficients: each term by its name in print, with a factor's levels under it."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.effects.asked import Effects
from regdesk.analysis.effects.contrasts import scaled
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.document.table import TableColumn, Value
from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.terms import CONSTANT, Term
from regdesk.records.inference import Estimate
from regdesk.report import names
from regdesk.report.stats import VARIABLE

# A longer equation would fill the screen, and the table says the same.
MOST_IN_EQUATION = 80

# An estimate, a word in its place, or nothing.
Cell = Estimate | str | None


@dataclass(frozen=True)
class Amounts:
    """By column, the amount that its effects are given for and the words for it, where one was asked for."""

    sizes: Mapping[str, float]
    texts: Mapping[str, str]

    @classmethod
    def of(cls, analysis: Analysis, *others: FittedModel) -> "Amounts":
        """One that cannot be given is passed over here, and explained among the effects."""
        queries, sizes, texts = analysis.model.queries, {}, {}
        for fit in (*others, analysis.fit):
            for name, per in queries.per.items():
                with suppress(InputError):
                    asked = Effects(analysis.project, replace(queries, per={name: per}), fit)
                    for size in asked.amounts.values():
                        sizes[name], texts[name] = size, names.per_name(fit.design.data[name], per, size)
        return cls(sizes, texts)

    def scaled(self, regressor: Regressor, estimate: Estimate) -> Estimate:
        return scaled(estimate, math.prod(self.sizes.get(part.column, 1) for part in regressor.term.parts))


@dataclass(frozen=True)
class Row:
    """One with neither a `regressor` nor a `level` stands for its whole term."""

    label: str
    term: Term
    regressor: Regressor | None = None
    level: str | None = None
    indented: bool = False
    remark: str | None = None

    @property
    def is_whole(self) -> bool:
        return self.regressor is None and self.level is None


class CoefficientRows:
    """The exposure leads. A spline has one row, unless its `pieces` are wanted."""

    def __init__(
        self, amounts: Amounts, *fits: FittedModel, constant: Estimate | None = None, pieces: bool = False
    ) -> None:
        self._amounts, self._constant = amounts, constant
        rows = [row for fit in fits for term in fit.terms for row in rows_of(fit, term, amounts, pieces)]
        if constant:
            place = len(rows) if fits[0].spec.exposure else 0
            rows.insert(place, Row(_("Constant"), CONSTANT, Regressor(CONSTANT)))
        self.rows = sorted(rows, key=lambda row: not is_exposure(fits[0], row.term))

    @property
    def labels(self) -> TableColumn:
        return VARIABLE(row.label for row in self.rows)

    @property
    def indented(self) -> frozenset[int]:
        return frozenset(i for i, row in enumerate(self.rows) if row.indented)

    def cells(self, estimates: Mapping[Regressor, Estimate], terms: Iterable[Term] = ()) -> list[Cell]:
        """Each row's estimate for its amount. Rows of other terms than these or the estimates' are blank."""
        found = {**estimates, Regressor(CONSTANT): self._constant} if self._constant else estimates
        present = {*terms, *(regressor.term for regressor in found)}
        return [cell_of(row, found, self._amounts) if row.term in present else None for row in self.rows]

    def p_values(self, cells: list[Cell], overall: Mapping[Term, float]) -> list[Value]:
        return [p_of(row, cell, overall) for row, cell in zip(self.rows, cells, strict=True)]

    def by_term(self, values: Mapping[Term, Value]) -> list[Value]:
        return [None if row.indented else values.get(row.term) for row in self.rows]

    def by_regressor(self, values: Mapping[Regressor, Value]) -> list[Value]:
        return [values.get(row.regressor) if row.regressor else None for row in self.rows]


def is_exposure(fit: FittedModel, term: Term) -> bool:
    exposure = fit.spec.exposure
    return exposure is not None and set(term.columns) == set(exposure.columns)


def rows_of(fit: FittedModel, term: Term, amounts: Amounts, pieces: bool = False) -> Iterator[Row]:
    design, coding = fit.design, fit.design.coding
    regressors = [coding.regressors[j] for j in coding.columns[term]]
    heading = Row(names.term_name(design.data, term), term)

    def row(label: str, regressor: Regressor, indented: bool) -> Row:
        redundant = regressor not in fit.positions and (indented or term not in fit.inseparable)
        remark = _("Redundant") if redundant else _("Not estimable")
        return Row(label, term, regressor, regressor.level, indented, remark)

    if term.has_spline and not pieces:
        yield replace(heading, remark=_("See curve"))
    elif len(regressors) == 1:
        yield row(names.coefficient(design, regressors[0], amounts.texts), regressors[0], False)
    else:
        yield heading
        if (reference := coding.reference_of(term)) is not None:
            yield Row(reference, term, level=reference, indented=True, remark=_("Reference"))
        for each in regressors:
            label = each.levels[0] if term.is_plain else names.product(design, each, amounts.texts, True)
            yield row(label, each, True)


def cell_of(row: Row, estimates: Mapping[Regressor, Estimate], amounts: Amounts) -> Cell:
    if row.regressor is None or (estimate := estimates.get(row.regressor)) is None:
        return row.remark
    return _("Not estimable") if math.isnan(estimate.value) else amounts.scaled(row.regressor, estimate)


def p_of(row: Row, cell: Cell, overall: Mapping[Term, float]) -> float | None:
    """That of its estimate. A factor's own row has the P of the whole term."""
    if isinstance(cell, Estimate):
        return cell.p
    return overall.get(row.term) if row.is_whole else None


def of_each(cells: Iterable[Cell], part: Callable[[Estimate], Value]) -> list[Value]:
    return [part(cell) if isinstance(cell, Estimate) else None for cell in cells]


def adjusted(fit: FittedModel) -> dict[Regressor, Estimate]:
    """Terms that cannot be told apart have no adjusted estimates."""
    return {each: e for each, e in fit.estimates.items() if each.term not in fit.inseparable}


def overall_p(*fits: FittedModel) -> dict[Term, float]:
    """Of each term with several coefficients. Only these are tested, since a test may take a refit."""
    return {
        term: fit.test_of(term).p
        for fit in fits
        for term in fit.terms
        if len(fit.design.coding.columns[term]) > 1 and term != fit.design.coding.cell_means_term
    }


def has_unadjusted(analysis: Analysis) -> bool:
    """Whether there are several candidates, so that each alone differs from the model."""
    return len(analysis.fit.term_groups) + len(analysis.passed_over) > 1


def unadjusted(analysis: Analysis) -> tuple[dict[Regressor, Estimate], dict[Term, float]]:
    """Each candidate by itself: its estimates, and the P of each term that has several."""
    others = {each: e for own in analysis.passed_over for each, e in own.estimates.items()}
    return {**analysis.unadjusted, **others}, overall_p(*analysis.passed_over, *analysis.factors_alone)


def whole_term_notes(fit: FittedModel, rows: Iterable[Row], overall: Mapping[Term, float]) -> Iterator[Text]:
    shown = [row for row in rows if row.is_whole and row.term in overall]
    if shown and (fit.family.least_squares or fit.has_wald_tests):
        yield rich(_("A <i>P</i> with no estimate tests the whole variable."))
    elif shown:
        yield rich(_("A <i>P</i> with no estimate is the likelihood-ratio test of the whole variable."))
    if any(row.term.has_spline and row.remark for row in shown):
        yield _("A spline has no single estimate: its curve has a figure of its own.")
