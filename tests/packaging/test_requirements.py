"""What the installers and workflows must say and hold."""

import importlib
import re
import tomllib
from pathlib import Path

import pytest
import typst
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
# The first version of each that runs on Node 24.
OLDEST_ACTIONS = {"checkout": 5, "setup-python": 6, "upload-artifact": 6, "download-artifact": 7}


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return importlib.import_module


def test_the_licences_hold_the_notices_of_icu_and_of_every_font_in_typst(script, monkeypatch):
    licences = script("licences")
    # What only a build has: the borrowed texts, PyInstaller, and Python's licence where Debian moves it.
    monkeypatch.setattr(licences, "_borrowed", lambda *names: "")
    monkeypatch.setattr(licences, "_python", list)
    monkeypatch.setattr(licences, "_packages", list)
    sections = "".join(licences.text().split("=" * 78)[1:])
    assert "UNICODE, INC. LICENSE AGREEMENT" in sections
    assert "SIL OPEN FONT LICENSE Version 1.1" in sections
    families = {font.family for font in typst.Fonts(include_system_fonts=False).fonts()}
    assert "Libertinus Serif" in families
    for family in families:
        assert re.sub(" |Math|Sans Mono", "", family) + "fonts" in sections.replace(" ", "")


def test_each_rust_crate_is_listed_with_a_licence_whose_text_is_there(script, monkeypatch):
    licences = script("licences")
    monkeypatch.setattr(licences, "_borrowed", lambda *names: "")
    sections = dict(licences._rust())
    texts = {title.split()[-1] for title in sections if "licence" in title}
    for library, crate in (("typst", "typst-pdf"), ("python-calamine", "calamine")):
        listed = sections[f"The Rust crates that {library} is built from"]
        crates = dict(re.findall(r"^(\S+) \S+: (.+)", listed, re.MULTILINE))
        assert crate in crates
        for name, expression in crates.items():
            for choices in expression.split(" AND "):
                assert texts & set(re.findall(r"[\w.-]+", choices)), (name, expression)


def test_the_installers_compile_every_kernel(script):
    sources = {file: file.read_text(encoding="utf-8") for file in (ROOT / "regdesk").rglob("*.py")}
    compiling = [file for file, source in sources.items() if re.search(r"(?<!def )compile_kernel\(", source)]
    assert compiling
    assert sorted(compiling) == [
        ROOT / f"{name.replace('.', '/')}.py" for name in script("kernels").builders()
    ]


def test_every_dependency_is_pinned_at_a_version_that_it_allows():
    project = tomllib.loads(read("pyproject.toml"))
    pins = re.findall(r"^(\S+)==(\S+)", read("packaging/requirements.txt"), re.MULTILINE)
    for line in (*project["project"]["dependencies"], *project["dependency-groups"]["installers"]):
        wanted = Requirement(line)
        versions = [version for name, version in pins if name == canonicalize_name(wanted.name)]
        assert versions and all(version in wanted.specifier for version in versions), line


def test_the_changelog_has_this_version(script):
    assert re.findall(r"^## (\d\S+)", read("CHANGELOG.md"), re.MULTILINE)[0] == script("product").VERSION


def test_the_manual_and_the_app_ask_for_the_macos_that_qt_needs(script):
    assert script("systems.macos").INFO["LSMinimumSystemVersion"] == "14.4"
    assert re.findall(r"macOS ([\d.]+) or later", read("docs/installing.md")) == ["14.4"]


def test_no_python_is_allowed_for_which_a_dependency_lacks_a_wheel():
    allowed = SpecifierSet(tomllib.loads(read("pyproject.toml"))["project"]["requires-python"])
    assert [*allowed.filter(f"3.{minor}" for minor in range(10, 17))] == ["3.11", "3.12", "3.13", "3.14"]


@pytest.mark.parametrize("workflow", ["release", "tests"])
def test_no_action_needs_a_retired_node(workflow):
    used = re.findall(r"uses: actions/([\w-]+)@v(\d+)", read(f".github/workflows/{workflow}.yml"))
    assert used
    assert [(name, major) for name, major in used if int(major) < OLDEST_ACTIONS[name]] == []
