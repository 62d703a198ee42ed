"""The manual's links lead somewhere, and it names every option of the commands."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").rglob("*.md"))


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        yield (page.parent / path if path else page).resolve(), anchor


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [README, ROOT / "CHANGELOG.md", *PAGES], ids=lambda page: page.name)
def test_every_link_has_its_file_and_heading(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in PAGES} <= {target for target, _ in links(README)}


def test_every_option_is_documented():
    def options(pattern, files):
        return {option for file in files for option in re.findall(pattern, file.read_text("utf-8"))}

    declared = options(r'"(--[a-z][a-z-]*)"', (ROOT / "regdesk" / "cli").rglob("*.py"))
    assert "--json" in declared
    assert declared <= options(r"--[a-z][a-z-]*", [ROOT / "docs" / "commands.md"])
