"""From a command's arguments to the Project that the window would have made."""

import re
from argparse import Namespace
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

from regdesk.analysis.value_questions import require_settled_dates
from regdesk.cli.column_options import ColumnOptions
from regdesk.cli.effect_options import with_effects
from regdesk.cli.manuscript_options import with_manuscript
from regdesk.cli.new_data import with_new_data
from regdesk.cli.outcome_options import bare_model, curves, markers
from regdesk.cli.pairs import QUOTED, number, pairs, quoting
from regdesk.cli.prediction_options import with_aim
from regdesk.cli.progress import Progress
from regdesk.cli.table_options import with_table
from regdesk.data.dataset import Dataset, Kind
from regdesk.data.names import find_column, match_column
from regdesk.data.readers import read
from regdesk.data.source import ReadOptions
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.edits import data_edits, formula_edits, model_edits
from regdesk.project.edits.model_edits import add_predictors
from regdesk.project.edits.study_edits import add_model
from regdesk.project.reports import Contents
from regdesk.project.specification import (
    Conventions,
    Imputation,
    LambdaRule,
    Method,
    Model,
    ModelSpec,
    Project,
    Queries,
    SelectionSpec,
)
from regdesk.project.storage import file
from regdesk.project.terms import CONSTANT, Term, parse_term
from regdesk.project.usable import usable_predictors
from regdesk.records.criteria import AicForm, Criterion
from regdesk.records.rules import StepCriterion
from regdesk.report.contents import offered_contents


def build_project(given: Namespace) -> Project:
    project = data_edits.exclude_rows(_opened(given), [row - 1 for row in given.exclude_rows])
    project = _with_cases(_with_variables(project, given), given)

    if "level" in given:
        project = replace(
            project, conventions=Conventions(given.level, AicForm(getattr(given, "aic", "spss")))
        )
    alone = replace(project.report, omitted=("describe", "correlation"))
    if given.command == "survival":
        project = replace(project, curves=curves(project.data, given), report=alone)
    elif given.command == "roc":
        project = replace(project, markers=markers(project.data, given), report=alone)
    elif "y" in given:
        project = with_effects(_with_models(project, given), given)
    project = _with_resampling(project, given)
    if "aim" in given:
        project = with_aim(_with_imputation(project, given), given)
    project = _with_report(project, given)
    if given.command == "correlate":
        return replace(project, table=replace(project.table, spearman=given.method == "spearman"))
    return with_table(project, given) if given.command == "table" else project


def _with_resampling(project: Project, given: Namespace) -> Project:
    settings = _stated(given, "resamples", "seed")
    if "resamples" in settings:
        settings["bootstraps"] = given.resamples
    return replace(project, models=tuple(replace(model, **settings) for model in project.models))


def _with_report(project: Project, given: Namespace) -> Project:
    settings = _stated(given, "title", "author", "paper", "decimals", "compact", "collinearity")
    if given.lang:
        settings["language"] = given.lang
    project = replace(project, report=replace(project.report, **settings))
    if "main_model" in given:
        project = with_manuscript(project, given)
    return _with_contents(project, given) if given.sections else project


def _with_contents(project: Project, given: Namespace) -> Project:
    contents = Contents(given.sections)
    if contents not in offered_contents(project):
        raise InputError(_("Only a linear regression can be reported as an exercise."))
    is_alone = given.command in ("survival", "roc") and contents is Contents.MANUSCRIPT
    report = project.report if is_alone else replace(project.report, omitted=())
    return replace(project, report=report.with_contents(contents))


def _opened(given: Namespace) -> Project:
    if given.command != "run":
        return Project(_read(given))
    project = file.load(given.project)
    return project if given.data is None else with_new_data(project, _read(given), given)


def _read(given: Namespace) -> Dataset:
    separator = "\t" if given.separator in ("tab", "\\t") else given.separator
    options = ReadOptions(
        given.sheet, given.header_row, given.encoding, separator, given.decimal, given.skip_hidden
    )
    with Progress(_("Reading")) as progress:
        return read(given.data, options, progress)


def _with_variables(project: Project, given: Namespace) -> Project:
    """Apply the formulas, and each column's options as soon as it exists, since a formula may need them."""
    formulas = [_definition(text) for text in given.compute]
    options = ColumnOptions(given, partial(find_column, names={**project.data.by_name, **dict(formulas)}))
    project = options.applied(project, project.data.by_name)
    for name, formula in formulas:
        require_settled_dates(project, formula)
        with quoting("--compute", f"{name} = {formula}"):
            define = (
                formula_edits.set_formula if name in project.data.formulas else formula_edits.add_variable
            )
            project = define(project, name, formula)
        project = options.applied(project, [name])
    return project


def _definition(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"\s*(?:\[(.+?)\]|([^=＝]*[^=＝<>!\s]))\s*[=＝](.*)", text, re.DOTALL)
    if not found:
        raise InputError(_("“{text}” must have the form NAME = FORMULA.").format(text=text[:QUOTED]))
    return " ".join((found[1] or found[2]).split()), found[3].strip()


def _with_cases(project: Project, given: Namespace) -> Project:
    if "imputed" in given:
        numbering = given.imputed and find_column(given.imputed, project.data.by_name)
        project = replace(project, imputed=numbering, no_imputed=given.no_imputed)
    if given.counts or given.no_counts:
        project = formula_edits.set_counts(
            project, given.counts and find_column(given.counts, project.data.by_name)
        )
    for rule in given.where:
        require_settled_dates(project, rule)
        with quoting("--where", rule):
            project = formula_edits.set_rules(project, (*project.rules, rule))
    return project


def _stated(given: Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that the command has and the user gave."""
    return {name: value for name in names if (value := getattr(given, name, None)) is not None}


def _with_models(project: Project, given: Namespace) -> Project:
    """Add the models. The command is about the last, whose selection keeps the terms of those before it."""
    names = project.data.by_name
    for name, level in pairs(given.reference, lambda text: find_column(text, names)).items():
        project = data_edits.set_reference(data_edits.set_kind(project, name, Kind.FACTOR), name, level)
    empty = Model(bare_model(project.data, given))
    first, pinned, *blocks = (
        [parse_term(t, names) for t in each] for each in (given.x, given.pin, *given.block)
    )
    # Those that number the folds or the imputations.
    numbering = {match_column(name, names) for name in (getattr(given, "folds", None), given.imputed) if name}
    usable = (
        term
        for term in usable_predictors(project.data, empty.spec)
        if not any(term in block for block in blocks) and str(term) not in numbering
    )
    models = [add_predictors(empty, first or usable)]
    for block in blocks:
        models.append(add_predictors(models[-1], block))
        if models[-1] == models[-2]:
            raise InputError(
                _("The block {terms} adds no term to the model before it.").format(terms=listed(block))
            )
    last = models.pop()
    if "force" in given:
        selection = _selection(last.spec, names, given, kept=models[-1].spec.predictors if models else ())
        last = replace(last, spec=replace(last.spec, selection=selection, refit_on_all_rows=given.refit))
    cases = None if given.predict is None else read(given.predict)
    last = replace(last, queries=_queries(last.spec, names, given))
    project = replace(project, models=(last,), new_cases=cases)
    for position, model in enumerate([add_predictors(empty, pinned)] if pinned else models):
        project = add_model(project, model, position)
    return project


def _with_imputation(project: Project, given: Namespace) -> Project:
    column = partial(find_column, names=project.data.by_name)
    if given.impute is None:
        if given.auxiliary:
            raise InputError(_("--auxiliary is for --impute."))
        return project
    if project.imputed:
        raise InputError(_("Give --impute or --imputed, not both: a stacked file is imputed already."))
    auxiliary = tuple(dict.fromkeys(map(column, given.auxiliary)))
    imputation = Imputation(
        None if given.impute is True else given.impute, auxiliary, **_stated(given, "seed")
    )
    return project.with_each_model(model_edits.of_spec(lambda spec: replace(spec, imputation=imputation)))


def _queries(spec: ModelSpec, names: Collection[str], given: Namespace) -> Queries:
    def column(text: str) -> str:
        return find_column(text, names)

    def predictor(text: str) -> Term:
        return _predictor(spec, names, text)

    def coefficient(text: str) -> Term:
        is_constant = text.strip(" ()").casefold() in ("intercept", "constant") and text not in names
        return CONSTANT if is_constant else predictor(text)

    return Queries(
        tests={term: number(text) for term, text in pairs(given.test, coefficient).items()},
        points=tuple(pairs(point, column) for point in given.at),
        expectations={
            t: model_edits.parse_expectation(text) for t, text in pairs(given.expect, predictor).items()
        },
        important=tuple(dict.fromkeys(map(predictor, given.important))),
        along=None if given.along is None else column(given.along),
        held=pairs(given.hold, column),
        cutoff=given.cutoff,
        times=tuple(dict.fromkeys(given.times)),
        thresholds=tuple(dict.fromkeys(given.thresholds)),
        **_stated(given, "risk_groups"),
    )


def _selection(
    spec: ModelSpec, names: Collection[str], given: Namespace, kept: tuple[Term, ...]
) -> SelectionSpec:
    method = Method(given.method) if "method" in given else Method.COMPARE
    if given.criterion and method in (Method.ENTER, Method.LASSO):
        raise InputError(_("The method {method} has no criterion.").format(method=method))
    stepping, searching = given.criterion in list(StepCriterion), given.criterion in list(Criterion)
    if (
        given.criterion
        and method is not Method.COMPARE
        and not (searching if method is Method.SUBSETS else stepping)
    ):
        allowed = listed(Criterion if method is Method.SUBSETS else StepCriterion)
        message = _("The method {method} cannot use the criterion {criterion}. Choose from: {allowed}.")
        raise InputError(message.format(method=method, criterion=given.criterion, allowed=allowed))
    for name, value in _stated(given, "time_limit", "threads").items():
        if value <= 0:
            raise InputError(_("{option} must be above zero.").format(option="--" + name.replace("_", "-")))
    if method not in (Method.SUBSETS, Method.COMPARE) and given.max_size is not None:
        raise InputError(_("--max-size limits best subsets only. Leave it out, or use --method subsets."))
    if method not in (Method.LASSO, Method.COMPARE) and (given.penalty or given.folds or given.shrunk):
        raise InputError(_("--lambda, --folds and --shrunk are for --method lasso."))
    folds = given.folds and (int(given.folds) if given.folds.isdecimal() else find_column(given.folds, names))
    return SelectionSpec(
        method=method,
        folds=folds if given.folds else SelectionSpec.folds,
        penalty=_penalty(given.penalty),
        forced=tuple(dict.fromkeys((*kept, *(_predictor(spec, names, text) for text in given.force)))),
        step_criterion=StepCriterion(given.criterion) if stepping else StepCriterion.P,
        subset_criterion=Criterion(given.criterion) if searching else None,
        overall_test=not given.no_overall_test,
        **_stated(given, "enter", "remove", "best", "max_size", "winner_only", "time_limit", "threads"),
        **_stated(given, "screen", "shrunk", "seed"),
    )


def _penalty(text: str | None) -> LambdaRule | float:
    if text is None:
        return SelectionSpec.penalty
    return LambdaRule(text) if text in list(LambdaRule) else number(text)


def _predictor(spec: ModelSpec, names: Collection[str], text: str) -> Term:
    term, predictors = parse_term(text, names), spec.predictors
    if found := next((other for other in predictors if other.same_as(term)), None):
        return found
    message = _("{term} is not among the predictors, which are: {names}.")
    raise InputError(message.format(term=text, names=listed(predictors, most=20)))
