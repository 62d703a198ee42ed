"""The menus, their shortcuts and the tool bar."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar, QSizePolicy, QToolBar, QWidget

from regdesk.gui.files.opening import Opener
from regdesk.gui.files.saving import Saver
from regdesk.gui.shell.appearance import load_chinese_font
from regdesk.gui.shell.help import show_about, show_guide
from regdesk.gui.state.controller import Controller
from regdesk.gui.state.preferences import Preferences
from regdesk.gui.widgets.icons import icon
from regdesk.gui.widgets.menu_items import Key, add_all, add_command, literal
from regdesk.i18n import LANGUAGES, _
from regdesk.project.examples import EXAMPLES

if TYPE_CHECKING:
    from regdesk.gui.shell.workspace import Workspace


class WindowCommands(Protocol):
    """What the menus need of the main window."""

    controller: Controller
    preferences: Preferences
    opener: Opener
    saver: Saver
    workspace: Workspace | None

    def paste_table(self) -> None: ...
    def undo(self) -> None: ...
    def redo(self) -> None: ...
    def export_pdf(self) -> None: ...
    def export_report(self) -> None: ...
    def close_project(self) -> None: ...
    def close(self) -> bool: ...
    def clear_recent(self) -> None: ...
    def set_theme(self, name: str) -> None: ...
    def set_language(self, code: str) -> None: ...


class Menus(QMenuBar):
    """Built afresh when the language changes, and when the workspace first brings its own commands."""

    def __init__(self, window: WindowCommands) -> None:
        super().__init__()
        self._window, self._workspace = window, window.workspace
        self._needing_project: list[QAction] = []
        self._file_menu(self.addMenu(_("&File")))
        self._edit_menu(self.addMenu(_("&Edit")))
        self._data_menu(self.addMenu(_("&Data")))
        self._view_menu(self.addMenu(_("&View")))
        self._help_menu(self.addMenu(_("&Help")))
        self.tool_bar = self._tool_bar()
        window.controller.project_changed.connect(self._follow)
        if self._workspace:
            self._workspace.results.changed.connect(self._follow)
        self._follow()

    def _file_menu(self, menu: QMenu) -> None:
        window = self._window
        add_command(menu, _("&New table"), window.opener.new_table, Key.New)
        add_command(menu, _("New table from the clip&board"), window.paste_table, "Ctrl+Shift+V")
        self._open = add_command(menu, _("&Open…"), window.opener.choose, Key.Open)
        self._recent = menu.addMenu(_("Open &recent"))
        self._recent.aboutToShow.connect(self._list_recent)
        examples = menu.addMenu(_("Open e&xample"))
        for example in EXAMPLES:
            add_command(examples, literal(_(example.title)), partial(window.opener.open_example, example))
        self._reread = add_command(menu, _("Read the data file a&gain…"), window.opener.choose_reread)
        new_data = add_command(menu, _("Replace the data with another &file…"), window.opener.choose_new_data)
        menu.addSeparator()
        self._save = add_command(menu, _("&Save"), window.saver.save, Key.Save)
        save_as = add_command(menu, _("Save &as…"), window.saver.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        self._pdf = add_command(menu, _("&Export PDF…"), window.export_pdf, "Ctrl+E")
        self._report = add_command(
            menu, _("Re&port (PDF, Word, Excel)…"), window.export_report, "Ctrl+Shift+E"
        )
        self._figures = add_command(menu, _("Export f&igures…"), self._export_figures)
        if self._workspace:
            menu.addAction(self._workspace.data.export_action)
        menu.addSeparator()
        close = add_command(menu, _("&Close"), window.close_project, "Ctrl+W")
        add_command(menu, _("&Quit"), window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
        self._needing_project += [new_data, self._save, save_as, close]

    def _edit_menu(self, menu: QMenu) -> None:
        self._undo = add_command(menu, _("&Undo"), self._window.undo, Key.Undo)
        self._redo = add_command(menu, _("&Redo"), self._window.redo, Key.Redo, "Ctrl+Y")
        self._stop = add_command(menu, _("&Stop the search"), self._stop_search, "Shift+Esc")
        menu.addSeparator()
        if self._workspace:
            menu.addMenu(self._workspace.model_panel.models.menu)
            menu.addSeparator()
            add_all(menu, self._workspace.data.edit_actions)

    def _data_menu(self, menu: QMenu) -> None:
        if self._workspace:
            add_all(menu, self._workspace.data.data_actions)
        self._needing_project.append(menu.menuAction())

    def _view_menu(self, menu: QMenu) -> None:
        window, preferences = self._window, self._window.preferences
        if self._workspace:
            add_all(menu, self._workspace.view_actions)
        system = _("Follow the system")
        themes = {"": system, "light": _("Light"), "dark": _("Dark")}
        _add_choices(menu.addMenu(_("&Appearance")), themes, preferences.theme, window.set_theme)
        # In both scripts, so that someone who cannot read the current language still finds it.
        languages = menu.addMenu("&Language / 语言")
        menu.aboutToShow.connect(load_chinese_font)
        _add_choices(languages, {"": system, **LANGUAGES}, preferences.language, window.set_language)

    def _help_menu(self, menu: QMenu) -> None:
        add_command(menu, _("&Quick guide"), lambda: show_guide(self.window()), "F1")
        menu.addSeparator()
        about = add_command(menu, _("&About RegDesk"), lambda: show_about(self.window()))
        about.setMenuRole(QAction.MenuRole.AboutRole)
        add_command(menu, _("About Qt"), QApplication.aboutQt).setMenuRole(QAction.MenuRole.AboutQtRole)

    def _tool_bar(self) -> QToolBar:
        bar = QToolBar(_("Tool bar"), movable=False, iconSize=QSize(16, 16))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        for action, picture, label in (
            (self._open, "open", _("Open")),
            (self._save, "save", _("Save")),
            (self._undo, "undo", _("Undo")),
            (self._redo, "redo", _("Redo")),
            (self._report, "report", _("Report…")),
            (self._pdf, "export", _("Export PDF")),
        ):
            action.setIcon(icon(picture))
            action.setIconText(label)
            bar.addAction(action)
        bar.insertSeparator(self._undo)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.insertWidget(self._report, gap)
        return bar

    def _list_recent(self) -> None:
        self._recent.clear()
        recent = self._window.preferences.recent
        for path in recent:
            add_command(self._recent, literal(str(path)), partial(self._window.opener.open, path))
        self._recent.addSeparator()
        add_command(self._recent, _("Clear this list"), self._window.clear_recent).setEnabled(bool(recent))

    def _export_figures(self) -> None:
        if self._workspace:
            self._workspace.figure_exporter.choose()

    def _stop_search(self) -> None:
        if self._workspace:
            self._workspace.results.stop()

    def _follow(self) -> None:
        controller = self._window.controller
        for action in self._needing_project:
            action.setEnabled(controller.project is not None)
        self._reread.setEnabled(bool(controller.project and controller.project.data.source.path))
        results = self._workspace.results if self._workspace else None
        self._stop.setEnabled(
            results is not None and any(r.selecting.busy or r.resampling.busy for r in results.each())
        )
        for action in (self._pdf, self._report, self._figures):
            action.setEnabled(results is not None and results.exportable is not None)
        for action, label, plain, named in (
            (self._undo, controller.undo_label, _("&Undo"), _("&Undo: {edit}")),
            (self._redo, controller.redo_label, _("&Redo"), _("&Redo: {edit}")),
        ):
            action.setEnabled(label is not None)
            action.setText(named.format(edit=literal(label)) if label else plain)
            # A tool tip guesses whether it is HTML, and the label may hold users' text.
            action.setToolTip(f"<nobr>{escape(label)}</nobr>" if label else action.iconText())


def _add_choices(menu: QMenu, labels: Mapping[str, str], current: str, choose: Callable[[str], None]) -> None:
    group = QActionGroup(menu)
    for key, label in labels.items():
        action = group.addAction(add_command(menu, label, partial(choose, key)))
        action.setCheckable(True)
        action.setChecked(key == current)
