"""Each family's sections, and its sentences in the manuscript. Its words are in `terminology`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from regdesk.analysis.model_analysis import Analysis
from regdesk.document.blocks import Block
from regdesk.document.text import Text
from regdesk.project.families import (
    CAUSE_SPECIFIC,
    CONDITIONAL,
    COX,
    FINE_GRAY,
    LINEAR,
    LOGISTIC,
    NEGATIVE_BINOMIAL,
    ORDINAL,
    POISSON,
    RISK_RATIO,
)
from regdesk.report.conditional import text as conditional_text
from regdesk.report.counts import text as counts_text
from regdesk.report.cox import competing as cox_competing
from regdesk.report.cox import predictions as cox_predictions
from regdesk.report.cox import residuals as cox_residuals
from regdesk.report.cox import survival_tab as cox_survival
from regdesk.report.cox import text as cox_text
from regdesk.report.entries import Applies, Builder, Subject, in_turn, of_analysis, with_decimals, with_report
from regdesk.report.likelihood import coefficients as likelihood_coefficients
from regdesk.report.likelihood import findings as likelihood_findings
from regdesk.report.likelihood import predictions as likelihood_predictions
from regdesk.report.likelihood import ratios
from regdesk.report.likelihood import residuals as likelihood_residuals
from regdesk.report.likelihood import summary as likelihood_summary
from regdesk.report.likelihood import text as likelihood_text
from regdesk.report.linear import anova as linear_anova
from regdesk.report.linear import coefficients as linear_coefficients
from regdesk.report.linear import predictions as linear_predictions
from regdesk.report.linear import residuals as linear_residuals
from regdesk.report.linear import summary as linear_summary
from regdesk.report.linear import text as linear_text
from regdesk.report.logistic import performance as logistic_performance
from regdesk.report.logistic import text as logistic_text
from regdesk.report.model.account import Account
from regdesk.report.model.pooled import first_only_note, with_note
from regdesk.report.ordinal import predictions as ordinal_predictions
from regdesk.report.ordinal import residuals as ordinal_residuals
from regdesk.report.ordinal import text as ordinal_text

Sentences = Callable[[Account], Iterable[Text]]


def _nothing(_about: object) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Narrative:
    """The family's sentences, by where they stand."""

    # In the results: how many had the outcome, and how well the model fits.
    outcome: Callable[[Account], Text]
    fit: Sentences = _nothing
    # In the methods: after the model, after the further analyses, and after the checks.
    estimation: Sentences = _nothing
    further: Sentences = _nothing
    checks: Sentences = _nothing
    # In the results, before any model: its observed curves.
    observed: Sentences = _nothing
    # After the findings, with the decimals: the checks that a paper states even if they pass.
    checked: Callable[[Analysis, int], Iterable[Text]] = lambda analysis, decimals: ()


@dataclass(frozen=True)
class Sections:
    """`parts` builds those that the registry and the manuscript leave to the family. Any may be absent."""

    parts: Mapping[str, Builder]
    text: Narrative


def _ratio_summary(subject: Subject) -> Iterable[Block]:
    build = with_report(
        partial(
            likelihood_summary.blocks, findings=part("findings")(subject), further=part("competing")(subject)
        )
    )
    return build(subject)


_LINEAR = {
    "summary": with_report(linear_summary.blocks),
    "draft": with_report(partial(linear_summary.blocks, draft=True)),
    "details": of_analysis(linear_summary.details),
    "findings": with_decimals(linear_summary.findings),
    "table": with_report(linear_coefficients.coefficient_table),
    "figure": with_report(linear_text.figure),
    "anova": of_analysis(linear_anova.blocks),
    "coefficients": with_report(linear_coefficients.blocks),
    "coefficient_details": with_report(linear_coefficients.details),
    "predictions": of_analysis(linear_predictions.blocks),
    "checks": of_analysis(linear_residuals.checks_and_plots),
    "cases": of_analysis(linear_residuals.cases),
}
# They serve any likelihood that predicts a mean.
RATIOS = {
    "summary": _ratio_summary,
    "draft": of_analysis(likelihood_summary.draft),
    "details": with_decimals(likelihood_summary.details),
    "findings": with_decimals(likelihood_findings.blocks),
    "table": with_report(ratios.table),
    "coefficients": of_analysis(likelihood_coefficients.blocks),
    "wald": of_analysis(likelihood_coefficients.coefficient_table),
    "forest": with_decimals(ratios.forest),
    "coefficient_details": of_analysis(likelihood_coefficients.details),
    "predictions": of_analysis(likelihood_predictions.blocks),
    "checks": of_analysis(likelihood_residuals.checks_and_plots),
    "cases": of_analysis(likelihood_residuals.cases),
}
_LOGISTIC = {
    "findings": in_turn(RATIOS["findings"], of_analysis(logistic_text.risk_ratio_offer)),
    "figure": with_report(logistic_text.figure),
    "roc": with_decimals(logistic_performance.blocks),
}
_COX = {
    "findings": with_decimals(cox_residuals.findings),
    "figure": with_report(cox_text.figure),
    "survival": with_decimals(cox_survival.blocks),
    "predictions": of_analysis(cox_predictions.blocks),
    "checks": of_analysis(cox_residuals.checks_and_plots),
    "cases": of_analysis(cox_residuals.cases),
}
_COX_TEXT = Narrative(
    cox_text.outcome,
    cox_text.fit,
    cox_text.estimation,
    cox_text.further,
    cox_text.checks,
    cox_text.observed,
    cox_text.checked,
)
_COMPETING = Sections(RATIOS | _COX | {"competing": with_report(cox_competing.table)}, _COX_TEXT)
_ORDINAL = {
    "findings": with_decimals(ordinal_residuals.findings),
    "coefficients": in_turn(RATIOS["coefficients"], of_analysis(ordinal_text.thresholds)),
    "coefficient_details": in_turn(RATIOS["coefficient_details"], of_analysis(ordinal_text.thresholds)),
    "predictions": of_analysis(ordinal_predictions.blocks),
    "checks": of_analysis(ordinal_residuals.checks_and_plots),
    "cases": of_analysis(ordinal_residuals.cases),
}
_CONDITIONAL = {
    "predictions": of_analysis(conditional_text.predictions),
    "cases": of_analysis(conditional_text.cases),
}
_COUNTS = Sections(
    RATIOS | {"checks": of_analysis(counts_text.checks_and_plots)},
    Narrative(counts_text.outcome, counts_text.fit, counts_text.estimation),
)
SECTIONS = {
    LINEAR: Sections(_LINEAR, Narrative(linear_text.outcome, linear_text.fit)),
    LOGISTIC: Sections(
        RATIOS | _LOGISTIC,
        Narrative(
            likelihood_text.outcome,
            logistic_text.fit,
            likelihood_text.estimation,
            checks=logistic_text.checks,
        ),
    ),
    RISK_RATIO: Sections(
        RATIOS, Narrative(likelihood_text.outcome, estimation=logistic_text.risk_ratio_estimation)
    ),
    POISSON: _COUNTS,
    NEGATIVE_BINOMIAL: _COUNTS,
    ORDINAL: Sections(
        RATIOS | _ORDINAL, Narrative(ordinal_text.outcome, ordinal_text.fit, ordinal_text.estimation)
    ),
    CONDITIONAL: Sections(
        RATIOS | _CONDITIONAL, Narrative(conditional_text.outcome, estimation=conditional_text.estimation)
    ),
    COX: Sections(RATIOS | _COX, _COX_TEXT),
    CAUSE_SPECIFIC: _COMPETING,
    FINE_GRAY: _COMPETING,
}


# The parts that cannot be pooled.
_OF_CASES = ("checks", "cases", "roc")


def sections_of(analysis: Analysis) -> Sections:
    return SECTIONS[analysis.fit.family]


def part(key: str) -> Builder:
    """The builder of that part in the subject's family."""

    def build(subject: Subject) -> Iterable[Block]:
        if (analysis := subject.analysis) is None:
            return ()
        own, fit = sections_of(analysis).parts.get(key, _nothing), analysis.fit
        if not (fit.is_pooled and key in _OF_CASES):
            return own(subject)
        first = replace(subject, analysis=replace(analysis, fit=fit.diagnosed))
        return with_note(own(first), first_only_note(fit))

    return build


def has_part(key: str) -> Applies:
    return lambda project, model: key in SECTIONS[model.spec.outcome_in(project.data).family].parts
