"""What a manuscript says and shows of a prediction model's performance, as TRIPOD asks.

Apparent performance is never given without the corrected figure.
"""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from regdesk.analysis.model_analysis import Analysis
from regdesk.arrays import Mask
from regdesk.document.blocks import Block
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _
from regdesk.records.performance import Metric, Performance
from regdesk.report.lists import Items, enumeration
from regdesk.report.model.account import Account
from regdesk.report.model.phrases import citing
from regdesk.report.prediction import notes, performance, risk_groups
from regdesk.report.prediction.exhibits import Exhibits
from regdesk.report.prediction.measures import (
    APPARENT,
    CORRECTED,
    VALIDATION,
    in_sentence,
    time_names,
)
from regdesk.report.prediction.plots import net_benefits
from regdesk.report.words import percent, sentences, share

Builder = Callable[[Analysis, int], Iterable[Block]]

# A model is said to gain where it beats both strategies by this share of the risk, at this many thresholds.
LEAST_GAIN = 0.01
FEWEST_THRESHOLDS = 5
# The usual limit of tolerable overfitting (Riley and others 2019).
LEAST_SLOPE = 0.9
# A calibration curve is said to leave the diagonal if it does so over this range of risk.
LEAST_DEPARTURE = 0.1


def _for_paper(part: Callable[[Exhibits], Iterable[Block]]) -> Builder:
    return lambda analysis, decimals: part(Exhibits(analysis, decimals, for_paper=True))


# By the keys under which the text cites them, in that order: each one's title and builder.
EXHIBITS: dict[str, tuple[str, Builder]] = {
    "performance": (N_("Performance"), _for_paper(Exhibits.table)),
    "discrimination": (N_("Discrimination"), _for_paper(Exhibits.roc)),
    "calibration": (N_("Calibration"), _for_paper(Exhibits.calibration)),
    "decisions": (N_("Decision curves"), _for_paper(Exhibits.decisions)),
    "cutoff": (N_("Classification at the cut-off"), _for_paper(Exhibits.cutoff)),
    "risk_groups": (N_("Risk groups"), risk_groups.blocks),
}


def methods(account: Account) -> Iterator[Text]:
    """The sentences of one paragraph."""
    exhibits = Exhibits(account.analysis, account.decimals, for_paper=True)
    if not exhibits.shown:
        return
    yield from _measures(exhibits)
    if account.cite("decisions"):
        yield _(
            "Clinical usefulness was assessed by decision curve analysis, against treating all and treating"
            " none."
        )
    if CORRECTED in exhibits.shown:
        yield _("The model was validated internally.")
        yield notes.bootstrap(account.analysis)
        yield _("The mean optimism was subtracted from each apparent measure and from its confidence limits.")
    if VALIDATION in exhibits.shown:
        yield _("The model was then applied to the validation set, with no refitting or recalibration.")
    yield notes.pooling(exhibits.found)
    if account.cite("cutoff") and account.model.queries.cutoff is None:
        yield _("The cut-off was the risk that maximised Youden's index in the development set.")
    if account.cite("risk_groups"):
        yield _("Risk groups were cut at quantiles of the predicted risk in the development set.")


def results(account: Account) -> Iterator[Text]:
    """Paragraphs."""
    exhibits = Exhibits(account.analysis, account.decimals, for_paper=True)
    found, told = exhibits.found, _Results(account, exhibits)
    if not found.equation.slopes.any():
        yield _("With no predictors, every case has the same prediction.")
        return
    paragraphs = (
        [*told.missing(), *told.discrimination()],
        [*told.calibration(), *told.decisions()],
        [*told.cutoff(), *told.groups()],
    )
    yield from (sentences(*each) for each in paragraphs if each)


def _measures(exhibits: Exhibits) -> Iterator[Text]:
    design, found = exhibits.design, exhibits.found
    if design.family.least_squares:
        yield rich(
            _(
                "Performance was measured by <i>R</i><sup>2</sup> and the root mean squared error, and"
                " calibration by the slope of the observed on the predicted values and by a smooth curve."
            )
        )
    elif not found.equation.is_survival:
        yield _(
            "Discrimination was measured by the area under the ROC curve (AUC), overall error by the Brier"
            " score, and calibration by its slope and intercept and by a smooth calibration curve."
        )
    else:
        message = _(
            "Discrimination was measured by Harrell's <i>C</i> index and by the area under the"
            " time-dependent ROC curve (AUC) at {times}, and overall error by the Brier score. The AUC and"
            " the Brier score were weighted by the inverse probability of censoring."
        )
        yield rich(message, times=enumeration(time_names(design, found.apparent)))
        yield (
            _(
                "Calibration was assessed by its slope, and by setting the predicted risks against the"
                " cumulative incidence. Cases with a competing event counted as controls."
            )
            if design.competing_count
            else _(
                "Calibration was assessed by its slope, and by setting the predicted risks against"
                " Kaplan–Meier estimates."
            )
        )


class _Results:
    def __init__(self, account: Account, exhibits: Exhibits) -> None:
        self._account, self._exhibits, self._found, self._shown = (
            account,
            exhibits,
            exhibits.found,
            exhibits.shown,
        )

    @property
    def _guide(self) -> str:
        """The kind of figures that conclusions are drawn from."""
        validated = self._found.validated
        return (
            VALIDATION if validated and not (validated.is_small and CORRECTED in self._shown) else CORRECTED
        )

    def missing(self) -> Iterator[Text]:
        found = self._found
        if found.optimism is None:
            yield _(
                "The bootstrap validation was not completed, so performance in the development set is not"
                " reported."
            )
        elif CORRECTED not in self._shown:
            yield performance.bootstrap_failure(found)
            yield _("Performance in the development set is therefore not reported.")
        if found.problem:
            yield str(found.problem)

    def discrimination(self) -> Iterator[Text]:
        shown, found = self._shown, self._found
        if not shown:
            return
        metric, place = found.apparent.discrimination
        name = rich(
            {
                Metric.R2: _("<i>R</i><sup>2</sup>"),
                Metric.AUC: _("the AUC"),
                Metric.CONCORDANCE: _("the <i>C</i> index"),
            }[metric]
        )
        values = {kind: self._value(kind, metric, *place) for kind in shown}
        citations = [*filter(str, (self._account.cite(key) for key in ("performance", "discrimination")))]
        if CORRECTED in shown:
            message = _(
                "In the development set, {name} was {apparent}, and {corrected} after correction for optimism"
            )
            yield citing(
                rich(message, name=name, apparent=values[APPARENT], corrected=values[CORRECTED]), *citations
            )
            citations = []
        if (own := shown.get(VALIDATION)) and not math.isnan(own.of(metric, *place).estimate):
            message = _("In the validation set (<i>n</i> = {n}), {name} was {value}")
            if own.events is not None:
                message = _(
                    "In the validation set (<i>n</i> = {n}, with {events} events), {name} was {value}"
                )
            yield citing(
                rich(message, n=own.n, events=own.events or 0, name=name, value=values[VALIDATION]),
                *citations,
            )
        if found.equation.is_survival:
            yield from self._aucs()
        yield notes.fragility(found)
        if found.validated:
            yield from notes.mismatches(found.equation.design.data, found.validated)
            yield from (
                [performance.small_validation(found.validated)]
                if found.validated.is_small and CORRECTED in shown
                else ()
            )
        message = _(
            "After correction, the interval of {name} includes the value of a model with no predictors."
        )
        if self._guide == VALIDATION:
            message = _(
                "In the validation set, the interval of {name} includes the value of a model with no"
                " predictors."
            )
        if shown[self._guide].may_be_chance:
            yield rich(message, name=name)

    def calibration(self) -> Iterator[Text]:
        shown, citation = self._shown, self._account.cite("calibration")
        if CORRECTED in shown and not math.isnan(slope := shown[CORRECTED].of(Metric.SLOPE).estimate):
            message = _("The corrected calibration slope was {value}")
            yield citing(rich(message, value=self._value(CORRECTED, Metric.SLOPE)), citation)
            if slope < LEAST_SLOPE:
                yield _(
                    "A slope under 0.9 suggests overfitting: predictions for new cases are likely to be too"
                    " extreme, and the bootstrap may not have removed all the optimism."
                )
            yield from _departures(self._found.apparent)
            citation = ""
        if (own := shown.get(VALIDATION)) is None or math.isnan(own.of(Metric.SLOPE).estimate):
            return
        message, values = (
            _("In the validation set, the calibration slope was {slope}"),
            {"slope": self._value(VALIDATION, Metric.SLOPE)},
        )
        if Metric.INTERCEPT in own.metrics:
            message = _(
                "In the validation set, the calibration slope was {slope} and the intercept {intercept}"
            )
            values["intercept"] = self._value(VALIDATION, Metric.INTERCEPT)
        yield citing(rich(message, **values), citation)
        yield from self._miscalibration(own)

    def decisions(self) -> Iterator[Text]:
        if not (citation := self._account.cite("decisions")):
            return
        for kind in (each for each in (CORRECTED, VALIDATION) if each in self._shown):
            yield citing(self._net_benefit(kind), citation)
            citation = ""

    def _net_benefit(self, kind: str) -> Text:
        own, ranges = self._shown[kind], []
        for time, name in enumerate(time_names(self._exhibits.design, own)):
            if (kind == VALIDATION or not self._found.is_fragile) and (span := _useful_thresholds(own, time)):
                text = _("{low} to {high}").format(low=percent(span[0]), high=percent(span[1]))
                ranges.append(_("{name} at {time}").format(name=text, time=name) if name else text)
        where = (
            _("In the validation set")
            if kind == VALIDATION
            else _("In the development set, after correction for optimism")
        )
        message = _("{where}, the model had no clear net benefit over treating all or none")
        if ranges:
            message = _(
                "{where}, the estimated net benefit exceeded that of treating all or none at thresholds of"
                " {ranges}"
            )
        return rich(message, where=where, ranges=enumeration(ranges, Items.CLAUSES))

    def cutoff(self) -> Iterator[Text]:
        if not (citation := self._account.cite("cutoff")):
            return
        messages = {
            CORRECTED: _("{sensitivity} and {specificity} after correction for optimism"),
            VALIDATION: _("{sensitivity} and {specificity} in the validation set"),
        }
        values = [
            rich(
                messages[kind],
                **{m.value: share(own.of(m, 0).estimate) for m in (Metric.SENSITIVITY, Metric.SPECIFICITY)},
            )
            for kind, own in self._shown.items()
            if kind in messages
        ]
        message = _("At a cut-off of {risk}, the sensitivity and specificity were {values}")
        risk = percent(self._found.apparent.grid.cutoff or 0)
        yield citing(rich(message, risk=risk, values=enumeration(values, Items.STATEMENTS)), citation)

    def groups(self) -> Iterator[Text]:
        citations = [*filter(str, (self._account.cite("risk_groups", place) for place in range(2)))]
        if not (citations and (groups := risk_groups.groups_of(self._account.analysis))):
            return
        name, own = list(risk_groups.sets_of(groups).items())[-1]
        if np.isnan(own.observed[:, groups.place, 0]).any():
            yield citing(
                _("The cases were divided into {count} risk groups").format(count=len(own.n)), *citations
            )
            return
        yield risk_groups.definition(groups)
        risks = enumeration([share(each) for each in own.observed[:, groups.place, 0]])
        where = (
            _("In the validation set")
            if name == VALIDATION
            else _("In the development set, which overstates their differences")
        )
        predicted = enumeration([share(each) for each in own.predicted[:, groups.place]])
        message = _(
            "{where}, the observed risks from the lowest group to the highest were {risks}, against a"
            " predicted {predicted}"
        )
        yield citing(rich(message, where=where, risks=risks, predicted=predicted), *citations)

    def _aucs(self) -> Iterator[Text]:
        messages = {
            CORRECTED: _("The corrected AUC at {times} was {values}."),
            VALIDATION: _("In the validation set, the AUC at {times} was {values}."),
        }
        for kind, own in self._shown.items():
            known = {
                name: self._value(kind, Metric.AUC, time)
                for time, name in enumerate(time_names(self._exhibits.design, own))
                if not math.isnan(own.of(Metric.AUC, time).estimate)
            }
            if known and kind in messages:
                yield rich(messages[kind], times=enumeration([*known]), values=enumeration([*known.values()]))

    def _miscalibration(self, own: Performance) -> Iterator[Text]:
        """What the intervals leave no doubt of."""
        if (slope := own.of(Metric.SLOPE)).high < 1:
            yield _("The predictions were too extreme.")
        elif slope.low > 1:
            yield _("The predictions varied too little.")
        if Metric.INTERCEPT in own.metrics:
            if (intercept := own.of(Metric.INTERCEPT)).high < 0 or intercept.low > 0:
                yield (
                    _("On average the model predicted too high.")
                    if intercept.high < 0
                    else _("On average the model predicted too low.")
                )
            return
        for time, name in enumerate(time_names(self._exhibits.design, own)):
            observed, expected = own.of(Metric.OBSERVED, time), own.of(Metric.EXPECTED, time).estimate
            if expected < observed.low or expected > observed.high:
                message = _(
                    "The mean predicted risk at {time}, {expected}, differed from the observed {observed}."
                )
                yield rich(
                    message,
                    time=name,
                    expected=share(expected),
                    observed=self._value(VALIDATION, Metric.OBSERVED, time),
                )

    def _value(self, kind: str, metric: Metric, *place: int) -> Text:
        return in_sentence(self._shown[kind], metric, place, self._exhibits.decimals, self._exhibits.level)


def _departures(found: Performance) -> Iterator[Text]:
    """Where the band of a yes/no outcome's calibration curve leaves the diagonal, which no slope shows."""
    if found.deciles is None:
        return
    (_observed, _se, low, high), predicted = found.metrics[Metric.CALIBRATION][0].T, found.predicted[0]
    for beyond, message in (
        (
            low > predicted,
            _("The calibration curve lay above the diagonal for predicted risks of {low} to {high}."),
        ),
        (
            high < predicted,
            _("The calibration curve lay below the diagonal for predicted risks of {low} to {high}."),
        ),
    ):
        run = predicted[_longest_run(beyond)]
        if len(run) and run[-1] - run[0] >= LEAST_DEPARTURE:
            yield message.format(low=percent(round(run[0], 2)), high=percent(round(run[-1], 2)))


def _longest_run(holds: Mask) -> slice:
    runs = np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2).tolist()
    return slice(*max(runs, key=lambda run: run[1] - run[0], default=(0, 0)))


def _useful_thresholds(found: Performance, time: int) -> tuple[float, float] | None:
    """The longest run in which it beats both strategies. None unless it discriminates better than chance."""
    thresholds, model, everyone = net_benefits(found, time)
    gains = model - everyone.clip(0) > LEAST_GAIN * found.of(Metric.OBSERVED, time).estimate
    useful = thresholds[_longest_run(gains)]
    if len(useful) < FEWEST_THRESHOLDS or not found.of(Metric.AUC, time).low > 0.5:
        return None
    return float(useful[0]), float(useful[-1])
