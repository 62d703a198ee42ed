"""Making a variable from a formula, which is clicked together, typed, or built by a form."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import (
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QStackedWidget,
    QWidget,
)

from regdesk.analysis.value_questions import require_settled_dates
from regdesk.data.computed import sources
from regdesk.data.edits import unique_name
from regdesk.errors import InputError
from regdesk.gui.preparation import choices, simple_forms, table_forms
from regdesk.gui.preparation.draft_dialog import DraftDialog, Owner
from regdesk.gui.preparation.form import Form
from regdesk.gui.preparation.formula_field import FormulaField
from regdesk.gui.preparation.groups_form import GroupsForm
from regdesk.gui.preparation.keypad import Keypad
from regdesk.gui.preparation.preview import FormulaPreview, PreviewPane, preview_of
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import button, caption
from regdesk.i18n import N_, _, pgettext
from regdesk.project.edits import data_edits, formula_edits
from regdesk.project.specification import Project

FORMS: dict[str, tuple[str, type[Form] | None]] = {
    "formula": (N_("Formula"), None),
    "groups": (N_("Groups or quartiles"), GroupsForm),
    "recode": (N_("Recode or merge values"), table_forms.RecodeForm),
    "score": (N_("Total or average of items"), table_forms.ScoreForm),
    "interval": (N_("Time between dates"), simple_forms.IntervalForm),
    "bmi": (N_("Body mass index"), simple_forms.BmiForm),
    "standardize": (N_("Standardize"), simple_forms.StandardizeForm),
    "indicator": (N_("Yes or no, by a condition"), simple_forms.IndicatorForm),
}


def new_variable(
    parent: QWidget, owner: Owner, form: str = "formula", column: str | None = None
) -> "VariableDialog":
    """Open the dialog on one of the FORMS, with this column chosen. "groups" starts at quartiles."""
    dialogs.show(dialog := VariableDialog(parent, owner, form, column))
    return dialog


class VariableDialog(DraftDialog):
    """With a `target`, which is computed or blank, it gives that column a formula and makes no new one."""

    def __init__(
        self,
        parent: QWidget,
        owner: Owner,
        form: str = "formula",
        column: str | None = None,
        *,
        target: str | None = None,
        formula: str = "",
    ) -> None:
        editing = owner.project is not None and target in owner.project.data.formulas
        super().__init__(parent, owner, _("Edit formula") if editing else _("New variable"))
        data = self.project.data
        self._target = target
        columns, self._wanted = choices.offered(data, column)
        self._columns = [c for c in columns if target is None or target not in sources(data, [c.name])]
        self._named = target is not None
        self._built: tuple[str, dict[str, Any]] = ("", {})
        self._pages: dict[int, QWidget] = {}
        self.forms, self._stack, self.preview = QListWidget(), QStackedWidget(), PreviewPane()
        self.forms.setSpacing(3)
        self.forms.setAccessibleName(_("How to make it"))
        self.forms.addItems([_(title) for title, _form in FORMS.values()])
        self.name, self.field = (
            QLineEdit(target or unique_name(pgettext("name", "New variable"), data.by_name)),
            FormulaField(),
        )
        self.field.display(formula or data.formulas.get(target or "", ""))
        if editing and target:
            keep = partial(self.commit, _("Keep the values"), partial(formula_edits.keep_values, name=target))
            about = _("Drop the formula. The cells can then be edited, and no longer follow the others.")
            self.buttons.addButton(
                button(_("&Keep the values"), keep, about), QDialogButtonBox.ButtonRole.ResetRole
            )
        self._lay_out()
        self.field.textChanged.connect(self._try)
        self.name.textEdited.connect(self._take_name)
        self.forms.setCurrentRow([*FORMS].index(form))
        self._open_form(self.forms.currentRow())
        self.forms.currentRowChanged.connect(self._open_form)
        self.field.setFocus()

    @property
    def page(self) -> QWidget:
        return self._pages[self.forms.currentRow()]

    def refuse(self, error: InputError) -> None:
        super().refuse(error)
        self.field.mark(error)
        self.preview.display(None)

    def _lay_out(self) -> None:
        self.forms.setFixedWidth(self.forms.sizeHintForColumn(0) + 24)
        self.preview.setFixedWidth(self.fontMetrics().horizontalAdvance("8" * 44))
        self.message.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(12)
        grid.addWidget(self.forms, 0, 0, 5, 1)
        grid.addWidget(self._stack, 0, 1, 1, 2)
        grid.addWidget(self.preview, 0, 3)
        grid.addWidget(caption(_("F&ormula"), self.field, bold=True), 1, 1)
        grid.addWidget(self.field, 1, 2, 1, 2)
        grid.addWidget(caption(_("&Name"), self.name, bold=True), 2, 1)
        grid.addWidget(self.name, 2, 2)
        grid.addWidget(self.message, 3, 2, 1, 2)
        grid.addLayout(self.answers, 4, 2, 1, 2)
        grid.addWidget(self.buttons, 5, 0, 1, 4)
        grid.setRowStretch(0, 1)
        grid.setColumnStretch(2, 1)
        self.resize(1000, 600)

    def _open_form(self, row: int) -> None:
        """Each is built when first shown, since listing thousands of columns takes a moment."""
        if row not in self._pages:
            form = [*FORMS.values()][row][1]
            page = form(self._columns, self._wanted) if form else Keypad(self._columns, self.field)
            if isinstance(page, Form):
                page.changed.connect(self._build)
            self._pages[row] = page
            self._stack.addWidget(page)
            for each in page.findChildren(QPushButton):
                each.setAutoDefault(False)
        self._stack.setCurrentWidget(self._pages[row])
        self._build()

    def _build(self) -> None:
        if not isinstance(form := self.page, Form):
            self._try()
            return
        try:
            name, formula = form.definition()
        except InputError as error:
            self._suggest(pgettext("name", "New variable"))
            self.field.display("")
            self.refuse(error)
            return
        self._suggest(name)
        self._built = formula, form.traits()
        self.field.display(formula)

    def _suggest(self, name: str) -> None:
        if not self._named:
            self.name.setText(unique_name(name, self.project.data.by_name.keys() - {self._target}))

    def _take_name(self, name: str) -> None:
        self._named = bool(name)
        self._try()

    def _try(self) -> None:
        name, formula = " ".join(self.name.text().split()), self.field.formula
        if not formula.strip():
            self.refuse(InputError(""))
            return
        traits = self._built[1] if formula == self._built[0] else {}
        edit = partial(_defined, self._target, name, formula, traits)
        self.try_edit(edit, partial(preview_of, name), self._show)

    def _show(self, preview: FormulaPreview) -> None:
        form, as_built = self.page, self.field.formula == self._built[0]
        remarks = form.remarks(preview) if as_built and isinstance(form, Form) else []
        self.message.setText("\n".join((*preview.remarks, *remarks)))
        self.field.mark(None)
        self.preview.display(preview)


def _defined(
    target: str | None, name: str, formula: str, traits: Mapping[str, Any], project: Project
) -> Project:
    require_settled_dates(project, formula)
    if target is None:
        project = formula_edits.add_variable(project, name, formula)
    else:
        project = data_edits.rename_column(formula_edits.set_formula(project, target, formula), target, name)
    return data_edits.with_columns(project, replace(project.data[name], **traits)) if traits else project
