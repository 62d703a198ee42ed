"""The Intervals tab of a survival time: the predicted survival, or with competing events the risk."""

from collections.abc import Iterator

import numpy as np

from regdesk.analysis.model_analysis import CoxAnalysis
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.observed_survival import stated_times
from regdesk.analysis.prediction.times import times_of
from regdesk.analysis.predictions import Predictions
from regdesk.analysis.survival import adjusted_curves, predicted
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.figure import Figure, Plot
from regdesk.document.table import Format, Table, TableColumn
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.report import names, stats
from regdesk.report.cox.curves import share_axis, share_of, steps, time_axis
from regdesk.report.model import predictions
from regdesk.report.model.profiles import cannot_draw, held_sentence
from regdesk.report.styling import figure_key
from regdesk.report.terminology import event_name
from regdesk.report.words import as_given, percent, sentences


def blocks(analysis: CoxAnalysis) -> Iterator[Block]:
    def tables(found: Predictions) -> Iterator[Table]:
        yield _table(analysis, found)

    if refusal := analysis.fit.why_no_predictions:
        yield Paragraph(refusal)
        return
    yield from predictions.blocks(analysis, tables, asked_for=True)
    yield from _curves(analysis)
    yield from predictions.blocks(analysis, tables, asked_for=False)


def _table(analysis: CoxAnalysis, found: Predictions) -> Table:
    fit, design = analysis.fit, analysis.fit.design
    times = stated_times(design, times_of(analysis))
    values = predicted(fit, found.values, len(found.rows), times, analysis.shrunken)
    columns: list[TableColumn] = []
    for time, (share, low, high) in zip(times, values.transpose(2, 0, 1), strict=True):
        group = names.legend(design.response_column, as_given(time))
        columns += (share_of(design)(share, group), *stats.limits(low, high, group, Format.SHARE))
    limits = _("The limits are those of the {level} confidence interval.").format(level=percent(fit.level))
    end = float(design.y.max())
    late = _("Nothing is predicted past the longest follow-up, {time}.").format(time=as_given(end))
    notes = [late if np.any(times > end) else "", *_notes(fit)]
    what = _("risk of {event}").format(event=event_name(design)) if design.competing_count else _("survival")
    return predictions.table(analysis, found, what, columns, notes, limits)


def _notes(fit: CoxModel) -> Iterator[str]:
    if fit.predictor is not fit:
        yield _("The risks come from the Fine–Gray model of the same terms.")
    if fit.spec.strata:
        yield _("Each stratum has its own baseline, which ends with its follow-up and needs an event.")
    if fit.design.observed.subjects is not None:
        yield _("Each prediction is for values that hold from the start and never change.")
    if fit.cluster_count:
        yield _(
            "These limits allow for the clusters in the coefficients but not in the baseline hazard, so they"
            " may be too narrow."
        )


def _curves(analysis: CoxAnalysis) -> Iterator[Block]:
    try:
        along, held, curves = adjusted_curves(analysis)
    except InputError as error:
        yield cannot_draw(analysis, error)
        return
    fit, design = analysis.fit, analysis.fit.design
    labelled = [
        (names.legend(design.data[along], level) if along else "", each) for level, each in curves.items()
    ]
    marks = predictions.drawn(steps(design, labelled, fit.level), analysis.shrunken)
    plot = Plot(time_axis(design, times_of(analysis)), share_axis(design, curves.values()), marks)
    note = sentences(
        held_sentence(design, held),
        _("The curves assume proportional hazards."),
        *_notes(fit),
        *predictions.prediction_notes(analysis),
    )
    if design.competing_count:
        title = (
            _("Predicted cumulative incidence by {name}") if along else _("Predicted cumulative incidence")
        )
    else:
        title = _("Predicted survival by {name}") if along else _("Predicted survival")
    yield Figure(
        title.format(name=names.noun(design.data[along]) if along else ""),
        (plot,),
        note=note,
        key=figure_key(
            design, "predicted incidence" if design.competing_count else "predicted survival", along
        ),
    )
