"""What a change in one variable does to a model's prediction, on the model's own scale."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Floats
from regdesk.data.summary import moments
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Per, Queries
from regdesk.project.terms import Part, Term, columns_of
from regdesk.records.inference import Estimate, JointTest

MOST_GROUPS = 8
MOST_SETTINGS = 16
NO_ESTIMATE = Estimate(*[math.nan] * 7)

# By column: a number, or a level's position among those fitted.
Setting = Mapping[str, float]


class Shape(Enum):
    """How a variable enters a model."""

    GROUPS = auto()
    LINE = auto()
    LOGARITHM = auto()
    CURVE = auto()


@dataclass(frozen=True)
class Step:
    """From one value of a column to another, which for a factor are positions among its levels."""

    column: str
    shape: Shape
    start: float
    end: float
    per: Per = field(default_factory=Per)

    @property
    def size(self) -> float:
        """In the units of its coefficient, if it has just one."""
        return math.log(self.end / self.start) if self.shape is Shape.LOGARITHM else self.end - self.start


@dataclass(frozen=True)
class Effect:
    """Of a step, with the variables that interact with its own `at` these values."""

    step: Step
    at: Setting
    estimate: Estimate


def shape_of(design: Design, name: str) -> Shape:
    parts, terms = design.coding.parts_of(name), design.coding.terms_with(name)
    once = all(sum(part.column == name for part in term.parts) == 1 for term in terms)
    if design.is_grouping(name):
        return Shape.GROUPS
    if once and parts == [Part(name)]:
        return Shape.LINE
    return Shape.LOGARITHM if once and parts == [Part(name, "log")] else Shape.CURVE


def modifiers(design: Design, name: str) -> list[str]:
    """The variables that interact with this one."""
    return [other for other in columns_of(design.coding.terms_with(name)) if other != name]


def amount(design: Design, name: str, per: Per) -> float:
    """The amount that an effect is given for.

    In the column's units. The SD has divisor n − 1, and quartiles lie at (n + 1)p, as in Table 1.
    """
    if per.of == "unit":
        return per.amount
    values = design.values[name][design.first_intervals]
    spread = (
        moments(values)[1]
        if per.of == "sd"
        else float(np.ptp(np.quantile(values, [0.25, 0.75], method="weibull")))
    )
    if not spread > 0:
        message = _("{name} has no spread to give an effect for. Give a number of its own units.")
        raise InputError(message.format(name=name), field="per")
    return per.amount * spread


def reference_value(design: Design, queries: Queries, name: str) -> float:
    """What a curve is drawn against: the user's value, or else the median."""
    values = design.values[name]
    value = queries.curve_references.get(name, float(np.median(values)))
    if not values.min() <= value <= values.max():
        message = _("The reference value {value} lies outside the range of {name}, {low} to {high}.")
        numbers = {"value": value, "low": values.min(), "high": values.max()}
        raise InputError(
            message.format(name=name, **{k: f"{v:.6g}" for k, v in numbers.items()}), field="curve_references"
        )
    return value


def steps(design: Design, queries: Queries, name: str) -> list[Step]:
    """Each level against the reference, so many units, a doubling, or a curve's 10th and 90th centiles."""
    shape, values = shape_of(design, name), design.values[name]
    if levels := design.coding.levels.get(name):
        start = levels.index(design.coding.references[name])
        return [Step(name, shape, start, end) for end in range(len(levels)) if end != start]
    if shape is Shape.GROUPS:
        return [Step(name, shape, float(values.min()), float(values.max()))]
    if shape is Shape.LINE:
        per = queries.per.get(name, Per())
        return [Step(name, shape, 0, amount(design, name, per), per)]
    if shape is Shape.LOGARITHM:
        return [Step(name, shape, 1, 2)]
    reference = reference_value(design, queries, name)
    ends = round_quantiles(values, [0.1, 0.9])
    if ends == [reference]:
        ends = [float(values.min()), float(values.max())]
    return [Step(name, shape, reference, end) for end in ends if end != reference]


def round_quantiles(values: Floats, shares: list[float]) -> list[float]:
    """Values that occur, cut to a hundredth of the standard deviation or so."""
    found = np.quantile(values, shares, method="nearest")
    digits = 1 - math.floor(math.log10(moments(values)[1] or 1))
    return [
        *dict.fromkeys(
            np.clip([round(x, max(digits, 0)) for x in found.tolist()], values.min(), values.max()).tolist()
        )
    ]


def typical_values(design: Design, name: str) -> list[float]:
    """The commonest values of a grouping column, or the quartiles of a continuous one."""
    values = design.inputs[name]
    if not design.is_grouping(name):
        return round_quantiles(values, [0.25, 0.5, 0.75])
    distinct, counts = np.unique(values, return_counts=True)
    return [float(value) for value in np.sort(distinct[np.argsort(-counts, kind="stable")[:MOST_GROUPS]])]


def settings(design: Design, name: str) -> list[Setting]:
    """Where the effect of a variable is read: once, or at typical values of those that it interacts with."""
    others = modifiers(design, name)
    combined = itertools.product(*(typical_values(design, other) for other in others))
    return [dict(zip(others, values, strict=True)) for values in itertools.islice(combined, MOST_SETTINGS)]


def effects(fit: FittedModel, queries: Queries, name: str) -> Iterator[Effect]:
    own = steps(fit.design, queries, name)
    for at in settings(fit.design, name):
        yield from (Effect(step, at, estimate(fit, step, at)) for step in own)


def estimate(fit: FittedModel, step: Step, at: Setting) -> Estimate:
    return combined(fit, differences(fit.design, step.column, step.start, np.array([step.end]), at)[0])


def differences(design: Design, name: str, start: float, ends: Floats, at: Setting) -> Floats:
    """For each end, its row of the design less that of the start. The other variables cancel."""
    coding, terms = design.coding, design.coding.terms_with(name)
    fixed = {other: at.get(other, design.values[other][0]) for other in modifiers(design, name)}
    values = {other: np.full(len(ends) + 1, value) for other, value in fixed.items()}
    rows = np.array(coding.encode(values | {name: np.append(ends, start)}, terms)[0], float).T
    found = np.zeros((len(ends), coding.width))
    found[:, [j for term in terms for j in coding.columns[term]]] = rows[:-1] - rows[-1]
    return found


def combined(fit: FittedModel, row: Floats, constant: float = 0.0) -> Estimate:
    own = fit.weights_of(row[None], constant)[0]
    return fit.combination(own) if own.any() and not np.isnan(own).any() else NO_ESTIMATE


def require_estimable(fit: FittedModel, name: str, setting: str) -> None:
    """Refuse a variable that is constant or aliased, so that no change in it has an estimate."""
    design, values = fit.design, fit.design.values[name]
    if values.min() == values.max():
        message = _("{name} has one value in all the rows used, so it has no effect to show.")
        raise InputError(message.format(name=name), field=setting)
    if not fit.aliased:
        return
    ends = np.union1d(typical_values(design, name), [values.min(), values.max()])
    for start, at in itertools.product(ends, settings(design, name)):
        changes = fit.weights_of(differences(design, name, start, ends, at))
        if np.nan_to_num(changes).any():
            return
    message = _("{name} is determined by the other predictors, so it has no effect of its own to show.")
    raise InputError(message.format(name=name), field=setting)


def scaled(estimate: Estimate, factor: float) -> Estimate:
    """For so many units, which is a number above zero."""
    e = estimate
    return replace(e, value=e.value * factor, se=e.se * factor, low=e.low * factor, high=e.high * factor)


def as_percentage(estimate: Estimate) -> Estimate:
    """A difference b in a log response, and its limits, as 100(eᵇ − 1)."""
    value, low, high = (100 * math.expm1(min(b, 700)) for b in (estimate.value, estimate.low, estimate.high))
    return replace(estimate, value=value, low=low, high=high)


def overall_test(fit: FittedModel, name: str) -> JointTest:
    """That the variable plays no part, in any of its terms."""
    terms = [term for term in fit.design.coding.terms_with(name) if term in fit.terms]
    return fit.tests[terms[0]] if len(terms) == 1 else fit.test(fit.positions_of(terms))


def interaction_test(fit: FittedModel, name: str) -> JointTest:
    """That its effect is the same whatever the other variables."""
    products = (term for term in fit.design.coding.terms_with(name) if len(term.columns) > 1)
    return fit.test(fit.positions_of(term for term in products if term in fit.terms))


def nonlinearity_test(fit: FittedModel, name: str, term: Term | None = None) -> JointTest | None:
    """Against the straight line in one term, or in all the variable's. None if they hold none."""

    def bends(regressor: Regressor) -> bool:
        pieces = iter(regressor.pieces)
        own = [(part, next(pieces) if part.knots else 0) for part in regressor.term.parts]
        return sum(part.power + piece for part, piece in own if part.column == name) > 1

    own = [r for r in fit.positions if name in r.term.columns and term in (None, r.term)]
    bending = [fit.positions[regressor] for regressor in own if bends(regressor)]
    return fit.test(bending) if 0 < len(bending) < len(own) else None
