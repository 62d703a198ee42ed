"""Work done off the GUI thread. This is the one file of the window that knows threads."""

import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.progress import listener

T = TypeVar("T")
Report = Callable[[Any], None]

THREAD_NAME = "regdesk-worker"
PROGRESS_MS = 100
# Work of many tiny numpy calls takes the interpreter's lock back before the window can wake. So a job that
# reports its progress rests for a moment, this often.
WORKING_SECONDS, RESTING_SECONDS = 0.02, 0.0005


class Cancelled(BaseException):
    """Unwinds work that nobody waits for. It is no Exception, so no handler on the way swallows it."""


class Worker(QObject):
    """Runs one job at a time, and only the latest counts. Use it from the GUI thread.

    Its thread lives only while there is work, and deleting the worker cancels the job.
    """

    changed = Signal()  # `busy` or `share` may have changed

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        queue = self._queue = _JobQueue(_relay())
        self._job: _Job | None = None
        self._done: Report = _ignore
        self._failed: Report = _ignore
        self._progress: Report = _ignore
        self._ticker = QTimer(self, interval=PROGRESS_MS)
        self._ticker.timeout.connect(self.flush)
        _relay().finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.destroyed.connect(lambda: queue.replace(None))

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def share(self) -> float | None:
        """What the job has told its thread's listener, if anything."""
        return self._job.share if self._job else None

    def start(
        self,
        work: Callable[[Report], T],
        done: Callable[[T], None],
        failed: Callable[[InputError], None],
        progress: Report | None = None,
    ) -> None:
        """Run `work(report)` in place of any earlier job, whose callbacks are then never called.

        `work` must capture its inputs and touch no widget. Long work calls `report(value)` now and then:
        that raises once the job is cancelled, and `progress` gets the latest value ten times a second.
        The three callbacks run on the GUI thread. A fault of the program also goes to `sys.excepthook`.
        """
        self._job = _Job(work)
        self._done, self._failed, self._progress = done, failed, progress or _ignore
        self._queue.replace(self._job)
        self._ticker.start()
        self.changed.emit()

    @Slot()
    def flush(self) -> None:
        """Hand over the latest progress now."""
        if self._job and (reported := self._job.take_progress()):
            self._progress(*reported)
        if self.share is not None:
            self.changed.emit()

    def cancel(self) -> None:
        """Drop the job at once. Its thread winds down by itself."""
        if self.busy:
            self._forget()
            self.changed.emit()

    def _forget(self) -> None:
        self._job = None
        self._done = self._failed = self._progress = _ignore
        self._queue.replace(None)
        self._ticker.stop()

    @Slot(object)
    def _deliver(self, job: "_Job") -> None:
        if job is not self._job:
            return
        done, failed, error = self._done, self._failed, job.error
        self._forget()
        if error is None:
            done(job.result)
        elif isinstance(error, InputError):
            failed(error)
        elif isinstance(error, MemoryError):
            failed(InputError(_("There is not enough memory. Close other programs, or use less data.")))
        else:
            failed(InputError(_("RegDesk could not finish this because of a fault of its own.")))
            sys.excepthook(type(error), error, error.__traceback__)
        self.changed.emit()


def threads_ended(seconds: float) -> bool:
    """Wait that long at most for each worker's thread, and say whether all have ended."""
    threads = [thread for thread in threading.enumerate() if thread.name == THREAD_NAME]
    for thread in threads:
        thread.join(seconds)
    return not any(thread.is_alive() for thread in threads)


def _ignore(value: object) -> None:
    pass


class _Job:
    """It holds no QObject, so none can be destroyed on the worker's thread."""

    def __init__(self, work: Callable[[Report], object]) -> None:
        self.cancelled = False
        self.result: object = None
        self.error: Exception | None = None
        self.share: float | None = None
        self._work = work
        self._lock = threading.Lock()
        self._reported: tuple[object, ...] = ()
        self._rested = time.monotonic()

    def run(self) -> None:
        listener.set(self._note_share)
        try:
            self.result = self._work(self._report)
        except Cancelled:
            pass
        except Exception as error:
            self.error = error

    def take_progress(self) -> tuple[object, ...]:
        with self._lock:
            reported, self._reported = self._reported, ()
        return reported

    def _note_share(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share

    def _report(self, value: object) -> None:
        if self.cancelled:
            raise Cancelled
        with self._lock:
            self._reported = (value,)
        if time.monotonic() > self._rested + WORKING_SECONDS:
            time.sleep(RESTING_SECONDS)
            self._rested = time.monotonic()


class _Relay(QObject):
    """Carries finished jobs to the GUI thread. It outlives every worker, so a thread may always emit."""

    finished = Signal(object)


@cache
def _relay() -> _Relay:
    return _Relay()


class _JobQueue:
    """The running job and the one that waits for it."""

    def __init__(self, relay: _Relay) -> None:
        self._relay = relay
        self._lock = threading.Lock()
        self._running: _Job | None = None
        self._waiting: _Job | None = None

    def replace(self, job: _Job | None) -> None:
        with self._lock:
            if self._running:
                self._running.cancelled = True
                self._waiting = job
            elif job:
                self._running = job
                # A daemon, so that a library call which cannot be interrupted never delays the exit.
                threading.Thread(target=self._drain, name=THREAD_NAME, daemon=True).start()

    def _drain(self) -> None:
        job = self._running
        while job:
            job.run()
            with self._lock:
                if not job.cancelled:
                    self._relay.finished.emit(job)
                job = self._running = self._waiting
                self._waiting = None
