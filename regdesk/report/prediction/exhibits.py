"""The tables and figures of one prediction model's performance."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from regdesk.analysis.design.building import Design
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction.assessment import Assessment, assessment_of
from regdesk.document.figure import Figure, Plot, Points
from regdesk.document.table import Table, TableColumn, Value
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, pgettext
from regdesk.records.performance import Metric, Performance
from regdesk.report import roc, stats
from regdesk.report.prediction import notes, plots
from regdesk.report.prediction.equation_words import predicted
from regdesk.report.prediction.measures import (
    APPARENT,
    AT_CUTOFF,
    CORRECTED,
    DEVELOPMENT,
    STATISTICS,
    VALIDATION,
    in_cell,
    time_names,
)
from regdesk.report.prediction.plots import Panels, Series
from regdesk.report.styling import figure_key
from regdesk.report.terminology import event_sentence
from regdesk.report.thinning import FEW_POINTS, scatter
from regdesk.report.words import percent, sentences, statistic

# A row of a table: its label, and a measure at its place. One with no measure heads those below it.
Row = tuple[Text, Metric | None, tuple[int, ...]]


@dataclass(frozen=True, eq=False)
class Exhibits:
    """`for_paper`, the apparent figures are left out unless the corrected ones stand beside them."""

    analysis: Analysis
    decimals: int
    for_paper: bool = False

    @property
    def found(self) -> Assessment:
        return assessment_of(self.analysis)

    @property
    def design(self) -> Design:
        return self.found.equation.design

    @property
    def level(self) -> float:
        return self.found.development.level

    @property
    def shown(self) -> dict[str, Performance]:
        """By the untranslated name of each kind. A model with no predictors has none."""
        found, corrected = self.found, self.found.corrected
        apparent = found.apparent if corrected or not self.for_paper else None
        every = {APPARENT: apparent, CORRECTED: corrected, VALIDATION: found.validation}
        return {name: each for name, each in every.items() if each and found.equation.slopes.any()}

    def table(self) -> Iterator[Table]:
        if self.shown:
            title = _("Performance of the model for predicting {outcome}").format(
                outcome=predicted(self.found.equation)
            )
            yield self._table(
                title, list(self._rows()), *notes.of_table(self.analysis, self.shown), counted=True
            )

    def cutoff(self) -> Iterator[Table]:
        if not (self.shown and self.found.apparent.deciles and (cutoff := self.found.apparent.grid.cutoff)):
            return
        rows: list[Row] = [(STATISTICS[metric].name, metric, (0,)) for metric in AT_CUTOFF]
        title = _("Classification at a predicted risk of {risk}").format(risk=percent(cutoff))
        yield self._table(title, rows, notes.of_cutoff(self.analysis, self.shown))

    def roc(self) -> Iterator[Figure]:
        drawn = {name: each for name, each in self.shown.items() if name != CORRECTED and any(each.rocs)}
        if not drawn:
            return
        if self.found.equation.is_survival:
            title, made = _("Time-dependent ROC curves for predicting {outcome}"), self._rocs_by_time(drawn)
        else:
            title, made = _("ROC curves for predicting {outcome}"), [self._rocs_by_set(drawn)]
        yield self._figure(title, tuple(made), len(made), "prediction roc", notes.of_roc(self.found))

    def calibration(self) -> Iterator[Figure]:
        if self.shown:
            panels = self._panels(_("Observed") if self.found.equation.is_survival else _("Smooth curve"))
            title, note = _("Calibration curves for predicting {outcome}"), notes.of_calibration(self.found)
            yield self._figure(
                title, plots.calibration_plots(panels), panels.columns, "prediction calibration", note
            )

    def decisions(self) -> Iterator[Figure]:
        if self.shown and self.found.apparent.rocs:
            panels, title = self._panels(_("Model")), _("Decision curves for predicting {outcome}")
            yield self._figure(
                title, plots.decision_plots(panels), panels.columns, "decisions", notes.of_decisions()
            )

    def _rows(self) -> Iterator[Row]:
        found = self.found.apparent

        def rows(*metrics: Metric, place: tuple[int, ...] = ()) -> list[Row]:
            return [(STATISTICS[each].name, each, place) for each in metrics if each in found.metrics]

        yield from rows(Metric.R2, Metric.RMSE, Metric.CONCORDANCE)
        calibration = rows(Metric.SLOPE, Metric.INTERCEPT)
        if not found.deciles:
            yield from calibration
        for time, name in enumerate(time_names(self.design, found) if found.rocs else ()):
            yield from [(_("At {time}").format(time=name), None, ())] if name else ()
            yield from rows(Metric.AUC, Metric.BRIER, place=(time,))
            yield from calibration if found.deciles else ()
            yield from rows(Metric.OBSERVED, Metric.EXPECTED, place=(time,))
            for place, threshold in enumerate(found.grid.stated):
                label = _("Net benefit at a threshold of {risk}").format(risk=percent(threshold))
                yield label, Metric.NET_BENEFIT, (time, place)

    def _table(self, title: Text, rows: list[Row], *said: Text, counted: bool = False) -> Table:
        def cell(name: str, own: Performance, metric: Metric | None, place: tuple[int, ...]) -> Value:
            if metric is None or (name == CORRECTED and metric in (Metric.OBSERVED, Metric.EXPECTED)):
                return None
            if name == APPARENT and metric in (Metric.SLOPE, Metric.INTERCEPT):
                # The fit itself has made these what they are, so they have no error.
                return statistic(own.of(metric).estimate, self.decimals)
            return in_cell(own, metric, place, self.decimals)

        sizes = [stats.N.name, stats.EVENTS.name][: counted * (1 + (self.found.apparent.events is not None))]
        columns = [TableColumn(_("Measure"), [*sizes, *(row[0] for row in rows)])]
        for name, own in self.shown.items():
            counts = [None if name == CORRECTED else str(each) for each in (own.n, own.events)][: len(sizes)]
            cells = [*counts, *(cell(name, own, metric, place) for _label, metric, place in rows)]
            columns.append(TableColumn(_(name), cells, group="" if name == VALIDATION else _(DEVELOPMENT)))
        timed = self.found.equation.is_survival
        indented = frozenset(
            len(sizes) + i for i, (_label, _metric, place) in enumerate(rows) if timed and place
        )
        return Table(title, tuple(columns), tuple(filter(str, said)), indented=indented)

    def _figure(self, title: str, made: tuple[Plot, ...], columns: int, kind: str, note: Text) -> Figure:
        note = sentences(note, event_sentence(self.design), notes.of_optimism(self.shown))
        return Figure(
            title.format(outcome=predicted(self.found.equation)),
            made,
            columns,
            note,
            figure_key(self.design, kind),
        )

    def _panels(self, label: str) -> Panels:
        sets: dict[str, list[Series]] = {}
        for name, own in self.shown.items():
            series = (
                Series(_(name), own, 1)
                if name == CORRECTED
                else Series(label, own, 0, self.level, self._cases(name))
            )
            sets.setdefault(_(VALIDATION if name == VALIDATION else DEVELOPMENT), []).append(series)
        return Panels(self.design, sets)

    def _cases(self, name: str) -> Points | None:
        """Of a linear model, each observed value against its prediction."""
        found = self.found
        cohort = found.validated.cohort if found.validated and name == VALIDATION else found.development
        if not self.design.family.least_squares:
            return None
        return scatter(cohort.predicted.eta, cohort.design.y, cohort.design.rows, FEW_POINTS)

    def _rocs_by_set(self, drawn: dict[str, Performance]) -> Plot:
        curves = []
        for name, own in drawn.items():
            (curve,), auc = filter(None, own.rocs), own.of(Metric.AUC, 0)
            title = _(VALIDATION if name == VALIDATION else DEVELOPMENT)
            label = roc.auc_label(title, auc, self.level, self.decimals)
            if name == APPARENT and (corrected := self.shown.get(CORRECTED)):
                value = statistic(corrected.of(Metric.AUC, 0).estimate, self.decimals)
                label = rich(_("{text}; corrected {value}"), text=label, value=value)
            marked = roc.Marked(
                own.of(Metric.SENSITIVITY, 0).estimate, own.of(Metric.SPECIFICITY, 0).estimate
            )
            curves.append(roc.Curve(title, curve, auc, partial(roc.risk_cutoff_at, curve), marked, label))
        return roc.roc_plot(curves, self.level, self.decimals)

    def _rocs_by_time(self, drawn: dict[str, Performance]) -> list[Plot]:
        made = []
        for name, own in drawn.items():
            curves = [
                risk_curve(own, time, label, self.shown, self.decimals, time)
                for time, label in enumerate(time_names(self.design, own))
            ]
            title = _(VALIDATION if name == VALIDATION else DEVELOPMENT) if len(drawn) > 1 else ""
            made.append(roc.roc_plot([*filter(None, curves)], self.level, self.decimals, title))
        return made


def risk_curve(
    own: Performance, time: int, name: str, quoted: dict[str, Performance], decimals: int, group: int
) -> roc.Curve | None:
    """With the AUC of each `quoted` kind in its label, which the panels of all the sets then share."""
    if (curve := own.rocs[time]) is None:
        return None
    templates = {
        APPARENT: _("apparent {value}"),
        CORRECTED: _("corrected {value}"),
        VALIDATION: _("validation {value}"),
    }
    values = {kind: each.of(Metric.AUC, time).estimate for kind, each in quoted.items()}
    parts = [rich(templates[k], value=statistic(v, decimals)) for k, v in values.items() if not math.isnan(v)]
    text = joined(parts, pgettext("between short clauses", ", "))
    label = rich(_("{name}: AUC {text}"), name=name, text=text) if parts else name
    return roc.Curve(
        name, curve, own.of(Metric.AUC, time), partial(roc.risk_cutoff_at, curve), None, label, group
    )
