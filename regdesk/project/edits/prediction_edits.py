"""Keeping a model's predictions as a column."""

from dataclasses import replace

from regdesk.arrays import Floats
from regdesk.project.edits.data_edits import add_columns, new_column_name, with_columns
from regdesk.project.specification import Project


def add_predictions(project: Project, name: str, label: str, values: Floats) -> Project:
    """Append a column of predictions, which stay as they are when the model changes."""
    name = new_column_name(project.data, name)
    added = add_columns(project, {name: values})
    return with_columns(added, replace(added.data[name], description=label, unit="", predicted=True))
