"""The controls of the Describe tab."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from regdesk.analysis.study import has_values
from regdesk.data.dataset import Kind
from regdesk.data.outcomes import is_status
from regdesk.gui.results_view.curves_dialog import CurvesDialog
from regdesk.gui.results_view.markers_dialog import MarkersDialog
from regdesk.gui.results_view.toolbars import TabToolbar
from regdesk.gui.results_view.variables_dialog import VariablesDialog
from regdesk.gui.state.editor import Editor
from regdesk.gui.state.results import Results
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import Choice, button, captioned, menu_button, tip
from regdesk.gui.widgets.menu_items import add_check
from regdesk.i18n import _, pgettext
from regdesk.project.specification import Project


class DescribeToolbar(TabToolbar):
    def __init__(self, editor: Editor, results: Results) -> None:
        super().__init__(editor, results)
        about = _("Choose the variables, their order, and how each is shown.")
        variables = button(_("Variables…"), self._choose_variables, about)
        self._by, self._response = Choice(letters=9), Choice(letters=9)
        self._by.setToolTip(tip(_("A column for each group, with a test of their difference.")))
        self._by.edited.connect(lambda name: self._change(_("Group by"), by=name))
        self._response.setToolTip(tip(_("Adds a table of this number across each of the variables.")))
        self._response.edited.connect(lambda name: self._change(_("Univariable analysis of"), response=name))
        by = captioned(_("Group by"), self._by)
        response = captioned(_("Univariable analysis of"), self._response)
        about = _("Kaplan–Meier curves or cumulative incidence by group, with no model.")
        self._curves = button(_("Survival curves…"), self._choose_curves, about)
        about = _("How well single measurements predict a yes/no outcome, with their cut-offs.")
        self._markers = button(
            _("ROC curves…"), lambda: dialogs.show(MarkersDialog(self.window(), editor)), about
        )
        options = menu_button(_("Table options"), self._list_options)
        self.lay_out([variables, *by, *response, options, self._curves, self._markers])

    def follow(self) -> None:
        project = self._editor.project
        table, columns = project.table, project.data.columns
        self.setVisible(has_values(project))
        groups = {c.name: c.name for c in columns if c.kind is not Kind.DATE or c.name == table.by}
        numbers = {c.name: c.name for c in columns if c.kind is Kind.NUMERIC or c.name == table.response}
        automatic = {None: _("Automatic")} if project.detailed_models else {}
        self._by.offer({**automatic, "": _("No groups"), **groups})
        self._by.display(table.by if automatic else table.by or "")
        self._response.offer({None: pgettext("no variable", "None"), **numbers})
        self._response.display(table.response)
        # An exercise of one X and one Y has no use for these.
        useful = len(columns) > 2 or any(map(is_status, columns))
        self._curves.setVisible(useful or bool(project.curves))
        self._markers.setVisible(useful or bool(project.markers))

    def _choose_variables(self) -> None:
        dialog = VariablesDialog(self.window(), self._editor.project)
        label = _("Choose the variables to describe")
        dialog.accepted.connect(lambda: self._change(label, variables=dialog.variables, shown=dialog.shown))
        dialogs.show(dialog)

    def _choose_curves(self) -> None:
        dialogs.show(CurvesDialog(self.window(), self._editor))

    def _list_options(self, menu: QMenu) -> None:
        project = self._editor.project
        options = {
            "tests": _("Tests and P values"),
            "smd": _("Standardized differences"),
            "equal_variance": _("Assume equal variances (Student's t, classical ANOVA)"),
            "spearman": _("Spearman's correlation in the matrix"),
        }
        if project.detailed_models:
            options["all_rows"] = _("Include the rows that the model cannot use")
        for name, label in options.items():
            ticked = getattr(project.table, name)
            add_check(menu, label, ticked, partial(self._change, label, **{name: not ticked}))

    def _change(self, label: str, **changes: Any) -> None:
        def edit(project: Project) -> Project:
            table = replace(project.table, **changes)
            return project if table == project.table else replace(project, table=table)

        self._editor.apply(label, edit)
