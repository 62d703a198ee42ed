"""The JSON of survival curves with no model."""

from regdesk.analysis.observed_survival import curves_alone
from regdesk.cli import data_json, survival_json
from regdesk.cli.data_json import Json
from regdesk.project.specification import Project


def curves(project: Project) -> Json:
    found, use = curves_alone(project)
    return {
        "n": found.design.subject_count,
        "events": found.design.event_count,
        "n_left_out": use.total - len(use.rows),
        "missing": dict(use.gaps),
        "filtered": data_json.filtered(use.inclusion),
        **survival_json.follow_up(found.design),
        **survival_json.observed(found),
    }
