"""The controls that say what a model is to predict: cases, curves, times and a cut-off."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from regdesk.errors import InputError
from regdesk.gui.results_view.number_lists import thresholds_field, times_controls
from regdesk.gui.results_view.saving_dialog import SavingDialog
from regdesk.gui.results_view.toolbars import TabToolbar
from regdesk.gui.state.editor import Editor
from regdesk.gui.state.results import Results
from regdesk.gui.widgets import dialogs
from regdesk.gui.widgets.controls import (
    Choice,
    NumberField,
    NumberRule,
    button,
    caption,
    captioned,
    menu_button,
    set_caption,
    tip,
    whole_numbers,
)
from regdesk.gui.widgets.menu_items import add_command, literal
from regdesk.gui.widgets.setting_form import MODEL, QUERIES, bind
from regdesk.gui.widgets.values_dialog import Prompt, ValuesDialog
from regdesk.i18n import _, listed
from regdesk.project.edits.model_edits import set_held, set_points
from regdesk.project.specification import MAX_RESAMPLES
from regdesk.report.prediction.saving import variables

MOST_RISK_GROUPS = 10


def _cutoff_field(editor: Editor) -> NumberField:
    risk = NumberRule(lambda cutoff: 0 < cutoff < 1, _("The cut-off is a risk between 0 and 1, such as 0.3."))
    field = NumberField(risk, _("best Youden"))
    field.setToolTip(tip(_("A case is called positive if its predicted risk is at least this.")))
    bind(editor, QUERIES, "cutoff", _("Cut-off"), field)
    return field


class CutoffToolbar(TabToolbar):
    def __init__(self, editor: Editor, results: Results) -> None:
        super().__init__(editor, results)
        self._cutoff = _cutoff_field(editor)
        self.lay_out([*captioned(_("Cut-off"), self._cutoff)], "cutoff")

    def follow(self) -> None:
        self._cutoff.display(self._editor.model.queries.cutoff)


class NomogramToolbar(TabToolbar):
    """The controls of the Prediction tab."""

    def __init__(self, editor: Editor, results: Results, export_calculator: Callable[[], None]) -> None:
        super().__init__(editor, results)
        self._cutoff, self._groups = _cutoff_field(editor), NumberField(whole_numbers(2, MOST_RISK_GROUPS))
        self._groups.setToolTip(tip(_("Groups of equal size in the development set, by predicted risk.")))
        self._bootstraps = NumberField(whole_numbers(1, MAX_RESAMPLES))
        self._bootstraps.setToolTip(
            tip(_("How many times the whole model is built again, to correct its performance."))
        )
        bind(editor, QUERIES, "risk_groups", _("Risk groups"), self._groups)
        bind(editor, MODEL, "bootstraps", _("Resamples"), self._bootstraps)
        for field, digits in ((self._groups, 4), (self._bootstraps, 7)):
            field.setFixedWidth(field.fontMetrics().horizontalAdvance("0" * digits) + 8)
        self._of_times = times_controls(editor)
        self._of_cutoff = captioned(_("Cut-off"), self._cutoff)
        self._of_risks = (
            *captioned(_("Thresholds"), thresholds_field(editor)),
            *captioned(_("Risk groups"), self._groups),
        )
        self._buttons = (
            button(
                _("Calculator…"),
                export_calculator,
                _("Save a web page that predicts for a typed case, offline."),
            ),
            button(_("Save as variable…"), self._ask_variable, _("Add each row’s prediction to the data.")),
        )
        about = _("Run the bootstrap that corrects the apparent performance.")
        self._start = button(_("Validate"), lambda: results.active.validating.start(by_itself=True), about)
        controls = [
            *self._of_times,
            *self._of_risks,
            *self._of_cutoff,
            *captioned(_("Resamples"), self._bootstraps),
            *self._buttons,
            self._start,
        ]
        self.lay_out(controls, "times", "thresholds", "cutoff", "risk_groups", "bootstraps", "saved")

    def follow(self) -> None:
        model, family, active = self._editor.model, self._editor.outcome.family, self._results.active
        self._cutoff.display(model.queries.cutoff)
        self._groups.display(model.queries.risk_groups)
        self._bootstraps.display(model.bootstraps)
        for widget in self._of_times:
            widget.setVisible("times" in family.settings)
        for widget in self._of_cutoff:
            widget.setVisible("cutoff" in family.settings)
        for widget in self._of_risks:
            widget.setVisible(not family.least_squares)
        for each in self._buttons:
            each.setEnabled(bool(self._results.analysis) and active.current and not active.selecting.busy)
        self._start.setVisible(
            active.current and active.validating.can_start and not active.validating.problem
        )

    def _ask_variable(self) -> None:
        assert self._results.analysis
        try:
            dialogs.show(SavingDialog(self, self._editor, variables(self._results.analysis)))
        except InputError as error:
            self._editor.refuse(str(error), "saved")


class SurvivalToolbar(TabToolbar):
    def __init__(self, editor: Editor, results: Results) -> None:
        super().__init__(editor, results)
        self._by = Choice()
        self._by.setToolTip(tip(_("The variable whose groups each get a curve.")))
        bind(editor, QUERIES, "along", _("Curves by"), self._by)
        self.lay_out([*captioned(_("Curves by"), self._by), *times_controls(editor)], "along", "times")

    def follow(self) -> None:
        outcome = self._editor.spec.outcome_columns
        names = (name for name in self._editor.project.data.by_name if name not in outcome)
        self._by.offer({None: _("Automatic")} | {name: name for name in names})
        self._by.display(self._editor.model.queries.along)


class IntervalsToolbar(TabToolbar):
    """The controls of the Intervals tab: the cases to predict, and the fitted line."""

    def __init__(self, editor: Editor, results: Results, choose_new_cases: Callable[[], None]) -> None:
        super().__init__(editor, results)
        self._along = Choice(letters=8)
        self._along.setToolTip(tip(_("The predictor on the horizontal axis of the fitted line.")))
        bind(editor, QUERIES, "along", _("Line along"), self._along)
        self._hold = button(
            _("Hold others…"), self._ask_held, _("The values of the other predictors on the line.")
        )
        self._predict = button(_("Predict a &case…"), self._ask_case, _("Type the predictors of a new case."))
        about = _("Predict every row of a file that has the same column names.")
        from_file = button(_("Predict &a file…"), choose_new_cases, about)
        from_file.clicked.connect(self.asked)
        self._remove = menu_button(_("Remove"), self._list_cases)
        self._of_times = times_controls(editor)
        self._along_caption = caption(_("Line along"), self._along)
        controls = [
            self._predict,
            from_file,
            self._remove,
            *self._of_times,
            self._along_caption,
            self._along,
            self._hold,
        ]
        self.lay_out(controls, "points", "held", "new_cases", "times")

    def follow(self) -> None:
        queries, columns = self._editor.model.queries, self._results.active.columns
        removable = bool(queries.points or queries.held) or self._editor.project.new_cases is not None
        analysis = self._results.analysis
        columns = {} if analysis and analysis.fit.why_no_predictions else columns
        self.setVisible(bool(columns) or removable)
        self._along.offer({None: _("Automatic")} | {name: name for name in columns})
        self._along.display(queries.along if queries.along in columns else None)
        for control in (self._along_caption, self._along, self._hold):
            control.setVisible(len(columns) > 1)
        self._predict.setEnabled(bool(columns))
        self._remove.setVisible(removable)
        timed = "times" in self._editor.outcome.family.settings
        for widget in self._of_times:
            widget.setVisible(timed)
        set_caption(self._along_caption, _("Curves by") if timed else _("Line along"))

    def _ask_held(self) -> None:
        held, label = self._editor.model.queries.held, _("Hold the other predictors")
        prompts = {
            name: Prompt(
                name, held.get(name, ""), column.levels, _("typical") if name in held else column.text
            )
            for name, column in self._results.active.columns.items()
            if name != self._editor.model.queries.along
        }
        about = _("The line is drawn for a case with these values. Leave one empty to use a typical value.")
        dialogs.show(
            ValuesDialog(
                self,
                label,
                about,
                prompts,
                lambda typed: self._editor.edit(label, partial(set_held, held=typed)),
            )
        )

    def _ask_case(self) -> None:
        spec, label = self._editor.spec, _("Predict a case")
        points = self._editor.model.queries.points
        last = points[-1] if points else {}
        prompts = {
            name: Prompt(name, last.get(name, column.text), column.levels)
            for name, column in self._results.active.columns.items()
        }
        if spec.weights is not None:
            prompts.setdefault(spec.weights, Prompt(spec.weights, hint=_("the mean weight")))
        if time := spec.roles.get("person_time"):
            prompts[time] = Prompt(time, hint="1")

        def take(typed: dict[str, str]) -> None:
            self._editor.edit(label, partial(set_points, points=(*points, typed)))
            self.asked.emit()

        dialogs.show(
            ValuesDialog(self, label, _("Type the case’s values, in the units of your data."), prompts, take)
        )

    def _list_cases(self, menu: QMenu) -> None:
        editor, label = self._editor, _("Remove cases to predict")
        points = editor.model.queries.points
        for i, point in enumerate(points):
            add_command(
                menu,
                _described(point),
                partial(editor.edit, label, partial(set_points, points=points[:i] + points[i + 1 :])),
            )
        if len(points) > 1:
            add_command(
                menu, _("All typed cases"), partial(editor.edit, label, partial(set_points, points=()))
            )
        if editor.project.new_cases is not None:
            add_command(
                menu, _("The file of cases"), partial(editor.apply, label, partial(replace, new_cases=None))
            )
        if editor.model.queries.held:
            add_command(
                menu,
                _("The held values"),
                partial(editor.edit, _("Hold the other predictors"), partial(set_held, held={})),
            )


def _described(point: Mapping[str, str]) -> str:
    return literal(listed((f"{name} = {text}" for name, text in point.items()), most=5))
