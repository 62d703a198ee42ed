"""The window: a start page until there is data, and then the workspace."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QMainWindow,
    QMessageBox,
    QStackedWidget,
    QWidgetAction,
)

from regdesk.gui.files.autosave import Autosave
from regdesk.gui.files.opening import Opener
from regdesk.gui.files.saving import Saver
from regdesk.gui.shell import appearance
from regdesk.gui.shell.menus import Menus
from regdesk.gui.shell.start_page import StartPage
from regdesk.gui.shell.warm_up import import_workspace, rehearse
from regdesk.gui.state.controller import Controller
from regdesk.gui.state.preferences import Preferences
from regdesk.gui.widgets import dialogs
from regdesk.i18n import _

if TYPE_CHECKING:
    from regdesk.gui.shell.workspace import Workspace
    from regdesk.project.specification import Project

FIRST_SIZE = QSize(1440, 900)
# In digits. In a narrower window, the tool bar's words would crowd out the study's tabs.
LABELLED_WIDTH = 120


class MainWindow(QMainWindow):
    first_painted = Signal()

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.controller = Controller(self)
        self.saver = Saver(self, self.controller, preferences)
        self.opener = Opener(self, self.controller, preferences, self.saver, import_workspace, rehearse)
        self.autosave = Autosave(self, self.controller)
        self.workspace: Workspace | None = None
        self._prepared: Workspace | None = None
        self._menus: Menus | None = None
        self._start_page: StartPage | None = None
        self._painted = False
        self._given_up: Project | None = None
        self._close_again = QTimer(self, singleShot=True, interval=100)
        self._close_again.timeout.connect(self._close_unless_failed)

        self._pages = QStackedWidget()
        self.setCentralWidget(self._pages)
        self.setAcceptDrops(True)
        self.statusBar().setMinimumHeight(self.fontMetrics().height() + 14)
        self.opener.warmed.connect(self._prepare_workspace)
        self.controller.opened.connect(self._begin)
        self.controller.project_changed.connect(self._show_title)
        self.controller.saved.connect(self._show_title)
        self._build_menus()
        self._show_page()
        self._show_title()
        self._restore_geometry()

    def paste_table(self) -> None:
        if QApplication.clipboard().text().strip():
            self.opener.new_table(lambda: self.workspace.data.paste() if self.workspace else None)
        else:
            advice = _("Copy the cells in your spreadsheet first, with the row of variable names.")
            dialogs.warn(self, _("There is nothing to paste."), advice)

    def undo(self) -> None:
        self.saver.about_to_read.emit()
        self.controller.undo()

    def redo(self) -> None:
        self.saver.about_to_read.emit()
        self.controller.redo()

    def export_pdf(self) -> None:
        if self.workspace:
            self.workspace.commit_typing()
            self.workspace.exporter.choose_pdf()

    def export_report(self) -> None:
        if self.workspace:
            self.workspace.commit_typing()
            self.workspace.exporter.choose_report()

    def close_project(self) -> None:
        self.saver.when_safe(lambda: self.controller.open(None))

    def clear_recent(self) -> None:
        self.preferences.clear_recent()
        self._show_page()

    def set_theme(self, name: str) -> None:
        self.preferences.theme = name
        appearance.apply_theme(name)

    def set_language(self, code: str) -> None:
        """Widgets are built again in the new language. The project, its undo steps and a search go on."""
        self.preferences.language = code
        appearance.apply_language(code)
        if self._prepared:
            self._prepared.retranslate()
        self._build_menus()
        self._show_page()
        self._show_title()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._painted:
            self._painted = True
            QTimer.singleShot(0, self, self.first_painted.emit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tool_bar()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.controller.project is None and event.matches(QKeySequence.StandardKey.Paste):
            self.paste_table()
        elif event.key() == Qt.Key.Key_Escape:
            self.opener.cancel()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            # Were it accepted as a move, the file manager might delete the file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.opener.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.saver.about_to_read.emit()
        if self.saver.busy or (self.workspace and self.workspace.writing):
            event.ignore()
            self._close_again.start()
        elif self.controller.modified and self.controller.project is not self._given_up:
            event.ignore()
            self.saver.when_safe(self._close_now)
        else:
            self.preferences.keep_layout("window", self.saveGeometry())
            self.opener.cancel()
            self.autosave.close()
            if self.workspace:
                self.workspace.shut_down()

    def _close_unless_failed(self) -> None:
        """A message that came up meanwhile tells of a file that was not written, so the window stays."""
        if not any(box.isVisible() for box in self.findChildren(QMessageBox)):
            self.close()

    def _close_now(self) -> None:
        self._given_up = self.controller.project
        self.close()

    def _restore_geometry(self) -> None:
        if not self.restoreGeometry(self.preferences.layout("window")):
            room = self.screen().availableSize()
            self.resize(FIRST_SIZE.boundedTo(room))
            if self.size() != FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _build_menus(self) -> None:
        if self._menus:
            self.removeToolBar(self._menus.tool_bar)
            self._menus.tool_bar.deleteLater()
        self._menus = Menus(self)
        self.setMenuBar(self._menus)
        self.addToolBar(self._menus.tool_bar)
        if self.workspace:
            # The study's tabs stand in the gap of the tool bar, where they cost the results no height.
            (gap,) = (each for each in self._menus.tool_bar.actions() if isinstance(each, QWidgetAction))
            row = QHBoxLayout(gap.defaultWidget())
            row.setContentsMargins(0, 0, 0, 0)
            row.addWidget(self.workspace.tabs.study_bar, 0, Qt.AlignmentFlag.AlignCenter)
        self._fit_tool_bar()

    def _fit_tool_bar(self) -> None:
        if self._menus:
            wide = self.width() >= self.fontMetrics().horizontalAdvance("0" * LABELLED_WIDTH)
            style = Qt.ToolButtonStyle
            self._menus.tool_bar.setToolButtonStyle(
                style.ToolButtonTextBesideIcon if wide else style.ToolButtonIconOnly
            )

    def _begin(self) -> None:
        self.statusBar().clearMessage()
        self._show_page()
        if self.workspace:
            self.workspace.begin()

    def _show_page(self) -> None:
        if self._start_page:
            self._pages.removeWidget(self._start_page)
            self._start_page.deleteLater()
            self._start_page = None
        if self.controller.project is None:
            self._start_page = StartPage(self.opener, self.preferences, self.paste_table)
            self._pages.setCurrentIndex(self._pages.addWidget(self._start_page))
            self._start_page.setFocus()
        else:
            self._pages.setCurrentWidget(self.workspace or self._adopt_workspace())
        if self._menus:
            self._menus.tool_bar.setVisible(self._start_page is None)

    def _prepare_workspace(self) -> Workspace:
        """Build the workspace once, ahead of the first project if there is time: it is most of the wait."""
        # Not at the top: it brings numpy and the plots, which the opener has imported by now.
        from regdesk.gui.shell.workspace import Workspace

        if self._prepared is None:
            self._prepared = Workspace(self, self.controller, self.preferences, self.opener)
            self._pages.addWidget(self._prepared)
        return self._prepared

    def _adopt_workspace(self) -> Workspace:
        self.workspace = self._prepare_workspace()
        self.saver.about_to_read.connect(self.workspace.commit_typing)
        self._build_menus()
        return self.workspace

    def _show_title(self) -> None:
        # Qt puts the mark of unsaved work at [*], and reads a doubled one as text.
        name = self.controller.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] — RegDesk" if self.controller.project else "RegDesk")
        self.setWindowModified(self.controller.modified)


def _dropped_file(dropped: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()), None)
