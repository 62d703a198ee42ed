"""The ROC tab: discrimination, a cut-off, and calibration."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from regdesk.analysis.model_analysis import LogisticAnalysis
from regdesk.analysis.models.logistic import LogisticModel
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.figure import Figure, Plot
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _
from regdesk.records.performance import Classification
from regdesk.report import stats
from regdesk.report.model.clusters import uncorrected_notes
from regdesk.report.prediction import plots
from regdesk.report.roc import (
    ACCURACY,
    DIAGONAL,
    NPV,
    PPV,
    SENSITIVITY,
    SPECIFICITY,
    YOUDEN,
    Curve,
    Marked,
    risk_cutoff_at,
    risk_cutoff_label,
    roc_plot,
)
from regdesk.report.stats import Statistic
from regdesk.report.styling import figure_key
from regdesk.report.terminology import event_sentence, subject
from regdesk.report.words import as_given, p_clause, percent, sentences, statistic

CUTOFF = Statistic(
    N_("Probability cut-off"),
    Format.QUANTITY,
    N_("A case is called positive if its predicted risk is at least this."),
)


def blocks(analysis: LogisticAnalysis, decimals: int) -> Iterator[Block]:
    fit, cutoff = analysis.fit, analysis.model.queries.cutoff
    if not fit.terms:
        yield Paragraph(_("With no predictors, every case has the same risk."))
        return
    table = fit.classification(cutoff)
    firth = _firth_note(fit)
    yield _roc(fit, table, decimals)
    yield _classification(fit, table, cutoff is None, firth)
    yield _calibration_plot(fit, firth)
    yield _calibration_table(fit, decimals, firth)


def roc(analysis: LogisticAnalysis, decimals: int) -> Iterator[Figure]:
    """The ROC curve for a paper, which marks a cut-off only if the user gave one."""
    fit, cutoff = analysis.fit, analysis.model.queries.cutoff
    if fit.terms:
        yield _roc(fit, None if cutoff is None else fit.classification(cutoff), decimals)


def _firth_note(fit: LogisticModel) -> str:
    return _("The risks are those of Firth's penalised fit.") if fit.firth else ""


def _roc(fit: LogisticModel, table: Classification | None, decimals: int) -> Figure:
    marked = Marked(table.sensitivity, table.specificity, risk_cutoff_label(table.cutoff)) if table else None
    curve = Curve("", fit.roc, fit.concordance, partial(risk_cutoff_at, fit.roc), marked)
    plot = roc_plot([curve], fit.level, decimals)
    note = sentences(
        event_sentence(fit.design),
        _("The interval is cluster-robust.") if fit.cluster_count else _("The interval is DeLong's."),
        _("Performance is not corrected for optimism."),
        _firth_note(fit),
    )
    title = _("ROC curve of the model of {response}").format(response=subject(fit.design))
    return Figure(title, (plot,), note=note, key=figure_key(fit.design, "roc"))


def _classification(fit: LogisticModel, t: Classification, by_youden: bool, firth: str) -> Table:
    def rate(right: int, wrong: int) -> list[float]:
        return [right / (right + wrong) if right + wrong else math.nan]

    columns = (
        CUTOFF([as_given(t.cutoff)]),
        SENSITIVITY([t.sensitivity]),
        SPECIFICITY([t.specificity]),
        PPV(rate(t.true_positive, t.false_positive)),
        NPV(rate(t.true_negative, t.false_negative)),
        ACCURACY([(t.true_positive + t.true_negative) / fit.n]),
        YOUDEN([t.sensitivity + t.specificity - 1]),
    )
    counts = _(
        "Called positive: {hits} of the {events} with the event, and {alarms} of the {others} without."
    ).format(hits=t.true_positive, events=fit.events, alarms=t.false_positive, others=fit.n - fit.events)
    chosen = _("This cut-off has the best Youden index in these data, so it will do less well on new cases.")
    values = _("Predictive values hold only where the event is as common as here.")
    return Table(
        _("Classification at the cut-off"),
        columns,
        (sentences(counts, chosen if by_youden else "", values, firth),),
    )


def _calibration_plot(fit: LogisticModel, firth: str) -> Figure:
    groups = replace(plots.deciles(fit.calibration), label="")
    plot = Plot(*plots.risk_axes(plots.risk_span([groups])), (DIAGONAL, groups), square=True)
    reading = _(
        "Each point is a group of cases of like risk, with its {level} Wilson interval. Well-calibrated risks"
        " lie along the dashed line."
    ).format(level=percent(fit.level))
    note = sentences(
        reading, _saturated_note() if fit.is_saturated else "", firth, *uncorrected_notes(fit.design)
    )
    return Figure(_("Calibration plot"), (plot,), note=note, key=figure_key(fit.design, "calibration"))


def _saturated_note() -> str:
    return _("The model is saturated: with a risk of its own for each group, it cannot show a lack of fit.")


def _calibration_table(fit: LogisticModel, decimals: int, firth: str) -> Table:
    groups, events = fit.calibration, _("Events")
    columns = (
        TableColumn(_("Risk group"), range(1, len(groups.cases) + 1), Format.COUNT),
        stats.N(groups.cases),
        TableColumn(
            _("Mean risk"),
            groups.expected / groups.cases,
            Format.SHARE,
            help=_("The mean predicted risk in the group."),
        ),
        TableColumn(_("Observed"), groups.observed.astype(int), Format.COUNT, events, _(stats.EVENTS.help)),
        TableColumn(
            _("Expected"), groups.expected, Format.STATISTIC, events, _("The sum of the predicted risks.")
        ),
    )
    test = groups.hosmer_lemeshow
    note: Text = _("There are too few distinct risks for the Hosmer–Lemeshow test.")
    if fit.is_saturated:
        note = _saturated_note()
    elif test.df:
        message = _(
            "Hosmer–Lemeshow <i>χ</i><sup>2</sup>({df}) = {value}, {p}. A small <i>P</i> means a poor fit."
        )
        note = rich(
            message, df=test.df, value=statistic(test.statistic, decimals), p=p_clause(test.p, decimals)
        )
    grouping = _(
        "Groups are cut at the deciles of risk, and keep tied cases together; SPSS cuts them a little"
        " differently."
    )
    return Table(
        _("Observed and expected events"),
        columns,
        (sentences(note, grouping, firth, *uncorrected_notes(fit.design)),),
    )
