"""On small matrices BLAS threads only wait for each other, and badly so on a busy computer."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cache

from threadpoolctl import ThreadpoolController

# From this many cells in a matrix, further threads are worth their waiting.
LARGE = 200_000

_thread_pools = cache(ThreadpoolController)
# The limit is the whole process's, so it is lifted only when the last job has no more need of it.
_changing, _limit, _holders = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Never to be held across a `yield`, since the caller's own work would then be limited too."""
    global _holders
    with _changing:
        if not _holders:
            _limit.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _changing:
            _holders -= 1
            if not _holders:
                _limit.close()


def blas_threads_for(cells: int) -> AbstractContextManager[None]:
    """One thread, unless the work is on a matrix of many cells."""
    return one_blas_thread() if cells < LARGE else nullcontext()
