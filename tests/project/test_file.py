import dataclasses
import errno
import json
import math
import os
import random
import subprocess
import sys
import tracemalloc
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

from regdesk.data.dataset import (
    Blank,
    Changes,
    Column,
    Computation,
    Correction,
    Dataset,
    DateOrder,
    Kind,
    Note,
    ReadOptions,
    Source,
)
from regdesk.data.detection_limits import Substitution
from regdesk.data.formulas.syntax import name_literal
from regdesk.errors import InputError
from regdesk.project.edits import data_edits, formula_edits
from regdesk.project.edits.data_edits import empty_project
from regdesk.project.outcomes import Continuous, Survival
from regdesk.project.specification import (
    Conventions,
    Expectation,
    Method,
    Model,
    ModelSpec,
    Per,
    Project,
    Queries,
    ReportSpec,
    SelectionSpec,
)
from regdesk.project.storage.file import load, save
from regdesk.project.terms import Part, Term
from regdesk.records.criteria import AicForm, Criterion
from regdesk.records.rules import StepCriterion, Ties
from tests import projects
from tests.project.table_fixture import current_table

# Never save these files again: they stand for the projects that users already have.
VERSION_1 = Path(__file__).parent / "fixtures" / "version-1.regdesk"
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
        outcome=Survival("R&D", ("女",), Ties.BRESLOW),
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
    project = data_edits.with_columns(project, replace(project.data["年龄"], source_name="age"))
    dated = replace(project.data["#x_1 $"], date_order=DateOrder.DMY, blank=Blank.MISSING)
    project = data_edits.with_columns(project, dated)
    changes = Changes((Correction("age", (1,)),), (2,), (4,), (9,))
    project = replace(
        project, data=replace(project.data, source=replace(project.data.source, changes=changes))
    )
    return replace(project, models=(first, last))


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


def test_a_version_1_file_opens_whole():
    assert plain(load(VERSION_1)) == plain(version_1_project())


def test_a_version_2_file_opens_whole():
    assert plain(load(VERSION_2)) == plain(version_2_project())


def test_a_version_1_project_keeps_its_reference_levels(tmp_path):
    numbers = np.full(5, np.nan).tobytes()
    words = {"texts": ["轻度", "中度", "重度"], "missing": [], "labels": {}}
    codes = np.array([0, 1, 2, 0, 1], "<i4").tobytes()
    changes = {"data/2.json": json.dumps(words), "data/2.f64": numbers, "data/2.i32": codes}
    project = load(altered(tmp_path, changes | manifest_with("data.columns.2.reference", None)))
    assert project.data["R&D"].factor.levels == ("中度", "轻度", "重度")
    save(project, tmp_path / "again.regdesk")
    assert load(tmp_path / "again.regdesk").data["R&D"].factor.levels == ("中度", "轻度", "重度")


def test_a_version_1_model_of_a_response_with_two_values_stays_linear(tmp_path):
    changes = manifest_with("spec.response", {"parts": [{"column": "R&D"}]})
    project = load(altered(tmp_path, changes))
    assert [model.spec.outcome_in(project.data) for model in project.models] == [Continuous()] * 2


def as_version_2(tmp_path, project):
    save(project, tmp_path / "new.regdesk")
    with ZipFile(tmp_path / "new.regdesk") as new, ZipFile(tmp_path / "old.regdesk", "w") as old:
        for name in new.namelist():
            old.writestr(name, new.read(name).replace(b'"version": 3', b'"version": 2'))
    return load(tmp_path / "old.regdesk")


def test_a_version_2_project_keeps_its_references(tmp_path):
    table = projects.example("veteran").assign(arm=lambda t: np.where(t.index % 2, "Drug", "Placebo"))
    table["grade"] = np.where(table.status == 0, "a", "b")
    made = projects.project(table, "time ~ arm + grade", status="status")
    assert projects.analyse(made).fit.design.coding.references == {"arm": "Placebo", "grade": "b"}
    old = as_version_2(tmp_path, made)
    assert projects.analyse(old).fit.design.coding.references == {"arm": "Drug", "grade": "a"}


def test_a_version_2_project_keeps_its_levels(tmp_path):
    made = Project(Dataset((Column("dose", Kind.FACTOR, np.array([0.3, 0.1 + 0.2])),)))
    assert made.data["dose"].factor.levels == ("0.3",)
    assert as_version_2(tmp_path, made).data["dose"].factor.levels == ("0.3", "0.30000000000000004")


@pytest.mark.parametrize(
    ("status", "outcome"),
    [
        ("living", Continuous()),
        ("status (0=a, 1=b)", Continuous()),
        ("isalive", Continuous()),
        ("alive", None),
    ],
)
def test_a_version_2_project_keeps_its_family_and_any_open_question(tmp_path, status, outcome):
    made = projects.project(projects.example("veteran").rename(columns={"status": status}), "time ~ karno")
    assert as_version_2(tmp_path, made).models[0].spec.outcome == outcome


def test_a_version_2_project_keeps_an_event_that_would_now_be_asked_about(tmp_path):
    table = projects.example("birthwt").rename(columns={"low": "死亡(0=是,1=否)"})
    made = projects.project(table, "死亡(0=是,1=否) ~ lwt")
    assert projects.analyse(as_version_2(tmp_path, made)).fit.events == 59


def test_a_version_2_project_keeps_a_dash_as_a_level_and_a_count_as_linear(tmp_path):
    table = projects.example("birthwt").assign(mark=lambda t: np.where(t.smoke, "是", "-"))
    fit = projects.analyse(as_version_2(tmp_path, projects.project(table, "ftv ~ mark"))).fit
    means = table.groupby("mark").ftv.mean()
    assert [e.value for e in fit.estimates.values()] == pytest.approx([means["是"] - means["-"]])


def test_the_fixture_uses_every_field():
    project = current_project()
    data, last = project.data, project.models[-1]
    singles = (project, project.conventions, last.spec, last.spec.selection, last.queries, project.report)
    singles += (project.table, data, data.source, data.source.options)
    for records in (*([record] for record in singles), data.columns, project.models):
        for field in dataclasses.fields(records[0]):
            default = field.default_factory() if callable(field.default_factory) else field.default
            assert any(plain(getattr(record, field.name)) != plain(default) for record in records), field.name


@pytest.mark.parametrize("compress", [True, False])
@pytest.mark.parametrize("project", [current_project(), empty_project()])
def test_a_saved_project_reopens_bit_for_bit(tmp_path, project, compress):
    save(project, tmp_path / "研究 1.regdesk", compress=compress)
    assert plain(load(tmp_path / "研究 1.regdesk")) == plain(project)


def test_numpy_settings_and_undecodable_file_names_are_saved(tmp_path):
    source, conventions = Source("caf\udce9.csv"), Conventions(np.float64(0.9))
    save(
        Project(Dataset((), source), (Model(seed=np.int64(3)),), conventions=conventions),
        tmp_path / "a.regdesk",
    )
    project = load(tmp_path / "a.regdesk")
    assert (project.models[0].seed, project.conventions, project.data.source) == (3, conventions, source)


def test_settings_that_the_analysis_would_refuse_still_reopen(tmp_path):
    models = (Model(ModelSpec(selection=SelectionSpec(enter=0.5, remove=0.1, max_size=10**11)), seed=-1),)
    save(Project(Dataset(()), models), tmp_path / "a.regdesk")
    assert load(tmp_path / "a.regdesk").models == models


def test_very_repetitive_texts_are_not_taken_for_a_bomb(tmp_path):
    column = Column("note", Kind.FACTOR, np.array([np.nan]), np.zeros(1, np.int32), ("a" * 10_000_000,))
    save(Project(Dataset((column,))), tmp_path / "a.regdesk")
    assert load(tmp_path / "a.regdesk").data["note"].texts == column.texts


def test_a_newer_file_asks_for_an_update(tmp_path):
    with pytest.raises(InputError, match="newer version"):
        load(altered(tmp_path, {"project.json": '{"format": "regdesk", "version": 4, "other": 1}'}))


@pytest.mark.parametrize("content", [b"", b"x,y\n1,2\n", VERSION_1.read_bytes()[:-200]], ids=len)
def test_another_or_a_truncated_file_is_refused(tmp_path, content):
    (tmp_path / "a.regdesk").write_bytes(content)
    with pytest.raises(InputError, match=r"a\.regdesk is damaged, or is not a RegDesk project"):
        load(tmp_path / "a.regdesk")


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="no file"):
        load(tmp_path / "a.regdesk")
    with pytest.raises(InputError, match="Cannot read"):
        load(tmp_path)


def test_a_changed_byte_never_gives_another_project(tmp_path):
    whole, generator, refused = VERSION_1.read_bytes(), random.Random(1), 0
    for position in generator.sample(range(len(whole)), 1000):
        damaged = bytearray(whole)
        damaged[position] ^= 1 << generator.randrange(8)
        (tmp_path / "a.regdesk").write_bytes(damaged)
        try:
            assert plain(load(tmp_path / "a.regdesk")) == plain(version_1_project())
        except InputError:
            refused += 1
    assert refused > 700


@pytest.mark.parametrize(
    ("place", "value", "named"),
    [
        ("version", "1", "version"),
        ("spec.level", "high", "conventions.level"),
        ("spec.level", 95, "conventions.level"),
        ("spec.level", math.nan, "conventions.level"),
        ("spec.intercept", 1, "spec.intercept"),
        ("spec.seed", True, "models.seed"),
        ("spec.robustt", True, "spec.robustt"),
        ("spec.selection.method", "lasso", "spec.selection.method"),
        ("spec.selection.threads", -1, "spec.selection.threads"),
        ("spec.weights", "gone", "models: gone"),
        ("spec.predictors.0.parts.0.column", "gone", "models: gone"),
        ("spec.predictors.0.parts.0.power", 10**9, "models: 年龄"),
        ("spec.predictors.0.parts.0.transform", "eval", "transform"),
        ("spec.tests", [[1]], "queries.tests"),
        ("report.language", "../x", "report.language"),
        ("report.paper", "a3", "report.paper"),
        ("data.rows", 4, "data/0.f64"),
        ("data.rows", -1, "excluded|data/0.f64"),
        ("data.rows", 10**12, "at most 5,000,000 rows"),
        ("data.columns.1.name", "=1+1", "data.columns.name"),
        ("data.columns.1", {}, "data.columns"),
        ("data.source.notes.0.values", [["count", []]], "data.source.notes"),
        ("excluded", 1, "excluded.i32"),
    ],
)
def test_an_altered_setting_is_refused_by_name(tmp_path, place, value, named):
    with pytest.raises(InputError, match=named):
        load(altered(tmp_path, manifest_with(place, value)))


@pytest.mark.parametrize(
    ("member", "content"),
    [
        ("data/0.f64", None),
        ("data/0.f64", np.full(5, np.inf).tobytes()),
        ("data/1.i32", np.array([-1, -1, 0, 2, -1], "<i4").tobytes()),
        ("data/1.i32", np.zeros(5, "<i4").tobytes()),
        ("data/1.json", '{"texts": [1, 2], "missing": [], "labels": {}}'),
        ("excluded.i32", np.array([0, 5], "<i4").tobytes()),
        ("project.json", "[" * 100_000),
        ("project.json", "{"),
    ],
    ids=range(8),
)
def test_an_altered_member_is_refused_by_name(tmp_path, member, content):
    with pytest.raises(InputError, match=f"altered: “{member.split('.')[0]}"):
        load(altered(tmp_path, {member: content}))


@pytest.mark.parametrize("member", ["project.json", "data/1.json", "data/0.f64"])
def test_a_member_that_inflates_hugely_is_refused_without_being_unpacked(tmp_path, member):
    path = altered(tmp_path, {member: b" " * 30_000_000})
    tracemalloc.start()
    with pytest.raises(InputError, match=r"would unpack|altered"):
        load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_compression_that_cannot_be_bounded_is_refused(tmp_path):
    with pytest.raises(InputError, match="altered"):
        load(altered(tmp_path, {}, ZIP_BZIP2))


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "study.regdesk"
    path.write_bytes(VERSION_1.read_bytes())
    return path


def save_in_a_process(path, before="", progress="lambda share: None"):
    script = f"""
import os, pathlib, sys, numpy
from regdesk.project.edits import data_edits
from regdesk.project.storage import file
from regdesk.data.dataset import Blank, DateOrder
from regdesk.project.outcomes import Survival

{before}
values = numpy.random.default_rng(1).random(600_000)
project = data_edits.add_columns(data_edits.empty_project(), {{"x": values}})
file.save(project, pathlib.Path(sys.argv[1]), {progress})
"""
    return subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, timeout=60)


def test_a_save_killed_midway_leaves_the_earlier_file(earlier):
    killed = save_in_a_process(earlier, progress="lambda share: share > 0.5 and os.kill(os.getpid(), 9)")
    assert killed.returncode in (-9, 9)
    assert sum(path.stat().st_size for path in earlier.parent.iterdir()) > 1_000_000
    assert earlier.read_bytes() == VERSION_1.read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on file size to set")
def test_a_write_that_runs_out_of_room_leaves_the_earlier_file_and_no_litter(earlier):
    failed = save_in_a_process(
        earlier, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**5,) * 2)"
    )
    assert "InputError: Cannot write" in failed.stderr
    assert list(earlier.parent.iterdir()) == [earlier]
    assert earlier.read_bytes() == VERSION_1.read_bytes()


def test_a_full_disk_is_named(earlier, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="disk is full"):
        save(empty_project(), earlier)
    assert earlier.read_bytes() == VERSION_1.read_bytes()
