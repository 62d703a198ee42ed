"""Edits of computed columns, inclusion rules and case counts. Each refuses what cannot be worked out."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from regdesk.data import edits as table
from regdesk.data.changes import ADDED
from regdesk.data.computed import MAX_COMPUTED, compute, require_computed, with_formula
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.designs import is_frequency
from regdesk.data.formulas.evaluation import evaluate_condition, require_levels
from regdesk.data.formulas.rewriting import with_exact_names
from regdesk.data.formulas.syntax import FormulaError, parse
from regdesk.data.inclusion import include
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.edits import data_edits, model_edits
from regdesk.project.specification import Project


def add_variable(project: Project, name: str, formula: str) -> Project:
    """Append a computed column."""
    data, name = project.data, data_edits.new_column_name(project.data, name)
    blank = Column(name, Kind.NUMERIC, np.broadcast_to(np.nan, data.rows))
    added = replace(project, data=table.insert_columns(data, len(data.columns), [blank]))
    return _computed(added, blank, formula)


def set_formula(project: Project, name: str, formula: str) -> Project:
    """Give a computed column another formula, or a blank column its first."""
    old = project.data[name]
    if old.formula == with_exact_names(formula, project.data.by_name) != "":
        return project
    if not old.formula and not table.is_blank(old):
        raise InputError(_("{name} holds data, which a formula would overwrite.").format(name=name))
    return _computed(project, old, formula)


def _computed(project: Project, old: Column, typed: str) -> Project:
    data = project.data
    parse(typed)
    if not old.formula and len(data.formulas) >= MAX_COMPUTED:
        raise InputError(_("A project can have at most {most} computed columns.").format(most=MAX_COMPUTED))

    def written(text: str) -> Dataset:
        return data.with_column(with_formula(old, text))

    computed = replace(project, data=written(with_exact_names(typed, data.by_name)))
    try:
        require_computed(computed.data, old.name, project.excluded, project.sample_rules)
    except FormulaError:
        # Again as it was typed, since the fault's place is counted in that text.
        compute(written(typed), old.name, project.excluded, ())
        raise
    require_levels(typed, computed.data)
    return data_edits.with_columns(project, *computed.data.columns)


def keep_values(project: Project, name: str) -> Project:
    """Drop a column's formula, so that its cells can be edited."""
    column = project.data[name]
    if not column.formula:
        return project
    return data_edits.with_columns(project, replace(with_formula(column, ""), source_name=ADDED))


def set_rules(project: Project, rules: Iterable[str], model_id: int | None = None) -> Project:
    """The inclusion criteria of one model, or else of the whole project."""
    tidy = tuple(dict.fromkeys(with_exact_names(rule, project.data.by_name).strip() for rule in rules))
    for rule in tidy:
        evaluate_condition(rule, project.data)
        if rule not in project.conditions:
            require_levels(rule, project.data)
    if model_id is not None:
        edit = model_edits.of_spec(lambda spec: replace(spec, rules=tidy))
        return model_edits.edit_model(project, model_id, edit)
    return project if tidy == project.rules else replace(project, rules=tidy)


def set_counts(project: Project, name: str | None) -> Project:
    """Let this column, or none, say how many cases each row stands for. It stops being a predictor."""
    data = table.with_counts(project.data, name)
    if data is project.data and (
        name or project.no_counts or not any(is_frequency(c, data) for c in data.columns)
    ):
        return project
    include(data, project.excluded)  # refuses faulty counts
    models = tuple(model_edits.without_columns(model, [name] if name else []) for model in project.models)
    return replace(project, data=data, models=models, no_counts=name is None)
