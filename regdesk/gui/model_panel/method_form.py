"""The method of selection, and the few options that decide what it selects."""

from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets.controls import Choice, NumberField, NumberRule, Switch
from regdesk.gui.widgets.problem_note import ProblemNote
from regdesk.gui.widgets.setting_form import SELECTION, SettingForm
from regdesk.i18n import _
from regdesk.plotting.label import bold
from regdesk.project.specification import LambdaRule, Method, ModelSpec
from regdesk.records.criteria import Criterion
from regdesk.records.rules import StepCriterion
from regdesk.report.entries import can_select
from regdesk.report.selection.screening import p_limit
from regdesk.report.words import as_given

_STEPPING = {Method.FORWARD, Method.BACKWARD, Method.STEPWISE, Method.COMPARE}
_USUAL_SCREENS = (0.05, 0.10, 0.15, 0.20, 0.25)


def p_value_field() -> NumberField:
    return NumberField(NumberRule(lambda p: 0 < p <= 1, _("Type a P value between 0 and 1, such as 0.05.")))


def shrinks(spec: ModelSpec) -> bool:
    return spec.selection.method in (Method.LASSO, Method.COMPARE)


def _is_lasso(spec: ModelSpec) -> bool:
    return spec.selection.method is Method.LASSO


def _steps(spec: ModelSpec) -> bool:
    return spec.selection.method in _STEPPING


def searches(spec: ModelSpec) -> bool:
    return spec.selection.method in (Method.SUBSETS, Method.COMPARE)


def steps_by_p(spec: ModelSpec) -> bool:
    return _steps(spec) and spec.selection.step_criterion is StepCriterion.P


class MethodForm(SettingForm):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        methods = {
            Method.ENTER: _("Enter all predictors"),
            Method.FORWARD: _("Forward selection"),
            Method.BACKWARD: _("Backward elimination"),
            Method.STEPWISE: _("Stepwise selection"),
            Method.SUBSETS: _("Best subsets"),
            Method.LASSO: _("Lasso"),
            Method.COMPARE: _("Compare the methods"),
        }
        about = _("Keep every predictor, or let a method choose among them.")
        label = self.rows.labelForField(self.add(SELECTION, "method", _("&Method"), Choice(methods), about))
        label.setFont(bold(label.font()))

        about = _("First keep only the candidates whose univariable P value is below a limit.")
        self._screen = self.add(SELECTION, "screen", _("Screening"), Choice(), about)
        about = _("λ 1se keeps fewer terms, and predicts nearly as well as λ min, which has the least loss.")
        self._penalty = self.add(SELECTION, "penalty", _("Lasso’s λ"), Choice(), about, shrinks)
        about = _("Otherwise predictions use the ordinary refit of the lasso's terms.")
        self.add(SELECTION, "shrunk", _("Predict by shrunken coefficients"), Switch(), about, _is_lasso)
        rules = {
            StepCriterion.P: _("P value"),
            StepCriterion.AIC: "AIC",
            StepCriterion.BIC: "BIC",
        }
        self.add(
            SELECTION, "step_criterion", _("Step by"), Choice(rules), _("What decides each step."), _steps
        )
        self.add(
            SELECTION,
            "enter",
            _("Enter if P <"),
            p_value_field(),
            _("A predictor enters if its P value is below this."),
            lambda spec: steps_by_p(spec) and spec.selection.method is not Method.BACKWARD,
        )
        self.add(
            SELECTION,
            "remove",
            _("Remove if P >"),
            p_value_field(),
            _("A predictor is removed if its P value is above this."),
            lambda spec: steps_by_p(spec) and spec.selection.method is not Method.FORWARD,
        )
        about = _("The criterion whose best subset becomes the model.")
        self._criterion = self.add(
            SELECTION, "subset_criterion", _("Best subset by"), Choice(), about, searches
        )
        self.rows.addRow(ProblemNote(editor, "method", "enter", "remove", "screen", "penalty", "shrunk"))

    def follow(self) -> None:
        """A criterion of another family stays listed while it is chosen, beside its refusal."""
        chosen, own = self._editor.spec.selection.subset_criterion, self._editor.outcome.family.criteria
        names = {
            Criterion.ADJ_R2: _("Adjusted R²"),
            Criterion.CP: _("Mallows’ Cp"),
            Criterion.AIC: "AIC",
            Criterion.BIC: "BIC",
        }
        self._criterion.offer({key: name for key, name in names.items() if key in own or key is chosen})
        self._offer_limits()
        super().follow()
        self._criterion.display(chosen or own[0])
        self.setVisible(can_select(self._editor.spec))

    def _offer_limits(self) -> None:
        """A number that was typed among the options is listed too."""
        selection = self._editor.spec.selection
        limits = sorted({*_USUAL_SCREENS, *filter(None, [selection.screen])})
        screens = {limit: _("Univariable P < {limit}").format(limit=p_limit(limit)) for limit in limits}
        self._screen.offer({None: _("No screening")} | screens)
        rules = {LambdaRule.ONE_SE: _("λ 1se (fewer terms)"), LambdaRule.MIN: _("λ min (least loss)")}
        stated = selection.penalty
        self._penalty.offer(rules if isinstance(stated, LambdaRule) else rules | {stated: as_given(stated)})
