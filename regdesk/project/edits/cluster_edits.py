"""Saying which rows are one subject's."""

from dataclasses import replace

from regdesk.project.edits.model_edits import edit_peers, of_spec
from regdesk.project.specification import Project


def set_cluster(project: Project, model_id: int, name: str | None) -> Project:
    """For every model that this one is compared with. No column means that the rows are independent."""
    edit = of_spec(lambda spec: replace(spec, cluster=name, independent=name is None))
    return edit_peers(project, model_id, edit)
