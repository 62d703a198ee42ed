"""The three stages of making a report, each on the thread that it needs."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from regdesk.document.blocks import Document
from regdesk.errors import InputError
from regdesk.export import rendering
from regdesk.export.rendering import RenderedDocument
from regdesk.gui.tasks.jobs import Report, Worker
from regdesk.gui.tasks.slices import Slices

# The shares of the work at which drawing and writing begin.
_DRAWING, _WRITING = 0.2, 0.5
# It fills in the pictures, and gives the share done at each step.
Draw = Callable[[RenderedDocument], Iterator[float]]


class ReportJob(QObject):
    """Builds the Document on a worker, draws its figures here in slices, and finishes on the worker."""

    changed = Signal()  # `busy` or `progress` may have changed
    finished = Signal(object)
    failed = Signal(object)  # an InputError

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self.progress = 0.0
        self._worker, self._drawing = Worker(self), Slices(self)
        self._worker.changed.connect(self.changed)
        self._drawing.ended.connect(self.changed)

    @property
    def busy(self) -> bool:
        return self._worker.busy or self._drawing.busy

    def run(
        self, build: Callable[[], Document], draw: Draw, finish: Callable[[RenderedDocument, Report], Any]
    ) -> None:
        """Drop any earlier run. `finished` carries what `finish` returns."""
        self._drawing.cancel()
        self.progress = 0.0
        self._worker.start(
            lambda _report: RenderedDocument(build()),
            lambda rendered: self._drawing.start(self._draw(rendered, draw, finish)),
            self.failed.emit,
        )

    def export(self, build: Callable[[], Document], path: Path) -> None:
        """Write the report. `finished` carries the path."""

        def write(rendered: RenderedDocument, report: Report) -> Path:
            # The writers are slow to import, so the worker does it.
            from regdesk.export.writers import finish

            finish(rendered, path, report)
            return path

        self.run(build, partial(rendering.draw, suffix=path.suffix), write)

    def cancel(self) -> None:
        self._drawing.cancel()
        self._worker.cancel()
        self.changed.emit()

    def _draw(
        self, rendered: RenderedDocument, draw: Draw, finish: Callable[[RenderedDocument, Report], Any]
    ) -> Iterator[None]:
        try:
            for share in draw(rendered):
                self._advance(_DRAWING + (_WRITING - _DRAWING) * share)
                yield
        except InputError as error:
            self._drawing.cancel()
            self.failed.emit(error)
            self.changed.emit()
            return
        self._worker.start(
            lambda report: finish(rendered, report),
            self.finished.emit,
            self.failed.emit,
            lambda share: self._advance(_WRITING + (1 - _WRITING) * share),
        )

    def _advance(self, progress: float) -> None:
        if progress > self.progress:
            self.progress = progress
            self.changed.emit()
