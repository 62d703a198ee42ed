"""A model's outcome and design, as they enter the imputation."""

from dataclasses import replace
from typing import assert_never

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.clusters import units_of
from regdesk.arrays import Floats, Indices
from regdesk.engine.imputation.outcomes import Counts, Event, EventTimes, Measurement, Outcome
from regdesk.engine.imputation.problem import Variable
from regdesk.project.outcomes import Binary, Continuous, Count, Matched, Ordered, Survival

# Fewer repeated values could all agree by chance.
FEWEST_AGREEING = 10


def outcomes_of(design: Design) -> tuple[Outcome, ...]:
    """The outcomes that the imputation conditions on.

    An ordered outcome is each level against the higher ones. Competing events have their own hazard.
    """
    y, ones = design.y, np.ones(design.n)
    match design.outcome:
        case Continuous():
            return (Measurement(y, ones if design.weights is None else design.weights),)
        case Binary() | Matched():
            return (Event(y, ones),)
        case Ordered():
            return tuple(Event((y == level) * 1.0, (y >= level) * 1.0) for level in np.unique(y)[:-1])
        case Count():
            return (Counts(y, ones if design.person_time is None else design.person_time),)
        case Survival():
            events = design.risk_sets.event, design.observed.competing
            sets = (
                replace(design.risk_sets, event=each) for each in events if each is not None and each.any()
            )
            return tuple(map(EventTimes, sets))
    assert_never(design.outcome)


def within_units(design: Design, variables: list[Variable]) -> list[Variable]:
    """The variables, and after them what a row's cluster, subject or matched set knows of them.

    One that never varies within a unit gets one value for it. Any other with gaps is predicted also from its
    mean in the unit's other rows.
    """
    if (units := units_of(design)) is None:
        return variables
    own: list[Variable] = []
    means: list[Variable] = []
    for variable in variables:
        leaders = _leaders(variable, units) if len(variable.gaps) else None
        own.append(replace(variable, leaders=leaders))
        if len(variable.gaps) and leaders is None:
            means += (Variable(_mean_of_others(each, variable.known, units)) for each in variable.columns)
    return own + means


def _leaders(variable: Variable, units: Indices) -> Indices | None:
    """Each unit's first row with a value, or else its first. None if the variable may vary in a unit."""
    order = np.r_[variable.known, variable.gaps]
    leaders = order[np.unique(units[order], return_index=True)[1]][units]
    followers = variable.known[leaders[variable.known] != variable.known]
    constant = (variable.values[followers] == variable.values[leaders[followers]]).all()
    return leaders if constant and len(followers) >= FEWEST_AGREEING else None


def _mean_of_others(column: Floats, known: Indices, units: Indices) -> Floats:
    """A standardized column's mean in the other rows of each row's unit, or 0 if they have none."""
    counted = np.zeros(len(column))
    counted[known] = 1
    total, count = (np.bincount(units, each)[units] - each for each in (column * counted, counted))
    return np.asarray(total / np.maximum(count, 1))
