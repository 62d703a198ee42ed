"""Checking the files that a command is to write, before it reads or computes anything."""

import os
from argparse import Namespace
from pathlib import Path

from regdesk.errors import InputError
from regdesk.export.formats import FigureFormat, require_report_name
from regdesk.files import real_path, require_target
from regdesk.i18n import _
from regdesk.project.storage import file


def require_safe_targets(given: Namespace) -> None:
    if given.figures:
        _require_folder(given.figures)
    calculator = getattr(given, "calculator", None)
    if calculator and calculator.suffix.lower() not in (".html", ".htm"):
        raise InputError(_("A calculator is a web page. End its name with .html."))
    targets = [*filter(None, [given.save, calculator, getattr(given, "export_imputed", None)]), *given.report]
    if not targets:
        return
    sources = _sources(given)
    for target in targets:
        require_target(target, *sources)
    for report in given.report:
        if given.command == "run":
            require_target(report, given.project)
        require_report_name(report)
    _require_distinct(targets)
    if given.save and given.save.exists() and given.save.stat().st_size:
        _require_project(given.save)


def figure_format(given: Namespace) -> FigureFormat:
    suffix = given.figure_format and f".{given.figure_format}"
    options = {"suffix": suffix, "width": given.figure_width, "dpi": given.dpi}
    stated = {name: value for name, value in options.items() if value is not None}
    if stated and not given.figures:
        raise InputError(_("Name a folder for the figures with --figures."))
    return FigureFormat(**stated)


def _require_folder(folder: Path) -> None:
    """One that is not there yet will be made, as a file would be."""
    if folder.is_file():
        raise InputError(_("{file} is a file. Name a folder for the figures.").format(file=folder))
    require_target(folder / "figure" if folder.is_dir() else folder)


def _sources(given: Namespace) -> list[Path | str]:
    named = filter(None, (given.data, *(getattr(given, name, None) for name in ("predict", "validate_on"))))
    return [*named, *(file.load(given.project).source_files if given.command == "run" else ())]


def _require_distinct(targets: list[Path]) -> None:
    seen = set()
    for target in targets:
        if (real := os.path.normcase(real_path(target))) in seen:
            raise InputError(
                _("{file} would be written twice. Give each file its own name.").format(file=target)
            )
        seen.add(real)


def _require_project(path: Path) -> None:
    try:
        file.load(path)
    except InputError as error:
        message = _(
            "{file} is not a project that RegDesk can open, so it is not replaced. Choose another name."
        )
        raise InputError(message.format(file=path)) from error
