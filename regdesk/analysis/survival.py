"""The survival that goes with a model of it: as observed in its groups, and as predicted for cases."""

from typing import cast

import numpy as np

from regdesk.analysis.design.coding import Values
from regdesk.analysis.design.linear_predictor import LinearPredictor
from regdesk.analysis.model_analysis import Analysis, CoxAnalysis
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.observed_survival import ObservedSurvival, observe
from regdesk.analysis.prediction.equation import shrunken_equation
from regdesk.analysis.prediction.times import times_of
from regdesk.analysis.predictions import complete_cases, design_points, spread, without_limits
from regdesk.analysis.profile import MAX_LINES, HeldValue, along_column, profile_columns, typical_groups
from regdesk.arrays import Floats
from regdesk.project.terms import columns_of
from regdesk.records.performance import StepCurve


def observed_survival(analysis: CoxAnalysis) -> ObservedSurvival:
    return observe(analysis.project, analysis.fit.design, grouping_column(analysis), times_of(analysis))


def require_groups(analysis: Analysis) -> None:
    """Raise what stands in the way of curves by the column that the user chose, if the model has curves."""
    if isinstance(analysis.fit, CoxModel) and analysis.model.queries.along:
        observed_survival(cast(CoxAnalysis, analysis))


def grouping_column(analysis: CoxAnalysis) -> str | None:
    """The user's choice, or else the exposure or the model's first column, if it has a few groups."""
    design = analysis.fit.design
    few = (
        n
        for n in columns_of((*filter(None, [design.spec.exposure]), *design.terms))
        if n in design.values and design.is_grouping(n) and len(design.coding.levels.get(n, ())) <= MAX_LINES
    )
    return analysis.model.queries.along or next(few, None)


def predicted(
    fit: CoxModel, values: Values, count: int, times: Floats, shrunken: LinearPredictor | None = None
) -> Floats:
    """Survival, or with competing events the risk of the event, and its limits, by [which, case, time].

    It is NaN for a case with a gap.
    """
    usable, complete, known = complete_cases(values, count)
    if shrunken is None:
        found = fit.predictor.survival(design_points(fit, complete, known), complete, times)
    else:
        equation = shrunken_equation(shrunken, fit)
        risks = equation.risks(equation.at(complete, known), times, equation.strata_at(complete, known))
        found = without_limits(1 - risks)
    found = 1 - found[[0, 2, 1]] if fit.design.competing_count else found
    return np.array([spread(each, usable, np.nan) for each in found])


def adjusted_curves(analysis: CoxAnalysis) -> tuple[str | None, dict[str, HeldValue], dict[str, StepCurve]]:
    """The column that varies, where the others are held, and the curve at each of its typical values."""
    fit, along = analysis.fit, grouping_column(analysis)
    along = along if along in fit.design.inputs else along_column(analysis)
    held = {name: value for name, value in profile_columns(analysis).items() if name != along}
    groups = typical_groups(analysis, along) if along else [HeldValue(0, "")]
    values = {name: np.full(len(groups), each.value) for name, each in held.items()}
    values |= {along: np.array([group.value for group in groups])} if along else {}
    times, start = np.unique(fit.design.y[fit.event]), float(not fit.design.competing_count)
    found = predicted(fit, values, len(groups), times, analysis.shrunken).swapaxes(0, 1)
    end = float(fit.design.y.max())
    return (
        along,
        held,
        {
            g.text: StepCurve(times, values, low, high, end, start)
            for g, (values, low, high) in zip(groups, found, strict=True)
        },
    )
