"""ROC curves, alone or overlaid, and the statistics of a cut-off."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from regdesk.document.figure import Axis, Line, Mark, Plot, Points, Reading, Role
from regdesk.document.table import Format
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _
from regdesk.records.performance import Measured, RocCurve
from regdesk.report.stats import Statistic
from regdesk.report.thinning import along_curve
from regdesk.report.words import as_given, percent, share, statistic

SENSITIVITY = Statistic(
    N_("Sensitivity"), Format.SHARE, N_("The share of the cases with the event that are called positive.")
)
SPECIFICITY = Statistic(
    N_("Specificity"), Format.SHARE, N_("The share of the cases without the event that are called negative.")
)
PPV = Statistic(
    N_("PPV"),
    Format.SHARE,
    N_("Positive predictive value: the share of those called positive that had the event."),
)
NPV = Statistic(
    N_("NPV"), Format.SHARE, N_("Negative predictive value: the share of those called negative that did not.")
)
ACCURACY = Statistic(N_("Accuracy"), Format.SHARE, N_("The share of all cases that are called correctly."))
YOUDEN = Statistic(N_("Youden index"), Format.STATISTIC, N_("Sensitivity + specificity − 1."))

DIAGONAL = Line(np.array([0.0, 1.0]), np.array([0.0, 1.0]), role=Role.REFERENCE)


@dataclass(frozen=True)
class Marked:
    """A cut-off, as a point on its curve. With a `label` it is in the legend."""

    sensitivity: float
    specificity: float
    label: Text = ""


@dataclass(frozen=True, eq=False)
class Curve:
    """`cutoff_at` words the cut-off at a place in `roc`, for whoever points there.

    By default its `label` gives the AUC with its interval, and its `group` is its place among the curves.
    """

    name: Text
    roc: RocCurve
    auc: Measured
    cutoff_at: Callable[[int], Text]
    marked: Marked | None = None
    label: Text = ""
    group: int | None = None


def roc_plot(curves: Sequence[Curve], level: float, decimals: int, title: Text = "") -> Plot:
    marks: list[Mark] = [DIAGONAL]
    for place, curve in enumerate(curves):
        usual = place if len(curves) > 1 else None
        marks += _marks(curve, level, decimals, usual if curve.group is None else curve.group)
    across, up = Axis(_("1 − specificity"), span=(0, 1)), Axis(_("Sensitivity"), span=(0, 1))
    return Plot(across, up, tuple(marks), title, square=True)


def auc_label(name: Text, auc: Measured, level: float, decimals: int) -> Text:
    value, low, high = (statistic(each, decimals) for each in (auc.estimate, auc.low, auc.high))
    label = rich(
        _("AUC = {value} ({level} CI {low} to {high})"), value=value, level=percent(level), low=low, high=high
    )
    return rich(_("{name}: {text}"), name=name, text=label) if name else label


def risk_cutoff_label(risk: float) -> Text:
    return rich(_("Cut-off: predicted probability {risk}"), risk=as_given(risk))


def risk_cutoff_at(roc: RocCurve, place: int) -> Text:
    return risk_cutoff_label(roc.rounded_cutoff(place))


def _marks(curve: Curve, level: float, decimals: int, group: int | None) -> Iterator[Mark]:
    x, y = np.r_[0, 1 - curve.roc.specificity], np.r_[0, curve.roc.sensitivity]
    shown = along_curve(x + y)
    label = curve.label or auc_label(curve.name, curve.auc, level, decimals)
    yield Line(x[shown], y[shown], role=Role.FIT, label=label, group=group, read=partial(_reading, curve))
    if marked := curve.marked:
        at = np.array([[1 - marked.specificity], [marked.sensitivity]])
        yield Points(at[0], at[1], role=Role.HIGHLIGHT, label=marked.label, group=group)


def _reading(curve: Curve, x: float, y: float) -> Reading:
    """At the nearest cut-off."""
    roc = curve.roc
    place = int(np.hypot(1 - roc.specificity - x, roc.sensitivity - y).argmin())
    sensitivity, specificity = float(roc.sensitivity[place]), float(roc.specificity[place])
    lines = (
        curve.cutoff_at(place),
        rich(_("{name}: {text}"), name=SENSITIVITY.name, text=share(sensitivity)),
        rich(_("{name}: {text}"), name=SPECIFICITY.name, text=share(specificity)),
    )
    return Reading(1 - specificity, sensitivity, (curve.name, *lines) if curve.name else lines)
