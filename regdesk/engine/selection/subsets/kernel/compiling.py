"""Compiling a kernel, and keeping its machine code in the user's cache folder.

numba's own cache notices changes to one source file only, and in a frozen program it is keyed on the
working directory. This one is keyed on the bytecode of the whole kernel, wherever that is installed.
"""

import hashlib
import marshal
import os
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any, cast

import numba
import numpy as np
from numba.core import caching
from numba.misc.appdirs import AppDirs

from regdesk.engine.selection.subsets import incumbents
from regdesk.engine.selection.subsets.kernel import layout, limits, shipped, simd, tableau
from regdesk.engine.selection.subsets.kernel.simd import Function
from regdesk.records import rules

# An example of the argument that every kernel takes.
CUTOFFS = layout.Cutoffs(np.ones(1), np.ones((1, 1)), np.ones(1), np.ones(1))

_SHARED = incumbents, layout, limits, rules, simd, tableau
_sources: dict[Any, tuple[Any, ...]] = {}


def compile_kernel(function: Function, example: tuple[Any, ...], sources: tuple[ModuleType, ...]) -> Function:
    """Compile for arguments like these. `sources` are the modules that hold its own code and constants."""
    _sources[function] = *_SHARED, *sources
    options: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}
    kernel: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    kernel._cache = _Cache(function)
    kernel.compile(tuple(map(numba.typeof, example)))
    kernel.disable_compile()
    return cast(Function, kernel)


class _Locator(caching._CacheLocator):
    def __init__(self, sources: tuple[Any, ...] = _SHARED) -> None:
        self._sources = sources

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(_sources.get(function, _SHARED))

    def get_cache_path(self) -> str:
        return os.environ.get("NUMBA_CACHE_DIR") or str(AppDirs("regdesk", appauthor=False).user_cache_dir)

    def ensure_cache_path(self) -> None:
        # numba would try the folder with `tempfile`, which on Windows never gives up where writing is denied.
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> str:
        code = [module.__spec__.loader.get_code(module.__name__) for module in self._sources]
        # Later formats record which objects are shared, and that varies from run to run.
        return hashlib.sha256(marshal.dumps(code, 2)).hexdigest()

    def get_disambiguator(self) -> str:
        return self.get_source_stamp()[:16]


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes: Any = (_Locator,)


class _Files(caching.FunctionCache):
    _impl_class = _Storage

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Without readying the compiler and its runtime, which take 40 MB and which no kernel calls."""
        return cast(Any, self)._load_overload(signature, context)


class _Cache(caching.NullCache):
    """A damaged or unwritable cache costs a compilation, and nothing more."""

    def __init__(self, function: Any) -> None:
        self._function, self._files = function, cast(Any, _Files)(function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return shipped.load(self._function, context) or self._files.load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self._files.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            self._files.save_overload(signature, compiled)
