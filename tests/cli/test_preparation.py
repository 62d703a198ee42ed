import numpy as np
import pytest
import statsmodels.formula.api as smf

from regdesk.__main__ import main
from regdesk.project.edits.formula_edits import add_variable, set_rules
from regdesk.project.storage.file import save
from tests.projects import example, example_path, project

BIRTHS = example("birthwt")
FIT = ("fit", example_path("birthwt"), "-y", "bwt", "-x")


def estimates(found):
    return np.array([[row["estimate"], row["se"]] for row in found["coefficients"]])


def reference(formula, table):
    fit = smf.ols(formula, table).fit()
    return pytest.approx(np.column_stack([fit.params, fit.bse]))


def test_formulas_rules_and_counts_agree_with_statsmodels_on_repeated_rows(answer):
    options = ("--compute", "kg = lwt * 0.4536", "--compute", "lnkg = log(kg)", "--counts", "ftv")
    found = answer(*FIT, "lnkg", *options, "--where", "age ≥ 18", "--where", 'race != "black"')
    cases = BIRTHS.loc[BIRTHS.index.repeat(BIRTHS.ftv)]
    adults = cases[cases.age >= 18]
    kept = adults[adults.race != "black"]
    assert estimates(found) == reference("bwt ~ np.log(lwt * 0.4536)", kept)
    assert (found["n"], found["filtered"]["failed"]) == (len(kept), len(cases) - len(kept))


@pytest.mark.parametrize(
    ("option", "value", "said"),
    [
        ("--compute", "a = agee + 1", "agee"),
        ("--compute", "age = 1", "already a column"),
        ("--compute", "a = __import__('os')", "no function named"),
        ("--where", 'race = "green"', "green"),
        ("--where", "age", "A condition is needed"),
        ("--where", "age > 200", "No rows are left after the rule"),
        ("--counts", "race", "whole numbers"),
    ],
)
def test_a_bad_option_is_refused_by_name(capsys, option, value, said):
    assert main([*map(str, FIT), "lwt", option, value]) == 2
    assert said in capsys.readouterr().err


def test_a_project_computes_its_variables_from_other_data(answer, tmp_path):
    first = add_variable(project(BIRTHS[:60], "bwt ~ age"), "kg", "lwt * 0.4536")
    save(set_rules(first, ["kg < 70"]), tmp_path / "a.regdesk")
    found = answer("run", tmp_path / "a.regdesk", "--data", example_path("birthwt"))
    found = found["models"][0] if "models" in found else found
    assert estimates(found) == reference("bwt ~ age", BIRTHS[BIRTHS.lwt * 0.4536 < 70])
