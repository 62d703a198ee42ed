import json

import numpy as np
import pytest
import statsmodels.formula.api as smf

from regdesk.__main__ import main
from tests.effects import cohort

TABLE = cohort()
OUTCOMES = ["-y y", "-y ill", "-y wait --status ended"]
ASKED = (
    "-x spline(bmi) age stage --exposure bmi --subgroups sex R&D --trend age stage --means stage"
    " --curve age=3 --per age=sd --curve-reference bmi=24"
)


@pytest.fixture
def regdesk(capsys, tmp_path, monkeypatch):
    """The answer, or the refusal."""
    monkeypatch.chdir(tmp_path)

    def run(line, table=TABLE):
        table.to_csv("a.csv", index=False)
        status, printed = main([*line.split(), "--json"]), capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_every_effect_is_answered_saved_and_repeated(regdesk, outcome):
    found = regdesk(f"fit a.csv {outcome} {ASKED} --save a.regdesk")
    assert found["exposure"] == "spline(bmi)"
    assert [each["by"] for each in found["subgroups"]] == ["sex", "R&D"]
    assert [len(each["levels"]) for each in found["trend"]] == [3, 2]
    assert [each["level"] for each in found["means"]] == ["I", "II", "III"]
    assert {each["from"] for each in found["effects"]} == {24}
    assert found["terms"][0]["knots"] == pytest.approx(TABLE.bmi.quantile([0.05, 0.35, 0.65, 0.95]))
    assert found["curves"][0]["knots"] == pytest.approx(TABLE.age.quantile([0.1, 0.5, 0.9]))
    assert regdesk("run a.regdesk") == found
    assert (
        regdesk("run a.regdesk --data a.csv", TABLE[:150])["subgroups"]
        == (regdesk(f"fit a.csv {outcome} {ASKED}", TABLE[:150])["subgroups"])
    )


@pytest.mark.parametrize(
    "line", ["fit a.csv -y y -x age --exposure age --subgroups sex", "table a.csv --by sex"]
)
def test_new_data_must_have_the_groups(regdesk, line):
    regdesk(f"{line} --save a.regdesk")
    assert "lack columns that the model uses: sex" in regdesk(
        "run a.regdesk --data a.csv", TABLE.drop(columns="sex")
    )


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_a_curve_leaves_the_models_alone_and_equals_the_spline_as_a_term(regdesk, outcome):
    line = f"fit a.csv {outcome} -x bmi --block age"
    plain, found = regdesk(line), regdesk(f"{line} --curve bmi --curve-reference bmi=24")
    assert found | {"curves": []} == plain
    (curve,) = found["curves"]
    term = regdesk(f"fit a.csv {outcome} -x spline(bmi) age --curve-reference bmi=24")
    assert (curve["effects"], curve["nonlinear"]) == (term["effects"], term["terms"][0]["nonlinear"])


def test_each_block_gives_its_effect_per_amount(regdesk):
    blocks = regdesk("fit a.csv -y y -x age --block sex --per age=10")["blocks"]
    expected = [10 * smf.ols(formula, TABLE).fit().params.age for formula in ("y ~ age", "y ~ age + sex")]
    assert [block["coefficients"][1]["per"]["estimate"] for block in blocks] == pytest.approx(expected)


def test_a_factor_that_stands_in_for_the_intercept_does_not_take_it_along(regdesk):
    found = regdesk(
        "fit a.csv -y y -x age stage --no-intercept --exposure age --subgroups stage --trend stage"
    )
    ranked = smf.ols("y ~ age + rank", TABLE.assign(rank=TABLE.stage.str.len())).fit()
    assert found["trend"][0]["p"] == pytest.approx(ranked.pvalues["rank"])
    slopes = [smf.ols("y ~ age", rows).fit().params.age for _stage, rows in TABLE.groupby("stage")]
    assert [level["estimate"] for level in found["subgroups"][0]["levels"]] == pytest.approx(slopes)


def test_gaps_in_the_groups_do_not_move_a_subgroups_knots(regdesk):
    line = "fit a.csv -y y -x spline(bmi) --exposure bmi --subgroups sex"
    gappy = TABLE.assign(sex=TABLE.sex.where((TABLE.sex == "F") | (TABLE.bmi < 26)))
    women, same_women = (regdesk(line, table)["subgroups"][0]["levels"][0] for table in (TABLE, gappy))
    assert same_women["estimate"] == pytest.approx(women["estimate"])


def test_ordinary_errors_do_not_pass_for_robust_ones_in_a_subgroup(regdesk):
    rare = np.isin(TABLE.index, [*TABLE.index[TABLE.sex == "F"][:1], *TABLE.index[TABLE.sex == "M"][:5]])
    table = TABLE.assign(rare=rare * 1)
    found = regdesk("fit a.csv -y y -x age rare --robust --exposure age --subgroups sex", table)
    men = smf.ols("y ~ age + rare", table[table.sex == "M"]).fit(cov_type="HC3")
    assert [level["se"] for level in found["subgroups"][0]["levels"]] == [None, pytest.approx(men.bse.age)]


def test_what_selection_leaves_unanswered_is_named(regdesk):
    found = regdesk("select a.csv -y y -x age noise --method backward --trend noise age")["model"]
    assert ([each["term"] for each in found["trend"]], found["effects_left_out"]) == (["age"], ["noise"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-x age --subgroups sex", "Name it with --exposure"),
        ("-x age --exposure bmi", "bmi is not among the predictors"),
        ("-x age:sex --exposure age", "which are: age:sex"),
        ("-x age sex age:sex --exposure age:sex --subgroups stage", "age:sex is an interaction"),
        ("-x age --exposure age --subgroups bmi", "Cut it into groups"),
        ("-x age --per age=0", "Give a number above zero"),
        ("-x log(age) --per age=10", "only a number fitted as a straight line"),
        ("-x age --means age", "need a categorical variable"),
        ("--compute k=round(age/20) -x k --means k", "Make it categorical"),
        ("-x age --curve bmi", "bmi is not among the predictors"),
        ("-x age --curve age=2", "from 3 to 7 knots"),
        ("-x age --curve age=3 age=5", "two values"),
        ("-x stage --curve stage", "stage is categorical"),
        ("-x R&D --curve R&D", "too few different values"),
        ("-x age --curve age --curve-reference age=500", "outside the range"),
        ("-x ill age --exposure ill --subgroups sex --where ill=1", "ill has one value"),
        ('-x stage age --exposure stage --subgroups sex --where stage="I"', "stage has one value"),
        ("--compute b=2*age -x age b --exposure b --subgroups sex", "b is determined by the other"),
        ("--compute b=2*age -x age b --trend age", "age is determined by the other"),
        ("--compute b=2*age -x age b --curve age", "age is determined by the other"),
        ("-x age --curve-reference age=50", "not fitted as a curve"),
        ("-x log(age) --curve-reference age=50", "not fitted as a curve"),
        ("-x spline(age) --curve-reference age=500", "outside the range"),
    ],
)
def test_a_refusal_names_its_cause(regdesk, options, cause):
    assert cause in regdesk(f"fit a.csv -y y {options}")
