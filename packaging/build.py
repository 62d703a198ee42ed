"""Builds this system's installer into dist/. Run it with the packages of requirements.txt."""

import argparse
import shutil
import subprocess
import sys

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import borrowed
import licences
from product import ADDED, DIST, PACKAGING, ROOT, WORK
from systems import this_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fast", action="store_true", help="compress lightly, for a trial")
    parser.add_argument("--freeze-only", action="store_true", help="leave the program in build/frozen")
    given = parser.parse_args()

    _gather_additions()
    _draw_icons()
    folders = ["--workpath", WORK / "pyinstaller", "--distpath", WORK / "frozen"]
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"]
    subprocess.run([*command, *folders, PACKAGING / "regdesk.spec"], check=True)
    if given.freeze_only:
        return

    system = this_system()
    DIST.mkdir(parents=True, exist_ok=True)
    system.package(WORK / "frozen", fast=given.fast)
    print(f"{system.INSTALLER}: {system.INSTALLER.stat().st_size / 1e6:.0f} MB")


def _gather_additions() -> None:
    borrowed.fetch()
    (ADDED / "fonts").mkdir(parents=True, exist_ok=True)
    shutil.copy(borrowed.FOLDER / borrowed.FONT, ADDED / "fonts")
    (ADDED / "licences.txt").write_text(licences.text(), encoding="utf-8")
    subprocess.run([sys.executable, PACKAGING / "kernels.py", ADDED / "kernels"], check=True)


def _draw_icons() -> None:
    reader = QImageReader(str(ROOT / "resources" / "icons" / "regdesk.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(str(WORK / "regdesk.png"))
    with Image.open(WORK / "regdesk.png") as image:
        image.save(WORK / "regdesk.ico")
        image.save(WORK / "regdesk.icns")


if __name__ == "__main__":
    main()
