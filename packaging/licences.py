"""The licences of everything that is shipped, as one text."""

import json
import platform
import re
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

import borrowed
from product import PACKAGING, ROOT, TEMPLATES

_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)
# Their wheels hold no licence file, or only the commercial one. The section on Qt covers them.
_QT = ("pyside6_essentials", "shiboken6")
# Works inside other wheels, which lack their notices. Each file is its maker's own, unchanged.
_NOTICES = {
    "ICU, which Qt holds on Linux": PACKAGING / "notices" / "icu.txt",
    "The fonts and other assets that typst holds": PACKAGING / "notices" / "typst-assets.txt",
}
# The crates' licences that Debian has no copy of, in the words of the SPDX License List.
_STANDARD_TEXTS = PACKAGING / "notices" / "spdx"


def text() -> str:
    rule = "=" * 78
    sections = (f"{rule}\n{title}\n{rule}\n\n{body.strip()}\n" for title, body in _sections())
    return "\n".join([_read(TEMPLATES / "licences.txt"), *sections])


def _sections() -> Iterator[tuple[str, str]]:
    yield from _python()
    yield f"Qt and PySide6 {distribution('shiboken6').version}", _borrowed("LGPL-3", "GPL-3")
    yield "WenQuanYi Micro Hei", _borrowed("wqy-microhei-copyright", "Apache-2.0")
    yield from ((title, _read(file)) for title, file in _NOTICES.items())
    yield from _packages()
    yield from _rust()


def _python() -> Iterator[tuple[str, str]]:
    folders = sysconfig.get_path("stdlib"), sys.base_prefix
    python = next(file for folder in folders for file in Path(folder).glob("LICENSE.txt"))
    yield f"Python {platform.python_version()}", _read(python)


def _packages() -> Iterator[tuple[str, str]]:
    shipped = _shipped()
    # Its bootloader starts the program.
    shipped["pyinstaller"] = distribution("pyinstaller")
    for name, package in sorted(shipped.items()):
        if name.replace("-", "_") in _QT:
            continue
        files = [file for file in package.files or () if _LICENCE_FILE.search(file.as_posix())]
        if not files:
            raise SystemExit(f"{package.name} has no licence file.")
        yield f"{package.name} {package.version}", "\n\n".join(_read(Path(f.locate())) for f in files)


def _rust() -> Iterator[tuple[str, str]]:
    for name, package in sorted(_shipped().items()):
        if crates := [*_crates(package)]:
            yield f"The Rust crates that {name} is built from", "\n".join(crates)
    for name in ("Apache-2.0", "CC0-1.0", "MPL-2.0"):
        yield f"The crates' licence {name}", _borrowed(name)
    for file in sorted(_STANDARD_TEXTS.iterdir()):
        yield f"The crates' licence {file.stem}", _read(file)


def _crates(package: Distribution) -> Iterator[str]:
    """The licence, authors and source of each crate in the wheel's bill of materials."""
    for file in package.files or ():
        if file.match("sboms/*.cyclonedx.json"):
            for crate in json.loads(_read(Path(file.locate())))["components"]:
                licence = " AND ".join(each["expression"] for each in crate["licenses"])
                yield f"{crate['name']} {crate['version']}: {licence}"
                if "author" in crate:
                    yield f"    By {crate['author']}"
                links = crate.get("externalReferences", ())
                yield from (f"    {link['url']}" for link in links if link["type"] == "vcs")


def _shipped() -> dict[str, Distribution]:
    project = tomllib.loads(_read(ROOT / "pyproject.toml"))["project"]
    return {each.name.lower(): each for each in _with_dependencies(project["dependencies"])}


def _with_dependencies(requirements: Iterable[str]) -> Iterator[Distribution]:
    for requirement in map(Requirement, requirements):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            package = distribution(requirement.name)
            yield package
            yield from _with_dependencies(package.requires or ())


def _borrowed(*names: str) -> str:
    return "\n\n".join(_read(borrowed.FOLDER / name) for name in names)


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")
