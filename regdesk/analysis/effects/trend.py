"""A variable's ordered levels or its quartiles, against the lowest, with the test for a trend."""

from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.effects import contrasts
from regdesk.analysis.effects.contrasts import Effect, Shape, Step
from regdesk.analysis.effects.refitting import refit_with
from regdesk.analysis.effects.subgroups import MOST_CODES
from regdesk.analysis.models.interface import FittedModel
from regdesk.data.dataset import Column, Kind
from regdesk.data.formulas import grouping
from regdesk.data.formulas.values import as_levels
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Queries
from regdesk.project.terms import Term
from regdesk.records.inference import Estimate
from regdesk.rounding import tied

QUARTILES = 4


@dataclass(frozen=True, eq=False)
class Trend:
    """`grouped` has the variable as a factor, and `per_rank` is the coefficient of its levels' ranks 1…K.

    `cuts` are those of the quartiles, if it was a measurement. `continuous` is its effect as it was fitted.
    """

    column: str
    grouped: FittedModel
    effects: tuple[Effect, ...]
    per_rank: Estimate
    cuts: tuple[float, ...]
    continuous: Effect | None


def has_order(column: Column) -> bool:
    if column.kind is not Kind.FACTOR:
        return column.kind is Kind.NUMERIC
    levels = column.factor.levels
    return (
        len(levels) == 2
        or as_levels(column).ordered
        or all(len(level) == 1 and level.isascii() for level in levels)
    )


def trend(fit: FittedModel, queries: Queries, name: str) -> Trend:
    design, column = fit.design, fit.design.data[name]
    contrasts.require_estimable(fit, name, "trend")
    if contrasts.modifiers(design, name):
        message = _("{name} is in an interaction, so it has no single trend.")
        raise InputError(message.format(name=name), field="trend")
    if name in fit.spec.starts:
        message = _("{name} starts during follow-up, so it has a single ratio and no trend.")
        raise InputError(message.format(name=name), field="trend")
    if not has_order(column):
        message = _("The levels of {name} have no order, so they have no trend. Put them in order first.")
        raise InputError(message.format(name=name), field="trend")
    groups, cuts = _groups(column, fit)
    plain = [*dict.fromkeys(Term.of(name) if name in term.columns else term for term in fit.design.terms)]
    grouped = fit if column.kind is Kind.FACTOR else refit_with(fit, groups, plain, design.rows)
    ranks = np.full(len(column), np.nan)
    ranks[design.rows] = grouped.design.values[name] + 1
    ranked = refit_with(grouped, Column(name, Kind.NUMERIC, ranks), plain, design.rows)
    straight = cuts and contrasts.shape_of(design, name) is not Shape.CURVE
    return Trend(
        name,
        grouped,
        tuple(contrasts.effects(grouped, queries, name)),
        contrasts.estimate(ranked, Step(name, Shape.LINE, 0, 1), {}),
        cuts,
        next(contrasts.effects(fit, queries, name)) if straight else None,
    )


def _groups(column: Column, fit: FittedModel) -> tuple[Column, tuple[float, ...]]:
    values = fit.design.values[column.name]
    if column.kind is Kind.FACTOR or len(np.unique(tied(values))) <= MOST_CODES:
        return replace(column, kind=Kind.FACTOR), ()
    cuts = grouping.quantile_cuts(values, QUARTILES)
    if not cuts:
        message = _("{name} has too many equal values to be cut into quartiles.")
        raise InputError(message.format(name=column.name), field="trend")
    levels = grouping.ntile(column.values, cuts, QUARTILES)
    return Column(column.name, Kind.FACTOR, np.full(len(column), np.nan), levels.codes, levels.names), cuts
