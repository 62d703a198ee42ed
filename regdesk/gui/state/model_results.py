"""Keeps one model's results in step with the project."""

import time
from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from regdesk.analysis.imputation.fitting import impute_ahead
from regdesk.analysis.model_analysis import Analysis, analyse, analysis_key
from regdesk.analysis.profile import HeldValue, profile_columns
from regdesk.errors import InputError
from regdesk.gui.state.runs import SelectionRun, StabilityRun, ValidationRun
from regdesk.gui.tasks.jobs import Report, Worker
from regdesk.i18n import _
from regdesk.project.specification import Model, Project

# How often the best so far is shown anew. More often, and a table could not be read or clicked.
BEST_SO_FAR_SECONDS = 2.0


class ModelResults(QObject):
    """One model's `analysis`, `columns` and `problem`, which are the open project's only while `current`.

    Selecting, fitting, resampling and validating have a worker each, so a long search never delays a refit.
    """

    changed = Signal()

    def __init__(self, parent: QObject, project: Project, model: Model, selecting: SelectionRun) -> None:
        super().__init__(parent)
        self._project, self._model, self.selecting = project, model, selecting
        self._key: object = None
        self.analysis: Analysis | None = None
        self.columns: Mapping[str, HeldValue] = {}
        self.problem: InputError | None = None
        self.current = self.imputation_stopped = False
        # The share done, while the fit waits for its imputations.
        self.imputation_share: float | None = None
        self.resampling, self.validating = StabilityRun(self), ValidationRun(self)
        self._fitter = Worker(self)
        self._fitted_at = 0.0
        self.resampling.advanced.connect(self.changed)
        self.resampling.ended.connect(self._fit)
        self.validating.advanced.connect(self.changed)
        self.validating.ended.connect(self._add_optimism)

    @property
    def pending(self) -> bool:
        """Whether the results will still change with no word from the user."""
        resampling = self.resampling.busy and self.resampling.by_itself
        return self._fitter.busy or self.selecting.busy or resampling or self.validating.busy

    @property
    def can_stop(self) -> bool:
        runs = self.selecting, self.resampling, self.validating
        return self.imputation_share is not None or any(run.busy for run in runs)

    def follow(self, project: Project, model: Model, selecting: SelectionRun) -> None:
        self._project, self._model, self.selecting = project, model, selecting
        if (key := analysis_key(project, model)) != self._key:
            self._key = key
            self.refresh()

    def refresh(self) -> None:
        selecting = self.selecting
        self.current, self.imputation_stopped, self.imputation_share = False, False, None
        self._fitter.cancel()
        self.resampling.follow(self._project, self._model, None if selecting.busy else selecting.selection)
        if self._model.spec.response is None or selecting.problem:
            self._settle(problem=selecting.problem)
        elif selecting.selection or not selecting.busy:
            self._fit()

    def show_best_so_far(self) -> None:
        due = not self.current or time.monotonic() - self._fitted_at > BEST_SO_FAR_SECONDS
        if due and self.selecting.selection and not self._fitter.busy:
            self._fit()

    def stop(self) -> None:
        self.resampling.stop()
        self.validating.stop()
        self.selecting.stop()
        if self.imputation_share is not None:
            self._fitter.cancel()
            self.imputation_stopped = True
            self._settle(problem=InputError(_("The imputation was stopped."), field="imputation"))

    def cancel(self) -> None:
        self.blockSignals(True)
        self._fitter.cancel()
        self.resampling.stop()
        self.validating.stop()

    def _fit(self) -> None:
        project, model = self._project, self._model
        selection, stability = self.selecting.selection, self.resampling.result

        def work(report: Report) -> tuple[Analysis, Mapping[str, HeldValue]]:
            for share in impute_ahead(project, model.spec):
                report(share)
            analysis = analyse(project, model, selection, stability)
            report(None)
            return analysis, profile_columns(analysis)

        self._fitter.start(
            work,
            lambda fitted: self._settle(*fitted),
            lambda error: self._settle(problem=error),
            self._advance,
        )
        self.changed.emit()

    def _advance(self, share: float | None) -> None:
        self.imputation_share = share
        self.changed.emit()

    def _settle(
        self,
        analysis: Analysis | None = None,
        columns: Mapping[str, HeldValue] | None = None,
        problem: InputError | None = None,
    ) -> None:
        self.analysis, self.columns, self.problem, self.current = analysis, columns or {}, problem, True
        self._fitted_at, self.imputation_share = time.monotonic(), None
        self.validating.follow(None if self.selecting.busy else analysis)
        self._add_optimism()

    def _add_optimism(self) -> None:
        """Give the analysis the bootstrap's result, once there is one."""
        if self.analysis and self.current and self.validating.result:
            self.analysis = replace(self.analysis, optimism=self.validating.result)
        self.changed.emit()
