"""One sheet of all the variables, like SPSS's Variable View. Each change is at once a step to undo."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QMenu,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from regdesk.data.codebook import names_text
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.level_names import few_cells, suggested_names
from regdesk.data.names import folded
from regdesk.gui.data_panel.bulk_editor import BulkEditor
from regdesk.gui.data_panel.style import plain_label
from regdesk.gui.data_panel.variable_model import SETTINGS, VariableModel
from regdesk.gui.data_panel.variable_table import VariableTable
from regdesk.gui.state.controller import Controller
from regdesk.gui.tasks.jobs import Worker
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import button, menu_button
from regdesk.gui.widgets.menu_items import literal
from regdesk.i18n import _, listed, ngettext, pgettext
from regdesk.project.edits.cleaning_edits import Setting, set_settings

_MOST_REUSED = 5


class VariableSheet(QDialog):
    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("All variables"))
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self._controller, self._editor, self._worker = controller, BulkEditor(controller, self), Worker(self)
        self.model = VariableModel(self)
        self.table = VariableTable(self.model)
        self.message, self._count = plain_label(), plain_label(wrap=False)
        self.alike = button(
            _("Select &alike"), self._select_alike, _("Select every variable that has the same values")
        )
        self.menus = {
            setting: menu_button(title, partial(self._list_choices, setting))
            for setting, title in zip(SETTINGS, self.model.titles, strict=False)
            if setting not in (Setting.NAME, Setting.LABEL)
        }
        self.undo, self.redo = button(_("Undo"), controller.undo), button(_("Redo"), controller.redo)
        self._lay_out()
        QShortcut(QKeySequence.StandardKey.Undo, self, controller.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, controller.redo)
        self.table.edited.connect(self._enter)
        self.table.refused.connect(self.message.setText)
        self.table.selectionModel().selectionChanged.connect(self._follow_selection)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.addAction(_("&Copy"), self.table.copy)
        self.table.addAction(_("&Paste"), self.table.paste)
        self.table.addAction(_("C&lear cells"), self.table.clear_cells)
        self._editor.refused.connect(self.message.setText)
        controller.project_changed.connect(self._follow_project)
        controller.opened.connect(self.close)
        self._follow_project()

    @property
    def busy(self) -> bool:
        return self._editor.busy or self._worker.busy

    def go_to(self, name: str) -> None:
        line = [column.name for column in self.model.columns].index(name)
        self.table.go_to(line, 0)
        self.table.setFocus()

    def _lay_out(self) -> None:
        top, bottom = QHBoxLayout(), QHBoxLayout()
        for widget in (self.alike, self._count):
            top.addWidget(widget)
        top.addStretch()
        for each in (QLabel(_("Set for the selected:")), *self.menus.values()):
            top.addWidget(each)
        bottom.addWidget(self.message, 1)
        for widget in (self.undo, self.redo, button(_("Close"), self.close)):
            bottom.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(self.table)
        layout.addLayout(bottom)
        for widget in self.findChildren(QPushButton):
            widget.setAutoDefault(False)
        width = self.table.horizontalHeader().length() + 90
        self.resize(min(width, self.screen().availableSize().width() - 40), 560)

    def _follow_project(self) -> None:
        project = self._controller.project
        self._worker.cancel()
        self.model.show(project.data if project else Dataset(()))
        self.undo.setEnabled(self._controller.undo_label is not None)
        self.redo.setEnabled(self._controller.redo_label is not None)
        self.message.clear()
        self._follow_selection()

    def _follow_selection(self) -> None:
        count = len(self.table.lines())
        message = ngettext("{count:,} variable selected", "{count:,} variables selected", count)
        self._count.setText(message.format(count=count))
        for widget in (self.alike, *self.menus.values()):
            widget.setEnabled(count > 0)

    def _select_alike(self) -> None:
        columns, lines = self.model.columns, self.table.lines()

        def alike(report: Callable[[object], None]) -> list[int]:
            cells = []
            for column in columns:
                report(None)
                cells.append(tuple(few_cells(column) or ()))
            wanted = {cells[line] for line in lines} - {()}
            return [*lines, *(line for line, own in enumerate(cells) if own in wanted)]

        self._worker.start(alike, self.table.select_lines, lambda error: self.message.setText(str(error)))

    def _list_choices(self, setting: Setting, menu: QMenu) -> None:
        lines, columns = self.table.lines(), self.model.columns
        position = SETTINGS.index(setting)

        def offer(title: str, texts: Mapping[int, str]) -> None:
            cells = {(line, position): text for line, text in texts.items()}
            menu.addAction(literal(title[:60]), partial(self._enter, cells))

        if setting is Setting.LEVEL_NAMES and (
            own := {line: names_text(names) for line in lines if (names := suggested_names(columns[line]))}
        ):
            offer(_("As in the header"), own)
            menu.addSeparator()
        used = [text for text in dict.fromkeys(map(setting.text, columns)) if text]
        # A preset that is in use comes once, whichever commas its language gives it.
        for text in {
            folded(each).replace(" ", ""): each for each in (*_presets(setting), *used[:_MOST_REUSED])
        }.values():
            offer(text, {line: _with_choice(setting, columns[line], text) for line in lines})
        if setting is not Setting.KIND:
            menu.addSeparator()
            menu.addAction(_("Other…"), partial(self._ask, position))
            offer(_("Clear"), dict.fromkeys(lines, ""))

    def _ask(self, position: int) -> None:
        lines = self.table.lines()
        dialog = QInputDialog(self)
        dialog.setWindowTitle(self.model.titles[position])
        dialog.setLabelText(_("For example: {text}").format(text=next(iter(_presets(SETTINGS[position])))))
        dialog.setTextValue(self.model.text(lines[0], position))
        dialog.textValueSelected.connect(lambda text: self._enter({(line, position): text for line in lines}))
        dialogs.show(dialog)

    def _enter(self, cells: Mapping[tuple[int, int], str]) -> None:
        texts: dict[str, dict[Setting, str]] = {}
        for (line, position), text in cells.items():
            # Every column needs its name and kind.
            if text.strip() or SETTINGS[position] not in (Setting.NAME, Setting.KIND):
                texts.setdefault(self.model.columns[line].name, {})[SETTINGS[position]] = text
        self.message.clear()
        reads_cells = sum(
            not own.keys() <= {Setting.NAME, Setting.LABEL, Setting.UNIT} for own in texts.values()
        )
        named = [line for line, position in cells if SETTINGS[position] is Setting.LEVEL_NAMES]
        self._editor.apply(
            _("Column settings"),
            reads_cells,
            lambda project, progress: set_settings(project, texts, progress),
            partial(self._tell_unnamed, named),
        )

    def _tell_unnamed(self, lines: Iterable[int]) -> None:
        """As when 0=No, 1=Yes meets a column of 1 and 2."""
        coded = (c for line in lines if (c := self.model.columns[line]).labels and not c.texts)
        named = (c for c in coded if c.kind is Kind.FACTOR and names_text(c.labels))
        if names := [c.name for c in named if set(c.factor.levels) - set(c.labels.values())]:
            message = _("Some values have no name yet in: {names}.")
            self.message.setText(message.format(names=listed(names, most=8)))


def _with_choice(setting: Setting, column: Column, text: str) -> str:
    """Missing codes add to a column's own, or cells that were missing would quietly become data."""
    return f"{setting.text(column)}, {text}" if setting is Setting.MISSING_CODES else text


def _presets(setting: Setting) -> Iterable[str]:
    match setting:
        case Setting.KIND:
            return [kind.label for kind in Kind]
        case Setting.UNIT:
            return [
                pgettext("unit of age", "years"),
                "kg",
                "cm",
                "kg/m²",
                "mmHg",
                "mmol/L",
                "μmol/L",
                "g/L",
                "U/L",
                "×10⁹/L",
                "%",
            ]
        case Setting.LEVEL_NAMES:
            return [
                *(_("0=No, 1=Yes"), _("0=Absent, 1=Present"), _("0=Negative, 1=Positive"), _("1=Yes, 2=No")),
                *(_("1=Male, 2=Female"), _("0=Female, 1=Male"), _("0=Male, 1=Female")),
                *(_("0=Control, 1=Case"), _("0=Alive, 1=Dead"), _("1=Mild, 2=Moderate, 3=Severe")),
            ]
    return ["999", "99", "9", "-1", "-9", "-99"]
