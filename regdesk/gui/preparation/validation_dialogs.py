"""Setting rows aside to validate a model: at random, or by a condition."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QLabel, QSpinBox, QVBoxLayout, QWidget

from regdesk.analysis.design.rows import inclusion_of
from regdesk.analysis.value_questions import require_settled_dates
from regdesk.errors import InputError
from regdesk.gui.preparation.choices import offered
from regdesk.gui.preparation.condition_builder import ConditionBuilder
from regdesk.gui.preparation.draft_dialog import DraftDialog
from regdesk.gui.preparation.formula_field import FormulaField
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets.controls import caption, tip
from regdesk.i18n import _
from regdesk.project.edits.validation_edits import split, validate_where, without_validation
from regdesk.project.specification import ModelSpec, Project

_USUAL_SHARE = 0.3


class SplitDialog(DraftDialog):
    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent, editor, _("Random split"))
        self._spec, aside = editor.spec, self.project.validation
        self.share = QSpinBox(minimum=1, maximum=99, singleStep=5, suffix="%")
        self.share.setValue(round(100 * ((aside and aside.share) or _USUAL_SHARE)))
        self.seed = QSpinBox(minimum=0, maximum=999_999_999, value=aside.seed if aside else 1)
        self.seed.setToolTip(tip(_("The same seed always draws the same split.")))
        about = _(
            "Both sets get the same share of each outcome, and a new column names each row's set. Choose"
            " the seed before you look at the results."
        )
        rows = QFormLayout(self)
        rows.addRow(QLabel(about, wordWrap=True))
        rows.addRow(caption(_("&Validation set"), self.share), self.share)
        rows.addRow(caption(_("Seed"), self.seed), self.seed)
        rows.addRow(self.message)
        rows.addRow(self.buttons)
        self.setMinimumWidth(380)
        self.share.valueChanged.connect(self._try)
        self.seed.valueChanged.connect(self._try)
        self._try()

    def _try(self) -> None:
        edit = partial(split, spec=self._spec, share=self.share.value() / 100, seed=self.seed.value())
        self.try_edit(edit, partial(_sizes, self._spec), self.message.setText)


class ConditionDialog(DraftDialog):
    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent, editor, _("Validation rows"))
        self._spec, aside = editor.spec, self.project.validation
        self.builder = ConditionBuilder(*offered(without_validation(self.project).data, None))
        self.field = FormulaField()
        layout = QVBoxLayout(self)
        layout.addWidget(caption(_("&Validate on the rows in which"), self.builder, bold=True))
        for widget in (self.builder, caption(_("Or &type it"), self.field), self.field, self.message):
            layout.addWidget(widget)
        layout.addLayout(self.answers)
        layout.addWidget(self.buttons)
        self.resize(620, 300)
        self.ok.setEnabled(False)
        self.builder.changed.connect(lambda: self.field.display(self.builder.condition))
        self.field.textChanged.connect(self._try)
        if aside and not aside.column:
            self.field.display(aside.condition)

    def refuse(self, error: InputError) -> None:
        super().refuse(error)
        self.field.mark(error)

    def _try(self) -> None:
        self.field.mark(None)
        if self.field.formula.strip():
            self.try_edit(
                partial(_where, self.field.formula), partial(_sizes, self._spec), self.message.setText
            )
        else:
            self.refuse(InputError(""))


def _where(condition: str, project: Project) -> Project:
    require_settled_dates(project, condition)
    return validate_where(project, condition)


def _sizes(spec: ModelSpec, project: Project) -> str:
    step = inclusion_of(project, spec).division
    assert step
    return _("Development: {kept:,} cases. Validation: {aside:,} cases.").format(
        kept=step.kept, aside=step.failed
    )
