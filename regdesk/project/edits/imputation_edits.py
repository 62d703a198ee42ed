"""Turning multiple imputation on and off, and its settings."""

from dataclasses import replace

from regdesk.project.edits.model_edits import edit_peers, of_spec
from regdesk.project.specification import Imputation, Project


def set_imputation(project: Project, model_id: int, imputation: Imputation | None) -> Project:
    """Set the imputation of a model and of those beside it, which are imputed together."""
    return edit_peers(project, model_id, of_spec(lambda spec: replace(spec, imputation=imputation)))
