"""The long computations, each of which can be watched and stopped."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from time import monotonic
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QObject, Signal

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction.bootstrap import optimism_key, validate
from regdesk.analysis.selection import Selection, select
from regdesk.analysis.stability import assess, is_quick, stability_key
from regdesk.errors import InputError
from regdesk.gui.tasks.jobs import Report, Worker
from regdesk.i18n import _
from regdesk.project.specification import Aim, Model, ModelSpec, Project
from regdesk.records.performance import Optimism
from regdesk.records.selection import Stability, Underway

T = TypeVar("T")

# The pace of the first moments says little.
SECONDS_TO_JUDGE_PACE = 3


def _last(values: Iterator[T], report: Report) -> T:
    for value in values:
        report(value)
    return value


class SelectionRun(QObject):
    """One selection, shared by every model that asks for it. With no `key` there is none to run."""

    advanced = Signal()
    ended = Signal()

    def __init__(self, parent: QObject, key: Hashable | None) -> None:
        super().__init__(parent)
        self.key = key
        self.selection: Selection | None = None
        self.problem: InputError | None = None
        self.stopped, self.steps = False, 0
        self.underway: Underway | None = None
        self._worker = Worker(self)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def start(self, project: Project, spec: ModelSpec) -> None:
        self.selection, self.problem, self.stopped, self.steps = None, None, False, 0
        self.underway = None
        self._worker.start(
            lambda report: _last(select(project, spec, report), report), self._end, self._fail, self._advance
        )

    def cancel(self) -> None:
        self._worker.cancel()

    def stop(self) -> None:
        if not self.busy:
            return
        self._worker.flush()
        self._worker.cancel()
        self.stopped = not (self.selection and self.selection.finished)
        if self.selection is None:
            self._fail(InputError(_("The search was stopped before it had found any model.")))
        else:
            self._end(self.selection.stopped() if self.stopped else self.selection)

    def _advance(self, reached: Selection | Underway | int) -> None:
        self.underway = reached if isinstance(reached, Underway) else None
        if isinstance(reached, Selection):
            self.selection = reached
        elif isinstance(reached, int):
            self.steps = reached
        self.advanced.emit()

    def _end(self, selection: Selection) -> None:
        self.selection = selection
        self.ended.emit()

    def _fail(self, problem: InputError) -> None:
        self.selection, self.problem = None, problem
        self.ended.emit()


class ResamplingRun(QObject, Generic[T]):
    """Work that tells the share done, again and again, and then its `result`."""

    advanced = Signal()
    ended = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.result: T | None = None
        self.problem: InputError | None = None
        self.share = 0.0
        self.by_itself = False
        self._started = 0.0
        self._key: Hashable | None = None
        self._steps: Callable[[], Iterator[float | T]] | None = None
        self._worker = Worker(self)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    @property
    def seconds_left(self) -> float | None:
        spent = monotonic() - self._started
        return spent * (1 / self.share - 1) if self.share and spent >= SECONDS_TO_JUDGE_PACE else None

    @property
    def can_start(self) -> bool:
        return self._steps is not None and self.result is None and not self.busy

    def start(self, *, by_itself: bool = False) -> None:
        if steps := self._steps:
            self.share, self.by_itself, self.problem = 0.0, by_itself, None
            self._started = monotonic()
            self._worker.start(lambda report: _last(steps(), report), self._end, self._fail, self._advance)
            self.advanced.emit()

    def stop(self) -> None:
        self._worker.cancel()
        self.advanced.emit()

    def _assign(self, key: Hashable | None, steps: Callable[[], Iterator[float | T]] | None) -> bool:
        """Take on this work, and say whether it differs from the last, which is then given up."""
        self._steps = steps
        if key == self._key:
            return False
        self._key, self.result, self.problem = key, None, None
        self._worker.cancel()
        return True

    def _advance(self, share: float | T) -> None:
        if isinstance(share, float):
            self.share = share
            self.advanced.emit()

    def _end(self, result: float | T) -> None:
        self.result = cast(T, result)
        self.ended.emit()

    def _fail(self, problem: InputError) -> None:
        self.problem = problem
        self.advanced.emit()


class StabilityRun(ResamplingRun[Stability]):
    """The resampling of a finished selection. For a model that explains, it starts by itself if quick."""

    def follow(self, project: Project, model: Model, selection: Selection | None) -> None:
        """`selection` is None until it has finished."""
        if selection is None:
            self._assign(None, None)
            return
        is_new = self._assign(stability_key(project, model, selection), lambda: assess(model, selection))
        if is_new and project.aim is Aim.EXPLAIN and is_quick(model, selection):
            self.start(by_itself=True)


class ValidationRun(ResamplingRun[Optimism]):
    """The bootstrap of a prediction model. It always starts by itself."""

    def follow(self, analysis: Analysis | None) -> None:
        key = optimism_key(analysis) if analysis else None
        if self._assign(key, partial(validate, analysis) if analysis and key else None):
            self.start(by_itself=True)
