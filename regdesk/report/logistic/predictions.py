"""The Intervals tab of a logistic model: predicted risks, and the risk along one predictor."""

from collections.abc import Iterator

import numpy as np

from regdesk.analysis.model_analysis import LogisticAnalysis
from regdesk.analysis.predictions import Predictions
from regdesk.analysis.profile import Profile, profile
from regdesk.document.blocks import Block
from regdesk.document.figure import Axis, Band, Figure, Intervals, Line, Mark, Plot, Role
from regdesk.document.table import Format, Table
from regdesk.errors import InputError
from regdesk.i18n import N_, _
from regdesk.report import names, stats
from regdesk.report.model import predictions
from regdesk.report.model.cautions import inference_notes
from regdesk.report.model.profiles import (
    cannot_draw,
    curve_label,
    dodge,
    held_sentence,
    is_discrete,
    profile_axis,
)
from regdesk.report.stats import Statistic
from regdesk.report.terminology import event_name
from regdesk.report.words import percent, sentences

RISK = Statistic(N_("Predicted risk"), Format.SHARE, N_("The probability of the event for a case like this."))


def blocks(analysis: LogisticAnalysis) -> Iterator[Block]:
    def tables(found: Predictions) -> Iterator[Table]:
        p = found.prediction
        limits = stats.limits(
            p.mean_low, p.mean_high, stats.confidence_interval(analysis.fit.level), Format.SHARE
        )
        columns = RISK(p.fit), *limits
        what = _("risk of {event}").format(event=event_name(analysis.fit.design))
        yield predictions.table(analysis, found, what, columns, _cautions(analysis))

    yield from predictions.blocks(analysis, tables, asked_for=True)
    yield from _risk_curve(analysis)
    yield from predictions.blocks(analysis, tables, asked_for=False)


def _cautions(analysis: LogisticAnalysis) -> list[str]:
    sampling = _("Risks hold only where the event is as common as here, so not after case-control sampling.")
    return [sampling, _("Under Firth's method, a risk's limits are Wald's.") if analysis.fit.firth else ""]


def _risk_curve(analysis: LogisticAnalysis) -> Iterator[Block]:
    try:
        shown = profile(analysis)
    except InputError as error:
        yield cannot_draw(analysis, error)
        return
    if shown:
        design = analysis.fit.design
        named = {"event": event_name(design), "name": names.noun(design.data[shown.along])}
        top = max(float(np.fmax(c.prediction.mean_high, c.prediction.fit).max()) for c in shown.curves)
        risk = Axis(_("Predicted risk"), span=(0, top))
        plot = Plot(profile_axis(analysis, shown), risk, tuple(_marks(analysis, shown)))
        band = _("Each fit has its {level} confidence interval.").format(level=percent(analysis.fit.level))
        note = sentences(
            held_sentence(design, shown.held), band, *_cautions(analysis), *inference_notes(analysis)
        )
        yield Figure(_("Predicted risk of {event} against {name}").format(**named), (plot,), note=note)


def _marks(analysis: LogisticAnalysis, shown: Profile) -> Iterator[Mark]:
    for place, curve in enumerate(shown.curves):
        p, label = curve.prediction, curve_label(analysis, shown, curve)
        if is_discrete(analysis.fit.design, shown, curve):
            x = curve.x + dodge(shown, place)
            yield Intervals(x, p.fit, p.mean_low, p.mean_high, horizontal=False, label=label, group=place)
        else:
            yield Band(curve.x, p.mean_low, p.mean_high, role=Role.CONFIDENCE, group=place)
            yield Line(curve.x, p.fit, role=Role.FIT, label=label, group=place)
