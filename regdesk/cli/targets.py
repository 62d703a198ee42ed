"""Checking the files that a command is to write, before it reads or computes anything."""

import os
from argparse import Namespace
from pathlib import Path

from regdesk.errors import InputError
from regdesk.export.formats import require_report_name
from regdesk.files import real_path, require_target
from regdesk.i18n import _
from regdesk.project.storage import file


def require_safe_targets(given: Namespace) -> None:
    targets = [*filter(None, [given.save]), *given.report]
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


def _sources(given: Namespace) -> list[Path | str]:
    named = filter(None, (given.data, getattr(given, "predict", None)))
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
