"""The variables on the left, and on the right the response and the predictors that they are moved to."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLineEdit, QMenu, QToolButton, QVBoxLayout, QWidget

from regdesk.analysis.design.building import why_no_predictor
from regdesk.data.dataset import Kind
from regdesk.gui.model_panel.entries import predictor_entries, variable_entries
from regdesk.gui.model_panel.lists import TermBox, TermList
from regdesk.gui.model_panel.outcome_form import OutcomeForm
from regdesk.gui.model_panel.term_menus import fill_build_menu, fill_options_menu
from regdesk.gui.preparation.variable_dialog import VariableDialog, new_variable
from regdesk.gui.state.editor import Editor
from regdesk.gui.state.results import Results
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import button, caption, menu_button, set_caption, tip
from regdesk.gui.widgets.icons import icon
from regdesk.gui.widgets.menu_items import add_command, context_menu
from regdesk.gui.widgets.problem_note import ProblemNote
from regdesk.i18n import _, listed
from regdesk.project.edits import model_edits
from regdesk.project.outcomes import ROLES, Survival, with_column
from regdesk.project.terms import Term
from regdesk.project.usable import usable_predictors


class TermChooser(QWidget):
    column_selected = Signal(str)

    def __init__(self, editor: Editor, results: Results) -> None:
        super().__init__()
        self._editor, self._results = editor, results
        self._shown: tuple[object, ...] = ()
        self.filter = QLineEdit(placeholderText=_("Filter"), clearButtonEnabled=True)
        self.filter.setAccessibleName(_("Filter the variables"))
        self.variables, self.predictors = TermList(), TermList()
        self.predictors.placeholder = _("Double-click variables, or drag them here")
        self.response = TermBox()
        self.response.setToolTip(
            tip(_("The dependent variable: the number, event, count or survival time to explain or predict."))
        )
        self._response_caption = caption(_("&Response (Y)"), self.response, bold=True)
        self.outcome = OutcomeForm(editor)
        self._to_response = _arrow("add", _("Use as the response"), self._selection_to_response)
        self._to_predictors = _arrow("add", _("Add to the predictors"), self._add_selection)
        self._from_predictors = _arrow("remove", _("Remove from the predictors"), self._remove_selection)
        self._new = button(
            _("New variable…"),
            self._new_variable,
            _("A formula, groups, a total score, a time between dates."),
        )
        self._lay_out()
        self._connect()
        self.setFocusProxy(self.variables)

    def follow(self) -> None:
        project, spec = self._editor.project, self._editor.spec
        response, queries = spec.response, self._editor.model.queries
        dropped = self._dropped()
        marks = spec.exposure, spec.selection.forced, queries.important, queries.expectations, dropped
        shown = project.data, response, spec.predictors, spec.weights, spec.outcome, marks
        # Listing thousands of columns takes a moment, which other edits need not wait for.
        if shown == self._shown:
            return
        self._shown = shown
        self._list_variables()
        # An exercise of one X and one Y has no use for it. It is always in the Data menu.
        columns = project.data.columns
        exercise = len(columns) <= 2 and all(column.kind is Kind.NUMERIC for column in columns)
        self._new.setVisible(project.data.rows > 0 and not exercise)
        self.predictors.display(predictor_entries(project.data, self._editor.model, dropped))
        self.response.offer({None: _("Choose…")} | {name: name for name in project.data.by_name})
        self.response.display(response.columns[0] if response else None)
        timed = isinstance(spec.outcome, Survival)
        set_caption(self._response_caption, _("Su&rvival time (Y)") if timed else _("&Response (Y)"))
        self._enable_arrows()

    def _dropped(self) -> set[Term]:
        """The predictors that the selection has left out of the model."""
        analysis = self._results.analysis if self._results.active.current else None
        return (
            {*self._editor.spec.predictors} - {*analysis.terms} if analysis and analysis.selection else set()
        )

    def _lay_out(self) -> None:
        about_all = _(
            "Add every listed variable, except identifiers, dates, the outcome and what comes from the"
            " follow-up."
        )
        add_all = button(_("Add all"), self._add_all, about_all)
        build = menu_button(
            _("New term"), self._fill_build, _("Powers, logarithms, square roots and interactions.")
        )
        options = menu_button(
            _("Options"), self._fill_options, _("Forced, important, expected sign, reference level.")
        )
        left = QVBoxLayout()
        left.setSpacing(4)
        for widget in (
            caption(_("Variab&les"), self.variables, bold=True),
            self.filter,
            self.variables,
            add_all,
            self._new,
        ):
            left.addWidget(widget)
        arrows = QVBoxLayout()
        arrows.addWidget(self._to_predictors)
        arrows.addWidget(self._from_predictors)
        arrows.addStretch()
        menus = QHBoxLayout()
        menus.addWidget(build)
        menus.addWidget(options)

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        grid.addLayout(left, 0, 0, 7, 1)
        grid.addWidget(self._response_caption, 0, 2)
        grid.addWidget(self._to_response, 1, 1)
        grid.addWidget(self.response, 1, 2)
        grid.addWidget(self.outcome, 2, 2)
        grid.addWidget(ProblemNote(self._editor, "response", *ROLES, "event", "censored"), 3, 1, 1, 2)
        heading = caption(_("&Predictors (X)"), self.predictors, bold=True)
        heading.setContentsMargins(0, 6, 0, 0)
        grid.addWidget(heading, 4, 2)
        grid.addLayout(arrows, 5, 1)
        grid.addWidget(self.predictors, 5, 2)
        grid.addLayout(menus, 6, 2)
        grid.addWidget(ProblemNote(self._editor, "predictors"), 7, 0, 1, 3)
        grid.setRowStretch(5, 1)
        grid.setColumnStretch(0, 5)
        grid.setColumnStretch(2, 6)

    def _connect(self) -> None:
        self._results.changed.connect(self.follow)
        self.filter.textChanged.connect(self._list_variables)
        self.filter.returnPressed.connect(self._go_to_first_match)
        self.response.edited.connect(self._set_response)
        self.response.dropped.connect(self._drop_on_response)
        self.variables.chosen.connect(self._add_selection)
        self.variables.dropped.connect(self._remove_selection)
        self.variables.selected.connect(self._variables_selected)
        self.predictors.chosen.connect(self._remove_selection)
        self.predictors.deleted.connect(self._remove_selection)
        self.predictors.dropped.connect(self._add)
        self.predictors.selected.connect(self._predictors_selected)
        for each in (self.variables, self.predictors):
            each.clicked.connect(partial(self._announce_column, each))
            each.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            each.customContextMenuRequested.connect(self._show_context_menu)

    def _list_variables(self) -> None:
        project = self._editor.project
        empty = _("Type or paste data into the table")
        self.variables.placeholder = _("No name matches") if project.data.columns else empty
        self.variables.display(variable_entries(project.data, self._editor.spec, self.filter.text()))

    def _go_to_first_match(self) -> None:
        self.variables.setCurrentIndex(self.variables.model().index(0, 0))
        self.variables.setFocus()

    # Only one list has a selection, so it is always clear what the menus act on.
    def _variables_selected(self) -> None:
        if self.variables.selectionModel().hasSelection():
            self.predictors.clearSelection()
        self._enable_arrows()

    def _predictors_selected(self) -> None:
        if self.predictors.selectionModel().hasSelection():
            self.variables.clearSelection()
        self._enable_arrows()

    def _announce_column(self, source: TermList, index: QModelIndex) -> None:
        if index.isValid():
            self.column_selected.emit(source.terms[index.row()].columns[0])

    def _enable_arrows(self) -> None:
        variables = len(self.variables.selection)
        self._to_response.setEnabled(variables == 1)
        self._to_predictors.setEnabled(variables > 0)
        self._from_predictors.setEnabled(self.predictors.selectionModel().hasSelection())

    def _fill_build(self, menu: QMenu) -> None:
        predictors = self.predictors.selection
        fill_build_menu(menu, self._editor, predictors or self.variables.selection, in_model=bool(predictors))

    def _fill_options(self, menu: QMenu) -> None:
        predictors = set(self._editor.spec.predictors)
        terms = self.predictors.selection or [t for t in self.variables.selection if t in predictors]
        fill_options_menu(menu, self._editor, terms)

    def _show_context_menu(self, place: QPoint) -> None:
        source = self.predictors if self.sender() is self.predictors else self.variables
        if not source.selection:
            return
        menu = context_menu(self)
        if source is self.predictors:
            add_command(menu, _("Remove from the predictors"), self._remove_selection)
            menu.addSeparator()
            self._fill_options(menu)
        else:
            self._fill_variable_commands(menu)
        menu.addSeparator()
        self._fill_build(menu)
        menu.popup(source.viewport().mapToGlobal(place))

    def _fill_variable_commands(self, menu: QMenu) -> None:
        selection = self.variables.selection
        name = selection[0].columns[0]
        add_command(menu, _("Add to the predictors"), self._add_selection)
        for label, use in (
            (_("Use as the response"), self._selection_to_response),
            (_("Use as the status (Cox)"), partial(self._set_status, name)),
        ):
            add_command(menu, label, use).setEnabled(len(selection) == 1)
        add_command(menu, _("New variable…"), self._new_variable)
        if name in self._editor.project.data.formulas:
            add_command(menu, _("Edit &formula…"), partial(self._edit_formula, name))

    def _edit_formula(self, name: str) -> None:
        dialogs.show(VariableDialog(self, self._editor, target=name))

    def _set_status(self, name: str) -> None:
        outcome = self._editor.outcome
        survival = with_column(outcome if isinstance(outcome, Survival) else Survival(), "status", name)
        self._editor.edit(_("Change the status"), partial(model_edits.set_outcome, outcome=survival))

    def _new_variable(self) -> None:
        selected = self.variables.selection
        new_variable(self, self._editor, column=selected[0].columns[0] if selected else None)

    def _selection_to_response(self) -> None:
        self._drop_on_response(self.variables.selection)

    def _drop_on_response(self, terms: Sequence[Term]) -> None:
        self._set_response(terms[0].columns[0])

    def _set_response(self, name: str | None) -> None:
        current = self._editor.spec.response
        if current is None or current.columns[0] != name:
            edit = partial(model_edits.set_response, response=None if name is None else Term.of(name))
            self._editor.edit(_("Change the response"), edit, "response")

    def _add_selection(self) -> None:
        self._add(self.variables.selection)

    def _add_all(self) -> None:
        shown = set(self.variables.terms)
        usable = usable_predictors(self._editor.project.data, self._editor.spec)
        self._add([term for term in usable if term in shown])

    def _add(self, terms: Sequence[Term], position: int | None = None) -> None:
        spec = self._editor.spec
        wanted = [t for t in terms if len(t.columns) > 1 or t.columns[0] not in spec.outcome_columns]
        if terms and not wanted:
            self._editor.refuse(why_no_predictor(spec, terms[0]), "predictors")
        else:
            label = _("Add {terms}").format(terms=listed(terms, most=3))
            self._editor.edit(label, partial(model_edits.add_predictors, terms=wanted, position=position))

    def _remove_selection(self) -> None:
        terms = self.predictors.selection
        label = _("Remove {terms}").format(terms=listed(terms, most=3))
        self._editor.edit(label, partial(model_edits.remove_predictors, terms=terms))


def _arrow(picture: str, name: str, act: Callable[[], None]) -> QToolButton:
    arrow = QToolButton()
    arrow.setIcon(icon(picture))
    arrow.setToolTip(name)
    arrow.setAccessibleName(name)
    arrow.clicked.connect(act)
    return arrow
