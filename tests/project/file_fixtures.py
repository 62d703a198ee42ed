"""The projects that the released files hold, and ways to compare and alter them."""

import dataclasses
import json
import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from regdesk.data.dataset import Blank, Column, Computation, Dataset, DateOrder, Kind
from regdesk.data.detection_limits import Substitution
from regdesk.data.formulas.syntax import name_literal
from regdesk.data.source import Changes, Correction, Note, ReadOptions, Source
from regdesk.project.edits import data_edits, formula_edits
from regdesk.project.outcomes import Continuous, Survival
from regdesk.project.reports import ReportSpec
from regdesk.project.specification import (
    Aim,
    Conventions,
    Expectation,
    Imputation,
    LambdaRule,
    Method,
    Model,
    ModelSpec,
    Per,
    Project,
    Queries,
    SelectionSpec,
    Validation,
)
from regdesk.project.terms import Part, Term
from regdesk.records.criteria import AicForm, Criterion
from regdesk.records.figures import AxisSettings, FigureKey, FigureSettings, LegendPlace, Look
from regdesk.records.rules import StepCriterion, Ties
from tests.project.table_fixture import current_table

# Never save these files again: they stand for the projects that users already have.
VERSION_1 = Path(__file__).parent / "fixtures" / "version-1.regdesk"
VERSION_3 = VERSION_1.with_name("version-3.regdesk")
VERSION_2 = VERSION_1.with_name("version-2.regdesk")


def version_1_project():
    nan, age, group = math.nan, Term.of("年龄"), Term.of("R&D")
    square, product = Term.of("年龄", power=2), Term((Part("年龄", "sqrt"), Part("R&D")))

    def codes(*values):
        return np.array(values, np.int32)

    columns = (
        Column("=1+1", Kind.NUMERIC, np.array([0.1 + 0.2, 5e-324, 1.7e308, 4, 5]), description="Dose (mg)"),
        Column(
            "年龄",
            Kind.NUMERIC,
            np.array([61, 999, nan, nan, nan]),
            codes(-1, -1, 0, 1, -1),
            ("<0.5", "52.5.1"),
            frozenset({"999", "<0.5"}),
        ),
        Column(
            "R&D",
            Kind.FACTOR,
            np.array([1, nan, nan, 2, 1]),
            codes(-1, 0, 1, -1, -1),
            ("male", 'a "b"\n'),
            labels={"1": "Male", "male": "Male", "2": "女"},
            reference="女",
        ),
        Column("#x_1 $", Kind.DATE, np.full(5, nan), codes(0, 0, -1, 0, 0), ("2024-03-31",)),
        Column("age<65", Kind.NUMERIC, np.array([1.0, 2, 1, 2, 3])),
    )
    options = ReadOptions("数据", 3, "gb18030", ";", ",")
    notes = (Note("exclusions_dropped", {"count": 2}),)
    source = Source("C:\\研究\\ward.xlsx", options, ("数据", "Notes"), notes, Changes(complete=False))
    selection = SelectionSpec(
        Method.SUBSETS, (age,), StepCriterion.BIC, 0.1, 0.15, False, Criterion.CP, 5, 4, True, 30.0, 2
    )
    alike = ModelSpec(
        Term.of("=1+1", "log"), weights="age<65", intercept=False, robust=True, outcome=Continuous()
    )
    spec = replace(
        alike,
        predictors=(age, square, group, product),
        selection=selection,
        adopted=(age, square),
        refit_on_all_rows=True,
    )
    queries = Queries(
        tests={age: 0.1},
        points=({"年龄": "60", "R&D": "女"},),
        along="年龄",
        held={"R&D": "Male"},
        expectations={age: Expectation(low=0.0), square: Expectation(high=1.5)},
        important=(group,),
    )
    models = Model(replace(alike, predictors=(age,)), id=2), Model(spec, queries, resamples=200, seed=7)
    new_cases = Dataset((Column("年龄", Kind.NUMERIC, np.array([40.0, 50])),), Source("new.csv"))
    report = ReportSpec("肺活量 <b>", "R&D", ("anova",), "letter", 4, "zh_CN")
    return Project(
        Dataset(columns, source),
        models,
        frozenset({0, 3}),
        new_cases,
        report,
        Conventions(0.9, AicForm.LIKELIHOOD),
    )


def version_2_project():
    project = version_1_project()
    first, age, group, *rest = project.data.columns
    columns = (
        first,
        replace(age, real_values=frozenset({"61"}), below_limit=Substitution.HALF),
        replace(group, order=("女", "Male")),
        *rest,
    )
    source = replace(project.data.source, options=replace(project.data.source.options, skip_hidden=True))
    report = replace(
        project.report,
        detailed=(2,),
        shown_terms=(Term.of("R&D"),),
        compact=True,
        collinearity=True,
        appendix=False,
    )
    last = project.models[1]
    spec = replace(
        last.spec,
        outcome=Survival("R&D", ("女",), Ties.BRESLOW, censored=("Male", 'a "b"\n')),
        rules=('[R&D] != "女"',),
    )
    spec = replace(spec, exposure=spec.predictors[0], cluster=first.name, independent=True)
    asked = {"subgroups": ("R&D",), "trend": ("R&D",), "means": ("R&D",), "cutoff": 0.3, "times": (1.5, 12.0)}
    asked |= {"per": {age.name: Per(2.0, "sd")}, "curve_references": {age.name: 50.0}}
    last = replace(last, spec=spec, queries=replace(last.queries, **asked))
    models = replace(project.models[0], name="粗 <b>"), last
    project = replace(project, data=Dataset(columns, source), models=models, report=report)
    project = formula_edits.add_variable(project, "count", f"if({name_literal(age.name)} > 50, 2, 1)")
    project = data_edits.with_columns(project, replace(project.data["count"], unit="次"))
    project = formula_edits.set_rules(formula_edits.set_counts(project, "count"), ["count > 0"])
    return replace(project, table=current_table())


def current_project():
    project = version_2_project()
    first, last = project.models
    last = replace(last, queries=replace(last.queries, curves={"年龄": 3}))
    design = {"entry": "年龄", "subject": "count", "strata": ("age<65",), "starts": (("age<65", "年龄"),)}
    outcome = replace(last.spec.outcome, fine_gray=True, no_entry=True, **design)
    last = replace(last, spec=replace(last.spec, outcome=outcome, baseline=("年龄",)))
    project = data_edits.with_columns(project, replace(project.data["年龄"], source_name="age"))
    dated = replace(project.data["#x_1 $"], date_order=DateOrder.DMY, blank=Blank.MISSING)
    project = data_edits.with_columns(project, dated)
    changes = Changes((Correction("age", (1,)),), (2,), (4,), (9,))
    project = replace(
        project, data=replace(project.data, source=replace(project.data.source, changes=changes))
    )
    axes, look = {"x0": AxisSettings("天", -1.5, 60.0, (0.0, 12.0))}, Look("宋体", 9.5, greyscale=True)
    figure = FigureSettings(
        FigureKey("survival", ("年龄",)), "<b>", axes, LegendPlace.NONE, look, False, True
    )
    report = replace(project.report, exercise=True, figures=(figure,), look=look)
    report = replace(report, in_manuscript={"forest": True, "describe.table1": False})
    return _predicting(replace(project, models=(first, last), no_counts=True, curves=last, report=report))


def _predicting(project):
    first, last = project.models
    selection = replace(last.spec.selection, screen=0.2, penalty=0.01, folds="count", seed=3, shrunk=True)
    spec = replace(last.spec, selection=selection, imputation=Imputation(5, ("age<65",), 9))
    last = replace(
        last, spec=spec, queries=replace(last.queries, thresholds=(0.2,), risk_groups=4), bootstraps=50
    )
    first = replace(first, spec=replace(first.spec, selection=SelectionSpec(penalty=LambdaRule.MIN)))
    aside = Validation("[age<65] = 2", "age<65", 0.3, 5, "验证.csv", ("R&D",), ("ward",))
    project = data_edits.with_columns(
        project, replace(project.data["=1+1"], predicted=True, event_names={("1", "2"): "复发"})
    )
    project = replace(project, models=(first, last), markers=first, imputed="age<65", no_imputed=True)
    return replace(project, aim=Aim.PREDICT, validation=aside)


def plain(value):
    """Comparable, down to the bits of every number and the type of every setting."""
    if isinstance(value, Computation):
        return value.failed
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, np.ndarray):
        return value.dtype, value.tobytes()
    if isinstance(value, Mapping):
        return [plain(pair) for pair in value.items()]
    return [plain(item) for item in value] if isinstance(value, tuple) else (type(value), value)


def altered(tmp_path, changes, method=ZIP_DEFLATED):
    """The fixture packed again with these members replaced, or left out where they are None."""
    path = tmp_path / "altered.regdesk"
    with ZipFile(VERSION_1) as original, ZipFile(path, "w", method) as archive:
        members = {name: original.read(name) for name in original.namelist()} | changes
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)
    return path


def manifest_with(place, value):
    with ZipFile(VERSION_1) as archive:
        holder = manifest = json.loads(archive.read("project.json"))
    *steps, last = (int(step) if step.isdigit() else step for step in place.split("."))
    for step in steps:
        holder = holder[step]
    holder[last] = value
    return {"project.json": json.dumps(manifest)}
