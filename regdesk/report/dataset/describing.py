"""The descriptive tables of a project, with the words that say whom they describe."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.analysis.descriptive.choices import Cases, cases_of, grouping_of, perhaps_codes, variables_of
from regdesk.analysis.descriptive.tables import across, by_group, used_and_lost
from regdesk.analysis.study import Study
from regdesk.document.action import Action
from regdesk.document.blocks import Block, Callout, Paragraph, Tone
from regdesk.document.table import Table
from regdesk.document.text import Text
from regdesk.i18n import _, listed
from regdesk.project.specification import Model, Project
from regdesk.project.tables import Shown
from regdesk.report.dataset import preparation
from regdesk.report.dataset.descriptive_tables import baseline_table, lost_table, univariable_table
from regdesk.report.words import sentences

MOST_HINTED = 6


def blocks(project: Project, study: Study | None = None) -> Iterator[Block]:
    """With a `study`, its models' sections tell how their own cases and variables were prepared."""
    cases, names = cases_of(project), described_columns(project)
    tables = (
        table_one(project, cases, study),
        univariable(project, cases, study),
        analysed_and_lost(project, cases),
    )
    told = (
        study and cases.of_model and {c for m in project.detailed_models for c in m.spec.columns} >= {*names}
    )
    if not told and str(statement := preparation.statement(project, cases.inclusion, names)):
        yield Paragraph(statement)
    yield from filter(None, tables)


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


def table_one(project: Project, cases: Cases, study: Study | None = None) -> Table:
    return baseline_table(by_group(project, cases), project.table, _whose(project, cases, study))


def univariable(project: Project, cases: Cases, study: Study | None = None) -> Table | None:
    if not (response := project.table.response):
        return None
    return univariable_table(across(project, cases, response), project.table, _whose(project, cases, study))


def analysed_and_lost(project: Project, cases: Cases) -> Table | None:
    found = used_and_lost(project, cases)
    return lost_table(found, project.table) if found else None


def _whose(project: Project, cases: Cases, study: Study | None) -> Text:
    """Nothing, if the table and every model have all the included cases."""

    def name(model: Model) -> str:
        return project.name_of(model) if len(project.models) > 1 else _("the model")

    n, total, said = len(cases.rows), cases.inclusion.count(), []
    if cases.model and n < total:
        message = _("These are the {count} of {total} cases that have all the variables of {model}.")
        said.append(message.format(count=n, total=total, model=name(cases.model)))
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
