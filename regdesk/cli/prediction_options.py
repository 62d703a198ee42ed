"""The options of a prediction model: its aim, its validation rows, and what is made of its equation."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.value_questions import require_settled_dates
from regdesk.cli.pairs import quoting
from regdesk.cli.progress import Progress
from regdesk.data.formulas.syntax import columns_in
from regdesk.data.readers import read
from regdesk.errors import InputError
from regdesk.export.calculator import write_calculator
from regdesk.i18n import _
from regdesk.project.edits import model_edits, validation_edits
from regdesk.project.specification import Aim, Project
from regdesk.report.prediction.calculator import calculator
from regdesk.report.prediction.saving import with_saved

# Each means that the aim is to predict.
_PREDICTING = (
    "test_set",
    "validate_on",
    "split",
    "thresholds",
    "risk_groups",
    "calculator",
    "save_prediction",
)


def with_aim(project: Project, given: Namespace) -> Project:
    stated = [name for name in _PREDICTING if getattr(given, name) not in (None, [])]
    if stated and given.aim == Aim.EXPLAIN:
        option = "--" + stated[0].replace("_", "-")
        raise InputError(_("{option} is for --aim predict.").format(option=option))
    if given.test_set is not None:
        require_settled_dates(project, given.test_set)
        with quoting("--test-set", given.test_set):
            project = validation_edits.validate_where(project, given.test_set)
        if not given.x and project.validation:
            dividing = columns_in(project.validation.condition)
            project = project.with_each_model(lambda model: model_edits.without_columns(model, dividing))
    elif given.validate_on:
        with Progress(_("Reading")) as progress:
            project = validation_edits.validate_on(project, read(given.validate_on, progress=progress))
    elif given.split is not None:
        model = project.models[-1]
        project = validation_edits.split(project, model.spec, given.split, model.seed)
    return replace(project, aim=Aim.PREDICT) if stated or given.aim == Aim.PREDICT else project


def prediction_outputs(
    project: Project, analysis: Analysis | None, given: Namespace
) -> tuple[Project, list[Callable[[], object]]]:
    """The project with the predictions that are to be saved in it, and the writing of any calculator."""
    path, saved = getattr(given, "calculator", None), getattr(given, "save_prediction", [])
    if not (path or saved):
        return project, []
    if analysis is None:
        raise InputError(_("Add at least one predictor."))
    if saved and not given.save:
        raise InputError(_("Name a project for the new variable with --save."))
    for text in saved:
        name, _sign, which = text.partition("=")
        project = with_saved(project, analysis, name, which.strip())
    if not path:
        return project, []
    return project, [partial(write_calculator, calculator(analysis, project.report.language), path)]
