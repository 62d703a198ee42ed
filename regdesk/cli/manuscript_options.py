"""The options that shape a manuscript."""

from argparse import Namespace

from regdesk.analysis.study import Study
from regdesk.document.figure import Figure
from regdesk.document.table import Table
from regdesk.document.text import plain
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.edits.report_edits import move_exhibits, name_event, set_main_model
from regdesk.project.specification import Project
from regdesk.report.registry import exhibits


def with_manuscript(project: Project, given: Namespace) -> Project:
    if not project.detailed_models and any((given.event_name, given.to_manuscript, given.to_appendix)):
        raise InputError(_("Add at least one predictor."))
    if (number := given.main_model) is not None:
        if not 1 <= number <= len(project.models):
            message = _("--main-model must be from 1 to {count}, the number of models.")
            raise InputError(message.format(count=len(project.models)))
        project = set_main_model(project, project.models[number - 1].id)
    if given.event_name:
        spec = project.detailed_models[-1].spec
        if (column := spec.event_column(project.data)) is None:
            raise InputError(_("--event-name needs a yes/no outcome or a survival time."))
        project = name_event(project, column, spec.outcome_in(project.data).events, given.event_name)
    if both := set(given.to_manuscript) & set(given.to_appendix):
        raise InputError(
            _("{name} cannot be in both the manuscript and the appendix.").format(name=min(both))
        )
    return move_exhibits(
        project, dict.fromkeys(given.to_manuscript, True) | dict.fromkeys(given.to_appendix, False)
    )


def require_exhibits(study: Study, given: Namespace) -> None:
    """A name that the report lacks is refused, with a list of those that it has."""
    asked = [*given.to_manuscript, *given.to_appendix]
    found = exhibits(study) if asked else []
    titles = {each.name: plain(each.block.title) for each in found if isinstance(each.block, Table | Figure)}
    known = {*titles, *(name.partition(".")[0] for name in titles)}
    if unknown := [name for name in asked if name not in known]:
        message = _("The report has no table or figure named {name}. It has these:").format(name=unknown[0])
        raise InputError("\n".join([message, *(f"  {name}: {title}" for name, title in titles.items())]))
