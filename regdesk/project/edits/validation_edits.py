"""Edits of the study's aim, and of the rows that are set aside to validate a prediction model."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from regdesk.arrays import Indices, Mask
from regdesk.data import edits as table
from regdesk.data import stacks
from regdesk.data.appending import appended, partners
from regdesk.data.changes import ADDED
from regdesk.data.computed import sources
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.formulas.evaluation import evaluate_condition, require_levels
from regdesk.data.formulas.rewriting import with_exact_names
from regdesk.data.formulas.syntax import columns_in, name_literal, text_literal
from regdesk.data.identifiers import subject_names
from regdesk.data.inclusion import include
from regdesk.data.splitting import random_split
from regdesk.errors import InputError
from regdesk.i18n import _, listed, pgettext
from regdesk.project.edits import data_edits, model_edits
from regdesk.project.imputing import original_cases
from regdesk.project.randomness import require_seed
from regdesk.project.specification import Aim, ModelSpec, Project, Validation

# A measurement is balanced in so many groups of equal size.
_QUANTILES = 5


def set_aim(project: Project, aim: Aim) -> Project:
    """Set the study's aim. One that explains has no validation rows."""
    if aim is project.aim:
        return project
    return replace(project if aim is Aim.PREDICT else without_validation(project), aim=aim)


def without_validation(project: Project) -> Project:
    """The column that was added to mark the sets goes, and so do another file's rows."""
    if (old := project.validation) is None:
        return project
    project = replace(project, validation=None)
    if old.file is not None:
        project = data_edits.delete_rows(project, _rows_meeting(old, project.data))
    return data_edits.delete_columns(project, [old.column] if old.column else [])


def validate_where(project: Project, condition: str) -> Project:
    """The rows that meet the condition are the validation set."""
    project = without_validation(project)
    condition = with_exact_names(condition, project.data.by_name).strip()
    met = evaluate_condition(condition, project.data)
    require_levels(condition, project.data)
    if not met.true.any():
        raise InputError(_("No row meets this condition, so there is nothing to validate on."))
    if not met.false.any():
        raise InputError(_("No row fails this condition, so there is nothing to develop the model on."))
    return _validated(project, Validation(condition))


def split(project: Project, spec: ModelSpec, share: float, seed: int) -> Project:
    """Set this share of the cases aside at random, balanced in the model's outcome and whole in clusters."""
    if not 0 < share < 1:
        message = _("The share to set aside must lie between 0 and 1, such as 0.3, not {share}.")
        raise InputError(message.format(share=f"{share:g}"))
    require_seed(seed)
    if spec.response is None:
        raise InputError(_("Choose the response first, since the split is balanced in it."))
    project = without_validation(project)
    if counts := project.data.counts:
        message = _(
            "Rows that stand for several cases, by {name}, cannot be split at random. Use the bootstrap."
        )
        raise InputError(message.format(name=counts.name))
    aside = random_split(_strata(project, spec), _clusters(project.data, spec), share, seed)
    if aside.all() or not aside.any():
        raise InputError(_("There are too few cases to set this share of them aside."))
    return _marked(project, aside, Validation("", share=share, seed=seed))


def validate_on(project: Project, other: Dataset) -> Project:
    """The other file's rows are the validation set. They join the table, below its own."""
    project = without_validation(project)
    data, names = project.data, partners(project.data, other)
    ruling = (name for rule in project.conditions for name in columns_in(rule))
    counted = [data.counts.name] if data.counts else []
    used = [n for n in sources(data, (*project.used_columns, *ruling, *counted)) if n not in data.formulas]
    if lacking := [name for name in used if name not in names]:
        message = _("The validation file lacks columns that the model uses: {names}. Its columns are: {its}.")
        raise InputError(message.format(names=listed(lacking, 20), its=listed(other.by_name, 20)))
    if not other.rows:
        raise InputError(_("The validation file has no rows."))
    other = _without_copies(project, other, names)
    longer = appended(data, other, names)
    for column in (longer[name] for name in used):
        if len(strays := column.strays[column.strays >= data.rows]):
            message = _("In the validation file, {name}, row {row}: “{text}” is not a number.")
            row = int(strays[0])
            raise InputError(message.format(name=column.name, row=row - data.rows + 1, text=column.cell(row)))
        _require_same_codes(project, column)
    validation = Validation(
        "",
        file=other.source.path,
        lacking=tuple(name for name in data.by_name if name not in names and name not in data.formulas),
        unread=tuple(name for name in other.by_name if name not in names.values()),
    )
    return _marked(replace(project, data=longer), np.arange(longer.rows) >= data.rows, validation)


def validated_as(project: Project, old: Project) -> Project:
    """Other data, with a fresh split of the old share, or with the rows of the old validation file."""
    aside = old.validation
    assert aside and aside.column
    if aside.share is not None:
        return split(project, (project.described_model or project.models[-1]).spec, aside.share, aside.seed)
    rows = _rows_meeting(aside, old.data)
    cells = table.take_rows(old.data, rows)
    own = tuple(c for c in cells.columns if c.name not in (aside.column, *aside.lacking) and not c.formula)
    validated = validate_on(project, Dataset(own, replace(cells.source, path=aside.file or "")))
    excluded = data_edits.excluded_among(old, rows)
    return data_edits.exclude_rows(validated, (project.data.rows + row for row in excluded))


def _without_copies(project: Project, other: Dataset, names: Mapping[str, str]) -> Dataset:
    """A stacked file's original rows, unless its imputations join the table's own."""
    numbering = next(filter(stacks.is_numbering, other.columns), None)
    if numbering is None or project.no_imputed or numbering.name == names.get(project.imputed or ""):
        return other
    return table.take_rows(other, np.flatnonzero(stacks.among_originals(include(other, ()), numbering).rows))


def _require_same_codes(project: Project, longer: Column) -> None:
    """A new code for the outcome would change the model, and 1/2 for 0/1 every prediction."""
    data, factor = project.data, longer.factor
    ours, theirs = (set(codes.tolist()) - {-1} for codes in np.split(factor.codes, [data.rows]))
    is_outcome = any(model.spec.event_column(data) == longer.name for model in project.models)
    is_recoded = longer.kind is Kind.NUMERIC and len(ours) == len(theirs) == 2
    if theirs - ours and (is_outcome or is_recoded):
        message = _(
            "{name} is coded {theirs} in the validation file, but {ours} in the table. Code the two alike, or"
            " mark a code as missing."
        )
        own, other = (listed((factor.levels[code] for code in sorted(each)), 10) for each in (ours, theirs))
        raise InputError(message.format(name=longer.name, theirs=other, ours=own))


def _rows_meeting(validation: Validation, data: Dataset) -> Indices:
    return np.flatnonzero(evaluate_condition(validation.condition, data).true)


def _marked(project: Project, aside: Mask, validation: Validation) -> Project:
    """The project with a new column that names each row's set. A row typed later is for development."""
    data = project.data
    name = table.unique_name(pgettext("development or validation", "Set"), data.by_name)
    levels = _("Development"), _("Validation")
    column = Column(
        name,
        Kind.FACTOR,
        np.full(data.rows, np.nan),
        aside.astype(np.int32),
        levels,
        order=levels,
        source_name=ADDED,
    )
    condition = "not missing({0}) and {0} = {1}".format(name_literal(name), text_literal(levels[1]))
    project = replace(project, data=table.insert_columns(data, len(data.columns), [column]))
    return _validated(project, replace(validation, condition=condition, column=name))


def _validated(project: Project, validation: Validation) -> Project:
    """The project with these validation rows, less any predictor that they leave constant."""
    development = evaluate_condition(validation.development, project.data).true
    named = (project.data[name] for name in columns_in(validation.condition))
    constant = [column.name for column in named if len(np.unique(column.factor.codes[development])) == 1]
    models = tuple(model_edits.without_columns(model, constant) for model in project.models)
    return replace(project, models=models, aim=Aim.PREDICT, validation=validation)


def _strata(project: Project, spec: ModelSpec) -> Indices:
    """The outcome's levels or quantile groups. Rows that the model cannot use are a stratum apart."""
    assert spec.response
    data = project.data
    column = data[spec.event_column(data) or spec.response.columns[0]]
    codes = column.factor.codes.astype(np.intp)
    if len(column.factor.levels) > _QUANTILES and column.kind is Kind.NUMERIC:
        codes = np.searchsorted(np.sort(codes), codes) * _QUANTILES // len(codes)
    elif (events := spec.occurred(data) if spec.event_column(data) else None) is not None:
        # A subject with an event belongs with the events.
        codes = np.where(events, len(column.factor.levels), codes)
    gaps = [
        data[name].missing
        for name in (spec.outcome_columns if spec.imputation or project.imputed else spec.columns)
        if name in data
    ]
    usable = original_cases(project, project.rules_of(spec)).rows & ~np.logical_or.reduce(gaps)
    return np.where(usable, codes + 1, 0)


def _clusters(data: Dataset, spec: ModelSpec) -> Indices:
    """Each row's cluster or subject, where the model has any."""
    intervals = subject_names(data) if "entry" in spec.roles else ()
    name = spec.cluster or spec.roles.get("subject") or next(iter(intervals), None)
    return data[name].factor.codes.astype(np.intp) + 1 if name else np.arange(data.rows)
