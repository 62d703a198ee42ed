"""Machine code that an installer brings along, so that its first search waits for no compiler.

packaging/kernels.py makes it from the very code and libraries that it is installed with.
"""

import pickle
from pathlib import Path
from typing import Any

from llvmlite import binding
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from regdesk.resources import RESOURCES

FOLDER = RESOURCES / "kernels"


def save(kernel: Any, features: frozenset[str], folder: Path) -> None:
    """`features` are those of the processor that it was compiled for."""
    (compiled,) = kernel.overloads.values()
    path = folder / kernel.py_func.__module__
    path.write_bytes(dumps((features, compiled._reduce())))


def load(function: Any, context: Any) -> Any:
    """None if there is none, or none that this processor can run."""
    try:
        features, compiled = pickle.loads((FOLDER / function.__module__).read_bytes())
        if features and not all(map(binding.get_host_cpu_features().get, features)):
            return None
        return CompileResult._rebuild(context, *compiled)
    except Exception:
        return None
