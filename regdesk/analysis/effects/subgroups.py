"""The exposure's effect within each level of another variable, and whether the levels differ."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.rows import inclusion_of, require_readable
from regdesk.analysis.effects import contrasts
from regdesk.analysis.effects.contrasts import NO_ESTIMATE, Shape, Step
from regdesk.analysis.effects.refitting import as_factor, distinct, refit_with
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.questions import require_baseline_groups
from regdesk.arrays import Indices, Mask
from regdesk.data.dataset import Column, Kind
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.specification import Project, Queries
from regdesk.project.terms import Part, Term
from regdesk.records.inference import Estimate, JointTest
from regdesk.rounding import tied

MAX_LEVELS = 20
# A number with more values than this is a measurement.
MOST_CODES = 10
# The events, or in a linear model the rows, that a level needs to be fitted by itself.
FEWEST_PER_COEFFICIENT = 5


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
    """The subgroups of one column. `unknown` counts the cases whose group is a gap.

    With `from_interaction`, some level is too small for its own fit, and every estimate comes from the
    whole-sample model with exposure × group. `agrees` says that that model ranks the levels as they do.
    """

    by: str
    levels: tuple[Subgroup, ...]
    interaction: JointTest | None
    unknown: int
    from_interaction: bool
    agrees: bool


@dataclass(frozen=True)
class Subgroups:
    steps: tuple[Step, ...]
    overall: Subgroup
    groupings: tuple[Grouping, ...]


def can_group(column: Column) -> bool:
    if column.kind is Kind.NUMERIC and len(np.unique(tied(column.values[:1000]))) > MOST_CODES + 1:
        return False
    most = MAX_LEVELS if column.kind is Kind.FACTOR else MOST_CODES
    return column.kind is not Kind.DATE and 1 < len(column.factor.levels) <= most


def subgroups(project: Project, fit: FittedModel, queries: Queries) -> Subgroups:
    if not fit.spec.exposure or len(fit.spec.exposure.columns) > 1:
        message = _("Subgroups show the effect of one variable. Mark it as the exposure first.")
        raise InputError(message, field="subgroups")
    name = fit.spec.exposure.columns[0]
    contrasts.require_estimable(fit, name, "subgroups")
    require_baseline_groups(project, fit.spec, queries.subgroups)
    steps = contrasts.steps(fit.design, queries, name)
    if contrasts.shape_of(fit.design, name) is Shape.CURVE:
        least, low, high, most = np.quantile(fit.design.values[name], [0, 0.25, 0.75, 1]).tolist()
        steps = [Step(name, Shape.CURVE, low, high) if low < high else Step(name, Shape.CURVE, least, most)]
    groupings = tuple(_grouping(project, fit, steps, by) for by in queries.subgroups)
    whole = _subgroup("", fit.design, None if contrasts.modifiers(fit.design, name) else fit, steps)
    return Subgroups(tuple(steps), whole, groupings)


def _grouping(project: Project, fit: FittedModel, steps: list[Step], by: str) -> Grouping:
    exposure, rows = steps[0].column, fit.design.rows
    _require_groups(project, fit, by, exposure)
    fit = fit.compatible_with([Term.of(by), *_crossed(fit.design.terms, exposure, by)])
    column = as_factor(fit.design.data[by])
    known, codes = ~column.missing[rows], column.factor.codes[rows]
    if not known.any():
        raise InputError(_("{name} has no values in the rows used.").format(name=by), field="subgroups")
    rest = distinct(Term(tuple(p for p in term.parts if p.column != by)) for term in fit.design.terms)
    # Of all the rows, so that each subgroup has the knots and the levels of the whole sample.
    whole = refit_with(fit, by, as_factor, rest, rows)
    crossed, test = _interaction(fit, by, exposure, rows[known])
    refitted, modelled, any_small = [], [], False
    for code in np.unique(codes[known]).tolist():
        own, level = codes == code, column.factor.levels[code]
        cases, part = whole.design.take(own), whole.where(partial(_members, by, level))
        if cases.limiting_sample_size < FEWEST_PER_COEFFICIENT * (part or whole).size:
            any_small, part = True, None
        # HC3 has no value where a case has a coefficient to itself, and ordinary errors must not pass for it.
        part = part if part and part.spec.robust == fit.spec.robust else None
        refitted.append(_subgroup(level, cases, part, steps))
        informative = cases.limiting_sample_size and _has_clusters_for(whole, own, steps)
        modelled.append(_subgroup(level, cases, crossed if informative else None, steps, by))
    from_interaction = any_small and crossed is not None
    levels = tuple(modelled if from_interaction else refitted)
    return Grouping(by, levels, test, int((~known).sum()), from_interaction, _rank_alike(levels, modelled))


def _members(by: str, level: str, design: Design) -> Mask:
    return as_factor(design.data[by]).factor.among([level])[design.rows]


def _has_clusters_for(fit: FittedModel, own: Mask, steps: Sequence[Step]) -> bool:
    """Whether a level has more clusters than coefficients, or else its robust errors are near zero."""
    return fit.clusters is None or len(np.unique(fit.clusters[own])) > len(steps) + 1


def _subgroup(
    level: str, cases: Design, fit: FittedModel | None, steps: Iterable[Step], by: str | None = None
) -> Subgroup:
    """One level's estimates, from a fit of its cases or else from one that has `by` as a factor."""

    def estimate(step: Step) -> Estimate:
        with suppress(InputError):
            if fit and (own := _recoded(step, cases, fit.design)):
                at = {by: fit.design.coding.levels[by].index(level)} if by else {}
                return contrasts.estimate(fit, own, at)
        return NO_ESTIMATE

    return Subgroup(
        level, cases.subject_count, cases.event_count, tuple(map(estimate, steps)), bool(fit and fit.firth)
    )


def _recoded(step: Step, old: Design, new: Design) -> Step | None:
    """The same comparison in a design that may lack some of the exposure's levels."""
    if step.column not in old.coding.levels:
        return step
    start, end = (old.coding.levels[step.column][int(place)] for place in (step.start, step.end))
    levels = new.coding.levels[step.column]
    if start not in levels or end not in levels:
        return None
    return replace(step, start=levels.index(start), end=levels.index(end))


def _interaction(
    fit: FittedModel, by: str, exposure: str, rows: Indices
) -> tuple[FittedModel | None, JointTest | None]:
    """The model with exposure × group, and its test against that without. The group is a factor in both."""
    factor = Part(by)
    apart = (term for term in fit.design.terms if not {exposure, by} <= set(term.columns))
    base = distinct((*(term.with_part(factor) for term in apart), Term((factor,))))
    crossed = _crossed(base, exposure, by)
    with suppress(InputError):
        smaller, larger = (refit_with(fit, by, as_factor, each, rows) for each in (base, [*base, *crossed]))
        return larger, larger.test_against(smaller)
    return None, None


def _crossed(terms: Iterable[Term], exposure: str, by: str) -> list[Term]:
    return [Term((*term.parts, Part(by))) for term in terms if term.columns == (exposure,)]


def _rank_alike(one: Sequence[Subgroup], other: Sequence[Subgroup]) -> bool:
    """Whether no two levels change places from one set of estimates to the other."""
    a, b = (np.array([[e.value for e in each.estimates] for each in levels]) for levels in (one, other))
    return not ((a[:, None] > a) & (b[:, None] < b)).any()


def _require_groups(project: Project, fit: FittedModel, by: str, exposure: str) -> None:
    require_readable(project, by, inclusion_of(project, fit.spec).rows, "subgroups")
    others = [name for name in contrasts.modifiers(fit.design, exposure) if name != by]
    if by in fit.spec.starts:
        message = _("{name} starts during follow-up, so it cannot form subgroups.")
    elif by in (exposure, *fit.spec.outcome_columns):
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
