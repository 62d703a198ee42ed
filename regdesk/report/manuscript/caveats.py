"""The findings that bear on a conclusion, as a paper would state them."""

import math
from collections.abc import Iterator

from regdesk.analysis.effects import contrasts
from regdesk.analysis.findings import facts
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models import violations
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.terms import Term, columns_of
from regdesk.report import lists, names
from regdesk.report.lists import enumeration
from regdesk.report.manuscript.associations import Association
from regdesk.report.manuscript.estimates import figures
from regdesk.report.words import p_clause, statistic


def reversal(association: Association) -> Text:
    """An adjusted estimate must not be read without the unadjusted one that contradicts it."""
    for finding in association.analysis.findings:
        if isinstance(finding, facts.SignReversed) and finding.regressor.term.columns == (association.name,):
            regressor, design = finding.regressor, association.measure.design
            amount = association.analysis.effects.amounts.get(regressor.term, 1)
            message = _(
                "Without adjustment, the association with {name} was in the opposite direction ({figures})."
            )
            # The figures are of one coefficient, which may be that of one level, or of a logarithm.
            whole = association.is_single and regressor.term.is_plain
            return rich(
                message,
                name=association.noun if whole else names.coefficient_noun(design, regressor),
                figures=figures(association.measure, contrasts.scaled(finding.crude, amount)),
            )
    return ""


def of_exposure(analysis: Analysis, decimals: int) -> Iterator[Text]:
    """Its own failed checks, which bear most on the conclusion."""
    yield from (_sentence(each, analysis, decimals) for each in _exposures_own(analysis))


def others(analysis: Analysis, decimals: int) -> Iterator[Text]:
    """Each finding once. Influential rows and reversed signs are told with their variables."""
    found, own = facts.with_causes(analysis.findings), _exposures_own(analysis)
    told = (each for each in found if each in analysis.findings or isinstance(each, facts.Collinearity))
    for finding in {each.code: each for each in told if each not in own}.values():
        yield _sentence(finding, analysis, decimals)


def _exposures_own(analysis: Analysis) -> list[violations.Violation]:
    failed = (each for each in analysis.findings if isinstance(each, violations.Violation))
    return [each for each in failed if violations.concerns_exposure(each, analysis.model.spec)]


def _sentence(finding: facts.Finding | facts.Cause, analysis: Analysis, decimals: int) -> Text:
    fit, data, outcome = analysis.fit, analysis.project.data, names.outcome(analysis.fit.design)

    def nouns(*terms: Term) -> Text:
        return lists.nouns(data, columns_of(terms), most=8)

    match finding:
        case violations.Nonlinearity(check=check, power=Term() as power) if power.parts[0].power > 2:
            message = _("There was evidence that the polynomial in {name} misses part of its curve ({p}).")
            return rich(message, name=nouns(power), p=p_clause(check.p, decimals))
        case violations.Nonlinearity(check=check, power=Term() as power):
            message = _(
                "There was evidence that the association with {name} is curved ({p}), so a single slope"
                " describes it only roughly."
            )
            part = power.parts[0]
            fitted = Term.of(part.column, part.transform if part.power > 1 else "")
            return rich(message, name=names.term_noun(data, fitted), p=p_clause(check.p, decimals))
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
        case (
            violations.NonProportionalHazards(changes=changes)
            | violations.NonProportionalOdds(changes=changes)
        ):
            message = (
                _(
                    "Hazards were not proportional for {names}, so each such ratio is an average over"
                    " follow-up."
                )
                if isinstance(finding, violations.NonProportionalHazards)
                else _(
                    "Odds were not proportional for {names}, so each such ratio is an average over the cuts."
                )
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
        case facts.UnusedStrata(count=count, total=total):
            message = (
                _(
                    "Of the {total} sets, {count} had only one outcome, and did not contribute to the"
                    " estimates."
                )
                if finding.matched
                else _(
                    "Of the {total} strata, {count} had no event, and did not contribute to the estimates."
                )
            )
            return message.format(count=count, total=total)
        case violations.Overdispersion(check=check):
            message = _(
                "The counts were overdispersed ({p}), so the intervals are too narrow and the"
                " <i>P</i> values too small."
            )
            return rich(message, p=p_clause(check.p, decimals))
        case violations.Separation(terms=terms):
            message = _(
                "There was separation by {names}, which leaves the size of that association poorly"
                " determined."
            )
            return rich(message, names=nouns(*terms))
        case facts.Collinearity(term=term, partners=partners, vif=vif) if math.isfinite(vif):
            # A variable overlaps with its own powers by design.
            if len(columns_of((term, *partners, *finding.affected))) < 2:
                return ""
            message = _(
                "There was strong collinearity among {names} (variance inflation factor {vif}), so their"
                " separate estimates are imprecise."
            )
            return rich(
                message, names=nouns(term, *partners, *finding.affected), vif=statistic(vif, decimals)
            )
        case facts.SmallSample(events=None):
            return _("The sample was small for the number of variables, so the estimates are imprecise.")
        case facts.SmallSample() if fit.design.limiting_events != fit.events:
            return _(
                "Few were free of the outcome, for the number of variables, so the ratios may be exaggerated."
            )
        case facts.SmallSample():
            message = _(
                "The {count} events were few for the number of variables, so the ratios may be exaggerated."
            )
            return message.format(count=fit.events)
        case facts.MissingData(differences=differences) if differences:
            message = _(
                "Those left out for missing values differed from those analysed in {names}, so the results"
                " may not apply to them."
            )
            survival = [_("time to the event") for each in differences if each.censored]
            columns = [each.column for each in differences if not each.censored]
            return rich(message, names=lists.nouns(data, columns, most=8, first=survival))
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
        case facts.IgnoredCensoring():
            return _("The model did not allow for censored follow-up, which may bias its estimates.")
        case facts.BinaryResponse():
            message = _(
                "Although {outcome} had only two values, it was analysed as continuous, so the results are"
                " approximate."
            )
            return message.format(outcome=outcome)
        case facts.OrdinalResponse() | facts.CountResponse():
            message = _(
                "Although {outcome} took only whole values from {low} to {high}, it was analysed as"
                " continuous, so the results are approximate."
            )
            return message.format(outcome=outcome, low=int(fit.design.y.min()), high=finding.high)
    return ""
