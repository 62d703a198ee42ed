"""Which checks could be made of a model. Its all-clear and the methods both name them."""

import math
from enum import Enum, auto

from regdesk.analysis.models.cox import CoxModel
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.analysis.models.linear import LinearModel


class Fault(Enum):
    REVERSED_SIGNS = auto()
    COLLINEARITY = auto()
    SEPARATION = auto()
    FEW_EVENTS = auto()
    INFLUENCE = auto()
    OUTLIERS = auto()
    CURVE = auto()
    UNEQUAL_VARIANCE = auto()
    NON_NORMALITY = auto()
    NON_PROPORTIONAL = auto()


def checked_for(fit: FittedModel) -> list[Fault]:
    made = dict.fromkeys((Fault.REVERSED_SIGNS, Fault.COLLINEARITY), len(fit.term_groups) > 1)
    if isinstance(fit, LinearModel) and not fit.exact and fit.residual_df > 2:
        made |= {
            Fault.INFLUENCE: True,
            Fault.OUTLIERS: not fit.robust,
            Fault.CURVE: not math.isnan(fit.checks.reset.p),
            Fault.UNEQUAL_VARIANCE: not fit.robust and not math.isnan(fit.checks.breusch_pagan.p),
            Fault.NON_NORMALITY: not fit.robust,
        }
    elif isinstance(fit, LikelihoodModel) and fit.size:
        made |= dict.fromkeys((Fault.SEPARATION, Fault.FEW_EVENTS, Fault.INFLUENCE), True)
        made[Fault.CURVE] = bool(LikelihoodDiagnostics(fit).curves)
        made[Fault.NON_PROPORTIONAL] = isinstance(fit, CoxModel) and fit.proportional_hazards.df > 0
    return [fault for fault, ran in made.items() if ran]
