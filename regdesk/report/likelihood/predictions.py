"""The Intervals tab of a likelihood model: predicted risks or counts, and their curve along one predictor."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from regdesk.analysis.model_analysis import LikelihoodAnalysis
from regdesk.analysis.predictions import Predictions
from regdesk.analysis.profile import Profile
from regdesk.arrays import Floats
from regdesk.document.blocks import Block
from regdesk.document.figure import Axis, Band, Figure, Intervals, Line, Mark, Plot, Role
from regdesk.document.table import Table
from regdesk.i18n import _
from regdesk.report import names, stats
from regdesk.report.model import predictions
from regdesk.report.model.profiles import (
    curve_label,
    dodge,
    held_sentence,
    interval_note,
    is_discrete,
    profile_axis,
    profile_figure,
)
from regdesk.report.styling import figure_key
from regdesk.report.terminology import event_name, terminology
from regdesk.report.words import as_given, sentences


def blocks(analysis: LikelihoodAnalysis) -> Iterator[Block]:
    def tables(found: Predictions) -> Iterator[Table]:
        p, words = found.prediction, terminology(analysis.fit.design)
        interval = stats.confidence_interval(analysis.fit.level)
        columns = (
            words.predicted(p.fit),
            *stats.limits(p.mean_low, p.mean_high, interval, words.predicted.format),
        )
        given = [] if found.weights is None else [stats.PERSON_TIME(map(as_given, found.weights))]
        what = _(words.predictions[0]).format(event=event_name(analysis.fit.design))
        yield predictions.table(analysis, found, what, (*given, *columns), _cautions(analysis, p.fit))

    yield from predictions.blocks(analysis, tables, asked_for=True)
    yield from profile_figure(analysis, analysis.shrunken, partial(_curve, analysis))
    yield from predictions.blocks(analysis, tables, asked_for=False)


def _cautions(analysis: LikelihoodAnalysis, predicted: Floats) -> Iterator[str]:
    fit = analysis.fit
    if fit.family.predicts_risks:
        yield _("Risks hold only where the event is as common as here, so not after case-control sampling.")
        if (predicted > 1).any():
            yield _(
                "A risk over 100% shows that the model does not hold there. Predict by logistic regression."
            )
    if name := fit.spec.roles.get("person_time"):
        message = _("Counts are per unit of {name}, unless a case has its own.")
        yield message.format(name=names.variable(fit.design.data[name]))
    if fit.firth and not analysis.shrunken:
        yield _("Under Firth's method, a risk's limits are Wald's.")


def _curve(analysis: LikelihoodAnalysis, shown: Profile) -> Figure:
    design, words = analysis.fit.design, terminology(analysis.fit.design)
    named = {"event": event_name(design), "name": names.noun(design.data[shown.along])}
    predicted = np.concatenate([curve.prediction.fit for curve in shown.curves])
    drawn = np.concatenate([predicted, *(curve.prediction.mean_high for curve in shown.curves)])
    axis = Axis(words.predicted.name, span=(0, float(drawn.max(where=np.isfinite(drawn), initial=0)) or 1))
    plot = Plot(
        profile_axis(analysis, shown), axis, predictions.drawn(_marks(analysis, shown), shown.shrunken)
    )
    note = sentences(
        held_sentence(design, shown.held),
        *_cautions(analysis, predicted),
        *predictions.prediction_notes(analysis),
    )
    return Figure(
        _(words.predictions[1]).format(**named),
        (plot,),
        note=note,
        key=figure_key(design, "fitted", shown.along),
    )


def _marks(analysis: LikelihoodAnalysis, shown: Profile) -> Iterator[Mark]:
    note = interval_note(analysis.fit.level)
    for place, curve in enumerate(shown.curves):
        p, label = curve.prediction, curve_label(analysis, shown, curve)
        if is_discrete(analysis.fit.design, shown, curve):
            x = curve.x + dodge(shown, place)
            yield Intervals(
                x, p.fit, p.mean_low, p.mean_high, horizontal=False, label=label, group=place, note=note
            )
        else:
            yield Band(curve.x, p.mean_low, p.mean_high, role=Role.CONFIDENCE, group=place, note=note)
            yield Line(curve.x, p.fit, role=Role.FIT, label=label, group=place)
