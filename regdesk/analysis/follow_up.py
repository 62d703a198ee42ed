"""How long the cases of a Cox model were followed."""

from regdesk.analysis.models.cox import CoxModel
from regdesk.engine.likelihood.survival import kaplan_meier


def median_follow_up(fit: CoxModel) -> float:
    """By the reverse Kaplan–Meier method, with censoring as the event. NaN if it is not reached."""
    return kaplan_meier(fit.design.y, ~fit.event, fit.level).median
