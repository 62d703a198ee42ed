import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from regdesk.data.readers import read_text
from regdesk.gui.data_panel.panel import DataPanel
from regdesk.gui.state.controller import Controller
from regdesk.gui.tasks.jobs import threads_ended
from regdesk.project.specification import Project

WARD = """\
age\tsex\tdose
61\tM\t1.5
45\tF\t<0.5
\tF\t2
72\tU\t999
50\tM\t3.1.2
38\tF\t4
"""


class User:
    """Works the panel with the keyboard and the mouse."""

    def __init__(self, qtbot):
        self._qtbot = qtbot
        self.controller = Controller()
        self.panel = DataPanel(self.controller)
        self.table, self.offers = self.panel.table, self.panel.offers
        qtbot.addWidget(self.panel)
        self.panel.resize(1000, 300)
        self.panel.show()
        self.return_to_table()

    @property
    def project(self):
        return self.controller.project

    @property
    def cursor(self):
        return self.table.currentIndex().row(), self.table.currentIndex().column()

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    def return_to_table(self):
        self.panel.activateWindow()
        self.table.setFocus()
        self._qtbot.waitUntil(self.table.hasFocus)

    def shown(self, position):
        model = self.table.model()
        return [model.index(line, position).data() for line in range(self.project.data.rows)]

    def row_numbers(self):
        header = self.table.model().headerData
        return [int(header(line, Qt.Orientation.Vertical)) for line in range(self.project.data.rows)]

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(self.panel.windowHandle(), QKeySequence(key))
            QApplication.processEvents()

    def type(self, text):
        for character in text:
            key = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(character, character)
            QTest.keyClick(QApplication.focusWidget(), key)
            QApplication.processEvents()

    def click(self, line, position, modifier=Qt.KeyboardModifier.NoModifier):
        point = self.table.visualRect(self.table.model().index(line, position)).center()
        QTest.mouseClick(self.table.viewport(), Qt.MouseButton.LeftButton, modifier, point)

    def header_point(self, header, section):
        point = header.viewport().rect().center()
        place = point.setX if header is self.table.horizontalHeader() else point.setY
        place(header.sectionViewportPosition(section) + header.sectionSize(section) // 2)
        return header.viewport().mapTo(self.panel, point)

    def click_header(self, header, section, modifier=Qt.KeyboardModifier.NoModifier):
        point = self.header_point(header, section)
        QTest.mouseClick(self.panel.windowHandle(), Qt.MouseButton.LeftButton, modifier, point)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")


@pytest.fixture
def user(qtbot):
    user = User(qtbot)
    user.controller.open(Project(read_text(WARD)))
    yield user
    QApplication.clipboard().clear()
    assert threads_ended(10)
