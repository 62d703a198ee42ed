"""The fitted model along one of its columns, with the others held at stated values."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.design.coding import Values
from regdesk.analysis.design.linear_predictor import LinearPredictor
from regdesk.analysis.effects.contrasts import MOST_GROUPS, modifiers, typical_values
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.predictions import predict_at, typed_value
from regdesk.arrays import Floats, Indices, Mask
from regdesk.records.inference import Prediction

GRID_POINTS = 120
MAX_LINES = MOST_GROUPS


@dataclass(frozen=True)
class HeldValue:
    """`value` is a number or a position among `levels`, and `text` says it."""

    value: float
    text: str
    levels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Curve:
    """The model at one value of the grouping column. `members` marks the fitted rows that have it."""

    group: HeldValue | None
    x: Floats
    prediction: Prediction
    members: Mask


@dataclass(frozen=True, eq=False)
class Profile:
    along: str
    by: str | None
    held: Mapping[str, HeldValue]
    curves: tuple[Curve, ...]
    shrunken: LinearPredictor | None

    def values_on(self, curve: Curve) -> Values:
        """Every column's, at each point of the curve."""
        fixed = {**self.held, **({self.by: curve.group} if self.by and curve.group else {})}
        return {name: np.full(len(curve.x), each.value) for name, each in fixed.items()} | {
            self.along: curve.x
        }


def profile_columns(analysis: Analysis) -> dict[str, HeldValue]:
    """Each of the model's columns at the user's value, or else at a typical one."""
    typed = analysis.model.queries.held
    return {
        name: _held(analysis, name, _stated(analysis, name) if typed.get(name) else _typical(analysis, name))
        for name in analysis.fit.design.inputs
    }


def along_column(analysis: Analysis) -> str | None:
    """The user's choice, or else the first column that can draw a line."""
    design, chosen = analysis.fit.design, analysis.model.queries.along
    if chosen in design.values:
        return chosen
    continuous = (name for name in design.values if not design.is_grouping(name))
    return next(continuous, next(iter(design.values), None))


def profile(analysis: Analysis, shrunken: LinearPredictor | None = None) -> Profile | None:
    """A column that interacts with the chosen one gets a curve for each of its values, unless it is held."""
    along, design = along_column(analysis), analysis.fit.design
    if along is None:
        return None
    by = next((n for n in modifiers(design, along) if not analysis.model.queries.held.get(n)), None)
    held = {name: value for name, value in profile_columns(analysis).items() if name not in (along, by)}
    curves = []
    for group in [None] if by is None else typical_groups(analysis, by):
        members = np.ones(design.n, bool)
        fixed = dict(held)
        if by is not None and group is not None:
            members, fixed[by] = design.values[by] == group.value, group
        x = _grid(analysis, along, members if by and design.is_grouping(by) else None)
        values = {name: np.full(len(x), each.value) for name, each in fixed.items()} | {along: x}
        curves.append(Curve(group, x, predict_at(analysis.fit, values, len(x), None, shrunken), members))
    return Profile(along, by, held, tuple(curves), shrunken)


def adjusted_responses(analysis: Analysis, shown: Profile, curve: Curve, cases: Indices) -> Floats:
    """Each case's response had it been at the held values: the curve there plus its own residual."""
    x = analysis.fit.design.values[shown.along][cases]
    fitted = predict_at(analysis.fit, shown.values_on(replace(curve, x=x)), len(x), None, shown.shrunken).fit
    residuals = (
        shown.shrunken.design.y - shown.shrunken.eta if shown.shrunken else analysis.diagnostics.residuals
    )
    return fitted + residuals[cases]


def _grid(analysis: Analysis, name: str, members: Mask | None) -> Floats:
    values = analysis.fit.design.values[name]
    if analysis.fit.design.is_grouping(name):
        return np.unique(values).astype(float)
    values = values if members is None else values[members]
    return np.linspace(values.min(), values.max(), GRID_POINTS)


def typical_groups(analysis: Analysis, name: str) -> list[HeldValue]:
    return [_held(analysis, name, value) for value in typical_values(analysis.fit.design, name)]


def _stated(analysis: Analysis, name: str) -> float:
    return typed_value(analysis.fit, analysis.project.data[name], analysis.model.queries.held[name])


def _typical(analysis: Analysis, name: str) -> float:
    """The stratum with most events, a factor's reference, the commoner of two values, or the mean."""
    design = analysis.fit.design
    values = design.inputs[name]
    if name in design.spec.strata and (strata := design.observed.strata) is not None:
        return int(values[np.argmax(np.bincount(strata, design.events)[strata])])
    if name in design.coding.levels:
        return design.coding.levels[name].index(design.coding.references[name])
    if design.is_grouping(name):
        return float(np.quantile(values, 0.5, method="lower"))
    return _rounded(float(values.mean()), values)


def _rounded(value: float, values: Floats) -> float:
    """To a thousandth of the range."""
    rounded = round(value, 3 - int(np.floor(np.log10(np.ptp(values)))))
    return float(np.clip(rounded, values.min(), values.max()))


def _held(analysis: Analysis, name: str, value: float) -> HeldValue:
    levels = analysis.fit.design.levels_of(name)
    return HeldValue(value, levels[int(value)] if levels else f"{value:z.10g}", levels)
