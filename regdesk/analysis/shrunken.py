"""Predicting by the lasso's own coefficients, in place of those of its refit."""

import numpy as np

from regdesk.analysis.design.linear_predictor import LinearPredictor
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.selection import Selection
from regdesk.errors import InputError
from regdesk.i18n import _


def shrunken_of(selection: Selection | None, fit: FittedModel) -> LinearPredictor | None:
    """The lasso's coefficients, if the user asks for them. Raises InputError if they cannot serve."""
    if selection is None or not selection.shrinks or fit.why_no_predictions:
        return None
    found = LinearPredictor(*selection.shrunken())
    if set(found.design.terms) != set(fit.design.terms):
        message = _(
            "The shrunken coefficients belong to the lasso’s own model, but another was adopted. Go back to"
            " the lasso’s, or predict by the ordinary refit."
        )
    elif not np.array_equal(found.design.rows, fit.design.rows):
        message = _(
            "The shrunken coefficients belong to the rows of the selection, but the model was refitted on"
            " more. Use the selection’s rows, or predict by the ordinary refit."
        )
    else:
        return found
    raise InputError(message, field="shrunk")
