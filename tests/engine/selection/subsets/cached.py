"""A trivial function, compiled through the kernels' cache."""

import numba

from regdesk.engine.selection.subsets.kernel import compiling


def double(x):
    return 2 * x


def is_loaded(folder, monkeypatch):
    """Whether a first call, with the user's cache in this folder, is spared the compiler."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(folder))
    compiled = numba.njit(double, _nrt=False)
    compiled._cache = compiling._Cache(double)
    assert compiled(4) == 8
    return bool(compiled.stats.cache_hits)
