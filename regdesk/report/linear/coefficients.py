"""The Coefficients tab: estimates, tests against stated values, unadjusted estimates and collinearity."""

from collections.abc import Iterator, Mapping

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.model_analysis import LinearAnalysis
from regdesk.analysis.models.linear import LinearModel
from regdesk.document.blocks import Block
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _, listed
from regdesk.project.specification import ReportSpec
from regdesk.records.inference import Estimate
from regdesk.report import stats
from regdesk.report.linear.worked import worked_calculation
from regdesk.report.model.cautions import aliasing_notes, inference_notes, intercept_notes
from regdesk.report.model.coefficient_rows import CoefficientRows
from regdesk.report.model.stated_tests import stated_tests
from regdesk.report.stats import Statistic
from regdesk.report.terminology import joint_clause, model_title
from regdesk.report.words import coefficient_names, percent, sentences, statistic

MOST_PROPORTIONS = 12

TOLERANCE = Statistic(
    N_("Tolerance"), Format.STATISTIC, N_("1/VIF: the share of this variable that the others do not explain.")
)
EIGENVALUE = Statistic(
    N_("Eigenvalue"), Format.QUANTITY, N_("Near 0, some combination of the predictors hardly varies.")
)
CONDITION_INDEX = Statistic(
    N_("Condition index"),
    Format.STATISTIC,
    N_("Above 30, the variables with large proportions in this row are nearly dependent."),
)


def blocks(analysis: LinearAnalysis, report: ReportSpec) -> Iterator[Block]:
    yield from stated_tests(analysis)
    yield from coefficient_table(analysis, report)
    yield from _background(analysis)


def details(analysis: LinearAnalysis) -> Iterator[Block]:
    """All but the main table, which a report prints with the model."""
    yield from stated_tests(analysis)
    yield from _background(analysis)


def _background(analysis: LinearAnalysis) -> Iterator[Block]:
    yield from worked_calculation(analysis)
    if len(analysis.fit.term_groups) + len(analysis.passed_over) > 1:
        yield _unadjusted(analysis)
    if len(analysis.fit.terms) > 1:
        yield _inflation(analysis.fit)
        yield _conditioning(analysis.fit)


def coefficient_table(analysis: LinearAnalysis, report: ReportSpec) -> Iterator[Table]:
    """The table for a manuscript."""
    fit = analysis.fit
    if not fit.size + fit.spec.intercept:
        return
    rows, estimates = CoefficientRows(fit, constant=fit.constant), fit.estimates
    level = stats.confidence_interval(fit.level)
    columns = (
        rows.labels,
        stats.B(rows.estimates(estimates)),
        stats.SE(rows.of(estimates, lambda e: e.se)),
        stats.BETA(rows.by_regressor(fit.betas)),
        stats.T(rows.of(estimates, lambda e: e.statistic)),
        stats.P(rows.of(estimates, lambda e: e.p)),
        *stats.limits(rows.of(estimates, lambda e: e.low), rows.of(estimates, lambda e: e.high), level),
    )
    notes = (
        _fit_note(fit, report.decimals),
        rich(_("<i>B</i>, coefficient; <i>SE</i>, standard error; <i>β</i>, standardized coefficient.")),
        *aliasing_notes(fit),
        *inference_notes(analysis),
        *intercept_notes(analysis),
    )
    yield Table(model_title(fit.design), columns, notes, indented=rows.indented)


def _fit_note(fit: LinearModel, decimals: int) -> Text:
    if not fit.terms:
        return rich(_("<i>n</i> = {n}."), n=fit.n)
    return rich(
        _("<i>n</i> = {n}; <i>R</i><sup>2</sup> = {r2}; adjusted <i>R</i><sup>2</sup> = {adj_r2}; {test}."),
        n=fit.n,
        r2=statistic(fit.scores.r2, decimals),
        adj_r2=statistic(fit.scores.adj_r2, decimals),
        test=joint_clause(fit.design, fit.overall, decimals),
    )


def _unadjusted(analysis: LinearAnalysis) -> Table:
    fit = analysis.fit
    rows = CoefficientRows(fit, *analysis.passed_over)
    left_out = {regressor: e for alone in analysis.passed_over for regressor, e in alone.estimates.items()}

    adjusted = {
        regressor: e for regressor, e in fit.estimates.items() if regressor.term not in fit.inseparable
    }

    def side(estimates: Mapping[Regressor, Estimate], group: str) -> tuple[TableColumn, ...]:
        return (
            stats.B(rows.estimates(estimates), group),
            *stats.limits(rows.of(estimates, lambda e: e.low), rows.of(estimates, lambda e: e.high), group),
            stats.P(rows.of(estimates, lambda e: e.p), group),
        )

    note = _(
        "Unadjusted: each variable by itself, with its powers and interactions if it has any. Adjusted: all"
        " together. Both use the same {n} cases. The limits are those of the {level} confidence interval."
    ).format(n=fit.n, level=percent(fit.level))
    not_selected = _("A variable with no adjusted estimate was not selected.")
    return Table(
        _("Unadjusted and adjusted estimates"),
        (
            rows.labels,
            *side({**analysis.unadjusted, **left_out}, _("Unadjusted")),
            *side(adjusted, _("Adjusted")),
        ),
        (sentences(note, not_selected if left_out else ""), *aliasing_notes(fit), *inference_notes(analysis)),
        indented=rows.indented,
    )


def _inflation(fit: LinearModel) -> Table:
    sizes = [len(positions) for positions in fit.terms.values()]
    columns = (
        stats.VARIABLE(map(str, fit.terms)),
        stats.DF(sizes),
        TOLERANCE(1 / vif for vif in fit.vifs.values()),
        stats.VIF(fit.vifs.values()),
    )
    notes = [_("A term with several coefficients has the generalised VIF.")] * (max(sizes) > 1)
    notes += [_("With no constant, VIFs are uncentred.")] * (not fit.spec.intercept)
    return Table(_("Collinearity"), columns, tuple(notes))


def _conditioning(fit: LinearModel) -> Table:
    found = fit.condition_indices
    names = coefficient_names(fit)
    columns = [
        TableColumn(_("Dimension"), range(1, len(names) + 1), Format.COUNT),
        EIGENVALUE(found.eigenvalues),
        CONDITION_INDEX(found.indices),
    ]
    if len(names) <= MOST_PROPORTIONS:
        group = _("Variance proportions")
        columns += [
            TableColumn(name, found.proportions[:, j], Format.STATISTIC, group)
            for j, name in enumerate(names)
        ]
    else:
        involved = [[names[j] for j in (row > 0.5).nonzero()[0]] for row in found.proportions]
        columns.append(TableColumn(_("Variance proportion above 0.5"), [listed(each) for each in involved]))
    note = _("From uncentred columns of unit length, as in SPSS.")
    return Table(_("Condition indices"), tuple(columns), (note,))
