import json
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest

from regdesk.data.dataset import (
    Column,
    Dataset,
    Kind,
)
from regdesk.project.outcomes import Continuous
from regdesk.project.specification import (
    Project,
)
from regdesk.project.storage.file import load, save
from regdesk.project.storage.migrations import project_from_version_2
from tests import projects
from tests.project.file_fixtures import (
    VERSION_1,
    VERSION_2,
    VERSION_3,
    altered,
    current_project,
    manifest_with,
    plain,
    version_1_project,
    version_2_project,
)
from tests.projects import analyse, example, project


def test_a_version_1_file_opens_whole():
    assert plain(load(VERSION_1)) == plain(version_1_project())


def test_a_version_3_file_opens_whole():
    assert plain(load(VERSION_3)) == plain(current_project())


def test_the_parts_of_a_section_that_version_2_omitted_stay_omitted():
    old = version_2_project()
    old = replace(old, report=replace(old.report, omitted=("details", "coefficients")))
    assert project_from_version_2(old).report.omitted == ("details", "coefficients", "forest", "wald")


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


def test_in_a_version_2_project_no_event_competes(tmp_path):
    made = project(example("pbc"), "time ~ sex", status="status", events=("death",))
    assert analyse(made).fit.design.competing_count == 25
    assert analyse(as_version_2(tmp_path, made)).fit.design.competing_count == 0


@pytest.mark.parametrize("levels", [("much", "no", "some"), ("CR", "PD", "SD"), ("low", "medium", "high")])
def test_a_version_2_project_keeps_the_order_of_its_levels(tmp_path, levels):
    column = Column("x", Kind.FACTOR, np.full(3, np.nan), np.arange(3, dtype=np.int32), levels)
    assert as_version_2(tmp_path, Project(Dataset((column,)))).data["x"].factor.levels == levels
