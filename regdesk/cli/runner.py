"""Long work in a terminal: its progress, and what Ctrl-C does to it."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import TypeVar

from regdesk.analysis.selection import Selection
from regdesk.analysis.study import Runner
from regdesk.cli.progress import Progress
from regdesk.i18n import _
from regdesk.records.selection import Underway
from regdesk.report.selection.methods import underway

T = TypeVar("T")


def terminal_runner(with_stability: bool) -> Runner:
    stability = partial(_resample, _("Resampling")) if with_stability else None
    return Runner(_search, stability, partial(_resample, _("Validating")), _impute, _watch)


@cache
def _tell_once(text: str) -> None:
    if sys.stderr.isatty():
        print(text, file=sys.stderr)


def _watch(reached: int | Underway) -> None:
    if isinstance(reached, Underway) and reached.stage == "compiling":
        _tell_once(underway(reached))


def _search(steps: Iterator[Selection]) -> Selection:
    """Run a search to its end. Ctrl-C keeps the best so far."""
    latest = None
    with Progress(_("Searching")) as progress, suppress(KeyboardInterrupt):
        for latest in steps:
            progress(latest.progress)
    if latest is None:
        raise KeyboardInterrupt
    return latest.stopped()


def _impute(shares: Iterator[float]) -> None:
    with Progress(_("Imputing")) as progress:
        for share in shares:
            progress(share)


def _resample(activity: str, steps: Iterator[float | T]) -> T | None:
    """Run a resampling to its result. Ctrl-C gives it up."""
    with Progress(activity) as progress, suppress(KeyboardInterrupt):
        for done in steps:
            if not isinstance(done, float | int):
                return done
            progress(done)
    return None
