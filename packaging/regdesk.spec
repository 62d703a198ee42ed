"""The PyInstaller definition for Linux, Windows and macOS. build.py runs it."""

import sys

from PyInstaller.utils.hooks import collect_submodules

sys.path.insert(0, SPECPATH)
import trimming
from product import ADDED, CONSOLE, PACKAGING, ROOT, VERSION, WINDOWED, WORK
from systems import macos, windows

analysis = Analysis(
    [str(PACKAGING / "launch.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "regdesk/_resources"),
        (str(ADDED / "fonts"), "regdesk/_resources/fonts"),
        (str(ADDED / "kernels"), "regdesk/_resources/kernels"),
    ],
    # Compiled modules and pyqtgraph import these, out of PyInstaller's sight.
    hiddenimports=[name for each in ("chardet", "pyreadstat") for name in collect_submodules(each)]
    + ["scipy.linalg", "scipy.sparse", "PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"],
    excludes=trimming.UNUSED_MODULES,
    # python-docx reaches its templates by way of "parts/..", so that folder must exist.
    module_collection_mode={"docx.parts": "pyz+py"},
)
if sys.platform == "linux":
    # The .deb depends on them instead, so they get the system's security updates.
    analysis.exclude_system_libraries()

modules = PYZ(analysis.pure)
executables = [
    EXE(
        modules,
        analysis.scripts,
        name=name,
        console=name == CONSOLE,
        exclude_binaries=True,
        upx=False,
        **(windows.executable_options(name) if sys.platform == "win32" else {}),
    )
    # A macOS bundle starts the first. Linux has no use for two, and each holds all the Python code.
    for name in ((CONSOLE,) if sys.platform == "linux" else (WINDOWED, CONSOLE))
]
files = [entry for entry in (*analysis.binaries, *analysis.datas) if trimming.is_used(entry[0])]
files.append(("licences.txt", str(ADDED / "licences.txt"), "DATA"))
folder = COLLECT(*executables, files, name="regdesk", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="RegDesk.app",
        version=VERSION,
        icon=str(WORK / "regdesk.icns"),
        bundle_identifier=macos.IDENTIFIER,
        info_plist=macos.INFO,
    )
