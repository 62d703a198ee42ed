"""The switch for multiple imputation."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from regdesk.gui.state.editor import Editor
from regdesk.gui.state.results import Results
from regdesk.gui.widgets.controls import Switch, button, tip
from regdesk.gui.widgets.layouts import column_in
from regdesk.gui.widgets.menu_items import literal
from regdesk.gui.widgets.problem_note import ProblemNote
from regdesk.i18n import _
from regdesk.project.edits.imputation_edits import set_imputation
from regdesk.project.imputing import has_gaps
from regdesk.project.specification import Imputation


class GapsForm(QWidget):
    """The switch, shown while the predictors have gaps. For a stacked file it turns the pooling off."""

    def __init__(self, editor: Editor, results: Results) -> None:
        super().__init__()
        self._editor, self._results = editor, results
        self._switch = Switch()
        self._switch.edited.connect(self._set)
        self._again = button(_("Impute again"), lambda: results.active.refresh())
        column = column_in(self, 4)
        for widget in (self._switch, ProblemNote(editor, "imputation", "imputed"), self._again):
            column.addWidget(widget)
        self.hide()
        results.changed.connect(self._follow)

    def _follow(self) -> None:
        project, spec = self._editor.project, self._editor.spec
        text, about = _("Impute missing values"), _("Keep the rows that have gaps, by multiple imputation.")
        if project.imputed:
            text = _("Pool the imputations of {name}").format(name=project.imputed)
            about = _("Otherwise every copy of a patient counts as another patient.")
        self._switch.setText(literal(text))
        self._switch.setToolTip(tip(about))
        self._switch.display(project.imputed or spec.imputation)
        self._again.setVisible(self._results.active.imputation_stopped)
        self.setVisible(self._switch.isChecked() or has_gaps(project, spec))

    def _set(self, wanted: bool) -> None:
        editor = self._editor
        if editor.project.imputed:
            editor.apply(_("Stop pooling"), partial(replace, imputed=None), "imputed")
        else:
            edit = partial(
                set_imputation, model_id=editor.model.id, imputation=Imputation() if wanted else None
            )
            editor.apply(_("Impute missing values"), edit, "imputation")
