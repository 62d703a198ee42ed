"""The descriptive tables of a project, with the words that say whom they describe."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.analysis.descriptive.choices import Cases, cases_of, grouping_of, perhaps_codes, variables_of
from regdesk.analysis.descriptive.tables import across, by_group, by_set, used_and_lost
from regdesk.analysis.study import Study
from regdesk.document.action import Action
from regdesk.document.blocks import Block, Callout, Paragraph, Tone
from regdesk.document.table import Table
from regdesk.document.text import Text
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.specification import Model, Project
from regdesk.project.tables import Shown, TableSpec
from regdesk.report.dataset import preparation
from regdesk.report.dataset.descriptive_tables import (
    baseline_table,
    lost_table,
    sets_table,
    univariable_table,
)
from regdesk.report.words import sentences

MOST_HINTED = 6


def blocks(project: Project) -> Iterator[Block]:
    """For the Describe view, and for a report with no model."""
    cases, spec = cases_of(project), printed_spec(project)
    note = whose(project, cases)
    tables = (
        baseline_table(by_group(project, cases), spec, note),
        univariable_table(across(project, cases, spec.response), spec, note) if spec.response else None,
        analysed_and_lost(project, cases),
    )
    if str(statement := preparation.statement(project, cases.inclusion, described_columns(project))):
        yield Paragraph(statement)
    yield from sets(project, cases)
    yield from filter(None, tables)


def sets(project: Project, cases: Cases) -> Iterator[Table]:
    """What keeps the validation rows from being used is told where they would be."""
    with suppress(InputError):
        if found := by_set(project, cases):
            yield sets_table(found, printed_spec(project))


def printed_spec(project: Project) -> TableSpec:
    """These tests take the rows for independent, so repeated measures and matched sets get none."""
    clustered = any(model.spec.cluster or "matched" in model.spec.roles for model in project.detailed_models)
    return replace(project.table, tests=False) if clustered else project.table


def codes_hint(project: Project) -> Iterator[Callout]:
    if names := perhaps_codes(project)[:MOST_HINTED]:
        text = _("These have few values, and are described as numbers: {names}.").format(names=listed(names))
        label = _("Show {name} as n (%)")
        actions = tuple(Action(label.format(name=name), partial(_count, name=name)) for name in names)
        yield Callout(Tone.NOTE, _("Codes for groups?"), (text,), actions=actions)


def _count(project: Project, name: str) -> Project:
    return replace(project, table=replace(project.table, shown={**project.table.shown, name: Shown.COUNT}))


def described_columns(project: Project) -> tuple[str, ...]:
    names = (*variables_of(project), grouping_of(project), project.table.response)
    return tuple(dict.fromkeys(filter(None, names)))


def analysed_and_lost(project: Project, cases: Cases) -> Table | None:
    found = used_and_lost(project, cases)
    return lost_table(found, printed_spec(project)) if found else None


def whose(project: Project, cases: Cases, study: Study | None = None) -> Text:
    """Nothing, if the table and every model have all the included cases."""

    def name(model: Model) -> str:
        return project.name_of(model) if len(project.models) > 1 else _("the model")

    n, total, said = len(cases.rows), cases.inclusion.count(), []
    if cases.inclusion.division:
        said.append(_("The table is of the development set."))
    if cases.model and n < total:
        message = _("These are the {count} of {total} cases that have all the variables of {model}.")
        if cases.model.spec.selection.selects or (cases.use and cases.use.weightless):
            message = _("These are the {count} of {total} cases that {model} could use.")
        if study and cases.model.id in study.narrowed:
            message = _("These are the {count} of {total} cases that all the models can use.")
        said.append(message.format(count=n, total=total, model=name(cases.model)))
    if project.table.tests and not printed_spec(project).tests:
        said.append(
            _("The observations are repeated measures, so groups are compared only in the model.")
            if any(model.spec.cluster for model in project.detailed_models)
            else _("The observations are matched, so groups are compared only in the model.")
        )
    if cases.first_intervals is not None:
        said.append(_("Each subject is described as at the first interval."))
    if study:
        used = {name(m): study.analysis(m).use.rows for m in project.detailed_models}
    else:
        used = {name(cases.model): cases.use.rows} if cases.model and cases.use else {}
    message = _("The cases of {model} (n = {count}) are not the same as these.")
    said += [
        message.format(model=model, count=len(rows))
        for model, rows in used.items()
        if not np.array_equal(rows, cases.rows)
    ]
    return sentences(*said)
