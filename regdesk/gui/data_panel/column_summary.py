"""The summary of the column under the cursor."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from regdesk.data.computed import require_computed
from regdesk.data.dataset import Column, Kind
from regdesk.errors import InputError
from regdesk.gui.data_panel.style import kind_box, plain_label
from regdesk.gui.state.cases import row_status_key
from regdesk.gui.tasks.jobs import Worker
from regdesk.gui.widgets.column_figures import Summary, formula_caption, summary_of
from regdesk.gui.widgets.controls import tip
from regdesk.gui.widgets.histogram import Histogram
from regdesk.i18n import _
from regdesk.plotting.label import bold
from regdesk.project.specification import Project
from regdesk.report.dataset.preparation import outcome_of

_LONGEST_FORMULA = 80


class ColumnSummaryPane(QWidget):
    kind_chosen = Signal(object)

    def __init__(self, settings: QAction, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._shown: object = None
        self._worker = Worker(self)
        self.title, self.figures = plain_label(wrap=False), plain_label()
        self.kind, self.histogram = kind_box(), Histogram()
        self.title.setFont(bold(self.title.font()))
        self.figures.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.figures.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.kind.setAccessibleName(_("Kind of the column"))
        self.kind.activated.connect(lambda position: self.kind_chosen.emit(list(Kind)[position]))
        self._settings = QToolButton()
        self._settings.setDefaultAction(settings)
        self._lay_out()
        self.show_column(None, None)

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        top.addWidget(self.title, 1)
        top.addWidget(self.kind)
        top.addWidget(self._settings)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 4, 8, 2)
        layout.setSpacing(4)
        layout.addLayout(top)
        layout.addWidget(self.figures)
        layout.addWidget(self.histogram, 1)
        layout.addStretch()
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("8" * 38))

    def show_column(self, column: Column | None, project: Project | None) -> None:
        if (shown := (column, project and (project.excluded, row_status_key(project)))) == self._shown:
            return
        self._shown = shown
        for widget in (self.title, self.kind, self._settings, self.histogram):
            widget.setVisible(column is not None)
        if column is None or project is None or project.data.by_name.get(column.name) is not column:
            self._worker.cancel()
            self.figures.setText(
                _("Type in a cell to start a column, or paste cells from a spreadsheet.")
                + "\n\n"
                + _("Double-click a column's header to name it.")
            )
            return
        self.kind.setCurrentIndex(list(Kind).index(column.kind))
        self._worker.start(
            lambda _report: _examine(column, project), self._show, lambda e: self.figures.setText(str(e))
        )

    def _show(self, found: tuple[Summary, list[str]]) -> None:
        summary, lines = found
        column = summary.column
        self.title.setText(
            self.title.fontMetrics().elidedText(
                column.name, Qt.TextElideMode.ElideRight, max(self.title.width(), 80)
            )
        )
        self.title.setToolTip(tip(column.name, column.description))
        self.figures.setText("\n".join(lines))
        self.histogram.show_summary(summary)


def _examine(column: Column, project: Project) -> tuple[Summary, list[str]]:
    summary = summary_of(column, project)
    if not column.computation:
        return summary, summary.lines()
    formula = formula_caption(column)
    heading = formula if len(formula) <= _LONGEST_FORMULA else formula[:_LONGEST_FORMULA] + "…"
    try:
        require_computed(project.data, column.name, project.excluded, project.sample_rules)
    except InputError as error:
        return summary, [
            heading,
            _("{name} cannot be computed. {cause}").format(name=column.name, cause=error),
        ]
    return summary, [heading, *summary.lines(), *outcome_of(column, column.computation)]
