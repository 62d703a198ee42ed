"""The Intervals tab of a Cox model: the survival that it predicts."""

from collections.abc import Iterator

import numpy as np

from regdesk.analysis.model_analysis import CoxAnalysis
from regdesk.analysis.predictions import Predictions
from regdesk.analysis.survival import adjusted_curves, predicted_survival, stated_times
from regdesk.document.blocks import Block
from regdesk.document.figure import Axis, Figure, Plot
from regdesk.document.table import Format, Table, TableColumn
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.report import names, stats
from regdesk.report.cox.curves import MOST_BANDS, steps, time_axis
from regdesk.report.cox.kaplan_meier import SURVIVAL
from regdesk.report.model import predictions
from regdesk.report.model.cautions import inference_notes
from regdesk.report.model.profiles import cannot_draw, held_sentence
from regdesk.report.words import as_given, percent, sentences


def blocks(analysis: CoxAnalysis) -> Iterator[Block]:
    def tables(found: Predictions) -> Iterator[Table]:
        yield _table(analysis, found)

    yield from predictions.blocks(analysis, tables, asked_for=True)
    yield from _curves(analysis)
    yield from predictions.blocks(analysis, tables, asked_for=False)


def _table(analysis: CoxAnalysis, found: Predictions) -> Table:
    fit, times = analysis.fit, stated_times(analysis)
    values = predicted_survival(fit, found.values, len(found.rows), times)
    columns: list[TableColumn] = []
    for time, (survival, low, high) in zip(times, values.transpose(2, 0, 1), strict=True):
        group = names.legend(fit.design.response_column, as_given(time))
        columns += (
            SURVIVAL(survival, group),
            *stats.limits(low, high, group, Format.SHARE),
        )
    limits = _("The limits are those of the {level} confidence interval.").format(level=percent(fit.level))
    end = float(fit.design.y.max())
    late = _("Nothing is predicted past the longest follow-up, {time}.").format(time=as_given(end))
    notes = [limits, late if np.any(times > end) else "", _baseline_note(analysis)]
    return predictions.table(analysis, found, _("survival"), columns, notes)


def _baseline_note(analysis: CoxAnalysis) -> str:
    note = _(
        "These limits allow for the clusters in the coefficients but not in the baseline hazard, so they may"
        " be too narrow."
    )
    return note if analysis.fit.cluster_count else ""


def _curves(analysis: CoxAnalysis) -> Iterator[Block]:
    try:
        along, held, curves = adjusted_curves(analysis)
    except InputError as error:
        yield cannot_draw(analysis, error)
        return
    fit, banded = analysis.fit, len(curves) <= MOST_BANDS
    marks = (
        mark
        for place, (level, curve) in enumerate(curves.items())
        for mark in steps(curve, names.legend(fit.design.data[along], level) if along else "", place, banded)
    )
    time = time_axis(names.response(fit.design), float(fit.design.y.max()))
    plot = Plot(time, Axis(_("Survival probability"), span=(0, 1)), tuple(marks))
    note = sentences(
        held_sentence(fit.design, held),
        _("The curves assume proportional hazards."),
        _("Bands are {level} confidence intervals.").format(level=percent(fit.level)) if banded else "",
        _baseline_note(analysis),
        *inference_notes(analysis),
    )
    title = (
        _("Predicted survival by {name}").format(name=names.noun(fit.design.data[along]))
        if along
        else _("Predicted survival")
    )
    yield Figure(title, (plot,), note=note)
