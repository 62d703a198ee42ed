"""Why a model cannot be fitted, in the user's words."""

from collections.abc import Iterator
from contextlib import contextmanager

from regdesk.analysis.design.building import Design
from regdesk.engine.likelihood.newton import NotConverged
from regdesk.errors import InputError
from regdesk.i18n import _


@contextmanager
def converging() -> Iterator[None]:
    """Tell the user why, if an iterative fit fails."""
    try:
        yield
    except NotConverged:
        message = _(
            "The fit does not converge. This happens with too few events for the predictors, or with one"
            " enormous value. Use fewer predictors, merge rare levels, or check the extreme values."
        )
        raise InputError(message, field="predictors") from None


def too_few_rows(design: Design) -> InputError:
    message = _(
        "There are too few rows: {count} coefficients need at least {needed} complete rows, and the"
        " data have {rows}. Use fewer predictors, or add rows."
    )
    wanted = design.coding.width + design.spec.intercept
    return InputError(
        message.format(count=wanted, needed=wanted + 1, rows=len(design.rows)), field="predictors"
    )


def may_fit(design: Design) -> bool:
    """Whether the design is worth fitting.

    With more coefficients than rows, only aliasing could save a model. A small one is given the chance.
    """
    return design.coding.width + design.spec.intercept < max(len(design.rows), 50)


def require_confidence(level: float) -> None:
    if not 0 < level < 1:
        message = _("The confidence level must lie between 0 and 1, such as 0.95, not {level}.")
        raise InputError(message.format(level=f"{level:g}"), field="level")


def require_cutoff(cutoff: float | None) -> None:
    if cutoff is not None and not 0 < cutoff < 1:
        raise InputError(_("The cut-off is a risk between 0 and 1, such as 0.3."), field="cutoff")
