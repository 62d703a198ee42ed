"""Edits of what the manuscript holds and says."""

from collections.abc import Mapping
from dataclasses import replace

from regdesk.project.edits.data_edits import with_columns
from regdesk.project.specification import Project


def move_exhibits(project: Project, in_manuscript: Mapping[str, bool]) -> Project:
    """By their names. A section's key moves all of its own, whatever was said of them before."""
    earlier = project.report.in_manuscript.items()
    kept = {name: wanted for name, wanted in earlier if name.partition(".")[0] not in in_manuscript}
    report = replace(project.report, in_manuscript=kept | dict(in_manuscript))
    return project if report == project.report else replace(project, report=report)


def set_main_model(project: Project, model_id: int | None) -> Project:
    """The one that the report describes in full. None is the last of each outcome."""
    report = replace(project.report, detailed=() if model_id is None else (model_id,))
    return project if report == project.report else replace(project, report=report)


def name_event(project: Project, name: str, events: tuple[str, ...], words: str) -> Project:
    """Say what these levels of the column stand for. No words leave it to the column's own."""
    column, words = project.data[name], " ".join(words.split())
    if words == column.event_names.get(events, ""):
        return project
    named = {levels: said for levels, said in {**column.event_names, events: words}.items() if said}
    return with_columns(project, replace(column, event_names=named))
