"""From the options about the outcome and the design to a model with no predictors yet."""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from typing import Any

from regdesk.cli.pairs import pairs
from regdesk.data.dataset import Dataset
from regdesk.data.names import find_column
from regdesk.errors import InputError
from regdesk.i18n import _, alternatives
from regdesk.project import outcomes
from regdesk.project.families import Family
from regdesk.project.outcomes import MODELS, Outcome
from regdesk.project.specification import Model, ModelSpec, Queries
from regdesk.project.terms import Term, parse_term
from regdesk.records.criteria import AicForm
from regdesk.records.rules import Ties


def bare_model(data: Dataset, given: Namespace) -> ModelSpec:
    """The model with no predictors yet. An option of another family is refused."""
    column = partial(find_column, names=data.by_name)
    settings = _follow_up(data, given) | {
        "person_time": given.person_time and column(given.person_time),
        "matched": given.matched and column(given.matched),
        "ties": given.ties and Ties(given.ties),
    }
    spec = replace(
        _spec(data, given, outcomes.stated(given.model, **settings)),
        weights=given.weights and column(given.weights),
        intercept=not given.no_intercept,
        robust=given.robust,
    )
    _require_own_options(spec.outcome_in(data).family, settings, given)
    return spec


def _require_own_options(family: Family, settings: dict[str, Any], given: Namespace) -> None:
    stated = settings | {"times": given.times, "cutoff": given.cutoff is not None}
    stated |= {"aic_form": given.aic == AicForm.TEXTBOOK}
    options = {"events": "--event", "aic_form": "--aic textbook"}
    for setting in (name for name, value in stated.items() if value and name not in family.settings):
        owners = [name for name, (outcome, _label) in MODELS.items() if setting in outcome.family.settings]
        option = options.get(setting, "--" + setting.replace("_", "-"))
        message = _("{option} is for --model {owner}, and this model is {family}.")
        raise InputError(message.format(option=option, owner=alternatives(owners), family=family.name))


def curves(data: Dataset, given: Namespace) -> Model:
    groups = (Term.of(find_column(given.by, data.by_name)),) if given.by else ()
    spec = _spec(data, given, outcomes.stated("cox", **_follow_up(data, given)))
    return Model(replace(spec, predictors=groups), Queries(times=tuple(dict.fromkeys(given.times))))


def markers(data: Dataset, given: Namespace) -> Model:
    response, *predictors = (Term.of(find_column(name, data.by_name)) for name in (given.y, *given.x))
    spec = ModelSpec(
        response,
        tuple(dict.fromkeys(predictors)),
        outcome=outcomes.Binary(tuple(given.event)),
        cluster=given.cluster and find_column(given.cluster, data.by_name),
        independent=given.independent,
    )
    return Model(spec)


def _spec(data: Dataset, given: Namespace, outcome: Outcome | None) -> ModelSpec:
    if min(given.times, default=0) < 0:
        raise InputError(_("Times must be zero or more."))
    return ModelSpec(
        parse_term(given.y, data.by_name),
        outcome=outcome,
        cluster=given.cluster and find_column(given.cluster, data.by_name),
        independent=given.independent,
        baseline=tuple(find_column(name, data.by_name) for name in given.baseline),
    )


def _follow_up(data: Dataset, given: Namespace) -> dict[str, Any]:
    column = partial(find_column, names=data.by_name)
    return {
        "status": given.status and column(given.status),
        "entry": given.entry and column(given.entry),
        "subject": given.subject and column(given.subject),
        "events": tuple(given.event),
        "censored": tuple(given.censored),
        "no_entry": given.no_entry,
        "strata": tuple(dict.fromkeys(map(column, given.strata))),
        "starts": tuple((name, column(time)) for name, time in pairs(given.starts, column).items()),
    }
