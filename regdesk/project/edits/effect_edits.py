"""Edits of what a study asks about its effects. They hold for all the models that stand side by side."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from regdesk.data.cells import parse_number
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.edits.model_edits import (
    add_predictors,
    edit_peers,
    of_queries,
    replace_predictors,
    stated,
    toggled,
)
from regdesk.project.specification import Model, Per, Project, Queries
from regdesk.project.terms import Part, Term, columns_of


def set_exposure(project: Project, model_id: int, exposure: Term | None) -> Project:
    """A model that lacks the term takes its own form of the variable, be that a line, a log or a spline."""

    def edit(model: Model) -> Model:
        alike = [
            term for term in model.spec.predictors if exposure and {*term.columns} == {*exposure.columns}
        ]
        term = next((term for term in alike if exposure and term.same_as(exposure)), next(iter(alike), None))
        subgroups = toggled(model.queries.subgroups, term.columns[0], False) if term else ()
        return replace(
            model,
            spec=replace(model.spec, exposure=term),
            queries=replace(model.queries, subgroups=subgroups),
        )

    return edit_peers(project, model_id, edit)


def ask(project: Project, model_id: int, what: Literal["trend", "means"], name: str, wanted: bool) -> Project:
    def change(queries: Queries) -> Queries:
        if what == "trend":
            return replace(queries, trend=toggled(queries.trend, name, wanted))
        return replace(queries, means=toggled(queries.means, name, wanted))

    return _where_used(project, model_id, name, change)


def set_subgroup(project: Project, model_id: int, by: str, wanted: bool) -> Project:
    exposure = project.model(model_id).spec.exposure
    name = exposure.columns[0] if exposure else ""
    return _where_used(
        project, model_id, name, lambda q: replace(q, subgroups=toggled(q.subgroups, by, wanted))
    )


def set_per(project: Project, model_id: int, name: str, per: Per | None) -> Project:
    return _where_used(project, model_id, name, lambda q: replace(q, per=stated(q.per, name, per)))


def set_curve(project: Project, model_id: int, name: str, knots: int | None) -> Project:
    """Ask for a spline beside the model, which stays as it is. 0 is the usual number of knots."""
    return _where_used(project, model_id, name, lambda q: replace(q, curves=stated(q.curves, name, knots)))


def set_curve_reference(project: Project, model_id: int, name: str, value: float | None) -> Project:
    return _where_used(
        project,
        model_id,
        name,
        lambda q: replace(q, curve_references=stated(q.curve_references, name, value)),
    )


def set_spline(project: Project, model_id: int, name: str, knots: int | None = 0) -> Project:
    return edit_peers(
        project,
        model_id,
        lambda m: (
            use_spline(m, name, knots) if m.id == model_id or name in columns_of(m.spec.predictors) else m
        ),
    )


def set_knots(project: Project, model_id: int, name: str, knots: int | None) -> Project:
    """Change the knots in the models that have a spline of the column. None goes back to the line."""
    return edit_peers(project, model_id, lambda m: use_spline(m, name, knots) if knots_in(m, name) else m)


def knots_in(model: Model, name: str) -> int:
    """The number of knots of the column's spline among the predictors, or 0 if it has none."""
    parts = (part for term in model.spec.predictors for part in term.parts)
    return max((part.knots for part in parts if part.column == name), default=0)


def use_spline(model: Model, name: str, knots: int | None = 0) -> Model:
    """In place of the column's line and powers, also in interactions. None goes back to the straight line."""

    def swapped(term: Term) -> Term:
        parts = (Part(name, p.transform, spline=knots) if p.column == name else p for p in term.parts)
        return Term(tuple(dict.fromkeys(parts)))

    swaps = {term: swapped(term) for term in model.spec.predictors if name in term.columns}
    if not swaps:
        return add_predictors(model, [swapped(Term.of(name))])
    model = replace_predictors(model, {old: new for old, new in swaps.items() if old != new})
    q = model.queries
    return replace(
        model, queries=replace(q, per=stated(q.per, name, None), curves=stated(q.curves, name, None))
    )


def parse_per(text: str) -> Per:
    word = text.strip().casefold()
    if word in ("sd", "iqr"):
        return Per(of="sd" if word == "sd" else "iqr")
    if (number := parse_number(text)) is None or not 1e-100 < number < 1e100:
        message = _("An effect cannot be given per “{text}”. Give a number above zero, sd or iqr.")
        raise InputError(message.format(text=text), field="per")
    return Per(number)


def _where_used(project: Project, model_id: int, name: str, change: Callable[[Queries], Queries]) -> Project:
    def edit(model: Model) -> Model:
        return of_queries(change)(model) if name in columns_of(model.spec.predictors) else model

    return edit_peers(project, model_id, edit)
