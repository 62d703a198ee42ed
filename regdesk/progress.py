"""How long work tells its share done. The listener may raise, which cancels the work."""

from collections.abc import Callable
from contextvars import ContextVar

Progress = Callable[[float], None]


def unwatched(share: float) -> None:
    """The progress of work that nobody watches."""


# The thread's listener, for work that turns out to be long deep within a result, where no callback reaches.
listener: ContextVar[Progress] = ContextVar("listener", default=unwatched)


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one stage of the work."""
    return lambda share: progress(start + share * (end - start))
