"""Opening a file in the program that the system has for it."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices


def open_in_viewer(path: Path) -> None:
    with _own_libraries_hidden():
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))


@contextmanager
def _own_libraries_hidden() -> Iterator[None]:
    """A viewer inherits where Windows looks for libraries, and would load the installed RegDesk's.

    They are hidden only meanwhile, since RegDesk itself loads some as late as it can.
    """
    bundle = getattr(sys, "_MEIPASS", None)
    if sys.platform == "win32" and bundle:
        search, set_folder = os.environ.get("PATH", ""), ctypes.windll.kernel32.SetDllDirectoryW
        others = (folder for folder in search.split(os.pathsep) if not Path(folder).is_relative_to(bundle))
        os.environ["PATH"] = os.pathsep.join(others)
        set_folder(None)
        try:
            yield
        finally:
            set_folder(bundle)
            os.environ["PATH"] = search
    else:
        yield
