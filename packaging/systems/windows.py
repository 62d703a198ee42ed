"""An NSIS installer for one user, which needs no administrator."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from product import CONSOLE, DATA_TYPES, DIST, TEMPLATES, VERSION, WINDOWED, WORK
from systems import Installation

INSTALLER = DIST / f"RegDesk-{VERSION}-setup.exe"

_ICON = WORK / "regdesk.ico"
_REMOVAL_SECONDS = 120


def executable_options(name: str) -> dict[str, object]:
    """The icon, and the name that Explorer and the task bar show."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    texts = {
        "FileDescription": "RegDesk" if name == WINDOWED else "RegDesk commands",
        "ProductName": "RegDesk",
        "ProductVersion": VERSION,
    }
    # US English, in Unicode.
    table = info.StringTable("040904B0", [info.StringStruct(*each) for each in texts.items()])
    parts = [info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [0x409, 0x4B0])])]
    return {"icon": str(_ICON), "version": info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), parts)}


def package(frozen: Path, *, fast: bool) -> None:
    bundle, lists = frozen / "regdesk", WORK / "lists.nsh"
    lists.write_text("\n".join(_lists(bundle)), encoding="utf-8")
    names = {
        "VERSION": VERSION,
        "CONSOLE": f"{CONSOLE}.exe",
        "WINDOWED": f"{WINDOWED}.exe",
        "FILES": bundle / "*",
        "LISTS": lists,
        "ICON": _ICON,
        "INSTALLER": INSTALLER,
        "COMPRESSOR": "zlib" if fast else "lzma",
    }
    makensis = shutil.which("makensis") or Path(os.environ["PROGRAMFILES(X86)"], "NSIS", "makensis.exe")
    defines = [f"-D{name}={value}" for name, value in names.items()]
    options = ["-V2", "-WX", "-INPUTCHARSET", "UTF8"]
    if sys.platform != "win32":
        # For packaging/wine, which can run only 64-bit programs.
        options.append("-XTarget amd64-unicode")
    subprocess.run([makensis, *options, *defines, TEMPLATES / "installer.nsi"], check=True)


def _lists(bundle: Path) -> Iterator[str]:
    """Macros for the script. Each file is named, so that whatever else is in the folder survives removal."""
    yield "!macro RemoveFiles"
    for path in sorted(bundle.rglob("*"), reverse=True):
        name = str(PureWindowsPath(path.relative_to(bundle))).replace("$", "$$")
        yield f'  {"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"'
    yield "!macroend"
    yield "!macro ForEachDataType action"
    yield from (f"  !insertmacro ${{action}} .{suffix}" for suffix in DATA_TYPES)
    yield "!macroend\n"


@contextmanager
def installed() -> Iterator[Installation]:
    folder = Path(os.environ["LOCALAPPDATA"], "Programs", "RegDesk")
    shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/RegDesk.lnk")
    subprocess.run([INSTALLER, "/S"], check=True)
    try:
        assert shortcut.exists()
        assert _is_registered(".regdesk", "/ve", "RegDesk.Project")
        assert _is_registered(r".xlsx\OpenWithProgids", "/s", "RegDesk.Data")
        yield Installation(folder, folder / f"{CONSOLE}.exe", (folder / f"{WINDOWED}.exe",))
    finally:
        subprocess.run([folder / "uninstall.exe", "/S"], check=True)
    # The uninstaller hands over to a copy of itself, and returns at once.
    deadline = time.monotonic() + _REMOVAL_SECONDS
    while folder.exists() and time.monotonic() < deadline:
        time.sleep(1)
    assert not folder.exists(), f"left behind: {list(folder.rglob('*'))}"
    assert not shortcut.exists()
    assert not _is_registered(".regdesk", "/ve", "RegDesk.Project")
    assert not _is_registered(r".xlsx\OpenWithProgids", "/s", "RegDesk.Data")


def _is_registered(key: str, values: str, kind: str) -> bool:
    answer = subprocess.run(["reg", "query", rf"HKCU\Software\Classes\{key}", values], capture_output=True)
    return kind.encode() in answer.stdout


if __name__ == "__main__":
    DIST.mkdir(parents=True, exist_ok=True)
    package(WORK / "frozen", fast="--fast" in sys.argv)
