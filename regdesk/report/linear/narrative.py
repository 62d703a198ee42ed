"""The methods and results paragraphs of a manuscript, written from the actual analysis."""

import math
from collections.abc import Iterator

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.model_analysis import LinearAnalysis
from regdesk.analysis.models.linear import LinearModel
from regdesk.document.blocks import Block
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, listed, pgettext
from regdesk.project.terms import Term
from regdesk.report import narrative
from regdesk.report.model.rows import uncensored_sentence
from regdesk.report.terminology import joint_clause
from regdesk.report.words import (
    interval,
    p_clause,
    quantity,
    statistic,
)


def blocks(analysis: LinearAnalysis, decimals: int, comparison: Text) -> Iterator[Block]:
    return narrative.paragraphs(_methods(analysis, comparison), _results(analysis, decimals))


def _methods(analysis: LinearAnalysis, comparison: Text) -> Iterator[Text]:
    spec, fit, selection = analysis.model.spec, analysis.fit, analysis.selection
    names = {"response": str(fit.design.response), "names": listed(spec.predictors, most=30)}
    if selection:
        opening = _("Linear regression was used to relate {response} to these candidate predictors: {names}.")
    elif fit.design.coding.width == 1:
        opening = _("Simple linear regression was used to relate {response} to {names}.")
    else:
        opening = _(
            "Multiple linear regression was used to relate {response} to {names}, all entered together."
        )
    yield opening.format(**names)
    yield uncensored_sentence(analysis)
    yield from narrative.how_fitted(analysis)
    yield comparison
    yield narrative.conventions(fit)


def _results(analysis: LinearAnalysis, decimals: int) -> Iterator[Text]:
    fit, use = analysis.fit, analysis.use
    counted = (
        _("All {total} cases were analysed.")
        if fit.n == use.total
        else _("Of {total} cases, {n} were analysed.")
    )
    yield counted.format(n=fit.n, total=use.total)
    yield from narrative.what_was_fitted(analysis)
    if fit.exact:
        yield _("The model fitted the data exactly, so no test could be made.")
    elif fit.terms:
        yield "" if math.isnan(fit.overall.p) else _overall(fit, decimals)
        p = {term: test.p for term, test in fit.tests.items()}
        yield from narrative.terms(fit, p, lambda term: _term(fit, term, decimals))
    yield from narrative.after_selection(analysis)


def _overall(fit: LinearModel, decimals: int) -> Text:
    verdict = (
        _("The regression was statistically significant ({test}), with {r2}.")
        if fit.overall.p < fit.alpha
        else _("The regression was not statistically significant ({test}), with {r2}.")
    )
    r2 = (
        _("<i>R</i><sup>2</sup> = {r2} and adjusted <i>R</i><sup>2</sup> = {adjusted}")
        if fit.spec.intercept
        else _("uncentred <i>R</i><sup>2</sup> = {r2}")
    )
    shares = {"r2": statistic(fit.scores.r2, decimals), "adjusted": statistic(fit.scores.adj_r2, decimals)}
    return rich(verdict, test=joint_clause(fit.design, fit.overall, decimals), r2=rich(r2, **shares))


def _term(fit: LinearModel, term: Term, decimals: int) -> Text:
    test, coding = fit.tests[term], fit.design.coding
    values: dict[str, Text] = {"name": str(term), "response": str(fit.design.response)}
    values["p"] = p_clause(test.p, decimals)
    regressors = [regressor for regressor in fit.positions if regressor.term == term]
    if (reference := narrative.reference_told(fit, term)) is not None:
        message = _("Compared with {name} = {reference}, the difference in {response} was {levels}.")
        levels = joined(
            (_level(fit, regressor, decimals) for regressor in regressors), pgettext("between clauses", "; ")
        )
        return rich(message, **values, reference=reference, levels=levels)
    if narrative.stands_alone(fit, term) and not coding.factors_in(term):
        message = _(
            "A one-unit increase in {name} was associated with a change of {b} in {response} ({ci}, {p})."
        )
        return rich(message, **values | _figures(fit, regressors[0], decimals))
    message = _("The term {name} was statistically significant ({test}).")
    return rich(message, **values, test=joint_clause(fit.design, test, decimals))


def _level(fit: LinearModel, regressor: Regressor, decimals: int) -> Text:
    message = _("{b} for {name} = {level} ({ci}, {p})")
    return rich(
        message, **_figures(fit, regressor, decimals), name=str(regressor.term), level=regressor.level or "1"
    )


def _figures(fit: LinearModel, regressor: Regressor, decimals: int) -> dict[str, Text]:
    estimate = fit.estimates[regressor]
    return {
        "b": quantity(estimate.value, decimals),
        "ci": interval(estimate, fit.level, decimals),
        "p": p_clause(estimate.p, decimals),
    }
