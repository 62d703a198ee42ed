"""The results of every model, and which model the user is working on."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial

from PySide6.QtCore import QObject, Signal

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.selection import selection_key
from regdesk.analysis.study import Study, has_values
from regdesk.errors import InputError
from regdesk.gui.state.controller import Controller
from regdesk.gui.state.model_results import ModelResults
from regdesk.gui.state.runs import SelectionRun
from regdesk.project.edits.data_edits import empty_project
from regdesk.project.specification import Model, ModelSpec, Project
from regdesk.questions import Unanswered


class Results(QObject):
    """With no project open it follows an empty one, so that the controls let go of the last."""

    changed = Signal()
    switched = Signal()  # the project changed, or another model is the active one

    def __init__(self, controller: Controller, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._controller = controller
        self.project = empty_project()
        self._model_id = self.project.models[0].id
        self._by_id: dict[int, ModelResults] = {}
        self._runs: dict[Hashable, SelectionRun] = {}
        self._study: Study | None = None
        controller.project_changed.connect(self._follow)
        self._show(self.project)

    @property
    def model(self) -> Model:
        return self.project.model(self._model_id)

    @property
    def active(self) -> ModelResults:
        return self._by_id[self._model_id]

    @property
    def analysis(self) -> Analysis | None:
        """The active model's. One with no predictors serves only to be compared with."""
        analysis = self.active.analysis
        return analysis if analysis and analysis.model.spec.predictors else None

    @property
    def problem(self) -> InputError | None:
        return self.active.problem if self.model.spec.predictors else None

    @property
    def pending(self) -> bool:
        return any(each.pending for each in self._by_id.values())

    @property
    def study(self) -> Study | None:
        """None while any model is being worked out."""
        if not all(each.current for each in self._by_id.values()):
            return None
        outcomes = {
            key: found for key, each in self._by_id.items() if (found := each.analysis or each.problem)
        }
        if self._study is None or (self._study.project, self._study.outcomes) != (self.project, outcomes):
            self._study = Study(self.project, outcomes)
        return self._study

    @property
    def exportable(self) -> Study | None:
        """What keeps another model from the report is told when it is asked for."""
        described = not self.project.detailed_models and has_values(self.project)
        busy = any(each.selecting.busy or each.validating.busy for each in self._by_id.values())
        ready = (self.analysis or described or len(self.project.models) > 1) and not busy
        return self.study if ready else None

    def each(self) -> Iterator[ModelResults]:
        """The active model's first."""
        yield self.active
        yield from (results for results in self._by_id.values() if results is not self.active)

    def of(self, model: Model) -> ModelResults:
        return self._by_id[model.id]

    def activate(self, model_id: int) -> None:
        self._model_id = model_id
        self.switched.emit()
        self.changed.emit()

    def stop(self) -> None:
        for each in self._by_id.values():
            each.stop()

    def search_again(self, model: Model | None = None) -> None:
        model = model or self.model
        self.of(model).selecting.start(self.project, model.spec)
        self._update_models_of(self.of(model).selecting, ModelResults.refresh)

    def retranslate(self) -> None:
        """A problem is a finished sentence, so it must be raised again."""
        for model in self.project.models:
            results = self.of(model)
            if results.selecting.problem and not results.selecting.stopped:
                self.search_again(model)
            elif results.problem or not results.current:
                results.refresh()
        self.changed.emit()

    def shut_down(self) -> None:
        for each in self._by_id.values():
            each.cancel()
        for run in self._runs.values():
            run.cancel()

    def begin(self) -> None:
        """Another project has taken the place of the last, whose models had the same ids."""
        self.shut_down()
        for old in (*self._by_id.values(), *self._runs.values()):
            old.deleteLater()
        self._by_id, self._runs, self._study = {}, {}, None
        self._follow()
        self.activate(self.project.models[-1].id)

    def _follow(self) -> None:
        self._show(self._controller.project or empty_project())

    def _show(self, project: Project) -> None:
        before, self.project = self.project, project
        models, last_runs = self.project.models, {each.selecting for each in self._by_id.values()}
        self._model_id = _model_in_focus(before, self.project, self._model_id)
        # Listeners are told once every model has its results.
        self.blockSignals(True)
        for deleted_id in self._by_id.keys() - {model.id for model in models}:
            self._by_id[deleted_id].cancel()
            self._by_id.pop(deleted_id).deleteLater()
        for model in models:
            run = self._run_for(model.spec)
            if model.id not in self._by_id:
                self._by_id[model.id] = ModelResults(self, self.project, model, run)
                self._by_id[model.id].changed.connect(self.changed)
            self._by_id[model.id].follow(self.project, model, run)
        self._drop_unused_runs(last_runs)
        self.blockSignals(False)
        self.activate(self._model_id)

    def _run_for(self, spec: ModelSpec) -> SelectionRun:
        if (key := selection_key(self.project, spec)) not in self._runs:
            run = self._runs[key] = SelectionRun(self, key)
            run.advanced.connect(partial(self._update_models_of, run, ModelResults.show_best_so_far))
            run.ended.connect(partial(self._update_models_of, run, ModelResults.refresh))
            if key is not None:
                run.start(self.project, spec)
        elif isinstance(self._runs[key].problem, Unanswered):
            # Any column can raise a question, and so settle it.
            self._runs[key].start(self.project, spec)
        return self._runs[key]

    def _drop_unused_runs(self, last_runs: set[SelectionRun]) -> None:
        """The last one that ended is kept, so that undoing a slip brings a long search back at once."""
        used = {each.selecting for each in self._by_id.values()}
        unused = [run for run in self._runs.values() if run not in used]
        ended = sorted((run for run in unused if run.selection and not run.busy), key=last_runs.__contains__)
        for run in unused:
            if run not in ended[-1:]:
                run.cancel()
                self._runs.pop(run.key).deleteLater()

    def _update_models_of(self, run: SelectionRun, update: Callable[[ModelResults], None]) -> None:
        for results in self._by_id.values():
            if results.selecting is run:
                update(results)
        self.changed.emit()


def _model_in_focus(before: Project, after: Project, active: int) -> int:
    """An edit or an undo that adds or changes just one model brings that one into view."""
    changed = [model.id for model in after.models if model not in before.models]
    if len(changed) == 1 and after.data is before.data:
        return changed[0]
    if any(model.id == active for model in after.models):
        return active
    position = [model.id for model in before.models].index(active)
    return after.models[min(position, len(after.models) - 1)].id
