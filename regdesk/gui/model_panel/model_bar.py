"""A tab for each model, and the commands that add, rename, move and delete them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import (
    QHBoxLayout,
    QInputDialog,
    QMenu,
    QStyle,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from regdesk.gui.state.editor import Editor
from regdesk.gui.state.results import Results
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import tip
from regdesk.gui.widgets.menu_items import add_command, literal
from regdesk.gui.widgets.problem_note import ProblemNote
from regdesk.i18n import _, listed
from regdesk.project.edits import study_edits


class ModelBar(QWidget):
    """`menu` is also among the window's."""

    def __init__(self, editor: Editor, results: Results) -> None:
        super().__init__()
        self._editor, self._results = editor, results
        self.tabs = QTabBar(movable=True, expanding=False, documentMode=True, usesScrollButtons=True)
        self.tabs.setAccessibleName(_("Models"))
        self.tabs.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.menu = QMenu(_("&Models"), self)
        self._add = self._command(_("&Add a model"), self.add_model, "Ctrl+M")
        self._add.setToolTip(_("Add a copy of this model, to change and to compare with it."))
        self._rename = self._command(_("&Rename the model…"), self._ask_name)
        self._left = self._command(
            _("Move the model &left"), lambda: self._move(self.tabs.currentIndex() - 1)
        )
        self._right = self._command(
            _("Move the model r&ight"), lambda: self._move(self.tabs.currentIndex() + 1)
        )
        self._delete = self._command(_("&Delete the model"), self._delete_model)
        self._next = self._command(_("&Next model"), self._show_next, "F7")
        self._plus, self._more = QToolButton(autoRaise=True), QToolButton(autoRaise=True)
        self._lay_out()
        self.tabs.currentChanged.connect(lambda position: results.activate(self.tabs.tabData(position)))
        self.tabs.tabMoved.connect(lambda: self._move(self.tabs.currentIndex()))
        self.tabs.tabBarDoubleClicked.connect(lambda position: self._ask_name() if position >= 0 else None)
        self.tabs.customContextMenuRequested.connect(self._show_menu)
        results.changed.connect(self._follow)

    def add_model(self) -> None:
        copy = partial(
            study_edits.add_model, model=self._editor.model, position=len(self._editor.project.models)
        )
        self._editor.apply(_("Add a model"), copy, "models")

    def _command(self, text: str, act: Callable[[], None], keys: str = "") -> QAction:
        return add_command(self.menu, text, act, *filter(None, [keys]))

    def _lay_out(self) -> None:
        add, more = self._plus, self._more
        add.setToolTip(tip(self._add.toolTip()))
        add.setAccessibleName(_("Add a model"))
        add.clicked.connect(self.add_model)
        more.setText("⋯")
        more.setToolTip(tip(_("Rename, move or delete this model.")))
        more.setAccessibleName(_("Model commands"))
        more.clicked.connect(lambda: self.menu.popup(more.mapToGlobal(more.rect().bottomLeft())))
        row = QHBoxLayout()
        row.setSpacing(0)
        row.addWidget(self.tabs, 1)
        row.addWidget(add)
        row.addWidget(more)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 2)
        column.addLayout(row)
        column.addWidget(ProblemNote(self._editor, "models"))

    def _follow(self) -> None:
        project, tabs = self._editor.project, self.tabs
        count, position = len(project.models), project.models.index(self._editor.model)
        warning = self.style().standardIcon(QStyle.StandardPixmap.SP_MessageBoxWarning)
        tabs.blockSignals(True)
        while tabs.count() > count:
            tabs.removeTab(count)
        for place, model in enumerate(project.models):
            if place == tabs.count():
                tabs.addTab("")
            problem = self._results.of(model).problem if model.spec.predictors else None
            # Setting a text or an icon lays the tabs out again, which would disturb a drag.
            if tabs.tabText(place) != (name := literal(project.name_of(model))):
                tabs.setTabText(place, name)
            if tabs.tabIcon(place).isNull() == bool(problem):
                tabs.setTabIcon(place, warning if problem else QIcon())
            tabs.setTabData(place, model.id)
            tabs.setTabToolTip(place, tip(listed(model.spec.predictors, most=12), str(problem or "")))
        tabs.setCurrentIndex(position)
        tabs.blockSignals(False)
        self._more.setVisible(count > 1)
        self._plus.setText("+" if count > 1 else _("Add a model"))
        for adder in (self._add, self._plus):
            adder.setEnabled(self._editor.spec.response is not None)
        self._left.setEnabled(position > 0)
        self._right.setEnabled(position < count - 1)
        for action in (self._rename, self._delete, self._next):
            action.setEnabled(count > 1)

    def _show_menu(self, place: QPoint) -> None:
        if (position := self.tabs.tabAt(place)) >= 0:
            self.tabs.setCurrentIndex(position)
        self.menu.popup(self.tabs.mapToGlobal(place))

    def _show_next(self) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % self.tabs.count())

    def _move(self, position: int) -> None:
        self._editor.apply(
            _("Move a model"),
            partial(study_edits.move_model, model_id=self._editor.model.id, position=position),
        )

    def _delete_model(self) -> None:
        label = _("Delete {name}").format(name=self._editor.project.name_of(self._editor.model))
        self._editor.apply(label, partial(study_edits.delete_model, model_id=self._editor.model.id))

    def _ask_name(self) -> None:
        editor, model = self._editor, self._editor.model
        dialog = QInputDialog(self)
        dialog.setWindowTitle(_("Rename a model"))
        dialog.setLabelText(_("Name, or nothing to number it by its position:"))
        dialog.setTextValue(editor.project.name_of(model))
        dialog.textValueSelected.connect(
            lambda name: editor.apply(
                _("Rename a model"), lambda p: study_edits.rename_model(p, model.id, name), "models"
            )
        )
        dialogs.show(dialog)
