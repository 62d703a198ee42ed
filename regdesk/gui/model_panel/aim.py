"""The study's aim, and for a prediction model the rows that validate it."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from PySide6.QtWidgets import QHBoxLayout, QMenu, QRadioButton, QSizePolicy, QWidget

from regdesk.gui.preparation.validation_dialogs import ConditionDialog, SplitDialog
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import caption, menu_button, tip
from regdesk.gui.widgets.layouts import form_in
from regdesk.gui.widgets.menu_items import add_check, literal
from regdesk.gui.widgets.problem_note import ProblemNote
from regdesk.i18n import _
from regdesk.project.edits.validation_edits import set_aim, without_validation
from regdesk.project.specification import Aim, Validation
from regdesk.report.dataset.preparation import formula_text
from regdesk.report.entries import can_select
from regdesk.report.words import percent


class AimForm(QWidget):
    """The choice of aim and of validation. A model of one predictor is spared the question."""

    def __init__(self, editor: Editor, choose_file: Callable[[], None]) -> None:
        super().__init__()
        self._editor, self._choose_file = editor, choose_file
        self._aims = {
            Aim.EXPLAIN: QRadioButton(_("Explain")),
            Aim.PREDICT: QRadioButton(_("Predict (nomogram)")),
        }
        self._aims[Aim.EXPLAIN].setToolTip(tip(_("Estimate each variable's association with the outcome.")))
        self._aims[Aim.PREDICT].setToolTip(tip(_("Build a nomogram, and validate its predictions.")))
        row = QHBoxLayout()
        for aim, radio in self._aims.items():
            radio.clicked.connect(lambda _checked, aim=aim: self._set_aim(aim))
            row.addWidget(radio)
        row.addStretch()
        about = _("The bootstrap always runs. Rows that are set aside test the model as well.")
        self._validation = menu_button("", self._list_ways, about)
        self._validation.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.rows = form_in(self, 4)
        self.rows.addRow(caption(_("Aim"), self._aims[Aim.EXPLAIN], bold=True), row)
        self._aims[Aim.EXPLAIN].setAccessibleName("")
        self.rows.addRow(caption(_("Validate by"), self._validation), self._validation)
        self.rows.addRow(ProblemNote(editor, "aim", "validation"))
        self.hide()
        editor.changed.connect(self._follow)

    def _follow(self) -> None:
        project = self._editor.project
        self._aims[project.aim].setChecked(True)
        self._validation.setText(literal(_way(project.validation)))
        self.rows.setRowVisible(self._validation, project.aim is Aim.PREDICT)
        self.setVisible(project.aim is Aim.PREDICT or can_select(self._editor.spec))

    def _set_aim(self, aim: Aim) -> None:
        self._editor.apply(_("Change the aim"), partial(set_aim, aim=aim), "aim")

    def _list_ways(self, menu: QMenu) -> None:
        editor, aside, window = self._editor, self._editor.project.validation, self.window()
        is_split, is_file = bool(aside and aside.share), bool(aside and aside.file is not None)
        clear = partial(editor.apply, _("Choose the validation rows"), without_validation, "validation")
        add_check(menu, _way(None), aside is None, clear)
        add_check(menu, _("A random split…"), is_split, lambda: dialogs.show(SplitDialog(window, editor)))
        add_check(
            menu,
            _("Rows marked by a column…"),
            bool(aside) and not (is_split or is_file),
            lambda: dialogs.show(ConditionDialog(window, editor)),
        )
        add_check(menu, _("Another file…"), is_file, self._choose_file)


def _way(aside: Validation | None) -> str:
    if aside is None:
        return _("The bootstrap alone")
    if aside.share is not None:
        return _("A random {share}").format(share=percent(aside.share))
    return formula_text(aside.condition) if aside.file is None else PurePath(aside.file).name
