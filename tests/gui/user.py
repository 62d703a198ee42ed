"""Works the real window as a user does: by what its controls are called, with clicks and keys."""

import time
from dataclasses import fields, is_dataclass, replace

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)

from regdesk.document.action import Action
from regdesk.document.blocks import Document, Section
from regdesk.export.text import render
from regdesk.gui.widgets.problem_note import ProblemNote
from regdesk.project.specification import Conventions

LEFT = Qt.MouseButton.LeftButton


def plain(label):
    return label.replace("&&", "\0").replace("&", "").replace("\0", "&")


def wait_until(condition, seconds=60):
    """Sleeps between events, since Qt's own waiting keeps the workers from running."""
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if result := condition():
            return result
        assert time.monotonic() < deadline, "the window never got there"
        time.sleep(0.002)


def actions_in(value):
    if isinstance(value, Action):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from actions_in(item)
    elif is_dataclass(value):
        for field in fields(value):
            yield from actions_in(getattr(value, field.name))


class User:
    def __init__(self, window):
        self.window = window

    @property
    def project(self):
        return self.window.controller.project

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def results(self):
        return self.workspace.results

    @property
    def terms(self):
        return self.workspace.model_panel.terms

    @property
    def predictors(self):
        return [str(term) for term in self.terms.predictors.terms]

    @property
    def page(self):
        return self.workspace.tabs.pages[self.workspace.tabs.key]

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    @property
    def busy(self):
        if self.window.opener.busy or self.window.saver.busy:
            return True
        if self.workspace is None:
            return False
        return self.results.pending or self.workspace.tabs.busy or self.page.busy or self.workspace.writing

    def wait(self):
        wait_until(lambda: not self.busy)

    def read(self, tab):
        """The tab's text, once the results have settled."""
        self.workspace.tabs.show_tab(tab)
        self.wait()
        assert isinstance(self.page.section, Section), self.labels(self.page)
        return render(Document("", (self.page.section,)))

    def labels(self, within=None):
        found = (within or self.dialog or self.window).findChildren(QLabel)
        return " | ".join(label.text() for label in found if label.isVisible())

    def problem(self):
        """The text of the problems shown beside controls."""
        self.wait()
        return " ".join(self.labels(note) for note in self.window.findChildren(ProblemNote))

    def find(self, name, kind=QWidget):
        def named(widget):
            label = plain(widget.text()) if isinstance(widget, QAbstractButton) else ""
            return widget.isVisible() and name in (label, widget.accessibleName())

        found = [widget for widget in (self.dialog or self.window).findChildren(kind) if named(widget)]
        assert found, f"nothing on screen is called {name}"
        return found[0]

    def click(self, name):
        button = self.find(name, QAbstractButton)
        assert button.isEnabled(), f"{name} is disabled"
        button.click()

    def click_tab(self, name, title):
        bar = self.find(name, QTabBar)
        place = [bar.tabText(each) for each in range(bar.count())].index(title)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
        self.wait()

    def choose(self, name, item):
        box = self.find(name, QComboBox)
        row = box.findText(item)
        assert row >= 0, f"{name} does not offer {item}"
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(row, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)

    def fill(self, name, text):
        field = self.find(name, QLineEdit)
        field.selectAll()
        field.insert(text)
        return field

    def enter(self, name, text):
        QTest.keyClick(self.fill(name, text), Qt.Key.Key_Return)

    def command(self, *path, within=None) -> QAction:
        """The item at this path of the menu bar, or of a button's menu. A name may be just its start."""
        menu = self.find(within, QAbstractButton).menu() if within else self.window.menuBar()
        for name in path:
            if isinstance(menu, QMenu):
                menu.aboutToShow.emit()
            names = {plain(action.text()): action for action in menu.actions()}
            action = names.get(name) or next(names[text] for text in names if text.startswith(name))
            menu = next((m for m in self.window.findChildren(QMenu) if m.menuAction() is action), None)
        return action

    def pick(self, *path, within=None):
        action = self.command(*path, within=within)
        assert action.isEnabled(), f"{path} is disabled"
        action.trigger()

    def settled_dialog(self):
        """A dialog that tries its edit, once it has."""
        return wait_until(lambda: self.dialog and not self.dialog.busy and self.dialog)

    def click_item(self, view, text, column=0):
        model = view.model()
        row = [model.index(row, 0).data() for row in range(model.rowCount())].index(text)
        view.scrollTo(index := model.index(row, column))
        QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())

    def set_level(self, level):
        self.window.controller.apply("", lambda project: replace(project, conventions=Conventions(level)))

    def answer(self, name):
        wait_until(lambda: self.dialog)
        self.click(name)

    def give_path(self, path):
        dialog = wait_until(lambda: isinstance(self.dialog, QFileDialog) and self.dialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def open(self, path):
        self.pick("File", "Open…")
        self.give_path(path)
        self.wait()

    def open_example(self, title):
        self.pick("File", "Open example", title)
        self.wait()

    def select(self, view, *names):
        for i, name in enumerate(names):
            modifier = Qt.KeyboardModifier.ControlModifier if i else Qt.KeyboardModifier.NoModifier
            QTest.mouseClick(view.viewport(), LEFT, modifier, self.place(view, name))

    def add(self, *names):
        view = self.terms.variables
        for name in names:
            self.select(view, name)
            QTest.mouseDClick(view.viewport(), LEFT, pos=self.place(view, name))

    def place(self, view, name):
        index = view.model().index([str(term) for term in view.terms].index(name), 0)
        view.scrollTo(index)
        return view.visualRect(index).center()

    def type_cell(self, name, row, text):
        """Leaves the cell's editor open."""
        data = self.workspace.data
        data.show_cell(name, row)
        data.table.edit(data.table.currentIndex())
        editor = next(field for field in data.table.findChildren(QLineEdit) if field.isVisible())
        editor.selectAll()
        editor.insert(text)
        return editor
