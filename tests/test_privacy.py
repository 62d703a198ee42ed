"""A reader's notes quote cells, which must not follow the data where their column does not."""

import re
from dataclasses import replace
from zipfile import ZipFile

import pytest

from regdesk.data.readers import read_text
from regdesk.export.text import render
from regdesk.project.edits import data_edits, formula_edits
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Model, ModelSpec, Project, Queries
from regdesk.project.storage import file
from regdesk.project.terms import Term
from regdesk.report.assembly import document
from tests.projects import study

TABLE = """y,sex,name,phone
1,Male,Ann Lee,5550101
3,male,ann lee,5550102
2,Female,Bo Chen,5550103 (son)
5,Female,Cy Diaz,5550104
4,Male,Di Egan,5550105
"""


@pytest.fixture
def project():
    data = read_text(TABLE)
    assert {note.quoted_column for note in data.source.notes} == {"sex", "name", "phone"}
    return Project(data, (Model(ModelSpec(Term.of("y"), (Term.of("sex"),))),))


def test_a_report_quotes_cells_of_the_model_only(project):
    report = " ".join(render(document(study(project))).split())
    assert "Male, male are one level of sex" in report
    assert "Ann Lee" not in report and "5550103" not in report


def test_nothing_of_a_deleted_column_is_saved(project, tmp_path):
    file.save(data_edits.delete_columns(project, ["name", "phone"]), tmp_path / "a.regdesk")
    with ZipFile(tmp_path / "a.regdesk") as archive:
        saved = b"".join(map(archive.read, archive.namelist()))
    assert b"Female" in saved
    assert b"Ann Lee" not in saved and b"5550103" not in saved


PATIENTS = "y,age,name,mrn,电话,case\n" + "".join(
    f"{i * 7 % 11},{20 + i},{name},{880100 + i},{13900001200 + i},{i % 2}\n"
    for i, name in enumerate(
        ["Ann Lee", "Bo Chen", "Cy Diaz", "Di Egan", "Ed Fox", "Flo Gu", "Gil Ho", "Hal Ito"]
    )
)


@pytest.mark.parametrize(
    ("rule", "printed"),
    [
        ('name != "Ann Lee" and age > 20', "name ≠ [withheld] and age > 20"),
        ('not oneof(name, "Ann Lee", "Bo Chen")', "not oneof(name, [withheld])"),
        ("mrn != 880101", "mrn ≠ [withheld]"),
        ("13900001201 != 电话", "[withheld] ≠ 电话"),
        ("case = 1", "case = 1"),
    ],
)
def test_a_report_prints_no_identifying_value_of_a_rule_or_a_formula(rule, printed):
    model = Model(ModelSpec(Term.of("y"), (Term.of("age"),)))
    plain = Project(read_text(PATIENTS), (model,))
    computed = formula_edits.add_variable(plain, "kept", rule)
    for made in (formula_edits.set_rules(plain, [rule]), formula_edits.set_rules(computed, ["kept = 1"])):
        for each in (made, replace(made, models=(Model(ModelSpec()),))):
            report = " ".join(render(document(study(each))).split())
            assert printed in report
            assert not re.search("Ann Lee|Bo Chen|880101|13900001201", report)


def test_a_report_quotes_no_name_of_a_cluster():
    table = "y,x,name\n" + "".join(
        f"{i * 7 % 11},{i},{name}\n"
        for i, name in enumerate(["Ann Lee", "ann lee", *["Bo Chen", "Cy Diaz", "Di Egan"] * 3])
    )
    made = Project(read_text(table), (Model(ModelSpec(Term.of("y"), (Term.of("x"),), cluster="name")),))
    assert "name" in {note.quoted_column for note in made.data.source.notes}
    assert "Ann Lee" not in render(document(study(made)))


def test_survival_curves_are_not_drawn_by_name():
    spec = ModelSpec(Term.of("age"), (Term.of("y"),), outcome=Survival("case"))
    made = Project(read_text(PATIENTS), (Model(spec, Queries(along="name")),))
    report = render(document(study(made)))
    assert ("seems to identify people" in report, "Ann Lee" in report) == (True, False)
