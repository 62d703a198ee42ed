"""The options that are folded away under the method: of the model, the lasso and the search."""

import os
from dataclasses import dataclass, replace

from regdesk.data.dataset import Kind
from regdesk.gui.model_panel.follow_up import FollowUpDialog
from regdesk.gui.model_panel.method_form import p_value_field, searches, shrinks, steps_by_p
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets.controls import Choice, NumberField, NumberRule, Switch, button, whole_numbers
from regdesk.gui.widgets.dialogs import show
from regdesk.gui.widgets.problem_note import ProblemNote
from regdesk.gui.widgets.setting_form import CONVENTIONS, SELECTION, SPEC, SURVIVAL, Lens, SettingForm
from regdesk.i18n import _
from regdesk.project.edits.cluster_edits import set_cluster
from regdesk.project.edits.model_edits import edit_model, of_selection
from regdesk.project.specification import (
    MAX_BEST,
    Conventions,
    LambdaRule,
    Method,
    ModelSpec,
    Project,
    SelectionSpec,
)
from regdesk.records.criteria import AicForm
from regdesk.records.rules import Ties

_CLUSTER = Lens[ModelSpec](
    SPEC.read, lambda project, model_id, spec: set_cluster(project, model_id, spec.cluster)
)


_USUAL_FOLDS = (5, 10, 20)


@dataclass(frozen=True)
class _Typed:
    """The settings that are usually picked from a list, as numbers that can be typed."""

    typed_screen: float | None
    typed_penalty: float | None

    @classmethod
    def read(cls, editor: Editor) -> "_Typed":
        selection = editor.spec.selection
        return cls(selection.screen, None if isinstance(selection.penalty, LambdaRule) else selection.penalty)

    def write(self, project: Project, model_id: int) -> Project:
        old = project.model(model_id).spec.selection
        rule = old.penalty if isinstance(old.penalty, LambdaRule) else LambdaRule.ONE_SE
        new = replace(old, screen=self.typed_screen, penalty=self.typed_penalty or rule)
        return edit_model(project, model_id, of_selection(lambda _old: new))


_TYPED = Lens[_Typed](_Typed.read, lambda project, model_id, typed: typed.write(project, model_id))


def _honours(editor: Editor, setting: str) -> bool:
    return setting in editor.outcome.family.settings


class OptionsForm(SettingForm):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._add_model_options()
        self._add_lasso_options()
        self._add_search_options()

    def follow(self) -> None:
        weights, columns = self._editor.spec.weights, self._editor.project.data.columns
        names = [column.name for column in columns if column.kind is Kind.NUMERIC or column.name == weights]
        self._weights.offer({None: _("No weights")} | {name: name for name in names})
        self._cluster.offer({None: _("Independent rows")} | {column.name: column.name for column in columns})
        folds = self._editor.spec.selection.folds
        counts = sorted({*_USUAL_FOLDS, *([folds] if isinstance(folds, int) else [])})
        by_column = {column.name: _("By {name}").format(name=column.name) for column in columns}
        self._folds.offer({count: str(count) for count in counts} | by_column)
        self.rows.setRowVisible(self.design, _honours(self._editor, "status"))
        super().follow()

    def _add_model_options(self) -> None:
        """A setting that the family cannot honour shows only while it is on, beside its refusal."""
        editor = self._editor
        about = _("Weighted least squares: a row with a larger weight is taken to be more precise.")
        self._weights = self.add(
            SPEC,
            "weights",
            _("Weights"),
            Choice(),
            about,
            lambda spec: spec.weights is not None or _honours(editor, "weights"),
        )
        self._add_note("weights")
        about = _(
            "For repeated measures: the column, such as a patient's ID, that tells which rows belong"
            " together. Standard errors are then cluster-robust."
        )
        self._cluster = self.add(_CLUSTER, "cluster", _("Cluster by"), Choice(), about)
        self._add_note("cluster")
        percent = NumberRule(
            lambda level: 50 <= level < 100, _("Type a percentage from 50 to below 100."), scale=100
        )
        about = _("The level of every confidence and prediction interval, in every model.")
        self.add(CONVENTIONS, "level", _("Confidence (%)"), NumberField(percent), about)
        self._add_note("level")
        forms = {
            AicForm.SPSS: _("SPSS and SAS"),
            AicForm.TEXTBOOK: _("Textbook: n ln(RSS) + 2P"),
            AicForm.LIKELIHOOD: _("R, JASP and jamovi"),
        }
        about = _("The forms of AIC and BIC differ by a constant, and rank models alike.")
        self.add(
            CONVENTIONS,
            "aic_form",
            _("AIC as in"),
            Choice(forms),
            about,
            lambda spec: _honours(editor, "aic_form"),
        )
        about = _("Without it, the fit passes through the origin.")
        self.add(
            SPEC,
            "intercept",
            _("Include the intercept"),
            Switch(),
            about,
            lambda spec: not spec.intercept or _honours(editor, "intercept"),
        )
        about = _("Standard errors that stay valid when the residuals’ variance is unequal.")
        self.add(
            SPEC,
            "robust",
            _("Robust standard errors (HC3)"),
            Switch(),
            about,
            lambda spec: spec.cluster is None if _honours(editor, "robust") else spec.robust,
        )
        self._add_note("intercept", "robust")
        ties = {Ties.EFRON: _("Efron, as in R"), Ties.BRESLOW: _("Breslow, as in SPSS")}
        about = _("How events at the same time are handled. Efron's method is the more accurate.")
        self.add(
            SURVIVAL, "ties", _("Tied times"), Choice(ties), about, lambda spec: _honours(editor, "ties")
        )
        about = _("Entry times, strata, predictors that start during follow-up, and competing events.")
        self.design = button(
            _("Follow-up design…"), lambda: show(FollowUpDialog(self.window(), editor)), about
        )
        self.rows.addRow(self.design)

    def _add_lasso_options(self) -> None:
        about = _("A λ of your own, in place of the one that cross-validation chooses.")
        positive = NumberField(
            NumberRule(lambda value: value > 0, _("Type a number above 0.")), _("automatic")
        )
        self.add(_TYPED, "typed_penalty", _("Stated λ"), positive, about, shrinks)
        about = _("How many random folds the lasso's cross-validation has, or the column that gives them.")
        self._folds = self.add(SELECTION, "folds", _("Folds"), Choice(), about, shrinks)
        self.add(
            SELECTION,
            "seed",
            _("Seed of the folds"),
            NumberField(whole_numbers(0, 2**31 - 1)),
            _("The same seed gives the same folds."),
            lambda spec: shrinks(spec) and isinstance(spec.selection.folds, int),
        )
        self._add_note("typed_penalty", "folds", "seed")

    def _add_search_options(self) -> None:
        self.add(
            _TYPED,
            "typed_screen",
            _("Screening: pass if P <"),
            p_value_field(),
            _("Any limit, besides the usual ones that are listed."),
            lambda spec: spec.selection.screen is not None,
        )
        self._add_note("typed_screen")
        self.add(
            SELECTION,
            "overall_test",
            _("Backward: test the full model first"),
            Switch(),
            _("Stop if the full model is not significant. SPSS goes on regardless."),
            lambda spec: steps_by_p(spec) and spec.selection.method in (Method.BACKWARD, Method.COMPARE),
        )
        about = _("How many of the best subsets of each size are listed.")
        self.add(
            SELECTION,
            "best",
            _("Subsets per size"),
            NumberField(whole_numbers(1, MAX_BEST), _("automatic")),
            about,
            searches,
        )
        about = _("The most coefficients that a subset may have, besides the intercept.")
        self.add(
            SELECTION,
            "max_size",
            _("Largest size"),
            NumberField(whole_numbers(1, 5000), _("no limit")),
            about,
            searches,
        )
        seconds = NumberRule(lambda limit: limit > 0, _("Type a number of seconds above 0."))
        about = _("After this long the search stops, and keeps the best so far.")
        self.add(
            SELECTION,
            "time_limit",
            _("Time limit (s)"),
            NumberField(seconds, _("no limit")),
            about,
            searches,
        )
        cores = NumberField(whole_numbers(1, os.cpu_count() or 1), _("automatic"))
        self.add(
            SELECTION,
            "threads",
            _("Processor cores"),
            cores,
            _("How many cores the search may use."),
            searches,
        )
        about = _("Find only the best subset by the chosen criterion, not the best of every size.")
        self.add(SELECTION, "winner_only", _("Find only the winner (faster)"), Switch(), about, searches)
        self._add_note("best", "max_size", "time_limit", "threads")

    def _add_note(self, *fields: str) -> None:
        self.rows.addRow(ProblemNote(self._editor, *fields))


def options_in_force(spec: ModelSpec, level: float) -> list[str]:
    """What differs from the defaults among the options that change results, so that none acts unseen."""
    usual, selection = Conventions(), spec.selection
    limited = searches(spec) and (selection.max_size, selection.time_limit) != (None, None)
    differences = {
        _("weighted"): spec.weights is not None,
        f"{100 * level:g}%": level != usual.level,
        _("no intercept"): not spec.intercept,
        _("robust"): spec.robust and spec.cluster is None,
        _("clustered"): spec.cluster is not None,
        "Breslow": spec.ties is Ties.BRESLOW
        and bool(spec.outcome and "ties" in spec.outcome.family.settings),
        _("limited search"): limited,
        _("other folds"): shrinks(spec)
        and (selection.folds, selection.seed) != (SelectionSpec.folds, SelectionSpec.seed),
    }
    return [name for name, differs in differences.items() if differs]
