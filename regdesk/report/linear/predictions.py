"""The Intervals tab of a linear model: the fitted line, the predictions, and the coefficients' intervals."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Regressor, back_transformed
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.predictions import Origin, Predictions, predict_at
from regdesk.analysis.profile import Curve, Profile, adjusted_responses
from regdesk.arrays import Floats
from regdesk.document.blocks import Block
from regdesk.document.figure import Axis, Band, Figure, Intervals, Line, Mark, Plot, Points, Role, Rule
from regdesk.document.table import Format, Linked, Table, TableColumn
from regdesk.document.text import Text
from regdesk.i18n import _
from regdesk.project.terms import Transform
from regdesk.report import names, stats
from regdesk.report.model import predictions
from regdesk.report.model.cautions import aliasing_notes, inference_notes
from regdesk.report.model.profiles import (
    curve_label,
    dodge,
    held_sentence,
    interval_note,
    is_discrete,
    profile_axis,
    profile_figure,
    spacing,
)
from regdesk.report.styling import figure_key
from regdesk.report.thinning import MANY_POINTS, sample, thinned, thinning_note
from regdesk.report.words import as_given, first_only, percent, sentences

MOST_INTERVALS = 40


def blocks(analysis: Analysis) -> Iterator[Block]:
    tables = partial(_tables, analysis)
    yield from predictions.blocks(analysis, tables, asked_for=True)
    yield from profile_figure(analysis, analysis.shrunken, partial(_figure, analysis))
    yield from predictions.blocks(analysis, tables, asked_for=False)
    if _drawn(analysis) and not analysis.fit.exact:
        yield _coefficient_intervals(analysis)


def both_intervals(analysis: Analysis) -> Iterator[Block]:
    """Tables of intervals for the cases to predict, or else at the lowest, middle and highest fits."""
    tables = partial(_tables, analysis)
    for asked_for in (True, False):
        yield from predictions.blocks(analysis, tables, asked_for)
    if not analysis.predictions:
        title = _("Intervals at the lowest, middle and highest fitted values")
        first, *transformed_back = tables(_across_the_range(analysis))
        yield replace(first, title=title)
        yield from (
            replace(each, title=_("The same intervals, transformed back")) for each in transformed_back
        )


def _across_the_range(analysis: Analysis) -> Predictions:
    fit, design = analysis.fit, analysis.fit.design
    cases = np.argsort(design.y - analysis.diagnostics.residuals, kind="stable")[[0, fit.n // 2, -1]]
    values = {name: each[cases] for name, each in design.values.items()}
    weights = None if design.weights is None else design.weights[cases]
    found = predict_at(fit, values, len(cases), weights, analysis.shrunken)
    beyond = np.zeros(len(cases), bool)
    return Predictions(Origin.BLANK, design.rows[cases], values, found, beyond, (), weights, None)


def fitted_line(analysis: Analysis) -> Iterator[Figure]:
    """The figure alone, and nothing where there is no line to draw."""
    found = profile_figure(analysis, None, partial(_figure, analysis))
    yield from (block for block in found if isinstance(block, Figure))


def _figure(analysis: Analysis, shown: Profile) -> Figure:
    design = analysis.fit.design
    response = design.response_column
    named = {"response": names.noun(response), "name": names.noun(design.data[shown.along])}
    marks = [mark for i, curve in enumerate(shown.curves) for mark in _marks(analysis, shown, curve, i)]
    label = _("{name}, adjusted") if shown.held else "{name}"
    axis = Axis(label.format(name=names.variable(response)))
    plot = Plot(profile_axis(analysis, shown), axis, predictions.drawn(marks, shown.shrunken))
    return Figure(
        _("Fitted {response} against {name}").format(**named),
        (plot,),
        note=_note(analysis, shown),
        key=figure_key(design, "fitted", shown.along),
    )


def _marks(analysis: Analysis, shown: Profile, curve: Curve, place: int) -> Iterator[Mark]:
    """One curve has both bands. Several have a colour and a confidence band each."""
    design, found, level = analysis.fit.design, curve.prediction, percent(analysis.fit.level)
    single = curve.group is None
    group = None if single else place
    label = curve_label(analysis, shown, curve) or _("Fitted")
    note = "" if single else interval_note(analysis.fit.level)
    transform = design.response_transform
    centre = _("{level} CI of the median") if transform else _("{level} confidence interval of the mean")
    confidence = centre.format(level=level)
    prediction = _("{level} prediction interval").format(level=level)

    def original(values: Floats) -> Floats:
        return back_transformed(values, transform)

    fit, mean_low, mean_high = original(found.fit), original(found.mean_low), original(found.mean_high)
    discrete, step, offset = is_discrete(design, shown, curve), spacing(curve), dodge(shown, place)
    if single and not discrete:
        yield Band(curve.x, original(found.low), original(found.high), role=Role.PREDICTION, label=prediction)
    if not discrete:
        legend = confidence if single else ""
        yield Band(curve.x, mean_low, mean_high, role=Role.CONFIDENCE, label=legend, group=group, note=note)
    if _has_points(shown):
        points = _points(analysis, shown, curve)
        jitter = np.random.default_rng(0).uniform(0.04, 0.2, len(points.x)) * step / len(shown.curves)
        x = points.x + offset - jitter if discrete else points.x
        most = max(MANY_POINTS * len(x) // analysis.fit.n, 200)
        points = replace(points, x=x, y=original(points.y), group=group)
        yield sample(points, thinned(points.x, points.y, most))
    if not discrete:
        yield Line(curve.x, fit, role=Role.FIT, label=label, group=group)
        return
    whiskers = partial(Intervals, centre=fit, horizontal=False, group=group)
    if single:
        low, high = original(found.low), original(found.high)
        yield whiskers(curve.x + 0.08 * step, low=low, high=high, role=Role.PREDICTION, label=prediction)
    yield whiskers(
        curve.x + offset,
        low=mean_low,
        high=mean_high,
        role=Role.FIT,
        label=confidence if single and not shown.shrunken else label,
        note=note,
    )


def _has_points(shown: Profile) -> bool:
    """Curves at the quartiles of a continuous variable have no rows of their own."""
    members = sum(int(curve.members.sum()) for curve in shown.curves)
    return shown.by is None or members == len(shown.curves[0].members)


def _points(analysis: Analysis, shown: Profile, curve: Curve) -> Points:
    fit = analysis.fit
    cases, x = np.flatnonzero(curve.members), fit.design.values[shown.along]
    return Points(x[cases] * 1.0, adjusted_responses(analysis, shown, curve, cases), fit.design.rows[cases])


def _note(analysis: Analysis, shown: Profile) -> Text:
    fit, said = analysis.fit, []
    if shown.held:
        said.append(held_sentence(fit.design, shown.held))
        if _has_points(shown):
            said.append(_("Each point is adjusted to those values, keeping its own residual."))
    if shown.by is None and (weights := fit.design.weights) is not None:
        said.append(mean_weight_note(float(weights.mean())))
    if fit.design.response_transform:
        said.append(_medians_note(fit.design))
    thinning = thinning_note(fit.n, MANY_POINTS) if _has_points(shown) else ""
    notes = predictions.prediction_notes(analysis) if shown.shrunken else inference_notes(analysis)
    return sentences(*said, thinning, *notes)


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
    return Figure(title, plots, len(plots), note, key=figure_key(fit.design, "coefficients"))


def _tables(analysis: Analysis, found: Predictions) -> Iterator[Table]:
    """A transformed response is also given transformed back."""
    yield _table(analysis, found, "")
    if transform := analysis.fit.design.response_transform:
        yield _table(analysis, found, transform)


def mean_weight_note(weight: float) -> str:
    message = _("A new case with no weight of its own is given the mean weight, {weight}.")
    return message.format(weight=as_given(float(f"{weight:.4g}")))


def _medians_note(design: Design) -> str:
    message = _("The values are transformed back from {response}, so they estimate medians, not means.")
    return message.format(response=names.term_noun(design.data, design.response))


def _table(analysis: Analysis, found: Predictions, undone: Transform) -> Table:
    design, level = analysis.fit.design, percent(analysis.fit.level)
    p = found.prediction
    fit, mean_low, mean_high, low, high = _alike(
        [back_transformed(values, undone) for values in (p.fit, p.mean_low, p.mean_high, p.low, p.high)]
    )
    centre = _("{level} CI of the median") if undone else _("{level} CI of the mean")
    single = stats.limits(low, high, _("{level} prediction interval").format(level=level))
    about = _("A limit of the prediction interval: the range in which one new case is likely to fall.")
    columns = [
        TableColumn(
            _("Predicted median") if undone else _("Predicted"),
            fit,
            Format.QUANTITY,
            help=_("The response that the equation gives for this case."),
        ),
        *stats.limits(mean_low, mean_high, centre.format(level=level)),
        *(replace(limit, help=about) for limit in single),
    ]
    wider = _("The prediction interval is for one new case, and so is the wider.")
    notes: list[Text] = []
    if found.mean_weight is not None:
        notes.append(mean_weight_note(found.mean_weight))
    if undone:
        notes.append(_medians_note(design))
    what = names.variable(design.response_column) if undone else names.response(design)
    return predictions.table(analysis, found, names.mid_sentence(what), columns, notes, wider)


def _alike(columns: list[Floats]) -> Sequence[Floats | list[Linked]]:
    """A prediction shares its decimals with all its limits. A long table stays as arrays, for speed."""
    if len(columns[0]) > predictions.PRINTED_ROWS:
        return columns
    estimates = [(value, low, high) for value, low, high in np.transpose(columns[:3]).tolist()]
    return [[*map(Linked, column.tolist(), estimates)] for column in columns]
