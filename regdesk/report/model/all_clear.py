"""What may be said of a model with no finding: what was checked, and what was not."""

from collections.abc import Mapping

from regdesk.analysis.models.interface import FittedModel
from regdesk.document.blocks import Callout, Tone
from regdesk.i18n import _, listed
from regdesk.report.words import sentences


def nothing_unusual(fit: FittedModel, made: Mapping[str, bool], *remarks: str) -> Callout:
    """`made` says of each of the family's own checks whether it could be made."""
    several = len(fit.term_groups) > 1
    made = {_("reversed signs"): several, _("collinearity"): several, **made}
    checks = listed(name for name, ran in made.items() if ran)
    checked = _("Checked, with no serious sign of any: {checks}.").format(checks=checks) if checks else ""
    title = _("Nothing unusual")
    limits = _("No check can show whether the rows are independent, or whether a confounder was left out.")
    if name := fit.spec.cluster:
        title = _("Repeated measures allowed for")
        limits = _(
            "No check can show whether the clusters of {name} are independent of each other, or whether a"
            " confounder was left out."
        ).format(name=name)
    return Callout(Tone.GOOD, title, (sentences(checked, *remarks, limits),))
