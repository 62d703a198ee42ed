"""The buttons of each finding."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from regdesk.analysis.effects.curves import has_room_for_spline
from regdesk.analysis.effects.subgroups import can_group
from regdesk.analysis.findings.facts import (
    BinaryResponse,
    Collinearity,
    CompetingCodes,
    CountResponse,
    Finding,
    IgnoredCensoring,
    InfluentialRows,
    MissingData,
    NotSelected,
    OrdinalResponse,
    RepeatedRows,
    UnusedStrata,
    causes_of,
)
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.violations import (
    Nonlinearity,
    NonNormal,
    NonProportionalHazards,
    NonProportionalOdds,
    NotEstimable,
    Overdispersion,
    Separation,
    UnequalVariance,
    has_exposure,
)
from regdesk.document.action import Action
from regdesk.i18n import _, listed
from regdesk.project.edits.cluster_edits import set_cluster
from regdesk.project.edits.effect_edits import set_spline
from regdesk.project.edits.model_edits import (
    add_term,
    edit_peers,
    of_spec,
    of_survival,
    remove_predictors,
    set_outcome,
    set_response,
    set_survival,
)
from regdesk.project.outcomes import Binary, Count, Ordered, Outcome, Survival
from regdesk.project.specification import Model
from regdesk.project.terms import Term
from regdesk.report.actions import model_action, show_rows
from regdesk.report.findings import separation
from regdesk.report.findings.causes import drop_steps, next_steps
from regdesk.report.imputation.offer import offer

MOST_OFFERED = 4


def actions(finding: Finding, analysis: Analysis) -> Iterator[Action]:
    match finding:
        case BinaryResponse():
            yield outcome_action(_("Use logistic regression"), analysis, Binary())
        case OrdinalResponse():
            yield outcome_action(_("Use ordinal regression"), analysis, Ordered())
        case NonProportionalHazards():
            yield from _stratify(finding, analysis)
        case NonProportionalOdds(levels=levels):
            yield from _dichotomize(levels, analysis)
        case UnusedStrata(rows=rows):
            yield show_rows(rows)
        case IgnoredCensoring(time=time, status=status):
            cox = partial(
                set_survival, time=time, outcome=Survival(status, analysis.fit.design.outcome.events)
            )
            yield _peers_action(_("Fit Cox regression"), analysis, cox)
        case CompetingCodes(levels=levels):
            label = _("Count {levels} as censored").format(levels=listed(levels))
            yield _peers_action(label, analysis, of_survival(censored=levels))
        case CountResponse():
            yield outcome_action(_("Use a count model"), analysis, Count())
        case Overdispersion():
            outcome = Count(analysis.model.spec.roles.get("person_time"))
            yield outcome_action(_("Use negative binomial regression"), analysis, outcome)
        case RepeatedRows(column=name):
            cluster = partial(set_cluster, model_id=analysis.model.id, name=name)
            yield Action(_("Cluster by {name}").format(name=name), cluster)
        case Separation():
            yield from separation.next_steps(finding, analysis)
        case NotEstimable():
            yield from drop_steps((*finding.partners[:2], finding.term), analysis)
        case MissingData(rows=rows, gaps=((name, _count), *_others)):
            yield from offer(analysis)
            yield show_rows(rows)
            terms = [term for term in analysis.model.spec.predictors if name in term.columns]
            if (
                finding.regained
                and not analysis.fit.is_pooled
                and 0 < len(terms) < len(analysis.model.spec.predictors)
            ):
                label = _("Drop {name}, to use {count} more cases").format(name=name, count=finding.regained)
                yield model_action(label, analysis, partial(remove_predictors, terms=terms))
        case NotSelected(term=term):
            yield model_action(_("Force {name} in").format(name=term), analysis, partial(add_term, term=term))
        case InfluentialRows() | Collinearity():
            yield from next_steps(finding, analysis)
        case Nonlinearity(power=Term() as power):
            spline = partial(set_spline, model_id=analysis.model.id, name=power.columns[0])
            if has_room_for_spline(analysis.fit, power.columns[0]):
                yield Action(_("Use a spline of {name}").format(name=power.columns[0]), spline, tab="effects")
            yield model_action(_("Add {name}").format(name=power), analysis, partial(add_term, term=power))
        case UnequalVariance() if finding.robust_possible:
            yield model_action(
                _("Use robust errors"), analysis, of_spec(lambda spec: replace(spec, robust=True))
            )
        case NonNormal() if finding.skewness > 0:
            yield from _log_response(analysis)
        case Nonlinearity():
            yield from _log_response(analysis)
    for cause in causes_of(finding):
        yield from next_steps(cause, analysis)


def _stratify(finding: NonProportionalHazards, analysis: Analysis) -> Iterator[Action]:
    """Buttons to stratify, but not by the exposure, which would lose its ratio, or by what starts late."""
    design, spec = analysis.fit.design, analysis.model.spec
    for term in (change.regressor.term for change in finding.changes[:MOST_OFFERED]):
        name = term.columns[0]
        if (
            term.is_plain
            and can_group(design.data[name])
            and not has_exposure(term, spec)
            and name not in spec.starts
        ):
            edit = of_survival(strata=(*spec.strata, name))
            yield _peers_action(_("Stratify by {name}").format(name=name), analysis, edit)


def _dichotomize(cuts: tuple[str, ...], analysis: Analysis) -> Iterator[Action]:
    """A logistic model at each cut of an ordered outcome, unless there are too many."""
    if len(cuts) > MOST_OFFERED:
        return
    levels = analysis.fit.design.response_column.factor.levels
    for cut in cuts:
        above = levels[levels.index(cut) + 1 :]
        yield outcome_action(_("Logistic: above {level}").format(level=cut), analysis, Binary(above))


def outcome_action(label: str, analysis: Analysis, outcome: Outcome) -> Action:
    return _peers_action(label, analysis, partial(set_outcome, outcome=outcome))


def _peers_action(label: str, analysis: Analysis, edit: Callable[[Model], Model]) -> Action:
    """A button that edits the model and those beside it, so that they stay comparable."""
    return Action(label, partial(edit_peers, model_id=analysis.model.id, edit=edit))


def _log_response(analysis: Analysis) -> Iterator[Action]:
    design = analysis.fit.design
    if not design.response_transform and design.y.min() > 0:
        logged = Term.of(design.response.columns[0], "log")
        yield model_action(
            _("Try {name}").format(name=logged), analysis, partial(set_response, response=logged)
        )
