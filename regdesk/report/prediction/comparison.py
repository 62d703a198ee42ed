"""Prediction models side by side: their measures, the tests between them, and their curves."""

from collections.abc import Iterator
from dataclasses import dataclass

from regdesk.analysis.design.building import Design
from regdesk.analysis.prediction.comparison import Contest, SideBySide, side_by_side
from regdesk.analysis.prediction.equation import equation_of
from regdesk.analysis.study import Study
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.figure import Figure, Plot
from regdesk.document.table import Format, Table, TableColumn, Value
from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Aim, Model
from regdesk.records.performance import Measured, Metric, Performance
from regdesk.report import roc, stats
from regdesk.report.prediction import notes, plots
from regdesk.report.prediction.equation_words import predicted
from regdesk.report.prediction.exhibits import risk_curve
from regdesk.report.prediction.measures import (
    APPARENT,
    CORRECTED,
    DEVELOPMENT,
    STATISTICS,
    VALIDATION,
    in_cell,
    texts_of,
    time_names,
)
from regdesk.report.prediction.plots import Panels, Series
from regdesk.report.styling import figure_key
from regdesk.report.words import percent, sentences, with_limits


def blocks(study: Study, model: Model, for_paper: bool = False) -> Iterator[Block]:
    """Nothing unless the aim is to predict and the model has others beside it.

    `for_paper`, the apparent figures are left out unless every model has its corrected ones.
    """
    try:
        if study.project.aim is not Aim.PREDICT or not (comparison := study.comparison(model)):
            return
        found = side_by_side(comparison, study.analysis(model))
    except InputError as error:
        yield from () if for_paper else [Paragraph(str(error))]
        return
    models = _Models(study, found, for_paper)
    if models.shown:
        yield models.table()
        yield from models.tests()
        yield from models.figures()


@dataclass(frozen=True, eq=False)
class _Models:
    study: Study
    found: SideBySide
    for_paper: bool

    @property
    def names(self) -> list[str]:
        return [self.study.project.name_of(each.model) for each in self.found.analyses]

    @property
    def design(self) -> Design:
        return self.found.analyses[0].fit.design

    @property
    def outcome(self) -> str:
        return predicted(equation_of(self.found.analyses[0]))

    @property
    def decimals(self) -> int:
        return self.study.project.report.decimals

    @property
    def level(self) -> float:
        return self.study.project.conventions.level

    @property
    def shown(self) -> dict[str, tuple[Performance, ...]]:
        found, shown = self.found, {}
        if all(found.corrected):
            shown = {APPARENT: found.apparent.performances, CORRECTED: tuple(filter(None, found.corrected))}
        elif not self.for_paper:
            shown = {APPARENT: found.apparent.performances}
        return shown | ({VALIDATION: found.validation.performances} if found.validation else {})

    def table(self) -> Table:
        labels: list[Value] = []
        cells: dict[str, list[Value]] = {name: [] for name in self.shown}
        for label, metric, place in self._measures(
            Metric.R2, Metric.RMSE, Metric.CONCORDANCE, Metric.AUC, Metric.BRIER
        ):
            labels += [label, *self.names]
            for name, own in self.shown.items():
                cells[name] += [None, *(in_cell(each, metric, place, self.decimals) for each in own)]
        columns = (
            TableColumn(_(n), own, group="" if n == VALIDATION else _(DEVELOPMENT))
            for n, own in cells.items()
        )
        note = sentences(
            _("In brackets are {level} confidence intervals.").format(level=percent(self.level)),
            *self._cases(),
            notes.of_optimism(self.shown),
        )
        title = _("Performance of the models for predicting {outcome}").format(outcome=self.outcome)
        indented = frozenset(row for row in range(len(labels)) if row % (len(self.names) + 1))
        return Table(title, (TableColumn(_("Measure"), labels), *columns), (note,), indented=indented)

    def tests(self) -> Iterator[Table]:
        contests = {
            DEVELOPMENT: APPARENT in self.shown and self.found.apparent,
            VALIDATION: self.found.validation,
        }
        pairs, measures = (
            list(self.found.apparent.differences),
            self._measures(Metric.CONCORDANCE, Metric.AUC),
        )
        if not measures:
            return
        versus = [_("{one} vs {zero}").format(one=self.names[b], zero=self.names[a]) for a, b in pairs]
        columns = [TableColumn(_("Measure"), [each for label, *_at in measures for each in (label, *versus)])]
        for name, contest in contests.items():
            columns += self._test_columns(contest, _(name), measures) if contest else ()
        method = _("Each test is paired, from the cases' influences on the two measures.")
        if not (self.design.spec.cluster or len(self.found.apparent.performances[0].grid.times)):
            method = _("The tests are DeLong's, for paired curves.")
        caution = _(
            "In the development set the differences are apparent ones, which favour the larger model, and"
            " the tests are not valid for nested models. Judge an added predictor by the test of its"
            " coefficient."
        )
        indented = frozenset(row for row in range(len(columns[0].values)) if row % (len(pairs) + 1))
        note = sentences(method, caution if APPARENT in self.shown else "")
        yield Table(_("Differences in discrimination"), tuple(columns), (note,), indented=indented)

    def figures(self) -> Iterator[Figure]:
        corrected = CORRECTED in self.shown
        said: Text = (
            _("The development set's curves are corrected for optimism.")
            if corrected
            else notes.of_optimism(self.shown)
        )
        panels, has_risks = (
            self._panels(CORRECTED if corrected else APPARENT),
            not self.design.family.least_squares,
        )
        if has_risks:
            drawn = self._panels(APPARENT)
            note = _("The development set's curves are apparent.") if APPARENT in self.shown else ""
            yield self._figure(
                _("ROC curves of the models for predicting {outcome}"),
                drawn.plots(self._rocs),
                drawn,
                "roc",
                note,
            )
        title = _("Calibration of the models for predicting {outcome}")
        yield self._figure(title, plots.calibration_plots(panels), panels, "calibration", said)
        if has_risks:
            title, said = (
                _("Decision curves of the models for predicting {outcome}"),
                sentences(notes.of_decisions(), said),
            )
            yield self._figure(title, plots.decision_plots(panels), panels, "decisions", said)

    def _measures(self, *metrics: Metric) -> list[tuple[Text, Metric, tuple[int, ...]]]:
        first = self.found.apparent.performances[0]
        found: list[tuple[Text, Metric, tuple[int, ...]]] = []
        for metric in filter(first.metrics.__contains__, metrics):
            name = STATISTICS[metric].name
            if first.metrics[metric].ndim == 1:
                found.append((name, metric, ()))
                continue
            for place, time in enumerate(time_names(self.design, first)):
                found.append(
                    (rich(_("{name} at {time}"), name=name, time=time) if time else name, metric, (place,))
                )
        return found

    def _cases(self) -> Iterator[str]:
        if APPARENT in self.shown:
            yield _("The models share {count} development cases.").format(count=self.shown[APPARENT][0].n)
        if VALIDATION in self.shown:
            yield _("They are validated on the {count} cases that all can predict.").format(
                count=self.shown[VALIDATION][0].n
            )

    def _test_columns(
        self, contest: Contest, group: str, measures: list[tuple[Text, Metric, tuple[int, ...]]]
    ) -> tuple[TableColumn, TableColumn]:
        differences: list[Value] = []
        ps: list[Value] = []
        for _label, metric, place in measures:
            tests = [own[metric][sum(place)] for own in contest.differences.values()]
            texts = (
                texts_of(Measured(t.value, t.se, t.low, t.high), Format.STATISTIC, self.decimals)
                for t in tests
            )
            differences += [None, *(with_limits(*each) for each in texts)]
            ps += [None, *(each.p for each in tests)]
        return TableColumn(
            stats.with_interval(_("Difference"), self.level), differences, group=group
        ), stats.P(ps, group)

    def _panels(self, development: str) -> Panels:
        titles = {development: _(DEVELOPMENT), VALIDATION: _(VALIDATION)}
        sets = {
            title: [Series(self.names[place], each, place) for place, each in enumerate(self.shown[name])]
            for name, title in titles.items()
            if name in self.shown
        }
        return Panels(self.design, sets)

    def _rocs(self, series: list[Series], time: int, title: str) -> Plot:
        """With several times, the AUCs are left to the table."""
        curves = []
        for place, each in enumerate(series):
            quoted = {kind: own[place] for kind, own in self.shown.items() if len(each.performance.rocs) == 1}
            curves.append(risk_curve(each.performance, time, self.names[place], quoted, self.decimals, place))
        return roc.roc_plot([*filter(None, curves)], self.level, self.decimals, title)

    def _figure(self, title: str, made: tuple[Plot, ...], panels: Panels, kind: str, note: Text) -> Figure:
        key = figure_key(self.design, f"models {kind}")
        return Figure(title.format(outcome=self.outcome), made, panels.columns, note, key)
