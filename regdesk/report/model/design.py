"""What a report says of the study's design, and of the user's answers about it."""

from collections.abc import Iterator

from regdesk.analysis.design.building import Design
from regdesk.data import designs
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Project
from regdesk.project.terms import columns_of
from regdesk.project.usable import suspected_sets
from regdesk.report import names
from regdesk.report.lists import nouns
from regdesk.report.terminology import levels_of_status


def design_sentences(project: Project, design: Design) -> Iterator[Text]:
    """For the methods, and for the account of the rows."""
    data, spec = design.data, design.spec

    def noun(name: str) -> str:
        return names.noun(data[name])

    if "matched" in spec.roles:
        yield _("Comparisons were made within matched sets.")
    if entry := spec.roles.get("entry"):
        message = _("Each row was at risk from {entry} to {time}.")
        yield message.format(entry=noun(entry), time=noun(design.response_column.name))
    if subject := design.observed.subject:
        message = _(
            "Rows with the same {name} were the intervals of one subject, which gave {count} subjects."
        )
        yield message.format(name=noun(subject), count=design.subject_count)
    for name, time in spec.starts.items():
        message = _(
            "To avoid immortal time bias, {name} was time-dependent: absent up to {time}, and present after"
            " it."
        )
        yield message.format(name=noun(name), time=noun(time))
    if spec.strata:
        message = _("The analysis was stratified by {names}, with a baseline hazard for each stratum.")
        yield rich(message, names=nouns(data, spec.strata))
    if levels := design.competing_levels:
        message = _("Competing events ({levels}) were distinguished from censoring.")
        yield message.format(levels=levels_of_status(design, levels))
    if isinstance(design.outcome, Survival) and (levels := design.outcome.censored):
        yield _("Follow-up that ended in {levels} counted as censored.").format(
            levels=levels_of_status(design, levels)
        )
    yield from _declined(project, design)


def _declined(project: Project, design: Design) -> Iterator[Text]:
    data, spec, outcome = design.data, design.spec, design.outcome
    if known := [
        name for name in spec.baseline if name in columns_of(spec.predictors) and name not in spec.starts
    ]:
        yield rich(
            _("By the user's choice, these counted as known at baseline: {names}."), names=nouns(data, known)
        )
    if isinstance(outcome, Survival) and outcome.no_entry and not outcome.entry:
        yield _("By the user's choice, every case was at risk from time 0.")
    if spec.independent and (name := suspected_sets(data, spec)):
        message = _("By the user's choice, the rows were not taken as matched by {name}.")
        yield message.format(name=names.noun(data[name]))
    if project.no_counts and (
        column := next((c for c in data.columns if designs.is_frequency(c, data)), None)
    ):
        yield _("By the user's choice, each row was one case, whatever its {name}.").format(
            name=names.noun(column)
        )


def design_notes(design: Design) -> Iterator[Text]:
    """Under a table of the model's estimates."""
    data, spec = design.data, design.spec
    if "matched" in spec.roles:
        yield _("Conditional on the matched sets.")
    if spec.strata:
        yield rich(_("Stratified by {names}."), names=nouns(data, spec.strata))
    if entry := spec.roles.get("entry"):
        yield _("At risk from {name}.").format(name=names.noun(data[entry]))
    if spec.starts:
        yield rich(_("Time-dependent: {names}."), names=nouns(data, list(spec.starts)))
