"""The checks that were made of a linear model with no finding."""

from regdesk.analysis.findings.causes import FEW_ROWS
from regdesk.analysis.models.linear import LinearModel
from regdesk.document.blocks import Callout
from regdesk.i18n import _
from regdesk.report.model.all_clear import nothing_unusual


def all_clear(fit: LinearModel) -> Callout:
    robust, residuals = fit.diagnosed.has_wald_tests, not fit.exact and fit.residual_df > 2
    said = []
    if fit.exact:
        said.append(_("An exact fit leaves no residuals to check."))
    elif robust:
        said.append(_("Robust errors take the place of the checks of equal variance and normality."))
    if residuals and fit.n < FEW_ROWS:
        said.append(_("With so few rows, only gross faults would show."))
    return nothing_unusual(fit, *said)
