"""Copies a Chinese font, and the licence texts that the wheels lack, from Debian or Ubuntu.

A build on Linux does this itself. For Windows or macOS, run this file on Linux and take build/borrowed along.
"""

import shutil
from pathlib import Path

from product import WORK

FOLDER = WORK / "borrowed"
FONT = "wqy-microhei.ttc"
_LICENCES = "Apache-2.0", "CC0-1.0", "GPL-3", "LGPL-3", "MPL-2.0"
_SOURCES = {
    FONT: f"/usr/share/fonts/truetype/wqy/{FONT}",
    "wqy-microhei-copyright": "/usr/share/doc/fonts-wqy-microhei/copyright",
    **{name: f"/usr/share/common-licenses/{name}" for name in _LICENCES},
}


def fetch() -> None:
    for name, source in _SOURCES.items():
        if (FOLDER / name).exists():
            continue
        if not Path(source).exists():
            raise SystemExit(
                f"{FOLDER / name} is missing. On Debian or Ubuntu, install fonts-wqy-microhei. Elsewhere, "
                "copy the folder that packaging/borrowed.py makes there."
            )
        FOLDER.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, FOLDER / name)


if __name__ == "__main__":
    fetch()
