"""The sentences of a manuscript that every family has."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping

from regdesk import __version__
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.document.blocks import Block, Heading, Paragraph
from regdesk.document.text import Text, rich
from regdesk.i18n import _, listed
from regdesk.project.terms import Term
from regdesk.records.selection import StepwiseResult
from regdesk.report.model import clusters
from regdesk.report.selection import stability
from regdesk.report.selection.outcome import procedure
from regdesk.report.selection.steps import overall_stop
from regdesk.report.words import as_given, percent, regressor_name, sentences

MOST_TERMS_TOLD = 10
MOST_LEVELS_TOLD = 5


def paragraphs(methods: Iterable[Text], results: Iterable[Text]) -> Iterator[Block]:
    yield Heading(_("Statistical methods"))
    yield Paragraph(sentences(*methods))
    yield Heading(_("Results"))
    yield Paragraph(sentences(*results))


def how_fitted(analysis: Analysis) -> Iterator[Text]:
    spec, fit, selection = analysis.model.spec, analysis.fit, analysis.selection
    if any(
        part.transform == "log" for term in (fit.design.response, *spec.predictors) for part in term.parts
    ):
        yield _("Logarithms are natural.")
    if (selection.design if selection else fit.design).coding.levels:
        yield _("Categorical predictors were coded as indicator variables, and each was tested as a whole.")
    if not spec.intercept:
        yield _("The model had no constant.")
    if spec.weights is not None:
        yield _("Weighted least squares was used, with {name} as precision weights.").format(
            name=spec.weights
        )
    if selection:
        yield from procedure(analysis, selection)
    if (selection.use if selection else analysis.use).incomplete:
        yield _("Cases with a missing value in any of these variables were left out.")
    if selection and analysis.fit.n > len(selection.use.rows):
        yield _("The selected model was then refitted on all the cases complete in its own variables.")
    yield from clusters.procedure(analysis)
    if spec.robust and not spec.cluster:
        yield _("The final model's standard errors were heteroscedasticity-consistent (HC3).")
    if analysis.stability:
        yield stability.procedure(analysis, analysis.stability)


def conventions(fit: FittedModel) -> Text:
    closing = _(
        "Tests were two-sided, with <i>P</i> < {alpha} taken as statistically significant, and confidence"
        " intervals (CI) are at {level}. The analysis was done in RegDesk {version}."
    )
    return rich(closing, alpha=as_given(round(fit.alpha, 10)), level=percent(fit.level), version=__version__)


def what_was_fitted(analysis: Analysis) -> Iterator[Text]:
    fit = analysis.fit
    if selection := analysis.selection:
        outcome = selection.outcomes[selection.method]
        if isinstance(outcome, StepwiseResult) and outcome.overall and outcome.stopped_by_overall_test:
            yield overall_stop(selection, outcome.overall)
        kept = _("The final model contained {names}.").format(names=listed(analysis.terms, most=30))
        yield kept if analysis.terms else _("No predictor was selected.")
    if aliased := [regressor for regressor in fit.aliased if regressor.term not in fit.inseparable]:
        yield _("Left out as redundant: {names}.").format(names=listed(map(regressor_name, aliased), most=10))
    for each in fit.not_estimable:
        message = (
            _("The effect of {name} could not be told apart from that of {partners}, and has no estimate.")
            if each.whole
            else _("The effects of {name} and {partners} could be told apart only in part.")
        )
        yield message.format(name=each.term, partners=listed(each.partners, most=8))


def after_selection(analysis: Analysis) -> Iterator[Text]:
    fit, selection = analysis.fit, analysis.selection
    if selection and fit.terms and not fit.exact:
        yield rich(
            _("As the model was selected on these data, its <i>P</i> values and intervals are optimistic.")
        )
    if selection and analysis.stability and not analysis.adopted:
        yield stability.verdict(analysis, selection, analysis.stability)


def terms(fit: FittedModel, p: Mapping[Term, float], tell: Callable[[Term], Text]) -> Iterator[Text]:
    """A term inside a higher one has no meaning of its own, so only the highest are told."""
    highest = [term for term in fit.terms if not any(other.needs(term) for other in fit.terms)]
    # With no constant, the first factor's test is of all its means being zero, not of their differing.
    highest = [term for term in highest if term != fit.design.coding.cell_means_term]
    significant = [term for term in highest if p[term] < fit.alpha]
    if set(significant) - fit.inseparable and len(fit.term_groups) > 1:
        yield _("Each estimate that follows is adjusted for the other variables in the model.")
    for term in significant[:MOST_TERMS_TOLD]:
        yield tell(term)
    if rest := significant[MOST_TERMS_TOLD:]:
        yield _("Also statistically significant: {names}.").format(names=listed(rest, most=30))
    if others := [term for term in highest if p[term] >= fit.alpha]:
        yield _("No statistically significant association was found for {names}.").format(
            names=listed(others, most=30)
        )
    if untested := [term for term in highest if math.isnan(p[term])]:
        yield _("No test could be made of {names}.").format(names=listed(untested, most=30))


def stands_alone(fit: FittedModel, term: Term) -> bool:
    """Whether its coefficients can be read by themselves."""
    return len(fit.group_of(term)) == 1 and len(term.parts) == 1 and term not in fit.inseparable


def reference_told(fit: FittedModel, term: Term) -> str | None:
    """The level that a term's few levels are compared with, if it has one."""
    coding = fit.design.coding
    few = len(fit.terms[term]) == len(coding.columns[term]) <= MOST_LEVELS_TOLD
    if not (few and stands_alone(fit, term)):
        return None
    return "0" if fit.design.is_indicator(term) and fit.spec.intercept else coding.reference_of(term)
