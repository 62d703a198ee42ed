"""Projects for tests, made from arrays or from the published examples."""

from dataclasses import fields, replace

import numpy as np
import pandas as pd

from regdesk.analysis import model_analysis
from regdesk.analysis.study import Runner
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.project.edits.model_edits import edit_model, of_spec
from regdesk.project.outcomes import stated
from regdesk.project.specification import (
    Conventions,
    Method,
    Model,
    ModelSpec,
    Project,
    Queries,
    SelectionSpec,
)
from regdesk.project.terms import parse_term
from regdesk.report import registry
from regdesk.report.entries import Subject
from regdesk.resources import RESOURCES


def example_path(name):
    return RESOURCES / "examples" / f"{name}.csv"


def example(name):
    return pd.read_csv(example_path(name))


def column(name, values):
    values = pd.Series(values)
    if pd.api.types.is_numeric_dtype(values):
        return Column(name, Kind.NUMERIC, values.to_numpy(float, copy=True))
    codes, texts = pd.factorize(values)
    return Column(name, Kind.FACTOR, np.full(len(values), np.nan), codes.astype(np.int32), tuple(texts))


def dataset(table):
    return Dataset(tuple(column(name, values) for name, values in table.items()))


def project(table, formula, method="enter", selection=None, excluded=(), earlier=(), **settings):
    """`formula` is such as "y ~ a + a:b". Keys of `tests` and `expectations` are terms' texts.

    `earlier` holds the terms of each model that stands before it.
    """
    data = dataset(table)

    def terms(texts):
        return tuple(parse_term(text.strip(), data.by_name) for text in texts)

    response, predictors = formula.split("~")
    for name in {"tests", "expectations"} & settings.keys():
        settings[name] = dict(zip(terms(settings[name]), settings[name].values(), strict=True))
    for name in {"important", "adopted"} & settings.keys():
        settings[name] = terms(settings[name])

    def taken(record):
        return {field.name: settings.pop(field.name) for field in fields(record) if field.name in settings}

    own = {
        name: settings.pop(name) for name in ("status", "person_time", "events", "ties") if name in settings
    }
    settings.setdefault("outcome", stated(settings.pop("family", None), **own))
    rules = SelectionSpec(Method(method), **selection or {})
    rules = replace(rules, forced=terms(rules.forced))
    spec = ModelSpec(*terms([response]), terms(predictors.split(" + ")), selection=rules, **taken(ModelSpec))
    conventions, queries = Conventions(**taken(Conventions)), Queries(**taken(Queries))
    entered = replace(spec, selection=SelectionSpec(), adopted=None)
    others = [Model(replace(entered, predictors=terms(texts)), id=i) for i, texts in enumerate(earlier, 2)]
    models = (*others, Model(spec, queries, **settings))
    return Project(data, models, frozenset(excluded), conventions=conventions)


def analyse(project):
    """Of the last model."""
    return model_analysis.analyse(project, project.models[-1])


def study(project, stability=False):
    return Runner(resample=(lambda steps: list(steps)[-1]) if stability else None).study(project)


def tab(key, project):
    whole = study(project)
    model = project.models[-1]
    return registry.tab(key, Subject(project, model, whole.analysis(model), whole))


def edited(project, edit):
    return edit_model(project, project.models[-1].id, edit)


def respecified(project, **changes):
    return edited(project, of_spec(lambda spec: replace(spec, **changes)))
