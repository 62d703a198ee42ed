"""Renaming columns and levels never changes a number."""

import random

import numpy as np
import pandas as pd
import pytest

from regdesk.data.dataset import Kind
from regdesk.data.formulas.evaluation import evaluate_condition
from regdesk.errors import InputError
from regdesk.project.edits import data_edits, formula_edits
from regdesk.project.edits.cleaning_edits import Setting, set_settings
from regdesk.project.specification import Project
from tests.projects import analyse, dataset, project, respecified

STAGES = ["I", "II", "III", "IV"]
FORMULAS = {
    "s": 'recode(stage, "IV", "III")',
    "t": 'recode(stage, "I", "Early")',
    "u": 'if(x > 0, race, "other")',
    "v": 'recode(s, "I", "II")',
    "late": 's = "III"',
    "high": 'stage >= "II" and oneof(t, "II", "iv")',
    "moved": "stage != restaged",
    "g": 'recode(grade, 3, 2, 1, "low")',
}
# Some of these meet the texts of the formulas, or each other.
NAMES = [
    *STAGES,
    "Early",
    "Late",
    "other",
    "low",
    "zz",
    "aa",
    'say "no"',
    "晚期",
    "yes",
    "no",
    "alive",
    "2",
    "b",
    "c",
]


def table(size=240):
    rng = np.random.default_rng(0)
    drawn = {
        "stage": STAGES,
        "restaged": STAGES,
        "race": ["black", "other", "white"],
        "grade": [1, 2, 3],
        "died": ["no", "yes"],
    }
    return pd.DataFrame(
        {name: rng.choice(levels, size) for name, levels in drawn.items()} | {"x": rng.normal(size=size)}
    )


def study():
    made = data_edits.set_kind(project(table(), "died ~ x"), "grade", Kind.FACTOR)
    for name, formula in FORMULAS.items():
        made = formula_edits.add_variable(made, name, formula)
    made = data_edits.set_reference(data_edits.set_labels(made, "t", {"II": "Late"}), "s", "III")
    made = formula_edits.set_rules(made, ['v != "II" or x > -1'])
    terms = (
        project(table().assign(**dict.fromkeys(FORMULAS, 0)), "died ~ s + u + moved + g")
        .models[0]
        .spec.predictors
    )
    return respecified(made, predictors=terms, rules=('u != "black" or x < 1',))


def numbers(made):
    fit = analyse(made).fit
    return (
        fit.n,
        [each.value for each in fit.estimates.values()],
        [c.factor.codes.tolist() for c in made.data.columns],
    )


@pytest.mark.parametrize("seed", range(25))
def test_renaming_never_changes_a_number(seed):
    draw, made = random.Random(seed), study()
    expected = numbers(made)
    for step in range(6):
        column = draw.choice([c for c in made.data.columns if c.kind is Kind.FACTOR])
        levels = column.factor.levels
        new = dict(zip(levels, draw.sample(NAMES, len(levels)), strict=True))
        cells = column.texts or ("1", "2", "3")
        made = data_edits.set_labels(made, column.name, {c: new[column.labels.get(c, c)] for c in cells})
        made = data_edits.rename_column(
            made, draw.choice(list(made.data.by_name)), f"{draw.choice(NAMES)} {step}"
        )
        assert numbers(made) == expected


def test_a_merge_and_the_rules_on_it_take_the_new_name():
    made = formula_edits.set_rules(study(), ['s = "III"'])
    made = set_settings(made, {"stage": {Setting.LEVEL_NAMES: "III=Advanced"}})
    assert (made.data["s"].formula, made.rules) == ('recode(stage, "IV", "Advanced")', ('s = "Advanced"',))
    assert (made.data["s"].factor.levels, made.data["s"].reference) == (("I", "II", "Advanced"), "Advanced")


def test_a_new_value_may_name_a_level_by_its_cell():
    made = data_edits.set_labels(Project(dataset(table())), "stage", {"III": "Late"})
    for formula in ('recode(stage, "IV", "III")', 'if(stage = "IV", "III", stage)'):
        codes = formula_edits.add_variable(made, "s", formula).data["s"].factor.codes
        assert np.array_equal(codes, table().stage.map({"I": 0, "II": 1, "III": 2, "IV": 2}))


@pytest.mark.parametrize(
    ("rule", "kept"),
    [('stage != "III"', "I II IV"), ('stage >= "III"', "IV"), ('oneof(stage, "I", "III")', "I")],
)
def test_a_saved_rule_may_name_a_level_that_the_data_lack(rule, kept):
    rows = table().query('stage != "III"')
    assert np.array_equal(evaluate_condition(rule, dataset(rows)).true, rows.stage.isin(kept.split()))


@pytest.mark.parametrize(("name", "people"), [("name", 5), ("姓名", 40), ("who", 40)])
def test_a_refusal_lists_no_patients(name, people):
    made = Project(dataset(pd.DataFrame({name: [f"Zhang {n}" for n in range(people)] * 3})))
    with pytest.raises(InputError, match="no level “Li”") as refusal:
        formula_edits.set_rules(made, [f'{name} != "Li"'])
    assert "Zhang" not in str(refusal.value)
