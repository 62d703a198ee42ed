"""The methods and results paragraphs for a logistic or Cox model."""

import math
from collections.abc import Iterator

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.model_analysis import LikelihoodAnalysis
from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.logistic import LogisticModel
from regdesk.document.blocks import Block
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, listed, pgettext
from regdesk.project.terms import Term
from regdesk.report import narrative
from regdesk.report.model.cautions import firth_notes
from regdesk.report.terminology import event_sentence, joint_clause, terminology
from regdesk.report.words import (
    p_clause,
    percent,
    ratio_interval,
    ratio_text,
    regressor_name,
    share,
    statistic,
)


def blocks(analysis: LikelihoodAnalysis, decimals: int, comparison: Text) -> Iterator[Block]:
    return narrative.paragraphs(_methods(analysis, comparison), _results(analysis, decimals))


def _methods(analysis: LikelihoodAnalysis, comparison: Text) -> Iterator[Text]:
    spec, fit = analysis.model.spec, analysis.fit
    cox = isinstance(fit, CoxModel)
    opening = (
        _("{method} was used to relate {response} to these candidate predictors: {names}.")
        if analysis.selection
        else _("{method} was used to relate {response} to {names}.")
    )
    method = _("Cox proportional hazards regression") if cox else _("Logistic regression")
    yield opening.format(method=method, response=spec.response, names=listed(spec.predictors, most=30))
    yield event_sentence(fit.design)
    yield from narrative.how_fitted(analysis)
    if fit.cluster_count:
        yield from firth_notes(fit)
    elif fit.firth:
        yield _(
            "Because of separation, odds ratios (OR) were estimated by Firth's penalised likelihood, with"
            " profile intervals and penalised likelihood-ratio tests."
        )
    else:
        yield _(
            "{ratios} have Wald intervals and tests, and terms with several coefficients have"
            " likelihood-ratio tests."
        ).format(ratios=_("Hazard ratios (HR)") if cox else _("Odds ratios (OR)"))
    if cox:
        message = _(
            "Tied times were handled by {name}'s method. Proportional hazards were tested with scaled"
            " Schoenfeld residuals, and discrimination was measured by Harrell's <i>C</i> index."
        )
        yield rich(message, name=spec.ties.title())
    elif fit.cluster_count:
        yield _(
            "Discrimination was measured by the area under the ROC curve (AUC), with a cluster-robust"
            " interval, and calibration by the Hosmer–Lemeshow test."
        )
    else:
        yield _(
            "Discrimination was measured by the area under the ROC curve (AUC), with DeLong's interval, and"
            " calibration by the Hosmer–Lemeshow test."
        )
    if fit.cluster_count:
        yield _("The checks of the model's assumptions did not allow for the clusters.")
    yield comparison
    yield narrative.conventions(fit)


def _results(analysis: LikelihoodAnalysis, decimals: int) -> Iterator[Text]:
    fit, total = analysis.fit, analysis.use.total
    counted = (
        _("All {total} cases were analysed, of which {events} ({share}) had the event.")
        if fit.n == total
        else _("Of {total} cases, {n} were analysed, of which {events} ({share}) had the event.")
    )
    yield rich(counted, n=fit.n, total=total, events=fit.events, share=share(fit.events / fit.n))
    yield from narrative.what_was_fitted(analysis)
    if fit.terms:
        # A selected model's overall test is no evidence.
        if not (analysis.selection or math.isnan(fit.overall.p)):
            verdict = (
                _("The model was statistically significant ({test}).")
                if fit.overall.p < fit.alpha
                else _("The model was not statistically significant ({test}).")
            )
            yield rich(verdict, test=joint_clause(fit.design, fit.overall, decimals))
        if fit.infinite and not fit.firth:
            message = _("No hazard ratio could be estimated for {names}, because of separation.")
            yield message.format(names=listed(map(regressor_name, fit.infinite), most=10))
        p = {term: _p(fit, term) for term in fit.terms}
        yield from narrative.terms(fit, p, lambda term: _term(fit, term, decimals))
        yield from _performance(fit, decimals)
    yield from narrative.after_selection(analysis)


def _p(fit: LikelihoodModel, term: Term) -> float:
    """That of a term's one ratio, so that the verdict agrees with the interval beside it."""
    own = fit.estimates.get(Regressor(term)) or next(
        e for each, e in fit.estimates.items() if each.term == term
    )
    single = len(fit.terms[term]) == 1 and narrative.stands_alone(fit, term) and not math.isnan(own.p)
    return own.p if single else fit.tests[term].p


def _term(fit: LikelihoodModel, term: Term, decimals: int) -> Text:
    estimates = {each: e for each, e in fit.estimates.items() if each.term == term}
    names = {"name": str(term), "effect": terminology(fit.design).effect.name}

    def told(message: str, regressor: Regressor) -> Text:
        e = estimates[regressor]
        figures = {"b": ratio_text(e.value, decimals), "ci": ratio_interval(e, fit.level, decimals)}
        return rich(message, **names, **figures, p=p_clause(e.p, decimals), level=regressor.level or "1")

    if not any(math.isnan(e.value) for e in estimates.values()):
        if (reference := narrative.reference_told(fit, term)) is not None:
            levels = (
                told(pgettext("a ratio", "{b} for {name} = {level} ({ci}, {p})"), regressor)
                for regressor in estimates
            )
            message = _("Compared with {name} = {reference}, the {effect} was {levels}.")
            return rich(
                message,
                **names,
                reference=reference,
                levels=joined(levels, pgettext("between clauses", "; ")),
            )
        if narrative.stands_alone(fit, term) and Regressor(term) in estimates:
            return told(
                _("The {effect} for a one-unit increase in {name} was {b} ({ci}, {p})."), Regressor(term)
            )
    message = _("The term {name} was statistically significant ({test}).")
    return rich(message, **names, test=joint_clause(fit.design, fit.tests[term], decimals))


def _performance(fit: LikelihoodModel, decimals: int) -> Iterator[Text]:
    found = fit.concordance
    if not math.isnan(found.low):
        yield rich(
            _("In these data, the {measure} was {value} ({level} CI {low} to {high})."),
            measure=terminology(fit.design).performance.name,
            value=statistic(found.estimate, decimals),
            level=percent(fit.level),
            low=statistic(found.low, decimals),
            high=statistic(found.high, decimals),
        )
    if isinstance(fit, LogisticModel) and (test := fit.calibration.hosmer_lemeshow).df:
        message = (
            _("The Hosmer–Lemeshow test showed a lack of fit ({p}).")
            if test.p < fit.alpha
            else _("The Hosmer–Lemeshow test found no evidence of a lack of fit ({p}).")
        )
        yield rich(message, p=p_clause(test.p, decimals))
    if isinstance(fit, CoxModel) and (test := fit.proportional_hazards).df:
        failed = [term for term, own in fit.proportional_hazards_by_term.items() if own.p < fit.alpha]
        if failed:
            message = _(
                "There was evidence against proportional hazards for {names} (global test, {p}), so each such"
                " ratio is an average over the follow-up."
            )
        elif test.p < fit.alpha:
            message = _("There was evidence against proportional hazards (global test, {p}).")
        else:
            message = _("There was no evidence against proportional hazards (global test, {p}).")
        yield rich(message, names=listed(failed, most=10), p=p_clause(test.p, decimals))
