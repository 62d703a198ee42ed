"""Keeping the models true when a column that they refer to is renamed, recoded or deleted."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

from regdesk.data.computed import with_formula
from regdesk.data.dataset import Column, Dataset
from regdesk.data.formulas import rewriting
from regdesk.data.formulas.syntax import columns_in
from regdesk.data.outcomes import is_censoring, plain_event
from regdesk.data.relabelling import Relabelling
from regdesk.project import outcomes
from regdesk.project.outcomes import Binary, Survival, with_events
from regdesk.project.specification import Model, ModelSpec, Project, Queries, SelectionSpec, Validation
from regdesk.project.terms import Part, Term
from regdesk.records.figures import FigureSettings

K = TypeVar("K")
V = TypeVar("V")
# Each gives what a column or a term becomes, or None if it goes.
Rename = Callable[[str], str | None]
Rewrite = Callable[[Term], Term | None]


def renamed(project: Project, rename: Rename) -> Project:
    def rewrite(term: Term) -> Term | None:
        parts = [replace(part, column=name) for part in term.parts if (name := rename(part.column))]
        return Term(tuple(parts)) if len(parts) == len(term.parts) else None

    return mapped(project, rewrite, rename)


def mapped(project: Project, rewrite: Rewrite, rename: Rename) -> Project:
    """The one walk over every term and column name that a project holds besides its data."""
    project = project.with_each_model(
        lambda m: replace(
            m, spec=_spec(m.spec, rewrite, rename), queries=_queries(m.queries, rewrite, rename)
        )
    )
    markers = project.markers
    return replace(
        project,
        report=replace(
            project.report,
            shown_terms=_terms(project.report.shown_terms, rewrite),
            figures=tuple(_figures(project.report.figures, rename)),
        ),
        rules=_rules(project.rules, rename),
        table=project.table.renamed(rename),
        curves=project.curves if project.curves and project.curves.spec.response else None,
        markers=markers if markers and markers.spec.response and markers.spec.predictors else None,
        validation=project.validation and _validation(project.validation, rename),
        imputed=project.imputed and rename(project.imputed),
    )


def formulas_renamed(data: Dataset, rename: Rename) -> Dataset:
    """A column whose formula needs one that goes keeps its values, as if they had been typed."""
    return _with_formulas(data, lambda formula: rewriting.renamed(formula, rename) or "")


def levels_renamed(project: Project, name: str, relabel: Rename) -> Project:
    """Whatever names a level of the column follows it to its new name."""

    def rewrite(formula: str) -> str:
        return rewriting.relabelled(formula, name, relabel)

    project = project.with_each_model(partial(_relabelled, name=name, relabel=relabel))
    return _with_rules(replace(project, data=_with_formulas(project.data, rewrite)), rewrite)


def labels_changed(project: Project, old: Column, new: Column) -> Project:
    """The project, which holds the `new` column, with all that named or passed on the old one's levels."""
    if old.name in named_by_formulas(project):
        relabelling = Relabelling(replace(project, data=project.data.with_column(old)).data, new)
        project = _with_rules(replace(project, data=relabelling.data), relabelling.formula)
    else:
        relabelling = Relabelling(Dataset((replace(old, formula=""),)), replace(new, formula=""))
    for name, names in relabelling.names.items():
        kept = partial(
            _with_event_kept, old=relabelling.before[name], new=relabelling.data[name], names=names
        )
        relabelled = partial(_relabelled, name=name, relabel=partial(relabelling.level, name))
        project = project.with_each_model(kept).with_each_model(relabelled)
    return project


def named_by_formulas(project: Project) -> set[str]:
    """The columns that a formula or a rule names."""
    formulas = *project.data.formulas.values(), *project.conditions
    return {name for formula in formulas for name in columns_in(formula)}


def _with_event_kept(model: Model, old: Column, new: Column, names: Mapping[str, str]) -> Model:
    """An event that went without saying is stated, if the new names would hide it or make it the other level.

    The first names of bare codes, such as 0 = dead, say more than the codes did.
    """
    spec = model.spec
    outcome = spec.outcome or Binary()
    if isinstance(outcome, Survival) and outcome.events and outcome.status == old.name:
        return replace(model, spec=replace(spec, outcome=_with_censoring_kept(outcome, old, new, names)))
    if outcome.events or "events" not in outcome.family.settings or not _holds_events(spec, old.name):
        return model
    was, now = (plain_event(column, isinstance(outcome, Survival)) for column in (old, new))
    if was is None or len(names) != 2 or now == names.get(was) or (now and was.isdecimal()):
        return model
    return replace(model, spec=replace(spec, outcome=with_events(outcome, (was,))))


def _with_censoring_kept(outcome: Survival, old: Column, new: Column, names: Mapping[str, str]) -> Survival:
    """A level that was censoring by its name is stated to be, if its new name does not say so."""
    lost = (level for level in names if is_censoring(old, level) and not is_censoring(new, names[level]))
    stated = (level for level in lost if level not in outcome.events and len(names) > 2)
    return replace(outcome, censored=tuple(dict.fromkeys((*outcome.censored, *stated))))


def _holds_events(spec: ModelSpec, name: str) -> bool:
    return name == spec.roles.get("status", str(spec.response))


def _with_rules(project: Project, rewrite: Callable[[str], str]) -> Project:
    models = (
        replace(m, spec=replace(m.spec, rules=tuple(map(rewrite, m.spec.rules)))) for m in project.models
    )
    rules, aside = tuple(map(rewrite, project.rules)), project.validation
    validation = aside and replace(aside, condition=rewrite(aside.condition))
    return replace(project, models=tuple(models), rules=rules, validation=validation)


def _validation(validation: Validation, rename: Rename) -> Validation | None:
    condition, column = rewriting.renamed(validation.condition, rename), validation.column
    if not condition:
        return None
    lacking = _names(validation.lacking, rename)
    return replace(validation, condition=condition, column=column and rename(column), lacking=lacking)


def after_kind_change(model: Model, name: str, numeric: bool) -> Model:
    """The column's coefficients now mean something else, and only numbers have powers and logs.

    The response and the weights stay, so that the user is told why they no longer serve.
    """

    def plain(term: Term) -> Term:
        parts = [Part(name) if part.column == name else part for part in term.parts]
        return term if numeric or name not in term.columns else Term(tuple(dict.fromkeys(parts)))

    def unless_affected(term: Term) -> Term | None:
        return None if name in term.columns else term

    def unless_it(column: str) -> str | None:
        return None if column == name else column

    queries = replace(
        model.queries,
        tests=_keys(model.queries.tests, unless_affected),
        expectations=_keys(model.queries.expectations, unless_affected),
        held=_keys(model.queries.held, unless_it),
        important=_terms(model.queries.important, plain),
        means=_names(model.queries.means, unless_it),
        curves=_keys(model.queries.curves, unless_it),
        per=_keys(model.queries.per, unless_it),
        curve_references=_keys(model.queries.curve_references, unless_it),
    )
    spec = replace(_spec(model.spec, plain, str), response=model.spec.response)
    return replace(model, spec=spec, queries=queries)


def _relabelled(model: Model, name: str, relabel: Rename) -> Model:
    """Typed levels of the column follow their new names. One that is gone takes its case to predict along."""

    def follow(typed: Mapping[str, str]) -> dict[str, str]:
        texts = {key: relabel(text) if key == name else text for key, text in typed.items()}
        return {key: text for key, text in texts.items() if text is not None}

    queries = model.queries
    points = tuple(case for old in queries.points if len(case := follow(old)) == len(old))
    spec = model.spec
    if spec.outcome and _holds_events(spec, name):
        spec = replace(spec, outcome=outcomes.with_levels(spec.outcome, relabel))
    return replace(model, spec=spec, queries=replace(queries, held=follow(queries.held), points=points))


def _spec(spec: ModelSpec, rewrite: Rewrite, rename: Rename) -> ModelSpec:
    adopted, imputation = _terms(spec.adopted or (), rewrite), spec.imputation
    outcome = None if spec.response and not rewrite(spec.response) else spec.outcome
    return replace(
        spec,
        response=spec.response and rewrite(spec.response),
        predictors=_terms(spec.predictors, rewrite),
        weights=spec.weights and rename(spec.weights),
        outcome=outcome and outcomes.renamed(outcome, rename),
        rules=_rules(spec.rules, rename),
        exposure=spec.exposure and rewrite(spec.exposure),
        cluster=spec.cluster and rename(spec.cluster),
        baseline=_names(spec.baseline, rename),
        selection=_selection(spec.selection, rewrite, rename),
        imputation=imputation and replace(imputation, auxiliary=_names(imputation.auxiliary, rename)),
        # A model that has lost a term is no longer the one that the user chose.
        adopted=None if spec.adopted is None or len(adopted) < len(spec.adopted) else adopted,
    )


def _selection(selection: SelectionSpec, rewrite: Rewrite, rename: Rename) -> SelectionSpec:
    folds = selection.folds
    if isinstance(folds, str):
        folds = rename(folds) or SelectionSpec.folds
    return replace(selection, forced=_terms(selection.forced, rewrite), folds=folds)


def _queries(queries: Queries, rewrite: Rewrite, rename: Rename) -> Queries:
    return replace(
        queries,
        tests=_keys(queries.tests, rewrite),
        points=tuple(filter(None, (_keys(case, rename) for case in queries.points))),
        along=queries.along and rename(queries.along),
        held=_keys(queries.held, rename),
        expectations=_keys(queries.expectations, rewrite),
        important=_terms(queries.important, rewrite),
        subgroups=_names(queries.subgroups, rename),
        trend=_names(queries.trend, rename),
        means=_names(queries.means, rename),
        curves=_keys(queries.curves, rename),
        per=_keys(queries.per, rename),
        curve_references=_keys(queries.curve_references, rename),
    )


def _with_formulas(data: Dataset, rewrite: Callable[[str], str]) -> Dataset:
    changed = {name: new for name, old in data.formulas.items() if (new := rewrite(old)) != old}
    columns = (with_formula(c, changed[c.name]) if c.name in changed else c for c in data.columns)
    return replace(data, columns=tuple(columns)) if changed else data


def _rules(rules: Iterable[str], rename: Rename) -> tuple[str, ...]:
    return tuple(filter(None, (rewriting.renamed(rule, rename) for rule in rules)))


def _names(names: Iterable[str], rename: Rename) -> tuple[str, ...]:
    return tuple(filter(None, map(rename, names)))


def _terms(terms: Iterable[Term], rewrite: Rewrite) -> tuple[Term, ...]:
    return tuple({term.identity: term for term in filter(None, map(rewrite, terms))}.values())


def _keys(values: Mapping[K, V], change: Callable[[K], K | None]) -> dict[K, V]:
    return {new: value for key, value in values.items() if (new := change(key)) is not None}


def _figures(figures: Iterable[FigureSettings], rename: Rename) -> Iterator[FigureSettings]:
    """A figure's settings go with any column that it is about."""
    for each in figures:
        if len(columns := tuple(filter(None, map(rename, each.key.columns)))) == len(each.key.columns):
            yield replace(each, key=replace(each.key, columns=columns))
