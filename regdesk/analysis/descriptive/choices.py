"""The variables, groups and rows of the descriptive tables, where the user has not chosen them."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.building import build_design
from regdesk.analysis.design.rows import RowUse, inclusion_of, no_rows, response_of, use_rows
from regdesk.arrays import Indices
from regdesk.data.dataset import Kind
from regdesk.data.identifiers import is_private
from regdesk.data.inclusion import Inclusion
from regdesk.data.outcomes import codes_of
from regdesk.errors import InputError
from regdesk.project.outcomes import Ordered, YesNo
from regdesk.project.specification import Model, Project
from regdesk.project.terms import columns_of
from regdesk.project.usable import why_unusable

MOST_LEVELS = 20
MOST_GROUPS = 12
MOST_CODES = 5


@dataclass(frozen=True, eq=False)
class Cases:
    """`rows` has a row once for each case. `use` tells which rows `model` can use, if there is one."""

    inclusion: Inclusion
    rows: Indices
    model: Model | None = None
    use: RowUse | None = None
    first_intervals: Indices | None = None

    @property
    def described(self) -> Indices:
        """Where the rows are subjects' intervals, each subject is described at the first."""
        return self.rows if self.first_intervals is None else self.first_intervals

    @property
    def of_model(self) -> bool:
        return self.use is not None and self.rows is self.use.rows


def cases_of(project: Project, model: Model | None = None) -> Cases:
    """Those of this model or of the described one, or else all that the rules keep."""
    model, use = model or project.described_model, None
    # A model that cannot be set up says so itself, and the data can still be described.
    with suppress(InputError):
        use = use_rows(project, model.spec, model.spec.predictors) if model else None
    if use and not project.table.all_rows:
        return Cases(use.inclusion, use.rows, model, use, first_intervals(project, model, use.rows))
    inclusion = inclusion_of(project)
    if not inclusion.count():
        raise no_rows(inclusion, {})
    return Cases(inclusion, inclusion.cases(), model, use)


def first_intervals(project: Project, model: Model | None, rows: Indices) -> Indices | None:
    """Each subject's earliest row, if they have several."""
    if model and "entry" in model.spec.roles:
        with suppress(InputError):
            design = build_design(project.data, model.spec, (), rows)
            if design.observed.subject:
                return np.sort(design.rows[design.first_intervals])
    return None


def variables_of(project: Project, model: Model | None = None) -> tuple[str, ...]:
    return project.table.variables or default_variables(project, model)


def default_variables(project: Project, model: Model | None = None) -> tuple[str, ...]:
    """The variables of one model or all, or else every usable column. A mean of censored times misleads."""
    data = project.data
    if not project.detailed_models:
        usable = (c for c in data.columns if not c.counts and not why_unusable(c, data))
        return tuple(column.name for column in usable if not is_private(column, data))
    specs = [
        peer.spec for each in ([model] if model else project.detailed_models) for peer in project.peers(each)
    ]
    explained = (spec.event_column(data) or response_of(spec).columns[0] for spec in specs)
    predictors = columns_of(term for spec in specs for term in spec.predictors)
    times = filter(None, (spec.roles.get("person_time") for spec in specs))
    strata = (name for spec in specs for name in spec.strata if 0 < len(codes_of(data[name])) <= MOST_GROUPS)
    return tuple(dict.fromkeys((*predictors, *strata, *times, *explained)))


def grouping_of(project: Project) -> str | None:
    """The user's choice, or else a yes/no or ordered outcome, or else a categorical exposure."""
    data, model = project.data, project.described_model
    if project.table.by is not None or model is None:
        return project.table.by or None
    outcome, exposure = model.spec.outcome_in(data), model.spec.exposure
    event = model.spec.event_column(data)
    event = str(model.spec.response) if isinstance(outcome, Ordered) else event
    names = [event] if isinstance(outcome, YesNo | Ordered) else []
    names += (
        exposure.columns if exposure and exposure.is_plain and str(exposure) not in model.spec.starts else ()
    )
    for column in (data[name] for name in names if name):
        most = MOST_GROUPS if column.kind is Kind.FACTOR or column.name == event else 2
        if 2 <= len(codes_of(column)) <= most and not is_private(column, data):
            return column.name
    return None


def perhaps_codes(project: Project) -> list[str]:
    """Numbers with so few values that they may stand for groups, where the user has not said."""
    open_ = (project.data[name] for name in variables_of(project) if name not in project.table.shown)
    numbers = (column for column in open_ if column.kind is Kind.NUMERIC)
    settled = {
        grouping_of(project),
        *(name for model in project.models for name in model.spec.outcome_columns),
    }
    return [
        column.name
        for column in numbers
        if column.name not in settled
        and 2 < len(codes_of(column)) <= min(MOST_CODES, project.data.cases_in(column) / 5)
    ]
