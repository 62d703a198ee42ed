"""The names of the selection methods and criteria, and what each method is for."""

from regdesk.analysis.selection import Selection
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _
from regdesk.project.specification import Method
from regdesk.records.criteria import Criterion
from regdesk.records.rules import StepCriterion
from regdesk.records.selection import Underway
from regdesk.report.selection import lasso
from regdesk.report.selection.screening import p_limit
from regdesk.report.terminology import terminology

NAMES = {
    Method.ENTER: N_("Univariable screening"),
    Method.FORWARD: N_("Forward selection"),
    Method.BACKWARD: N_("Backward elimination"),
    Method.STEPWISE: N_("Stepwise selection"),
    Method.SUBSETS: N_("Best subsets"),
    Method.LASSO: N_("Lasso"),
}
PURPOSES = {
    Method.ENTER: N_(
        "It is simple, and common in journals. It can drop a confounder, or a term whose effect shows only"
        " after adjustment, so force in what is known to matter."
    ),
    Method.LASSO: N_(
        "For prediction: it shrinks weak terms to nothing, and copes with more candidates than rows. Of"
        " correlated terms it may keep any one."
    ),
    Method.FORWARD: N_(
        "For explanation: it judges each term as it enters. It may keep a term that later entries made"
        " redundant."
    ),
    Method.BACKWARD: N_(
        "For explanation: it judges each term beside all the others. It needs enough rows for the full model."
    ),
    Method.STEPWISE: N_(
        "For explanation: it checks every term again after each entry. It may still miss the best set."
    ),
    Method.SUBSETS: N_(
        "For prediction: it judges the set as a whole. Its terms need not each be significant, and small"
        " samples repeat poorly."
    ),
}
_CRITERIA = {
    Criterion.ADJ_R2: N_("the highest adjusted <i>R</i><sup>2</sup>"),
    Criterion.CP: N_("the lowest <i>C</i><sub><i>p</i></sub>"),
    Criterion.AIC: N_("the lowest AIC"),
    Criterion.BIC: N_("the lowest BIC"),
}


def winning(criterion: Criterion) -> Text:
    return rich(_(_CRITERIA[criterion]))


def rule(selection: Selection, method: Method) -> Text:
    """The sentence that says how this method chose."""
    spec = selection.spec
    if method is Method.ENTER:
        return _("Those that passed were entered together.")
    if method is Method.LASSO:
        return lasso.rule(selection)
    if method is Method.SUBSETS:
        message = _("Best-subset regression chose the model with {criterion}.")
        return rich(message, criterion=winning(selection.criterion))
    if spec.step_criterion is not StepCriterion.P:
        messages = {
            Method.FORWARD: _(
                "Forward selection added, at each step, the term that lowered {criterion} most."
            ),
            Method.BACKWARD: _(
                "Backward elimination removed, at each step, the term that lowered {criterion} most."
            ),
            Method.STEPWISE: _(
                "Stepwise selection made, at each step, the move that lowered {criterion} most."
            ),
        }
        return messages[method].format(criterion=spec.step_criterion.upper())
    messages = {
        Method.FORWARD: _("Forward selection entered terms at <i>P</i> < {enter}, by {tests}."),
        Method.BACKWARD: _("Backward elimination removed terms at <i>P</i> > {remove}, by {tests}."),
        Method.STEPWISE: _(
            "Stepwise selection entered terms at <i>P</i> < {enter} and removed them at"
            " <i>P</i> > {remove}, by {tests}."
        ),
    }
    tests = rich(_("pooled Wald tests") if selection.imputations else _(terminology(selection.design).tests))
    return rich(messages[method], tests=tests, enter=p_limit(spec.enter), remove=p_limit(spec.remove))


def underway(reached: Underway) -> str:
    messages = {
        "screening": _("Screening the candidates…"),
        "compiling": _("Preparing the lasso, which is slow only the first time…"),
        "lasso": _("Fitting the lasso…"),
    }
    return messages[reached.stage]
