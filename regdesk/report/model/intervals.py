"""The Intervals tab: the fitted line with its bands, the predictions, and the coefficients' intervals."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Regressor, back_transformed
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.profile import Curve, HeldValue, Profile, adjusted_responses, profile
from regdesk.arrays import Floats
from regdesk.document.blocks import Block, Callout, Tone
from regdesk.document.figure import Axis, Band, Figure, Intervals, Line, Mark, Plot, Points, Role, Rule
from regdesk.document.text import Text
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.edits.model_edits import set_held
from regdesk.report import names
from regdesk.report.actions import model_action
from regdesk.report.model import predictions
from regdesk.report.model.cautions import aliasing_notes, inference_notes
from regdesk.report.thinning import MANY_POINTS, thinned, thinning_note
from regdesk.report.words import first_only, percent, sentences

MOST_INTERVALS = 40


def blocks(analysis: Analysis) -> Iterator[Block]:
    tables = partial(predictions.responses, analysis)
    yield from predictions.blocks(analysis, tables, asked_for=True)
    yield from _fitted_line(analysis)
    yield from predictions.blocks(analysis, tables, asked_for=False)
    if _drawn(analysis) and not analysis.fit.exact:
        yield _coefficient_intervals(analysis)


def cannot_draw(analysis: Analysis, error: InputError) -> Callout:
    reset = model_action(_("Use typical values"), analysis, partial(set_held, held={}))
    return Callout(Tone.WARNING, _("The line cannot be drawn"), (str(error),), actions=(reset,))


def held_sentence(design: Design, held: Mapping[str, HeldValue]) -> str:
    values = listed((names.setting(design.data[name], each.text) for name, each in held.items()), most=20)
    return _("The other predictors are held at {values}.").format(values=values) if held else ""


def profile_axis(analysis: Analysis, shown: Profile) -> Axis:
    whole = all(float(x).is_integer() for curve in shown.curves for x in curve.x)
    design = analysis.fit.design
    label = names.variable(design.data[shown.along])
    return Axis(label, design.coding.levels.get(shown.along, ()), whole_numbers=whole)


def curve_label(analysis: Analysis, shown: Profile, curve: Curve) -> str:
    return names.legend(analysis.project.data[shown.by], curve.group.text) if shown.by and curve.group else ""


def fitted_line(analysis: Analysis) -> Iterator[Figure]:
    """Nothing where there is no line to draw."""
    yield from (block for block in _fitted_line(analysis) if isinstance(block, Figure))


def _fitted_line(analysis: Analysis) -> Iterator[Block]:
    try:
        shown = profile(analysis)
    except InputError as error:
        yield cannot_draw(analysis, error)
        return
    if shown is None:
        return
    design = analysis.fit.design
    response = design.response_column
    named = {"response": names.noun(response), "name": names.noun(design.data[shown.along])}
    marks = [mark for i, curve in enumerate(shown.curves) for mark in _marks(analysis, shown, curve, i)]
    plot = Plot(profile_axis(analysis, shown), Axis(names.variable(response)), tuple(marks))
    yield Figure(_("Fitted {response} against {name}").format(**named), (plot,), note=_note(analysis, shown))


def _marks(analysis: Analysis, shown: Profile, curve: Curve, place: int) -> Iterator[Mark]:
    """One curve has both bands. Several have a colour and a confidence band each."""
    design, found, level = analysis.fit.design, curve.prediction, percent(analysis.fit.level)
    single = curve.group is None
    group = None if single else place
    label = curve_label(analysis, shown, curve) or _("Fitted")
    transform = design.response_transform
    centre = _("{level} CI of the median") if transform else _("{level} confidence interval of the mean")
    confidence = centre.format(level=level)
    prediction = _("{level} prediction interval").format(level=level)

    def original(values: Floats) -> Floats:
        return back_transformed(values, transform)

    fit, mean_low, mean_high = original(found.fit), original(found.mean_low), original(found.mean_high)
    discrete = shown.along in design.coding.levels or len(curve.x) <= 2
    step = float(np.diff(curve.x).min()) if len(curve.x) > 1 else 1.0
    offset = 0.5 * step * ((place + 0.5) / len(shown.curves) - 0.5) if discrete else 0.0
    if single and not discrete:
        yield Band(curve.x, original(found.low), original(found.high), role=Role.PREDICTION, label=prediction)
    if not discrete:
        yield Band(curve.x, mean_low, mean_high, role=Role.CONFIDENCE, label=confidence * single, group=group)
    if _has_points(shown):
        points = _points(analysis, shown, curve)
        spread = np.random.default_rng(0).uniform(0.04, 0.2, len(points.x)) * step / len(shown.curves)
        yield replace(points, x=points.x + offset - spread * discrete, y=original(points.y), group=group)
    if not discrete:
        yield Line(curve.x, fit, role=Role.FIT, label=label, group=group)
        return
    whiskers = partial(Intervals, centre=fit, horizontal=False, group=group)
    if single:
        low, high = original(found.low), original(found.high)
        yield whiskers(curve.x + 0.08 * step, low=low, high=high, role=Role.PREDICTION, label=prediction)
    yield whiskers(
        curve.x + offset, low=mean_low, high=mean_high, role=Role.FIT, label=confidence if single else label
    )


def _has_points(shown: Profile) -> bool:
    """Curves at the quartiles of a continuous variable have no rows of their own."""
    members = sum(int(curve.members.sum()) for curve in shown.curves)
    return shown.by is None or members == len(shown.curves[0].members)


def _points(analysis: Analysis, shown: Profile, curve: Curve) -> Points:
    fit = analysis.fit
    cases, x = np.flatnonzero(curve.members), fit.design.values[shown.along]
    most = max(MANY_POINTS * len(cases) // fit.n, 200)
    cases = cases[thinned(x[cases] * 1.0, fit.residuals[cases], most)]
    return Points(x[cases] * 1.0, adjusted_responses(analysis, shown, curve, cases), fit.design.rows[cases])


def _note(analysis: Analysis, shown: Profile) -> Text:
    fit, said = analysis.fit, []
    if shown.held:
        said.append(held_sentence(fit.design, shown.held))
        if _has_points(shown):
            said.append(_("Each point is adjusted to those values, keeping its own residual."))
    if shown.by is not None:
        said.append(_("Each fit has its {level} confidence interval.").format(level=percent(fit.level)))
    elif (weights := fit.design.weights) is not None:
        said.append(predictions.mean_weight_note(float(weights.mean())))
    if fit.design.response_transform:
        said.append(predictions.medians_note(fit.design))
    thinning = thinning_note(fit.n, MANY_POINTS) if _has_points(shown) else ""
    return sentences(*said, thinning, *inference_notes(analysis))


def _drawn(analysis: Analysis) -> list[Regressor]:
    return [regressor for regressor in analysis.fit.positions if not regressor.term.has_spline]


def _coefficient_intervals(analysis: Analysis) -> Figure:
    """In the data's units and, so that the variables can be compared, standardized."""
    fit = analysis.fit
    regressors = _drawn(analysis)[:MOST_INTERVALS]
    raw = np.array([(e.value, e.low, e.high) for e in map(fit.estimates.__getitem__, regressors)]).T
    sides = [(_("Coefficient"), raw)]
    if len(regressors) > 1:
        scales = np.array([fit.standardizing_scales[regressor] for regressor in regressors])
        sides.append((_("Standardized coefficient"), raw * scales))
    labels = Axis(categories=tuple(names.coefficient(fit.design, each) for each in regressors))
    places = np.arange(float(len(regressors)))
    zero = Rule(0, horizontal=False, role=Role.REFERENCE)
    plots = tuple(Plot(Axis(label), labels, (zero, Intervals(places, *values))) for label, values in sides)
    title = _("Coefficients with their {level} confidence intervals").format(level=percent(fit.level))
    note = sentences(
        first_only(MOST_INTERVALS, len(_drawn(analysis))), *aliasing_notes(fit), *inference_notes(analysis)
    )
    return Figure(title, plots, len(plots), note)
