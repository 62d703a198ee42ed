"""The exposure's effect within each level of another variable, and whether the levels differ."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.rows import inclusion_of, require_readable
from regdesk.analysis.effects import contrasts
from regdesk.analysis.effects.contrasts import NO_ESTIMATE, Shape, Step
from regdesk.analysis.effects.refitting import refit_with
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.questions import require_answers
from regdesk.arrays import Indices
from regdesk.data.dataset import Column, Kind
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.specification import Project, Queries
from regdesk.project.terms import Part, Term
from regdesk.records.inference import Estimate, JointTest

MAX_LEVELS = 20
# A number with more values than this is a measurement.
MOST_CODES = 10


@dataclass(frozen=True)
class Subgroup:
    """An estimate for each step of the exposure, NaN where the level cannot give one."""

    level: str
    n: int
    events: int | None
    estimates: tuple[Estimate, ...]
    penalised: bool = False


@dataclass(frozen=True)
class Grouping:
    """`unknown` counts the cases whose group is a gap."""

    by: str
    levels: tuple[Subgroup, ...]
    interaction: JointTest | None
    unknown: int


@dataclass(frozen=True)
class Subgroups:
    steps: tuple[Step, ...]
    overall: Subgroup
    groupings: tuple[Grouping, ...]


def can_group(column: Column) -> bool:
    if column.kind is Kind.NUMERIC and len(np.unique(column.values[:1000])) > MOST_CODES + 1:
        return False
    most = MAX_LEVELS if column.kind is Kind.FACTOR else MOST_CODES
    return column.kind is not Kind.DATE and 1 < len(column.factor.levels) <= most


def subgroups(project: Project, fit: FittedModel, queries: Queries) -> Subgroups:
    if not fit.spec.exposure or len(fit.spec.exposure.columns) > 1:
        message = _("Subgroups show the effect of one variable. Mark it as the exposure first.")
        raise InputError(message, field="subgroups")
    name = fit.spec.exposure.columns[0]
    require_answers(project, queries.subgroups)
    steps = contrasts.steps(fit.design, queries, name)
    if contrasts.shape_of(fit.design, name) is Shape.CURVE:
        steps = [Step(name, Shape.CURVE, *np.quantile(fit.design.values[name], [0.25, 0.75]).tolist())]
    groupings = tuple(_grouping(project, fit, steps, by) for by in queries.subgroups)
    whole = _subgroup("", fit.design, None if contrasts.modifiers(fit.design, name) else fit, steps)
    return Subgroups(tuple(steps), whole, groupings)


def _grouping(project: Project, fit: FittedModel, steps: list[Step], by: str) -> Grouping:
    column, exposure, rows = project.data[by], steps[0].column, fit.design.rows
    _require_groups(project, fit, by, exposure)
    column = column if column.kind is Kind.FACTOR else replace(column, kind=Kind.FACTOR)
    known, codes = ~column.missing[rows], column.factor.codes[rows]
    if not known.any():
        raise InputError(_("{name} has no values in the rows used.").format(name=by), field="subgroups")
    rest = _distinct(Term(tuple(p for p in term.parts if p.column != by)) for term in fit.design.terms)
    # Of all the rows, so that each subgroup has the knots and the levels of the whole sample.
    pooled = refit_with(fit, column, rest, rows)
    levels = []
    for code in np.unique(codes[known]).tolist():
        own = codes == code
        part = pooled.among(own)
        # HC3 has no value where a case has a coefficient to itself, and ordinary errors must not pass for it.
        part = part if part and part.spec.robust == fit.spec.robust else None
        levels.append(_subgroup(column.factor.levels[code], pooled.design.take(own), part, steps))
    return Grouping(by, tuple(levels), _interaction(fit, column, exposure, rows[known]), int((~known).sum()))


def _subgroup(level: str, cases: Design, fit: FittedModel | None, steps: Iterable[Step]) -> Subgroup:
    def estimate(step: Step) -> Estimate:
        with suppress(InputError):
            if fit:
                return contrasts.estimate(fit, step, {})
        return NO_ESTIMATE

    events = None if cases.event is None else int(cases.event.sum())
    return Subgroup(
        level,
        len(cases.rows),
        events,
        tuple(map(estimate, steps)),
        isinstance(fit, LikelihoodModel) and fit.firth,
    )


def _interaction(fit: FittedModel, group: Column, exposure: str, rows: Indices) -> JointTest | None:
    """Of exposure × group, with the group as a factor in both models."""
    factor = Part(group.name)
    terms = (
        Term(tuple(dict.fromkeys(factor if p.column == group.name else p for p in t.parts)))
        for t in fit.design.terms
    )
    base = _distinct(
        (*(term for term in terms if not {exposure, group.name} <= set(term.columns)), Term((factor,)))
    )
    crossed = [Term((*term.parts, factor)) for term in base if term.columns == (exposure,)]
    with suppress(InputError):
        smaller, larger = (refit_with(fit, group, each, rows) for each in (base, [*base, *crossed]))
        return larger.test_against(smaller)
    return None


def _distinct(terms: Iterable[Term]) -> list[Term]:
    return list({term.identity: term for term in terms if term.parts}.values())


def _require_groups(project: Project, fit: FittedModel, by: str, exposure: str) -> None:
    require_readable(project, by, inclusion_of(project, fit.spec).rows, "subgroups")
    others = [name for name in contrasts.modifiers(fit.design, exposure) if name != by]
    if by in (exposure, fit.spec.status, *fit.design.response.columns):
        message = _("{name} is the exposure or the outcome, so it cannot form subgroups.")
    elif not can_group(project.data[by]):
        message = _(
            "{name} cannot form subgroups: it needs from 2 to {most} groups. Cut it into groups first."
        )
    elif others:
        message = _(
            "The exposure interacts with {others}, so it has no single effect within a level of {name}."
        )
    else:
        return
    raise InputError(message.format(name=by, most=MAX_LEVELS, others=listed(others)), field="subgroups")
