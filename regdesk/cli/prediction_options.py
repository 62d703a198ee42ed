"""From the options of a prediction model to its aim and its validation rows."""

from argparse import Namespace
from dataclasses import replace

from regdesk.analysis.value_questions import require_settled_dates
from regdesk.cli.pairs import quoting
from regdesk.cli.progress import Progress
from regdesk.data.formulas.syntax import columns_in
from regdesk.data.readers import read
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.edits import model_edits, validation_edits
from regdesk.project.specification import Aim, Project

# Each means that the aim is to predict.
_PREDICTING = ("test_set", "validate_on", "split", "thresholds", "risk_groups", "calculator")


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
