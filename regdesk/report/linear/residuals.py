"""The Residuals tab: the assumption checks, the plots, and each row's residuals and influence."""

import math
from collections.abc import Iterator
from dataclasses import replace

from regdesk.analysis.model_analysis import LinearAnalysis
from regdesk.analysis.models.linear import LinearModel
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.figure import Figure
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _
from regdesk.records.inference import SHAPIRO_MAX_ROWS
from regdesk.report import stats
from regdesk.report.linear import residual_plots
from regdesk.report.model.cases import COOK, MOST_PLOTS, CaseTables
from regdesk.report.model.clusters import uncorrected_notes
from regdesk.report.stats import Statistic
from regdesk.report.styling import figure_key
from regdesk.report.thinning import FEW_POINTS, MANY_POINTS, thinning_note
from regdesk.report.words import first_only, sentences

OBSERVED = Statistic(N_("Observed"), Format.QUANTITY)
FITTED = Statistic(N_("Fitted"), Format.QUANTITY, N_("The response that the model gives for this row."))
RESIDUAL = Statistic(N_("Residual"), Format.QUANTITY, N_("Observed less fitted."))
STANDARDIZED = Statistic(N_("Standardized"), Format.STATISTIC, N_("The residual over the residual SD."))
STUDENTIZED = Statistic(
    N_("Studentized"), Format.STATISTIC, N_("The residual over its own standard error. Beyond ±3 is rare.")
)
DELETED = Statistic(
    N_("Studentized deleted"),
    Format.STATISTIC,
    N_("The studentized residual, with the SD estimated without this row."),
)
LEVERAGE = Statistic(
    N_("Leverage"), Format.QUANTITY, N_("How unusual this row's predictors are, from 0 to 1.")
)
PRESS_RESIDUAL = Statistic(
    N_("PRESS residual"),
    Format.QUANTITY,
    N_("The error in predicting this row from all the others: the deleted residual of SPSS."),
)


def checks_and_plots(analysis: LinearAnalysis) -> Iterator[Block]:
    fit = analysis.fit
    if fit.exact:
        yield Paragraph(_("The model fits exactly, so there are no residuals to check."))
        return
    yield _overview(fit)
    yield _checks(fit)
    yield distribution(fit)
    if names := list(fit.design.values):
        plots = [residual_plots.against_predictor(fit, name, FEW_POINTS) for name in names[:MOST_PLOTS]]
        note = sentences(first_only(MOST_PLOTS, len(names)), thinning_note(fit.n, FEW_POINTS))
        yield Figure(
            _("Residuals against each predictor"),
            tuple(plots),
            min(len(plots), 3),
            note,
            key=figure_key(fit.design, "residuals by predictor", *names[:MOST_PLOTS]),
        )
    if len(regressors := list(fit.positions)) > 1:
        plots = residual_plots.added_variables(fit, regressors[:MOST_PLOTS], FEW_POINTS)
        meaning = _(
            "Both axes are cleared of the other predictors, so each slope is that variable's coefficient."
        )
        note = sentences(meaning, first_only(MOST_PLOTS, len(regressors)), thinning_note(fit.n, FEW_POINTS))
        yield Figure(
            _("Added-variable plots"),
            tuple(plots),
            min(len(plots), 3),
            note,
            key=figure_key(fit.design, "added variables", *fit.design.values),
        )


def cases(analysis: LinearAnalysis) -> Iterator[Table]:
    fit, found = analysis.fit, analysis.fit.cases
    measures = (
        (FITTED, found.fitted),
        (RESIDUAL, found.residual),
        (STANDARDIZED, found.standardized),
        (STUDENTIZED, found.studentized),
        (DELETED, found.externally_studentized),
        (PRESS_RESIDUAL, found.residual / found.one_minus_h),
        (LEVERAGE, found.leverage),
        (COOK, found.cooks_d),
    )
    names = _(
        "The two studentized residuals are SRESID and SDRESID in SPSS, and rstandard and rstudent in R."
    )
    uncentred = rich(_("Leverage is uncentred: SPSS prints it less 1/<i>n</i>."))
    tables = CaseTables(fit, found.cooks_d)
    yield tables.measures([(OBSERVED, fit.design.y)], measures, names, uncentred)
    if fit.positions and not fit.exact:
        yield tables.dfbetas(fit.dfbetas)


def distribution(fit: LinearModel) -> Figure:
    plots = (
        replace(residual_plots.histogram(fit), title=_("Histogram")),
        replace(residual_plots.normal_probabilities(fit, MANY_POINTS), title=_("Normal P-P plot")),
    )
    note = _("Normal residuals follow the curve of the histogram, and the diagonal of the P-P plot.")
    return Figure(
        _("Distribution of the standardized residuals"),
        plots,
        2,
        note,
        key=figure_key(fit.design, "residual distribution"),
    )


def _overview(fit: LinearModel) -> Figure:
    kinds = (
        (residual_plots.against_fitted, _("Residuals against fitted values")),
        (residual_plots.normal_quantiles, _("Normal Q-Q plot")),
        (residual_plots.scale_location, _("Scale and location")),
        (residual_plots.leverage, _("Leverage and influence")),
    )
    reading = _(
        "Sound residuals scatter evenly about zero, with flat smooths. Dashed curves, if in range, mark"
        " Cook's distances of 0.5 and 1."
    )
    plots = tuple(replace(plot(fit, MANY_POINTS), title=title) for plot, title in kinds)
    return Figure(
        _("Residual plots"),
        plots,
        2,
        sentences(reading, thinning_note(fit.n, MANY_POINTS)),
        key=figure_key(fit.design, "residuals"),
    )


def _checks(fit: LinearModel) -> Table:
    found = fit.checks
    tested = found.shapiro_wilk, found.breusch_pagan, found.reset
    tests = (
        _("Shapiro–Wilk <i>W</i>"),
        _("Breusch–Pagan <i>χ</i><sup>2</sup>"),
        _("RESET <i>F</i>"),
        _("Durbin–Watson <i>d</i>"),
    )
    columns = (
        TableColumn(
            _("Assumption"), [_("Normality"), _("Equal variance"), _("Linearity"), _("Independence")]
        ),
        TableColumn(_("Test"), [rich(test) for test in tests]),
        TableColumn(
            _("Statistic"),
            [check.statistic for check in (*tested, found.durbin_watson)],
            Format.STATISTIC,
            help=_("The value of the test named beside it. Judge it by its P, where there is one."),
        ),
        stats.DF([*(check.df or None for check in tested), None]),
        stats.P([*(check.p for check in tested), None]),
    )
    note = _(
        "A small <i>P</i> speaks against the assumption. Breusch–Pagan is in Koenker's form, and RESET adds"
        " the squared and cubed fitted values. Durbin–Watson means something only for rows in time order; it"
        " is near 2 for independent errors."
    )
    notes: list[Text] = [rich(note)]
    if fit.n > SHAPIRO_MAX_ROWS:
        limit = _("Shapiro–Wilk is not defined beyond {most} rows: judge by the Q-Q plot.")
        notes.append(limit.format(most=SHAPIRO_MAX_ROWS))
    notes += uncorrected_notes(fit.design)
    if math.isnan(found.durbin_watson.statistic):
        notes.append(_("Durbin–Watson is not given for clusters, or for rows that stand for several cases."))
    return Table(_("Assumption checks"), columns, tuple(notes))
