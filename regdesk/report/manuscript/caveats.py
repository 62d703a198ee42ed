"""The findings that bear on a conclusion, as a paper would state them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.effects import contrasts
from regdesk.analysis.findings import facts
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models import violations
from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Indices
from regdesk.caching import cached_property
from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import _, ngettext
from regdesk.project.terms import Term, columns_of
from regdesk.records.inference import Estimate
from regdesk.report import lists, names
from regdesk.report.lists import enumeration
from regdesk.report.manuscript.associations import Association
from regdesk.report.manuscript.estimates import figures
from regdesk.report.words import p_clause, row_numbers, statistic


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """How a model's conclusions fare without the rows that its findings name."""

    analysis: Analysis

    @cached_property
    def rows(self) -> list[int]:
        return sorted(facts.rows_named(self.analysis.findings))

    @cached_property
    def _cases(self) -> Indices:
        return np.flatnonzero(np.isin(self.analysis.fit.design.rows, self.rows))

    @cached_property
    def _rest(self) -> FittedModel | None:
        return self.analysis.fit.without(self._cases) if self.rows else None

    def of(self, association: Association) -> Text:
        """Nothing, unless an estimate loses or gains its significance, or a clear one turns round."""
        alpha = self.analysis.fit.alpha
        for effect in association.estimated if self._rest else ():
            before, after = effect.estimate, self._without(effect)
            named = {"name": association.noun, "cases": self._named}
            if math.isnan(after.value):
                return rich(_("The estimate for {name} rests on {cases} alone."), **named)
            turned = before.value * after.value < 0 and min(before.p, after.p) < alpha
            if (before.p < alpha) == (after.p < alpha) and not turned:
                continue
            if turned:
                message = _(
                    "The result for {name} depends on {cases}, without which its direction was reversed"
                    " ({figures})."
                )
            elif before.p < alpha:
                message = _(
                    "The result for {name} depends on {cases}, without which it was no longer clear"
                    " ({figures})."
                )
            else:
                message = _(
                    "The result for {name} depends on {cases}, without which there was an association"
                    " ({figures})."
                )
            return rich(message, **named, figures=association.located(replace(effect, estimate=after)))
        return ""

    def otherwise(self) -> Text:
        """For when no conclusion changed."""
        if not self.rows:
            return ""
        if self._rest is None:
            return rich(_("The model could not be fitted without {cases}."), cases=self._named)
        return rich(
            _("Leaving out {cases} did not change the conclusions of the main model."), cases=self._named
        )

    def _without(self, effect: contrasts.Effect) -> Estimate:
        try:
            return (
                contrasts.estimate(self._rest, effect.step, effect.at)
                if self._rest
                else contrasts.NO_ESTIMATE
            )
        except InputError:
            return contrasts.NO_ESTIMATE

    @property
    def _named(self) -> str:
        count = len(self._cases)
        message = ngettext(
            "{count} unusual observation ({rows})", "{count} unusual observations ({rows})", count
        )
        return message.format(count=count, rows=row_numbers(self.rows, most=5))


def reversal(association: Association) -> Text:
    """An adjusted estimate must not be read without the unadjusted one that contradicts it."""
    for finding in association.analysis.findings:
        if isinstance(finding, facts.SignReversed) and finding.regressor.term.columns == (association.name,):
            amount = association.analysis.effects.amounts.get(finding.regressor.term, 1)
            message = _(
                "Without adjustment, the association with {name} was in the opposite direction ({figures})."
            )
            return rich(
                message,
                name=association.noun,
                figures=figures(association.measure, contrasts.scaled(finding.crude, amount)),
            )
    return ""


def sentences(analysis: Analysis, decimals: int) -> Iterator[Text]:
    """Each finding once. Influential rows and reversed signs are told with their variables."""
    found = facts.with_causes(analysis.findings)
    told = (each for each in found if each in analysis.findings or isinstance(each, facts.Collinearity))
    for finding in {each.code: each for each in told}.values():
        yield _sentence(finding, analysis, decimals)


def _sentence(finding: facts.Finding | facts.Cause, analysis: Analysis, decimals: int) -> Text:
    data, outcome = analysis.project.data, names.outcome(analysis.fit.design)

    def nouns(*terms: Term) -> Text:
        return lists.nouns(data, columns_of(terms), most=8)

    match finding:
        case violations.Nonlinearity(check=check, power=Term() as power):
            message = _(
                "There was evidence that the association with {name} is curved ({p}), so a single slope"
                " describes it only roughly."
            )
            return rich(message, name=nouns(power), p=p_clause(check.p, decimals))
        case violations.Nonlinearity(check=check):
            message = _("The residuals showed a curve that the model does not describe (RESET {p}).")
            return rich(message, p=p_clause(check.p, decimals))
        case violations.UnequalVariance(check=check):
            message = _(
                "The variance of the residuals was not constant (Breusch–Pagan {p}), so the intervals and"
                " <i>P</i> values may be inaccurate."
            )
            return rich(message, p=p_clause(check.p, decimals))
        case violations.NonNormal():
            return rich(
                _(
                    "The residuals were not normally distributed, so the intervals and <i>P</i> values are"
                    " approximate."
                )
            )
        case violations.NonProportionalHazards(changes=changes):
            message = _(
                "Hazards were not proportional for {names}, so each such ratio is an average over the"
                " follow-up."
            )
            tested = (
                rich(
                    _("{name} ({figures})"),
                    name=nouns(each.regressor.term),
                    figures=p_clause(each.check.p, decimals),
                )
                for each in changes
            )
            return rich(message, names=enumeration(list(tested)))
        case violations.Separation(terms=terms):
            message = _(
                "There was separation by {names}, which leaves the size of that association poorly"
                " determined."
            )
            return rich(message, names=nouns(*terms))
        case facts.Collinearity(term=term, partners=partners, vif=vif) if math.isfinite(vif):
            message = _(
                "There was strong collinearity among {names} (variance inflation factor {vif}), so their"
                " separate estimates are imprecise."
            )
            return rich(
                message, names=nouns(term, *partners, *finding.affected), vif=statistic(vif, decimals)
            )
        case facts.SmallSample(events=None):
            return _("The sample was small for the number of variables, so the estimates are imprecise.")
        case facts.SmallSample():
            return _("There were few events for the number of variables, so the ratios may be exaggerated.")
        case facts.MissingData(differences=differences) if differences:
            message = _(
                "Those left out for missing values differed from those analysed in {names}, so the results"
                " may not apply to them."
            )
            return rich(message, names=lists.nouns(data, [each.column for each in differences], most=8))
        case facts.RepeatedRows(column=column):
            message = _(
                "Observations with the same {name} resembled each other but were treated as independent, so"
                " the intervals and <i>P</i> values may be wrong."
            )
            return rich(message, name=names.noun(data[column]))
        case facts.FewClusters(few=True):
            return _("With only {count} clusters, the intervals may be too narrow.").format(
                count=finding.count
            )
        case facts.BinaryResponse() | facts.OrdinalResponse() | facts.CountResponse():
            message = _(
                "Although {outcome} is not a continuous measurement, it was analysed as one, so the results"
                " are approximate."
            )
            return message.format(outcome=outcome)
    return ""
