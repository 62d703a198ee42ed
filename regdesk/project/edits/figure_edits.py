"""Edits of the figures' settings."""

from dataclasses import replace

from regdesk.project.specification import Project
from regdesk.records.figures import FigureSettings, Look


def set_figure(project: Project, settings: FigureSettings, look_of_all: Look | None = None) -> Project:
    """With a `look_of_all`, no figure keeps one of its own."""
    report = project.report
    figures = {each.key: each for each in (*report.figures, settings)}.values()
    kept = (replace(each, look=None) if look_of_all else each for each in figures)
    changed = replace(
        report,
        figures=tuple(each for each in kept if each != FigureSettings(each.key)),
        look=look_of_all or report.look,
    )
    return project if changed == report else replace(project, report=changed)
