"""What may be said of a model with no finding: what was checked, and what was not."""

from regdesk.analysis.design.clusters import units_of
from regdesk.analysis.models.families import diagnostics_of
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.violations import Fault
from regdesk.document.blocks import Callout, Tone
from regdesk.i18n import N_, _
from regdesk.report.lists import Items, enumeration
from regdesk.report.words import sentences

_FAULTS = {
    Fault.REVERSED_SIGNS: N_("reversed signs"),
    Fault.COLLINEARITY: N_("collinearity"),
    Fault.SEPARATION: N_("separation"),
    Fault.FEW_EVENTS: N_("too few events"),
    Fault.INFLUENCE: N_("influential rows"),
    Fault.OUTLIERS: N_("outlying rows"),
    Fault.CURVE: N_("a curved relation"),
    Fault.UNEQUAL_VARIANCE: N_("unequal variance"),
    Fault.NON_NORMALITY: N_("non-normal residuals"),
    Fault.NON_PROPORTIONAL: N_("non-proportional hazards"),
    Fault.NON_PROPORTIONAL_ODDS: N_("non-proportional odds"),
    Fault.OVERDISPERSION: N_("overdispersion"),
}


def checked_for(fit: FittedModel) -> list[Fault]:
    """The checks that could be made. The all-clear and the methods both name them."""
    several = [Fault.REVERSED_SIGNS, Fault.COLLINEARITY] if len(fit.term_groups) > 1 else []
    return [*several, *diagnostics_of(fit).checked]


def nothing_unusual(fit: FittedModel, *remarks: str) -> Callout:
    checks = str(enumeration([_(_FAULTS[fault]) for fault in checked_for(fit)], Items.ALTERNATIVES))
    checked = _("The checks found no serious sign of {checks}.").format(checks=checks) if checks else ""
    title = _("Nothing unusual")
    limits = _("No check can show whether the rows are independent, or whether a confounder was left out.")
    if units_of(fit.design) is not None:
        limits = _("No check can show whether a confounder was left out.")
    if name := fit.spec.cluster:
        title = _("Repeated measures allowed for")
        limits = _(
            "No check can show whether the clusters of {name} are independent of each other, or whether a"
            " confounder was left out."
        ).format(name=name)
    return Callout(Tone.GOOD, title, (sentences(checked, *remarks, limits),))
