"""The figure of a spline or another curve: its effect against a reference value, over a histogram."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.analysis.effects.curves import EffectCurve
from regdesk.arrays import Floats
from regdesk.data.units import unit_of
from regdesk.document.figure import Axis, Band, Bars, Figure, Line, Mark, Plot, Points, Role, Rule
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, listed, pgettext
from regdesk.project.terms import Term
from regdesk.report import names
from regdesk.report.effects.measure import Measure, adjustment, setting_name
from regdesk.report.styling import bands_note, figure_key
from regdesk.report.words import p_clause, sentences

BINS = 30
# How many times the curve's own height its band may add to the axis.
BAND_ROOM = 2.0


def figure(curve: EffectCurve, measure: Measure, notes: tuple[Text, ...]) -> Figure:
    design, column = measure.design, measure.design.data[curve.column]
    x = Axis(names.variable(column), span=(float(curve.x[0]), float(curve.x[-1])))
    y = Axis(_effect_label(measure), logarithmic=measure.is_ratio, span=_span(curve, measure))
    plots = (
        Plot(replace(x, label=""), y, tuple(_marks(curve, measure)), tests(curve, measure.decimals)),
        Plot(
            x,
            Axis(_("Frequency"), whole_numbers=True),
            (_histogram(design.values[curve.column], curve.x),),
            height=0.25,
        ),
    )
    title = _("Association of {name} with {response}").format(
        name=names.noun(column), response=names.outcome(design)
    )
    return Figure(
        title,
        plots,
        note=sentences(*_reading(curve, measure), *notes),
        key=figure_key(design, "curve", curve.column),
    )


def tests(curve: EffectCurve, decimals: int) -> Text:
    said = [rich(_("Overall {p}"), p=p_clause(curve.overall.p, decimals))]
    if curve.nonlinear:
        said.append(rich(_("non-linearity {p}"), p=p_clause(curve.nonlinear.p, decimals)))
    return joined(said, pgettext("between clauses", "; "))


def _effect_label(measure: Measure) -> Text:
    if measure.is_ratio or measure.is_percentage:
        return measure.header
    return _("Difference in {response}").format(response=names.response_noun(measure.design))


def _shown(values: Floats, measure: Measure) -> Floats:
    return 100 * np.expm1(values.clip(max=50)) if measure.is_percentage else values


def _marks(curve: EffectCurve, measure: Measure) -> Iterator[Mark]:
    yield Rule(0, role=Role.REFERENCE)
    for place, trace in enumerate(curve.traces):
        group = place if trace.at else None
        value, low, high = (_shown(each, measure) for each in (trace.value, trace.low, trace.high))
        yield Band(curve.x, low, high, role=Role.CONFIDENCE, group=group, note=bands_note(measure.level))
        yield Line(curve.x, value, role=Role.FIT, label=setting_name(measure.design, trace.at), group=group)
    yield Points(np.array([curve.reference]), np.zeros(1), role=Role.FIT)


def _span(curve: EffectCurve, measure: Measure) -> tuple[float, float] | None:
    """A band that flares at one end must not flatten the curve."""
    value, low, high = (
        _shown(np.concatenate([getattr(t, part) for t in curve.traces]), measure)
        for part in ("value", "low", "high")
    )
    if np.isnan(low).all():
        return None
    room = BAND_ROOM * max(np.nanmax(value) - np.nanmin(value), float(np.nanmedian(high - low)))
    return float(max(np.nanmin(low), np.nanmin(value) - room)), float(
        min(np.nanmax(high), np.nanmax(value) + room)
    )


def _histogram(values: Floats, x: Floats) -> Bars:
    low, high = float(x[0]), float(x[-1])
    width = (high - low) / min(BINS, max(len(values) // 4, 5))
    distinct = np.unique(values[(low <= values) & (values <= high)])
    if 1 < len(distinct) <= BINS and (gap := float(np.diff(distinct).min())) > width / 2:
        # Each of a few values gets a bar of its own, centred on it.
        low, width = float(distinct[0]) - gap / 2, gap
    elif (values % 1 == 0).all():
        # A whole width, or bins would catch unequal numbers of possible values and look like a comb.
        low, width = low - 0.5, float(np.ceil(width))
    counts, edges = np.histogram(values, np.arange(low, high + width * 0.999, width))
    return Bars(
        edges[:-1] + width / 2,
        np.zeros(len(counts)),
        counts * 1.0,
        0.92 * width,
        horizontal=False,
        role=Role.REFERENCE,
    )


def _reading(curve: EffectCurve, measure: Measure) -> Iterator[Text]:
    column = measure.design.data[curve.column]
    message = _("The line compares each value with {reference} (the dot).")
    yield message.format(reference=names.measured(column, curve.reference))
    if curve.knots:
        knots = names.with_unit(listed(map(names.short, curve.knots)), unit_of(column))
        yield _("Restricted cubic spline with knots at {knots}.").format(knots=knots)
    if curve.nonlinear and (transform := measure.design.coding.parts_of(curve.column)[0].transform):
        scale = names.term_noun(measure.design.data, Term.of(curve.column, transform))
        yield _("Non-linearity is tested against a straight line in {name}.").format(name=scale)
    yield adjustment(measure.design, curve.column)
    yield measure.meaning
    if curve.trimmed:
        yield _("The lowest and highest 1% of the values are fitted but not drawn.")
