"""A variable's ordered levels or its quartiles, against the lowest, with the test for a trend."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from regdesk.analysis.effects import contrasts
from regdesk.analysis.effects.contrasts import Effect, Shape, Step
from regdesk.analysis.effects.refitting import as_factor, refit_with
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
    cuts = _cuts(column, fit)
    plain = [*dict.fromkeys(Term.of(name) if name in term.columns else term for term in fit.design.terms)]
    grouped = fit
    if column.kind is not Kind.FACTOR:
        grouped = refit_with(fit, name, partial(_quartiles, cuts) if cuts else as_factor, plain, design.rows)
    ranked = refit_with(
        grouped, name, partial(_ranks, grouped.design.coding.levels[name]), plain, design.rows
    )
    straight = cuts and contrasts.shape_of(design, name) is not Shape.CURVE
    return Trend(
        name,
        grouped,
        tuple(contrasts.effects(grouped, queries, name)),
        contrasts.estimate(ranked, Step(name, Shape.LINE, 0, 1), {}),
        cuts,
        next(contrasts.effects(fit, queries, name)) if straight else None,
    )


def _cuts(column: Column, fit: FittedModel) -> tuple[float, ...]:
    """The quartiles of a measurement's observed values. Levels and codes need none."""
    if column.kind is Kind.FACTOR or len(np.unique(tied(fit.design.values[column.name]))) <= MOST_CODES:
        return ()
    values = fit.observed_data[column.name].values[fit.design.rows]
    if cuts := grouping.quantile_cuts(values[~np.isnan(values)], QUARTILES):
        return cuts
    message = _("{name} has too many equal values to be cut into quartiles.")
    raise InputError(message.format(name=column.name), field="trend")


def _quartiles(cuts: tuple[float, ...], column: Column) -> Column:
    levels = grouping.ntile(column.values, cuts, QUARTILES)
    return Column(column.name, Kind.FACTOR, np.full(len(column), np.nan), levels.codes, levels.names)


def _ranks(levels: tuple[str, ...], column: Column) -> Column:
    return Column(column.name, Kind.NUMERIC, column.factor.positions_among(levels) + 1)
