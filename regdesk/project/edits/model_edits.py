"""Edits of one model, as pure functions. Each drops the settings that it outdates."""

import math
import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from regdesk.data.cells import parse_number
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.outcomes import Outcome, Survival, roles_by_column
from regdesk.project.specification import (
    Expectation,
    Method,
    Model,
    ModelSpec,
    Project,
    Queries,
    SelectionSpec,
)
from regdesk.project.terms import Term, columns_of
from regdesk.records.criteria import Criterion

K = TypeVar("K")
V = TypeVar("V")
ModelEdit = Callable[[Model], Model]


def edit_model(project: Project, model_id: int, edit: ModelEdit) -> Project:
    """An adopted model lasts only as long as the selection that listed it."""
    old = project.model(model_id)
    new = edit(old)
    if new.spec.before_selection != old.spec.before_selection:
        new = adopt(new, None)
    if new == old:
        return project
    return replace(project, models=tuple(new if m is old else m for m in project.models))


def of_spec(change: Callable[[ModelSpec], ModelSpec]) -> ModelEdit:
    return lambda model: replace(model, spec=change(model.spec))


def of_selection(change: Callable[[SelectionSpec], SelectionSpec]) -> ModelEdit:
    return of_spec(lambda spec: replace(spec, selection=change(spec.selection)))


def of_queries(change: Callable[[Queries], Queries]) -> ModelEdit:
    return lambda model: replace(model, queries=change(model.queries))


def set_response(model: Model, response: Term | None) -> Model:
    """The response's column stops being a predictor, and what was said of another response goes."""
    old, taken = model.spec.response, response.columns if response else ()
    if (old and old.columns != taken) or not set(model.spec.design_columns).isdisjoint(taken):
        model = set_outcome(model, None)
    model = without_columns(model, taken)
    return replace(model, spec=replace(model.spec, response=response))


def set_outcome(model: Model, outcome: Outcome | None) -> Model:
    """State the kind of outcome.

    None leaves it to the data. Its new columns stop being predictors, and what it cannot use goes.
    """
    if outcome:
        model = without_columns(model, roles_by_column(outcome).keys() - model.spec.design_columns)
    spec, queries, settings = model.spec, model.queries, outcome.family.settings if outcome else ()
    queries = replace(
        queries,
        times=queries.times if "times" in settings else (),
        cutoff=queries.cutoff if "cutoff" in settings else None,
    )
    if outcome and "transform" not in settings:
        spec = replace(spec, response=spec.response and Term.of(spec.response.columns[0]))
    if outcome and spec.selection.subset_criterion is Criterion.ADJ_R2 and not outcome.family.least_squares:
        spec = replace(spec, selection=replace(spec.selection, subset_criterion=None))
    return replace(model, spec=replace(spec, outcome=outcome), queries=queries)


def set_survival(model: Model, time: str, outcome: Survival) -> Model:
    """Make it a model of this follow-up time."""
    return set_outcome(set_response(model, Term.of(time)), outcome)


def of_survival(**changes: Any) -> ModelEdit:
    """Change these settings of a survival time."""

    def edit(model: Model) -> Model:
        outcome = model.spec.outcome
        return set_outcome(model, replace(outcome, **changes)) if isinstance(outcome, Survival) else model

    return edit


def edit_peers(project: Project, model_id: int, edit: ModelEdit) -> Project:
    """Edit every model of this one's outcome, so that they stay comparable."""
    for peer in project.peers(project.model(model_id)):
        project = edit_model(project, peer.id, edit)
    return project


def without_columns(model: Model, names: Collection[str]) -> Model:
    return remove_predictors(
        model, [t for t in model.spec.predictors if not set(t.columns).isdisjoint(names)]
    )


def add_predictors(model: Model, terms: Iterable[Term], position: int | None = None) -> Model:
    """With a position, terms that are predictors already move there."""
    old, new = model.spec.predictors, tuple(terms)
    if position is not None:
        old = (*_without(old[:position], set(new)), *new, *_without(old[position:], set(new)))
    known: dict[Hashable, Term] = {}
    for term in (*old, *new):
        known.setdefault(term.identity, term)
    return replace(model, spec=replace(model.spec, predictors=tuple(known.values())))


def add_term(model: Model, term: Term) -> Model:
    """Put a term in the model itself: under a selection, it is forced."""
    model = add_predictors(model, [term])
    return set_forced(model, term, True) if model.spec.selection.selects else model


def remove_predictors(model: Model, terms: Iterable[Term]) -> Model:
    return replace_predictors(model, dict.fromkeys(terms))


def replace_predictors(model: Model, swaps: Mapping[Term, Term | None]) -> Model:
    """A new term keeps the place and the marks of the old, and None removes it."""
    spec, queries = model.spec, model.queries
    if swaps.keys().isdisjoint(spec.predictors):
        return model

    def swapped(terms: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(filter(None, (swaps.get(term, term) for term in terms))))

    selection = replace(spec.selection, forced=swapped(spec.selection.forced))
    exposure = spec.exposure and swaps.get(spec.exposure, spec.exposure)
    spec = replace(spec, predictors=swapped(spec.predictors), selection=selection, exposure=exposure)
    columns = columns_of(spec.predictors)
    queries = replace(
        queries,
        important=swapped(queries.important),
        tests={term: value for term, value in queries.tests.items() if term not in swaps},
        expectations={term: value for term, value in queries.expectations.items() if term not in swaps},
        along=queries.along if queries.along in columns else None,
        held={name: text for name, text in queries.held.items() if name in columns},
        subgroups=queries.subgroups if exposure else (),
        trend=tuple(name for name in queries.trend if name in columns),
        means=tuple(name for name in queries.means if name in columns),
        curves={name: knots for name, knots in queries.curves.items() if name in columns},
        per={name: per for name, per in queries.per.items() if name in columns},
        curve_references={name: x for name, x in queries.curve_references.items() if name in columns},
    )
    return replace(model, spec=spec, queries=queries)


def set_method(model: Model, method: Method) -> Model:
    return of_selection(lambda selection: replace(selection, method=method))(model)


def set_forced(model: Model, term: Term, forced: bool) -> Model:
    return of_selection(lambda old: replace(old, forced=toggled(old.forced, term, forced)))(model)


def set_important(model: Model, term: Term, important: bool) -> Model:
    return of_queries(lambda old: replace(old, important=toggled(old.important, term, important)))(model)


def set_expectation(model: Model, term: Term, expectation: Expectation | None) -> Model:
    expectations = stated(model.queries.expectations, term, expectation)
    return replace(model, queries=replace(model.queries, expectations=expectations))


def set_test(model: Model, term: Term, value: float | None) -> Model:
    return of_queries(lambda old: replace(old, tests=stated(old.tests, term, value)))(model)


def set_held(model: Model, held: Mapping[str, str]) -> Model:
    return replace(model, queries=replace(model.queries, held=held))


def set_points(model: Model, points: Iterable[Mapping[str, str]]) -> Model:
    return replace(model, queries=replace(model.queries, points=tuple(points)))


def adopt(model: Model, terms: tuple[Term, ...] | None) -> Model:
    """Take these terms as the model in place of the selection's winner; None goes back to the winner."""
    return replace(model, spec=replace(model.spec, adopted=terms))


def parse_expectation(text: str) -> Expectation:
    """Read "+", "-" or "LOW..HIGH". One end of the range may be left open."""
    typed = text.strip()
    if typed in ("+", "＋"):
        return Expectation(low=0)
    if typed in ("-", "−", "－"):
        return Expectation(high=0)
    ends = [end.strip() for end in re.split(r"\.\.|[~～]", typed)]
    if len(ends) == 2 and any(ends):
        low = parse_number(ends[0]) if ends[0] else -math.inf
        high = parse_number(ends[1]) if ends[1] else math.inf
        if low is not None and high is not None and low <= high:
            return Expectation(low, high)
    message = _("“{text}” is no expectation. Give +, - or a range from low to high, such as 0.5..1.5.")
    raise InputError(message.format(text=text))


def toggled(terms: tuple[K, ...], term: K, present: bool) -> tuple[K, ...]:
    return tuple(dict.fromkeys((*terms, term))) if present else _without(terms, {term})


def _without(terms: tuple[K, ...], removed: set[K]) -> tuple[K, ...]:
    return tuple(term for term in terms if term not in removed)


def stated(values: Mapping[K, V], term: K, value: V | None) -> dict[K, V]:
    return {key: each for key, each in {**values, term: value}.items() if each is not None}
