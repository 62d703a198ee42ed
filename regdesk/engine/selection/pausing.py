"""Seeing through long work, which is a generator that pauses often and returns its result."""

from collections.abc import Callable, Generator
from typing import TypeVar

from regdesk.engine.blas import one_blas_thread

Pause = TypeVar("Pause")
Told = TypeVar("Told")
Result = TypeVar("Result")


def pausing(
    work: Generator[Pause, None, Result], told: Callable[[Pause], Told]
) -> Generator[Told, None, Result]:
    """The same work, saying something else at each pause."""
    while True:
        try:
            pause = next(work)
        except StopIteration as end:
            result: Result = end.value
            return result
        yield told(pause)


def on_one_thread(work: Generator[Pause, None, Result]) -> Generator[Pause, None, Result]:
    """The same work with one BLAS thread, except during its pauses."""
    while True:
        try:
            with one_blas_thread():
                pause = next(work)
        except StopIteration as end:
            result: Result = end.value
            return result
        yield pause


def finished(work: Generator[Pause, None, Result]) -> Result:
    """Do the work without pausing, and give its result."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: Result = end.value
            return result
