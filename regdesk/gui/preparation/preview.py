"""What a formula gives: its first values beside their sources, its gaps, and its distribution."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QLabel, QTableWidgetItem, QWidget

from regdesk.analysis.design.rows import require_sound
from regdesk.arrays import Floats
from regdesk.data.dataset import Column, Kind
from regdesk.data.formulas.syntax import columns_in
from regdesk.errors import InputError
from regdesk.gui.preparation.choices import plain_table
from regdesk.gui.widgets.column_figures import Summary, figure, summary_of
from regdesk.gui.widgets.controls import caption, tip
from regdesk.gui.widgets.histogram import Histogram
from regdesk.gui.widgets.layouts import column_in
from regdesk.i18n import _
from regdesk.project.specification import Project
from regdesk.report.dataset.preparation import outcome_of

_ROWS = 50
_SOURCES = 2
_BINS = 30


@dataclass(frozen=True)
class Bins:
    """Of equal width, from the lower edge of the first to the upper edge of the last."""

    counts: tuple[int, ...]
    low: float
    high: float


@dataclass(frozen=True)
class FormulaPreview:
    """`source` is the histogram of the numbers that were cut into groups."""

    column: Column
    sources: tuple[Column, ...]
    summary: Summary
    remarks: tuple[str, ...]
    source: Bins | None


def preview_of(name: str, project: Project) -> FormulaPreview:
    column = project.data[name]
    assert column.computation
    sources = tuple(project.data[each] for each in columns_in(column.formula))
    summary, remarks = summary_of(column, project), [*outcome_of(column, column.computation)]
    try:
        require_sound(project, name, summary.rows)
    except InputError as error:
        remarks.append(str(error))
    grouped = column.computation.ordered and sources
    bins = _bins(sources[0].values[summary.cases]) if grouped else None
    return FormulaPreview(column, sources[:_SOURCES], summary, tuple(remarks), bins)


def _bins(values: Floats) -> Bins | None:
    values = values[~np.isnan(values)]
    if not len(values) or not 0 < (span := float(values.max()) - float(values.min())) < math.inf:
        return None
    low, width = float(values.min()), span / _BINS
    if (values == np.rint(values)).all():
        # A whole width, or the bins would look like a comb.
        low, width = low - 0.5, float(math.ceil((span + 1) / _BINS))
    counts = np.bincount(np.minimum((values - low) / width, _BINS - 1).astype(np.intp))
    return Bins(tuple(counts.tolist()), low, low + width * len(counts))


class PreviewPane(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table = plain_table("", [""])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.setSelectionMode(self.table.SelectionMode.NoSelection)
        self.table.verticalHeader().show()
        self.figures, self.histogram = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True), Histogram()
        self.histogram.setFixedHeight(5 * (self.fontMetrics().height() + 2))
        layout = column_in(self)
        for widget in (caption(_("Preview"), self.table), self.table, self.figures, self.histogram):
            layout.addWidget(widget)

    def display(self, preview: FormulaPreview | None) -> None:
        columns = (*preview.sources, preview.column) if preview else ()
        self.table.setColumnCount(len(columns))
        self.table.setRowCount(min(_ROWS, len(columns[0])) if columns else 0)
        for position, column in enumerate(columns):
            self.table.setHorizontalHeaderItem(position, heading := QTableWidgetItem(column.name))
            heading.setToolTip(tip(column.name))
            font = self.font()
            font.setBold(column is columns[-1])
            for row in range(self.table.rowCount()):
                self.table.setItem(row, position, item := QTableWidgetItem(_text(column, row)))
                item.setFont(font)
        self.figures.setText("\n".join(preview.summary.lines()) if preview else "")
        self.histogram.show_summary(preview.summary if preview else None)


def _text(column: Column, row: int) -> str:
    if column.kind is Kind.NUMERIC and not math.isnan(column.values[row]):
        return figure(column.values[row], 6)
    cell = column.cell(row)
    return column.labels.get(cell, cell) or "—"
