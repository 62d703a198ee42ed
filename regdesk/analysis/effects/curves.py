"""A variable's effect along its range, against a reference value."""

from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.coding import back_transformed
from regdesk.analysis.effects import contrasts
from regdesk.analysis.effects.contrasts import Setting, Shape
from regdesk.analysis.effects.refitting import distinct
from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Floats
from regdesk.engine.splines import place_knots
from regdesk.project.specification import Queries
from regdesk.project.terms import USUAL_KNOTS, Part, Term, columns_of
from regdesk.records.inference import JointTest

GRID_POINTS = 150
# The few cases further out would take most of the axis, and say least.
DRAWN = (0.01, 0.99)
WHOLE_RANGE_BELOW = 100


@dataclass(frozen=True, eq=False)
class Trace:
    at: Setting
    value: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class EffectCurve:
    """A trace over `x` for each setting of the variables that it interacts with. `knots` are in its units."""

    column: str
    reference: float
    x: Floats
    traces: tuple[Trace, ...]
    knots: tuple[float, ...]
    overall: JointTest
    nonlinear: JointTest | None
    trimmed: bool


def curved_columns(fit: FittedModel) -> list[str]:
    return [name for name in columns_of(fit.terms) if contrasts.shape_of(fit.design, name) is Shape.CURVE]


def has_room_for_spline(fit: FittedModel, name: str) -> bool:
    """Whether the column has enough different values for the usual knots, and the model enough cases."""
    varied = len(place_knots(fit.design.values[name], USUAL_KNOTS)) == USUAL_KNOTS
    return varied and fit.residual_df > 2 * USUAL_KNOTS


def terms_with_spline(fit: FittedModel, name: str, knots: int) -> list[Term]:
    """The model's, with a spline for the variable's line or powers. That of a log stays on the log scale."""
    spline = Part(name, fit.design.coding.parts_of(name)[0].transform, spline=knots)
    return distinct(term.with_part(spline) for term in fit.design.terms)


def has_spline(fit: FittedModel, name: str, knots: int) -> bool:
    """Whether the model itself has this very spline."""
    wanted = {term.identity for term in terms_with_spline(fit, name, knots)}
    return wanted == {term.identity for term in fit.design.terms}


def effect_curve(fit: FittedModel, queries: Queries, name: str) -> EffectCurve:
    design = fit.design
    values, reference = design.values[name], contrasts.reference_value(design, queries, name)
    low, high = np.quantile(values, DRAWN if fit.n >= WHOLE_RANGE_BELOW else (0, 1), method="nearest")
    x = np.union1d(np.linspace(min(low, reference), max(high, reference), GRID_POINTS), [reference])
    traces = []
    for at in contrasts.settings(design, name)[: contrasts.MOST_GROUPS]:
        value, margin = fit.combinations(
            fit.weights_of(contrasts.differences(design, name, reference, x, at))
        )
        traces.append(Trace(at, value, value - margin, value + margin))
    own = (
        back_transformed(np.array(k), part.transform)
        for part, k in design.coding.knots.items()
        if part.column == name
    )
    return EffectCurve(
        name,
        reference,
        x,
        tuple(traces),
        tuple(next(own, np.empty(0)).tolist()),
        contrasts.overall_test(fit, name),
        contrasts.nonlinearity_test(fit, name),
        trimmed=bool(values.min() < x[0] or x[-1] < values.max()),
    )
