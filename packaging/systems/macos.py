"""An .app in a .dmg."""

import plistlib
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from product import CONSOLE, DATA_TYPES, DIST, VERSION, WINDOWED, WORK
from systems import Installation

INSTALLER = DIST / f"RegDesk-{VERSION}-arm64.dmg"
IDENTIFIER = "org.regdesk.RegDesk"

_APP = "RegDesk.app"
_PROJECT_TYPE = f"{IDENTIFIER}.project"

INFO = {
    "CFBundleExecutable": WINDOWED,
    "CFBundleVersion": VERSION,
    # The system's own dialogs speak only the languages named here.
    "CFBundleLocalizations": ["en", "zh-Hans"],
    "LSApplicationCategoryType": "public.app-category.education",
    # PyInstaller sets this when a bundle holds a console program, and it would hide the Dock icon.
    "LSBackgroundOnly": False,
    # What Qt's libraries are built for, though the name of their wheel says 14.0.
    "LSMinimumSystemVersion": "14.4",
    "NSHighResolutionCapable": True,
    "NSPrincipalClass": "NSApplication",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "RegDesk project",
            "CFBundleTypeRole": "Editor",
            "CFBundleTypeIconFile": "regdesk.icns",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_PROJECT_TYPE],
        },
        {
            "CFBundleTypeName": "Data file",
            "CFBundleTypeRole": "Viewer",
            "CFBundleTypeExtensions": list(DATA_TYPES),
            "LSHandlerRank": "Alternate",
        },
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _PROJECT_TYPE,
            "UTTypeDescription": "RegDesk project",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {"public.filename-extension": ["regdesk"]},
        }
    ],
}


def package(frozen: Path, *, fast: bool) -> None:
    volume = WORK / "dmg"
    shutil.rmtree(volume, ignore_errors=True)
    _run("ditto", frozen / _APP, volume / _APP)
    (volume / "Applications").symlink_to("/Applications")
    options = ["-volname", "RegDesk", "-fs", "HFS+", "-format", "UDZO" if fast else "ULMO", "-ov"]
    _run("hdiutil", "create", *options, "-srcfolder", volume, INSTALLER)


@contextmanager
def installed() -> Iterator[Installation]:
    with TemporaryDirectory() as name:
        volume, app = Path(name, "volume"), Path(name, _APP)
        _run("hdiutil", "attach", "-nobrowse", "-readonly", "-mountpoint", volume, INSTALLER)
        try:
            _run("ditto", volume / _APP, app)
        finally:
            _run("hdiutil", "detach", "-force", volume)
        _run("codesign", "--verify", "--deep", app)
        info = plistlib.loads((app / "Contents/Info.plist").read_bytes())
        assert info.items() >= INFO.items()
        programs = app / "Contents/MacOS"
        yield Installation(app, programs / CONSOLE, (programs / WINDOWED,))


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)
