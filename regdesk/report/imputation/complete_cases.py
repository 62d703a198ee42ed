"""The complete-case estimates beside the pooled ones, and where they disagree."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analysis.conclusions import Change
from regdesk.analysis.imputation.complete_cases import Disagreement, comparable_estimates, disagreements
from regdesk.analysis.imputation.gaps import gaps_of
from regdesk.analysis.model_analysis import Analysis
from regdesk.document.table import Format, Table
from regdesk.document.text import Text, rich
from regdesk.errors import InputError
from regdesk.i18n import N_, _
from regdesk.project.reports import ReportSpec
from regdesk.records.inference import Estimate, JointTest
from regdesk.report import names
from regdesk.report.lists import Items, enumeration
from regdesk.report.model import estimate_columns, phrases
from regdesk.report.model.coefficient_rows import (
    Amounts,
    CoefficientRows,
    of_each,
    overall_p,
    whole_term_notes,
)
from regdesk.report.stats import Statistic
from regdesk.report.terminology import effect_key, terminology
from regdesk.report.words import (
    estimate_texts,
    p_clause,
    ratio_texts,
    sentences,
)

MOST_TOLD = 6
FMI = Statistic(
    "FMI",
    Format.SHARE,
    N_("The fraction of missing information: the share of the estimate's variance that is due to the gaps."),
)
_CHANGES = {
    Change.REVERSED: N_(
        "the association with {name} was in the opposite direction ({complete}, against {pooled} after"
        " imputation)"
    ),
    Change.LOST: N_(
        "the association with {name} was not significant ({complete}, against {pooled} after imputation)"
    ),
    Change.GAINED: N_(
        "the association with {name} was significant ({complete}, against {pooled} after imputation)"
    ),
    Change.WEAKER: N_(
        "the association with {name} was weaker ({complete}, against {pooled} after imputation)"
    ),
    Change.STRONGER: N_(
        "the association with {name} was stronger ({complete}, against {pooled} after imputation)"
    ),
}


def table(analysis: Analysis, report: ReportSpec) -> Iterator[Table]:
    """Both fits side by side, if the model has imputed values and can be fitted to the complete cases."""
    fit = analysis.fit
    if not (fit.is_pooled and gaps_of(fit)):
        return
    try:
        complete = analysis.complete_cases.fit
        estimates = {r: e for term in fit.terms for r, e in comparable_estimates(fit, complete, term).items()}
        tests = overall_p(complete)
        differing = {(each.term, each.regressor) for each in disagreements(fit, complete)}
    except InputError:
        return
    rows, compact = CoefficientRows(Amounts.of(analysis), fit), replace(report, compact=True)
    own, other = estimate_columns.adjusted_cells(fit, rows), rows.cells(estimates, fit.terms)
    # A level that the complete cases lack is not redundant.
    other = [
        _("Not estimable") if row.regressor and row.regressor not in estimates else cell
        for row, cell in zip(rows.rows, other, strict=True)
    ]
    imputed = rich(_("Imputed (<i>n</i> = {n})"), n=fit.n)
    columns = (
        rows.labels,
        *estimate_columns.side(fit, own, rows.p_values(own, overall_p(fit)), compact, imputed),
        FMI(of_each(own, lambda e: e.fmi), imputed),
        *estimate_columns.side(
            fit,
            other,
            rows.p_values(other, tests),
            compact,
            rich(_("Complete cases (<i>n</i> = {n})"), n=complete.n),
        ),
    )
    marked = [
        i
        for i, row in enumerate(rows.rows)
        if (row.term, row.regressor) in differing and (row.regressor or row.is_whole)
    ]
    reading = sentences(
        effect_key(fit.design) if fit.family.is_ratio else "",
        _("FMI, fraction of missing information."),
        _("A variable is in bold where the two differ in significance, direction or size.") if marked else "",
        _("Both have the terms that were selected from the imputed data.") if analysis.selection else "",
        *whole_term_notes(fit, rows.rows, overall_p(fit)),
    )
    notes = [reading, _("Results are pooled over {m} imputations by Rubin's rules.").format(m=len(fit.fits))]
    if complete.firth:
        notes.append(_("The complete cases were fitted by Firth's method, because of separation."))
    title = _("Multiple imputation and complete-case analysis")
    yield Table(title, columns, tuple(notes), frozenset((i, 0) for i in marked), rows.indented)


def verdict(analysis: Analysis, decimals: int, cited: Text = "") -> Text:
    """Whether the complete cases agree: about the exposure if there is one, or else about every term."""
    fit, exposure = analysis.fit, analysis.model.spec.exposure
    if not gaps_of(fit):
        return _(
            "The variables of this model had no missing values, so its estimates rest on none that were"
            " imputed."
        )
    try:
        complete = analysis.complete_cases.fit
        told = [term for term in fit.terms if not exposure or set(exposure.columns) & set(term.columns)]
        found = [each for each in disagreements(fit, complete) if each.term in told]
    except InputError as error:
        return _("The model could not be fitted to the complete cases alone. {cause}").format(cause=error)
    cases = phrases.cases(fit.design, complete.n)
    if found:
        ranked = sorted(found, key=lambda each: each.change)
        clauses = enumeration(
            [_clause(analysis, each, decimals) for each in ranked[:MOST_TOLD]], Items.CLAUSES
        )
        message = _("In the {cases} complete in the model's variables, {changes}")
        rest = names.terms(fit.design.data, dict.fromkeys(each.term for each in ranked[MOST_TOLD:]), most=10)
        said = phrases.citing(rich(message, cases=cases, changes=clauses), cited)
        said = sentences(said, _("The results differed also for {names}.").format(names=rest) if rest else "")
    elif exposure:
        message = _("The {cases} complete in the model's variables led to the same conclusion about {name}")
        said = phrases.citing(
            message.format(cases=cases, name=names.term_noun(fit.design.data, exposure)), cited
        )
    else:
        said = phrases.citing(
            _("The {cases} complete in the model's variables led to the same conclusions").format(
                cases=cases
            ),
            cited,
        )
    if lost := [term for term in told if term not in complete.terms or not complete.test_of(term).p >= 0]:
        message = _("The complete cases gave no test of {names}.")
        unknown = message.format(names=names.terms(fit.design.data, lost, most=10))
        return unknown if lost == told else sentences(said, unknown)
    return said


def _clause(analysis: Analysis, found: Disagreement, decimals: int) -> Text:
    design, amounts, regressor = analysis.fit.design, Amounts.of(analysis), found.regressor

    def figures(result: Estimate | JointTest) -> Text:
        p = p_clause(result.p, decimals)
        if not (regressor and isinstance(result, Estimate)):
            return rich(_("overall {p}"), p=p)
        e = amounts.scaled(regressor, result)
        value = (ratio_texts if design.family.is_ratio else estimate_texts)(e, decimals)[0]
        return rich(
            _("{symbol}\u00a0=\u00a0{value}, {p}"), symbol=terminology(design).effect.name, value=value, p=p
        )

    name = (
        names.coefficient_noun(design, regressor) if regressor else names.term_noun(design.data, found.term)
    )
    return rich(
        _(_CHANGES[found.change]), name=name, complete=figures(found.complete), pooled=figures(found.pooled)
    )
