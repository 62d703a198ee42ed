"""The checks that were made of a linear model with no finding."""

import math

from regdesk.analysis.findings.causes import FEW_ROWS
from regdesk.analysis.models.linear import LinearModel
from regdesk.document.blocks import Callout
from regdesk.i18n import _
from regdesk.report.model.all_clear import nothing_unusual


def all_clear(fit: LinearModel) -> Callout:
    robust, residuals = fit.robust, not fit.exact and fit.residual_df > 2
    made = {
        _("influential rows"): residuals,
        _("outlying rows"): residuals and not robust,
        _("a curved relation"): residuals and not math.isnan(fit.checks.reset.p),
        _("unequal variance"): residuals and not robust and not math.isnan(fit.checks.breusch_pagan.p),
        _("non-normal residuals"): residuals and not robust,
    }
    said = []
    if fit.exact:
        said.append(_("An exact fit leaves no residuals to check."))
    elif robust:
        said.append(_("Robust errors take the place of the checks of equal variance and normality."))
    if residuals and fit.n < FEW_ROWS:
        said.append(_("With so few rows, only gross faults would show."))
    return nothing_unusual(fit, made, *said)
