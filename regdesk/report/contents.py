"""What a project's report can hold, and what it holds by default."""

from regdesk.data.summary import is_measurement
from regdesk.project.reports import Contents
from regdesk.project.specification import Aim, Project
from regdesk.project.tables import TableSpec

MOST_EXERCISE_ROWS = 50


def offered_contents(project: Project) -> list[Contents]:
    """The default comes first."""
    usual, models = [Contents.ALL, Contents.MANUSCRIPT], project.detailed_models
    if not models or not all(model.spec.outcome_in(project.data).family.least_squares for model in models):
        return usual
    return [Contents.EXERCISE, *usual] if _is_exercise(project) else [*usual, Contents.EXERCISE]


def _is_exercise(project: Project) -> bool:
    """One straight line through a few points, with nothing asked for that only a manuscript tells."""
    data, (model, *others) = project.data, project.complete_models
    spec, (term, *further) = model.spec, model.spec.predictors
    line = not further and term.is_simple and is_measurement(data[term.columns[0]])
    asked = (
        spec.selection.selects,
        spec.exposure,
        spec.cluster,
        model.queries.trend,
        model.queries.curves,
        project.curves,
        project.markers,
        project.aim is Aim.PREDICT,
        spec.imputation,
        project.table != TableSpec(),
        project.report.omitted,
    )
    return line and data.rows <= MOST_EXERCISE_ROWS and not (others or data.counts or any(asked))
