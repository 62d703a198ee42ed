"""Which rows a model uses, and why the others are left out."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from regdesk.arrays import Indices, Mask
from regdesk.data import detection_limits
from regdesk.data.computed import require_computed, sources
from regdesk.data.dataset import Kind
from regdesk.data.formulas.syntax import columns_in
from regdesk.data.inclusion import Inclusion
from regdesk.data.names import find_column
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.imputing import original_cases, unfilled
from regdesk.project.outcomes import GROUPING
from regdesk.project.specification import ModelSpec, Project, Validation
from regdesk.project.terms import Term, columns_of


@dataclass(frozen=True, eq=False)
class RowUse:
    """The rows that a model uses, and how many it loses to each cause.

    `rows` has a row once for each case that it stands for, and every number counts cases.

    `gaps` counts, for each column with any, its missing values that no imputation fills. The `weightless`
    have a weight of zero, or neither person-time nor events.
    """

    columns: tuple[str, ...]
    rows: Indices
    inclusion: Inclusion
    excluded: tuple[int, ...]
    incomplete: int
    gaps: Mapping[str, int]
    weightless: int

    @property
    def total(self) -> int:
        return self.inclusion.total


def most_first(gaps: Mapping[str, int]) -> list[tuple[str, int]]:
    return sorted(gaps.items(), key=lambda gap: -gap[1])


def response_of(spec: ModelSpec) -> Term:
    response = spec.response
    if response is None:
        raise InputError(_("Choose the response, the variable to be explained."), field="response")
    if not response.is_simple:
        message = _("The response must be a column, its log or its square root, not {term}.")
        raise InputError(message.format(term=response), field="response")
    return response


def inclusion_of(project: Project, spec: ModelSpec | None = None, validating: bool = False) -> Inclusion:
    """The cases that the exclusions and the rules keep: the project's rules, and then a model's own.

    A model has only the development cases, unless it is `validating`.
    """
    inclusion = original_cases(project)
    if counts := project.data.counts:
        require_sound(project, counts.name, inclusion.rows, "counts")
    for rule in project.rules_of(spec):
        with _applying(project, rule, inclusion.rows, "rules"):
            inclusion = inclusion.narrowed(rule, project.data)
    if spec and (aside := project.validation):
        with _applying(project, aside.condition, inclusion.rows, "validation"):
            inclusion = inclusion.divided(aside.condition if validating else aside.development, project.data)
    return inclusion


@contextmanager
def _applying(project: Project, rule: str, included: Mask, setting: str) -> Iterator[None]:
    for name in filter(project.data.__contains__, columns_in(rule)):
        require_sound(project, name, included, setting)
    try:
        yield
    except InputError as error:
        message = _("The rule {rule} cannot be applied. {cause}").format(rule=rule, cause=error)
        raise InputError(message, field=setting, cell=error.cell) from None


def shared_rows(rows: Indices, others: Indices) -> Indices:
    """Those of the rows that are among the others, each as often as before."""
    return rows[np.isin(rows, others, kind="table")]


def first_cases(rows: Indices) -> Indices:
    """Where each data row first stands among these cases, which are in the rows' order."""
    return np.flatnonzero(np.diff(rows, prepend=-1))


def validation_rows(project: Project, spec: ModelSpec, terms: Iterable[Term]) -> RowUse | None:
    """The rows that were set aside for validation, if any were."""
    if project.validation is None:
        return None
    terms = tuple(terms)
    with in_validation_rows():
        _require_set_apart(project, spec, project.validation, columns_of(terms))
        return use_rows(project, spec, terms, validating=True)


@contextmanager
def in_validation_rows() -> Iterator[None]:
    """Tell any refusal in the block as one of the validation rows."""
    try:
        yield
    except InputError as error:
        message = _("The validation rows cannot be used. {cause}").format(cause=error)
        raise InputError(message, field="validation", cell=error.cell) from None


def _require_set_apart(project: Project, spec: ModelSpec, aside: Validation, used: Iterable[str]) -> None:
    """Refuse what has changed since the rows were set aside: a column that they lack, or clusters."""
    data, rows = project.data, inclusion_of(project, spec, validating=True).rows
    if lacking := [n for n in sources(data, used) if n in aside.lacking and data[n].empty[rows].all()]:
        raise InputError(_("Their file lacks {names}.").format(names=listed(lacking)))
    if aside.share is not None and (name := spec.cluster or spec.roles.get("subject")):
        codes = data[name].factor.codes
        if np.isin(codes[rows & (codes >= 0)], codes[inclusion_of(project, spec).rows]).any():
            message = _("The random split has put rows of one {name} in both sets. Draw it again.")
            raise InputError(message.format(name=name))


def use_rows(project: Project, spec: ModelSpec, terms: Iterable[Term], validating: bool = False) -> RowUse:
    """The rows that are included, are complete in these columns, and have a weight or any person-time."""
    data, weights = project.data, spec.weights
    settings = dict.fromkeys(response_of(spec).columns, "response")
    settings |= {name: role for name, role in spec.design_columns.items() if name not in settings}
    settings |= {name: "predictors" for name in (*columns_of(terms), *spec.starts) if name not in settings}
    if weights is not None:
        settings.setdefault(weights, "weights")
    if spec.cluster is not None:
        settings.setdefault(spec.cluster, "cluster")

    inclusion = inclusion_of(project, spec, validating)
    complete, gaps = inclusion.rows.copy(), {}
    for name, setting in settings.items():
        column = data[find_column(name, data.by_name)]
        if setting in ("cluster", *GROUPING):
            # A date, or text among numbers, names a cluster as well as a number does.
            checked = inclusion.rows if column.formula else np.zeros_like(inclusion.rows)
            require_sound(project, column.name, checked, setting)
        else:
            require_readable(project, column.name, inclusion.rows, setting)
        imputable = setting == "predictors" and name not in spec.starts
        missing = unfilled(project, spec, column) if imputable else column.missing
        # A predictor that never starts has no time.
        if setting != "starts" and (count := inclusion.count(missing)):
            gaps[name] = count
            complete &= ~missing
    used = complete if weights is None else complete & (data[weights].values != 0)
    if time := spec.roles.get("person_time"):
        used = used & ((data[time].values != 0) | (data[response_of(spec).columns[0]].values != 0))
    if not complete.any():
        raise no_rows(inclusion, gaps)
    if not used.any():
        if time:
            raise InputError(_("{name} is zero in every row.").format(name=time), field="person_time")
        message = _("Every weight in {name} is zero, so no rows are left to analyse.")
        raise InputError(message.format(name=weights), field="weights")
    return RowUse(
        columns=tuple(settings),
        rows=inclusion.cases(used),
        inclusion=inclusion,
        excluded=tuple(sorted(project.excluded)),
        incomplete=inclusion.count(~complete),
        gaps=gaps,
        weightless=inclusion.count(complete & ~used),
    )


def require_readable(project: Project, name: str, included: Mask, setting: str = "") -> None:
    """Refuse dates, and whatever `require_sound` refuses."""
    require_sound(project, name, included, setting)
    if project.data[name].kind is Kind.DATE:
        message = _("{name} holds dates. Work out a number from them, such as an age, and use that.")
        raise InputError(message.format(name=name), field=setting)


def require_sound(project: Project, name: str, included: Mask, setting: str = "") -> None:
    """Refuse a formula that fails, and text that has strayed among numbers, also behind a computed column.

    Neither may pass quietly for a gap.
    """
    data = project.data
    for column in (data[source] for source in sources(data, [name])):
        try:
            require_computed(data, column.name, project.excluded, project.sample_rules)
        except InputError as error:
            message = _("{name} cannot be computed. {cause}").format(name=column.name, cause=error)
            raise InputError(message, field=setting, cell=error.cell) from None
        if len(strays := column.strays[included[column.strays]]):
            row = int(strays[0])
            message = _("{name}, row {row}: “{text}” is not a number. Correct it or mark it as missing.")
            text = message.format(name=column.name, row=row + 1, text=column.cell(row))
            if len(strays) > 1:
                text += " " + _("The column has {count} such cells.").format(count=len(strays))
            if column.cell(row) in column.limits:
                text += " " + detection_limits.advice()
            raise InputError(text, field=setting, cell=(column.name, row))


def no_rows(inclusion: Inclusion, gaps: Mapping[str, int]) -> InputError:
    steps = filter(None, (*inclusion.steps, inclusion.division))
    if step := next((step for step in steps if not step.kept and step.failed + step.unknown), None):
        return InputError(_("No rows are left after the rule {rule}.").format(rule=step.rule), field="rules")
    if not gaps:
        return InputError(_("No rows are left to analyse. Enter data, or include the excluded rows again."))
    message = _("No rows are complete in all the variables. Missing values among the {rows} rows: {counts}.")
    counts = listed((f"{name} {count}" for name, count in most_first(gaps)), most=5)
    return InputError(message.format(rows=inclusion.count(), counts=counts), field="predictors")
