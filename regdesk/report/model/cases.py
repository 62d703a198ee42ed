"""The tables of each row's residuals and influence, in any family."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Floats, Indices
from regdesk.caching import cached_property
from regdesk.document.action import Action
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, plain
from regdesk.i18n import N_, _
from regdesk.project.edits.data_edits import add_columns
from regdesk.project.specification import Project
from regdesk.report import names, stats
from regdesk.report.stats import Statistic
from regdesk.report.words import first_only, sentences

MOST_PLOTS = 12
PRINTED_IN_FULL = 50
PRINTED_OTHERWISE = 20
MOST_DFBETAS_ROWS = 2000

COOK = Statistic(
    N_("Cook's <i>D</i>"),
    Format.STATISTIC,
    N_("How far the whole fit moves without this row. Above 1 is large."),
)
COUNT = Statistic(N_("Cases"), Format.COUNT, N_("How many cases this row stands for."))

# A statistic with its value for each case.
Measures = Sequence[tuple[Statistic, NDArray[Any]]]


@dataclass(frozen=True, eq=False)
class CaseTables:
    """A short table keeps the rows' order. A long one leads with the most influential.

    A row that stands for several cases is listed once.
    """

    fit: FittedModel
    cooks_d: Floats

    def measures(self, observed: Measures, computed: Measures, *notes: Text) -> Table:
        """The `computed` columns can be added to the data, which hold the `observed` ones already."""
        given, added = (
            [column(values[self._order]) for column, values in each] for each in (observed, computed)
        )
        edit = partial(_with_columns, added=added, rows=self.fit.design.rows[self._order])
        note = sentences(self._ordering, *notes)
        return self._table(
            _("Residuals and influence of each row"), self._order, (*given, *added), note, edit
        )

    def dfbetas(self, of_cases: Callable[[Indices], Floats], caveat: str = "") -> Table:
        """Only the leading rows are listed: no DFBETAS can be large where Cook's distance is small."""
        fit, listed = self.fit, self._order[:MOST_DFBETAS_ROWS]

        def columns(cases: Indices, prefix: str = "") -> list[TableColumn]:
            named = zip(names.coefficients(fit), of_cases(cases).T, strict=True)
            return [TableColumn(prefix + name, column, Format.STATISTIC) for name, column in named]

        def add_every_row(project: Project) -> Project:
            return _with_columns(project, columns(self._first, "DFBETAS "), fit.design.rows[self._first])

        meaning = _("How many standard errors each coefficient falls when the row is left out.")
        note = sentences(meaning, caveat, self._ordering, first_only(MOST_DFBETAS_ROWS, len(self._first)))
        return self._table("DFBETAS", listed, columns(listed), note, add_every_row)

    @cached_property
    def _first(self) -> Indices:
        return self.fit.design.distinct

    @property
    def _is_short(self) -> bool:
        return len(self._first) <= PRINTED_IN_FULL

    @cached_property
    def _order(self) -> Indices:
        if self._is_short:
            return self._first
        return self._first[np.argsort(-np.nan_to_num(self.cooks_d[self._first], nan=np.inf), kind="stable")]

    @property
    def _ordering(self) -> str:
        return "" if self._is_short else _("In order of Cook's distance.")

    def _table(
        self,
        title: str,
        cases: Indices,
        columns: Sequence[TableColumn],
        note: Text,
        edit: Callable[[Project], Project],
    ) -> Table:
        rows = self.fit.design.rows[cases]
        if self.fit.design.counts is not None:
            columns = COUNT(np.bincount(self.fit.design.rows)[rows]), *columns
            note = sentences(note, _("Each value is that of one of the cases that its row stands for."))
        return Table(
            title,
            (stats.ROW(rows + 1), *columns),
            (note,),
            sortable=True,
            data_rows=rows,
            # A row that was split into intervals has no single value.
            actions=() if self.fit.spec.starts else (Action(_("Add these columns to the data"), edit),),
            printed_rows=None if self._is_short else PRINTED_OTHERWISE,
        )


def _with_columns(project: Project, added: Sequence[TableColumn], rows: Indices) -> Project:
    columns = {plain(field.header): np.full(project.data.rows, np.nan) for field in added}
    for field in added:
        values = np.asarray(field.values, float)
        columns[plain(field.header)][rows] = np.where(np.isfinite(values), values, np.nan)
    return add_columns(project, columns)
