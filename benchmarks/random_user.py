"""A user who works the real window at random."""

import random
import shutil
from collections import Counter, deque
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QTableWidget,
)

from regdesk.data.formulas.syntax import name_literal
from regdesk.gui.files.report_dialog.dialog import ReportDialog
from regdesk.gui.preparation.draft_dialog import DraftDialog
from regdesk.gui.preparation.formula_field import FormulaField
from regdesk.gui.preparation.groups_form import CutHistogram
from regdesk.gui.results_view.effects_toolbar import EffectsToolbar
from regdesk.gui.results_view.page.paragraph import ParagraphBlock
from regdesk.gui.results_view.page.plot import PagePlot
from regdesk.gui.results_view.plots.settings_dialog import SettingsDialog
from regdesk.i18n import _
from regdesk.project.examples import EXAMPLES
from regdesk.report.registry import TABS

TEXTS = ["", "0", "1", "3", "0.2", "-7.5", "90", "1e300", "52.5.1", "NA", "a", "年龄", "<b>&", "=1+1"]
FORMULAS = ["{} / {}", "log({})", "ntile({}, 4)", "cut({}, 1, 30)", "z({})", "{} > {}", "missing({})", "{} +"]
# Ticks that one wait for the results may last, since a search can go on for ever.
PATIENCE = 150


def write_files(folder):
    paths = [Path(shutil.copy(example.path, folder)) for example in EXAMPLES]
    values = np.random.default_rng(0).normal(size=(90, 50)).round(2)
    header = ",".join(["age<65", "R&D", "=1+1", "#x_1 $", "年龄", *(f"x{j}" for j in range(45))])
    np.savetxt(folder / "noise.csv", values, "%g", ",", header=header, comments="", encoding="utf-8")
    (folder / "broken.xlsx").write_bytes(b"PK\x03\x04\x00")
    return [*paths, folder / "noise.csv", folder / "broken.xlsx"]


def commands_of(menu):
    if isinstance(menu, QMenu):
        menu.aboutToShow.emit()
    submenus = {each.menuAction(): each for each in QApplication.allWidgets() if isinstance(each, QMenu)}
    leaves = [a for a in menu.actions() if a.isEnabled() and not a.isSeparator()]
    # Quitting would end the walk.
    return [submenus.get(a, a) for a in leaves if a.menuRole() is not a.MenuRole.QuitRole]


class RandomUser:
    """`waiting` is how many ticks to let the results settle before the next move."""

    def __init__(self, window, folder, seed):
        self.window, self.folder = window, folder
        self.random = random.Random(seed)
        self.files = write_files(folder)
        self.counts, self.recent = Counter(), deque(maxlen=8)
        self.done = self.waiting = 0

    def page(self):
        tabs = self.window.workspace.tabs
        return tabs.pages[tabs.key]

    def act(self):
        weights = {
            self.click: 20,
            self.command: 14,
            self.choose: 14,
            self.move_terms: 16,
            self.switch_tab: 14,
        }
        weights |= {
            self.fill: 5,
            self.type_cell: 6,
            self.undo: 6,
            self.stop: 2,
            self.export: 1,
            self.open: 2,
        }
        weights |= {self.set_model: 4, self.change_models: 6, self.prepare: 5, self.ask_effect: 14}
        weights |= {self.cluster: 3, self.copy_paragraph: 5, self.report: 3, self.replace_data: 3}
        weights |= {self.work_plot: 16}
        move = self.random.choices(list(weights), list(weights.values()))[0]
        move = move if self.window.controller.project else self.open
        self.counts[move.__name__] += 1
        self.recent.append(f"{move.__name__} {move(self.window) or ''}")

    def answer(self, dialog):
        self.counts["dialog"] += 1
        if isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() is QFileDialog.AcceptMode.AcceptSave
            files = self.files + sorted(self.folder.glob("*.regdesk"))
            if dialog.windowTitle() == _("Replace the data") and self.random.random() < 0.7:
                # Another file would seldom have the model's columns.
                files = [self.window.controller.project.data.source.path or files[0]]
            path = self.folder / f"out{self.done}" if saving else self.random.choice(files)
            path = self.folder if dialog.fileMode() is QFileDialog.FileMode.Directory else path
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
        else:
            moves = [self.click] * 4 + [self.fill, self.choose, type(dialog).reject]
            if isinstance(dialog, DraftDialog):
                moves += [self.click_item, self.write_formula, self.choose, DraftDialog.accept] * 2
            elif isinstance(dialog, SettingsDialog):
                moves += [self.fill, self.choose] * 4 + [SettingsDialog.accept] * 2
            elif isinstance(dialog, ReportDialog):
                moves += [self.choose_contents, self.tick_section, self.choose] * 2
            move = self.random.choice(moves)
            self.recent.append(f"{type(dialog).__name__} {move.__name__} {move(dialog) or ''}")

    def any_of(self, within, kind):
        usable = [each for each in within.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self.random.choice(usable) if usable else None

    def click(self, within):
        button = self.any_of(within, QAbstractButton)
        # That one would start another program.
        if button is None or button.objectName() == "open_report":
            return None
        if menu := hasattr(button, "menu") and button.menu():
            return self.pick(menu)
        name = button.text() or button.accessibleName()
        button.click()
        return name

    def command(self, window):
        return self.pick(window.menuBar())

    def pick(self, menu):
        command = self.random.choice(commands_of(menu) or [None])
        if isinstance(command, QMenu):
            return self.pick(command)
        name = command and command.text()
        if command:
            command.trigger()
        return name

    def choose(self, within):
        return self.choose_in(self.any_of(within, QComboBox))

    def choose_in(self, box):
        if box and box.count():
            box.setCurrentIndex(self.random.randrange(box.count()))
            name = f"{box.accessibleName()} {box.currentText()}"
            box.activated.emit(box.currentIndex())
            return name
        return None

    def fill(self, within):
        if field := self.any_of(within, QLineEdit):
            field.selectAll()
            field.insert(self.random.choice(TEXTS))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def click_item(self, dialog):
        view = self.any_of(dialog, (QListWidget, QTableWidget)[self.random.random() < 0.5])
        if (
            area := self.any_of(dialog, CutHistogram)
            if self.random.random() < 0.3
            else view and view.viewport()
        ):
            point = QPoint(self.random.randint(1, area.width()), self.random.randint(1, 200))
            QTest.mouseClick(area, Qt.MouseButton.LeftButton, pos=point)

    def write_formula(self, dialog):
        if field := self.any_of(dialog, FormulaField):
            names = map(name_literal, self.random.choices([*dialog.project.data.by_name], k=2))
            field.display(self.random.choice(FORMULAS).format(*names))

    def prepare(self, window):
        offers = window.workspace.data.offers
        self.random.choice(
            [offers.new_variable] * 3 + [offers.rules, offers.counts, offers.formula]
        ).trigger()

    def ask_effect(self, window):
        window.workspace.tabs.show_tab("effects")
        toolbar = window.findChild(EffectsToolbar)
        unmarked = window.workspace.editor.spec.exposure is None
        self.counts["effects asked"] += toolbar.isVisible()
        return (self.choose if unmarked and self.random.random() < 0.5 else self.click)(toolbar)

    def cluster(self, window):
        box = next(b for b in window.findChildren(QComboBox) if b.accessibleName() == _("Cluster by"))
        return self.choose_in(box)

    def copy_paragraph(self, window):
        window.workspace.tabs.show_tab("manuscript")
        self.waiting = PATIENCE
        if paragraph := self.any_of(self.page(), ParagraphBlock):
            QApplication.clipboard().clear()
            QApplication.sendEvent(
                paragraph, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), QPoint())
            )
            menu = QApplication.activePopupWidget()
            self.pick(menu)
            menu.close()
            assert QApplication.clipboard().text(), "nothing was copied"
            self.counts["paragraphs copied"] += 1

    def work_plot(self, window):
        """Point at a plot, enlarge or set it, or work the one that is large."""
        large = window.workspace.figures.large
        if large and self.random.random() < 0.4:
            return self.random.choice([self.click, self.choose])(large)
        view = large.view if large else self.any_of(self.page(), PagePlot)
        if view is None:
            window.workspace.tabs.show_tab(self.random.choice(["intervals", "residuals"]))
            self.waiting = PATIENCE
            return None
        moves = [self.drag, self.turn_wheel] * 3 if large else [self.drag, self.enlarge, self.enlarge]
        move = self.random.choice([*moves, self.double_click])
        self.counts[f"plot: {move.__name__}"] += 1
        move(view)
        # Most other moves would close the large plot.
        if window.workspace.figures.large and move != self.double_click and self.random.random() < 0.7:
            QTimer.singleShot(40, lambda: QApplication.activeModalWidget() or self.work_plot(window))
        return move.__name__

    def point_in(self, view):
        return QPoint(self.random.randrange(1, view.width()), self.random.randrange(1, max(view.height(), 2)))

    def drag(self, view):
        QTest.mouseMove(view.viewport(), start := self.point_in(view))
        QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=start)
        for _step in range(self.random.randrange(4)):
            QTest.mouseMove(view.viewport(), start := self.point_in(view))
        QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=start)

    def turn_wheel(self, view):
        place, turn = QPointF(self.point_in(view)), QPoint(0, self.random.choice([-2400, -120, 120, 2400]))
        plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(
            view.viewport(), QWheelEvent(place, view.mapToGlobal(place), QPoint(), turn, *plain)
        )

    def enlarge(self, view):
        view.commands[_("Enlarge")]()

    def double_click(self, view):
        QTest.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=self.point_in(view))

    def report(self, window):
        if window.workspace.results.exportable:
            window.workspace.exporter.choose_report(manuscript=self.random.random() < 0.5)

    def choose_contents(self, dialog):
        self.counts["report presets"] += 1
        return self.choose_in(dialog.contents)

    def tick_section(self, dialog):
        if view := self.any_of(dialog, QListWidget):
            item = view.item(self.random.randrange(view.count()))
            item.setCheckState(self.random.choice([Qt.CheckState.Checked, Qt.CheckState.Unchecked]))

    def replace_data(self, window):
        window.opener.choose_new_data()

    def move_terms(self, window):
        terms = window.workspace.model_panel.terms
        view = self.random.choice([terms.variables, terms.predictors])
        view.select(self.random.sample(view.terms, min(len(view.terms), self.random.randint(1, 3))))
        if self.random.random() < 0.4:
            QTest.keyClick(view, Qt.Key.Key_Return)

    def set_model(self, window):
        terms = window.workspace.model_panel.terms
        terms.filter.clear()
        terms.response.setCurrentIndex(terms.response.count() - 1)
        terms.response.activated.emit(0)
        terms.variables.select(terms.variables.terms)
        QTest.keyClick(terms.variables, Qt.Key.Key_Return)

    def switch_tab(self, window):
        window.workspace.tabs.show_tab(self.random.choice(list(TABS)))

    def change_models(self, window):
        return self.pick(window.workspace.model_panel.models.menu)

    def type_cell(self, window):
        table, data = window.workspace.data.table, window.controller.project.data
        row, column = self.random.randint(0, data.rows), self.random.randint(0, len(data.columns))
        table.setCurrentIndex(table.model().index(row, column))
        table.model().setData(table.currentIndex(), self.random.choice(TEXTS))

    def undo(self, window):
        self.random.choice([window.controller.undo] * 3 + [window.controller.redo])()

    def stop(self, window):
        window.workspace.results.stop()

    def export(self, window):
        if window.workspace.results.exportable:
            suffix = self.random.choice(["pdf", "docx", "xlsx", "html"])
            window.workspace.exporter.export(self.folder / f"report.{suffix}")

    def open(self, window):
        if self.random.random() < 0.6:
            window.opener.open_example(self.random.choice(EXAMPLES))
        else:
            window.opener.open(self.random.choice(self.files))
        self.waiting = PATIENCE
