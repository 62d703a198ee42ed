"""The names of the measures of prediction, and how their values are written."""

import math

from regdesk.analysis.design.building import Design
from regdesk.document.table import Format
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _
from regdesk.records.inference import Estimate
from regdesk.records.performance import Measured, Metric, Performance
from regdesk.report import names, roc, stats
from regdesk.report.stats import Statistic
from regdesk.report.words import estimate_texts, percent, quantity, share, statistic, with_limits

STATISTICS = {
    Metric.R2: stats.R2,
    Metric.RMSE: Statistic(N_("Root mean squared error"), Format.QUANTITY),
    Metric.CONCORDANCE: stats.C_INDEX,
    Metric.SLOPE: Statistic(N_("Calibration slope"), Format.STATISTIC),
    Metric.INTERCEPT: Statistic(N_("Calibration intercept"), Format.STATISTIC),
    Metric.AUC: stats.AUC,
    Metric.BRIER: stats.BRIER,
    Metric.OBSERVED: Statistic(N_("Observed risk"), Format.SHARE),
    Metric.EXPECTED: Statistic(N_("Mean predicted risk"), Format.SHARE),
    Metric.NET_BENEFIT: Statistic(N_("Net benefit"), Format.STATISTIC),
    Metric.SENSITIVITY: roc.SENSITIVITY,
    Metric.SPECIFICITY: roc.SPECIFICITY,
    Metric.PPV: roc.PPV,
    Metric.NPV: roc.NPV,
}
AT_CUTOFF = Metric.SENSITIVITY, Metric.SPECIFICITY, Metric.PPV, Metric.NPV

DEVELOPMENT, VALIDATION = N_("Development set"), N_("Validation set")
APPARENT, CORRECTED = N_("Apparent"), N_("Corrected for optimism")


def time_names(design: Design, found: Performance) -> list[str]:
    """One empty name where there are no times."""
    return [names.time(design, time) for time in found.grid.times.tolist()] or [""]


def in_cell(found: Performance, metric: Metric, place: tuple[int, ...], decimals: int) -> Text:
    """Such as 0.843 (0.789 to 0.898)."""
    measured = found.of(metric, *place)
    texts = texts_of(measured, _format(found, metric), decimals)
    return texts[0] if math.isnan(measured.low) else with_limits(*texts)


def in_sentence(
    found: Performance, metric: Metric, place: tuple[int, ...], decimals: int, level: float
) -> Text:
    """Such as 0.843 (95% CI 0.789 to 0.898)."""
    measured = found.of(metric, *place)
    value, low, high = texts_of(measured, _format(found, metric), decimals)
    message = _("{value} ({level} CI {low} to {high})")
    return (
        value
        if math.isnan(measured.low)
        else rich(message, value=value, level=percent(level), low=low, high=high)
    )


def texts_of(measured: Measured, format: Format, decimals: int) -> tuple[Text, ...]:
    """The estimate and its limits."""
    numbers = measured.estimate, measured.low, measured.high
    if format is Format.QUANTITY and not math.isnan(measured.low):
        return estimate_texts(Estimate(numbers[0], measured.se, 0, 0, 0, *numbers[1:]), decimals)
    write = quantity if format is Format.QUANTITY else statistic
    return tuple(share(each) if format is Format.SHARE else write(each, decimals) for each in numbers)


def _format(found: Performance, metric: Metric) -> Format:
    """A linear model's intercept is in the response's units."""
    return (
        Format.QUANTITY if metric is Metric.INTERCEPT and found.events is None else STATISTICS[metric].format
    )
