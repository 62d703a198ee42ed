"""Compile the kernels of the searches and the lasso for an installer to bring along.

    python packaging/kernels.py FOLDER

The installer puts FOLDER among the resources, as `kernels`. It needs a process of its own, because numba
settles on a processor when it is imported.
"""

import os
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from product import ROOT

# What Intel's and AMD's processors have had since about 2015. One that lacks any of it compiles for itself.
X86_FEATURES = frozenset({"avx", "avx2", "bmi", "bmi2", "cx16", "fma", "lzcnt", "movbe", "popcnt", "sse4.2"})


def builders() -> list[str]:
    """The modules that each compile one kernel."""
    files = sorted(ROOT.glob("regdesk/**/kernel/building.py"))
    return [".".join(file.relative_to(ROOT).with_suffix("").parts) for file in files]


def main(folder: Path) -> None:
    x86 = platform.machine().lower() in ("x86_64", "amd64")
    features = X86_FEATURES if x86 else frozenset()
    os.environ["NUMBA_CPU_NAME"] = "x86-64" if x86 else "generic"
    os.environ["NUMBA_CPU_FEATURES"] = ",".join(f"+{feature}" for feature in sorted(features))
    sys.path.insert(0, str(ROOT))

    from regdesk.engine.selection.subsets.kernel import shipped

    folder.mkdir(parents=True, exist_ok=True)
    # What numba has loaded from a cache, it cannot save again.
    with tempfile.TemporaryDirectory() as empty:
        os.environ["NUMBA_CACHE_DIR"] = empty
        for builder in builders():
            shipped.save(import_module(builder).build(), features, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
