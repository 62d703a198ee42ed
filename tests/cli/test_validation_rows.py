"""Setting rows aside, by a condition, at random or from another file."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from regdesk.data.readers import read
from regdesk.project.edits import data_edits, rereading, validation_edits
from regdesk.project.specification import Aim
from regdesk.project.storage import file
from tests.cli.test_designs import estimates
from tests.projects import example

BIRTHS = example("birthwt").sample(frac=1, random_state=0).reset_index(drop=True)
OLD, NEW = BIRTHS[:120], BIRTHS[120:]
MODEL = "-y low -x lwt race smoke --resamples 20"


@pytest.fixture
def other(tmp_path):
    def write(table):
        table.to_csv(tmp_path / "other.csv", index=False)
        return f"--validate-on {(tmp_path / 'other.csv').as_posix()}"

    return write


@pytest.fixture
def saved(run, tmp_path):
    def save(table, options):
        run("fit", table, f"{options} --save {(tmp_path / 'a.regdesk').as_posix()}")
        return file.load(tmp_path / "a.regdesk")

    return save


def test_a_file_and_a_condition_give_the_model_of_the_development_rows(run, other):
    by_file = run("fit", OLD, f"{MODEL} {other(NEW[NEW.columns[::-1]].rename(columns=str.upper))}")
    by_column = run("fit", BIRTHS.assign(late=(BIRTHS.index >= 120) * 1), f'{MODEL} --test-set "late = 1"')
    expected = smf.logit("low ~ lwt + race + smoke", OLD).fit(disp=0)
    assert sorted(estimates(by_file)[::2]) == pytest.approx(sorted(expected.params))
    assert by_file["performance"] == by_column["performance"]
    brier = np.mean((NEW.low - expected.predict(NEW)) ** 2)
    assert by_file["performance"]["validation"]["brier"] == pytest.approx(brier)


def test_validation_rows_move_no_cut_mean_or_knot(run, other):
    options = '--compute "g = ntile(lwt, 3)" --compute "z = center(lwt)" -y bwt -x g z spline(age)'
    heavy = NEW.assign(lwt=NEW.lwt * 2, age=NEW.age + 9)
    assert estimates(run("fit", OLD, f"{options} {other(heavy)}")) == estimates(run("fit", OLD, options))


def test_a_new_level_moves_no_reference_and_other_spellings_join_their_levels(run, other):
    odd = NEW.assign(race=NEW.race.str.upper().mask(NEW.index < 125, "asian"))
    found = run("fit", OLD, f"{MODEL} {other(odd)}")
    assert estimates(found) == estimates(run("fit", OLD, MODEL))
    assert found["performance"]["validation"]["n"] == len(NEW) - 5


def test_what_the_validation_file_lacks_or_misspells_is_named(said, other):
    assert "lacks columns that the model uses: lwt" in said(
        "fit", OLD, f"{MODEL} {other(NEW.drop(columns='lwt'))}", 2
    )
    stray = NEW.astype({"lwt": object}).assign(lwt=lambda table: table.lwt.mask(table.index == 122, "12o"))
    assert "lwt, row 3: “12o”" in said("fit", OLD, f"{MODEL} {other(stray)}", 2)
    told = said("fit", OLD, f"{MODEL} {other(NEW.drop(columns='ftv').assign(ward=1))}")
    assert "The validation file lacks ftv" in told and "were not read: ward" in told


@pytest.mark.parametrize("seed", range(3))
def test_a_split_is_balanced_and_keeps_clusters_whole(saved, seed):
    aside = saved(BIRTHS, f"{MODEL} --split 0.3 --seed {seed}").data["Set"].factor.codes == 1
    assert np.abs(BIRTHS.low[aside].value_counts() - 0.3 * BIRTHS.low.value_counts()).max() < 1
    twins = BIRTHS.assign(mother=BIRTHS.index // 2)
    sets = saved(twins, f"{MODEL} --split 0.3 --seed {seed} --cluster mother").data["Set"].factor.codes
    assert pd.Series(sets).groupby(twins.mother).nunique().max() == 1
    assert sets.mean() == pytest.approx(0.3, abs=0.02)


def test_a_saved_split_is_drawn_again_for_other_data(saved, answer, tmp_path):
    saved(OLD, f"{MODEL} --split 0.25")
    NEW.to_csv(tmp_path / "new.csv", index=False)
    found = answer("run", tmp_path / "a.regdesk", "--data", tmp_path / "new.csv")
    assert found["n"] + found["performance"]["validation"]["n"] == len(NEW)
    assert found["n"] in (51, 52)


def test_a_validation_file_and_its_exclusions_outlast_new_data(saved, other, answer, tmp_path):
    project = data_edits.exclude_rows(saved(OLD, f"{MODEL} {other(NEW)}"), [len(OLD) + 3])
    file.save(project, tmp_path / "a.regdesk")
    OLD[:100].to_csv(tmp_path / "new.csv", index=False)
    found = answer("run", tmp_path / "a.regdesk", "--data", tmp_path / "new.csv", "--no-corrections")
    assert (found["n"], found["excluded_rows"]) == (100, [104])
    assert found["performance"]["validation"]["n"] == len(NEW) - 1
    assert rereading.read_again(project, read(tmp_path / "table.csv"), None).project is project


def test_the_aim_to_explain_takes_the_file_out_again_and_names_follow_edits(saved, other):
    project = saved(OLD, f"{MODEL} {other(NEW)}")
    project = data_edits.set_labels(data_edits.rename_column(project, "Set", "组"), "组", {"Validation": "v"})
    data = validation_edits.set_aim(project, Aim.EXPLAIN).data
    assert (data.rows, list(data.by_name)) == (len(OLD), list(OLD.columns))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--split 30", "between 0 and 1"),
        ("--split 0.3 --counts ftv", "cannot be split"),
        ('--test-set "age > 99"', "nothing to validate on"),
        ('--test-set "age > 0"', "nothing to develop"),
        ("--aim explain --split 0.3", "--split is for --aim predict"),
        ("--aim predict --model risk-ratio", "predict"),
        ("--calculator a.pdf", ".html"),
    ],
)
def test_refusals_name_their_cause(said, options, cause):
    assert cause in said("fit", "birthwt", f"{MODEL} {options}", 2)


@pytest.mark.parametrize(
    ("changed", "named"),
    [
        ({"low": NEW.low + 1}, "low is coded 1, 2 in the validation file, but 0, 1 in the table"),
        ({"low": NEW.low.mask(NEW.index == 122, 9)}, "low is coded 0, 1, 9 in the validation file"),
        ({"ui": (NEW.index % 2) + 1}, "ui is coded 1, 2 in the validation file, but 0, 1 in the table"),
    ],
)
def test_a_validation_file_with_other_codes_is_refused(said, other, changed, named):
    table = OLD.assign(ui=OLD.index % 2)
    assert named in said("fit", table, f"{MODEL} -x ui {other(NEW.assign(ui=0).assign(**changed))}", 2)


def test_a_code_that_is_marked_as_missing_is_no_other_code(run, other):
    unknown = NEW.assign(low=NEW.low.mask(NEW.index == 122, 9))
    found = run("fit", OLD, f"{MODEL} --missing low=9 {other(unknown)}")
    assert found["performance"]["validation"]["n"] == len(NEW) - 1


def stacked(table):
    gappy = table.assign(lwt=table.lwt.mask(table.index % 9 == 0))
    copies = (gappy.fillna({"lwt": 100 + 9 * m}).assign(Imputation_=m) for m in (1, 2, 3))
    return pd.concat([gappy.assign(Imputation_=0), *copies])


def test_the_copies_in_a_stacked_validation_file_are_no_cases(run, other):
    found = run("fit", OLD, f"{MODEL} {other(stacked(NEW))}")
    assert found["performance"]["validation"]["n"] == np.count_nonzero(NEW.index % 9)
    both = run("fit", stacked(OLD), f"{MODEL} --imputed Imputation_ {other(stacked(NEW))}")
    assert both["performance"]["validation"]["n"] == len(NEW)


def test_sets_that_were_imputed_beforehand_are_not_called_independent(said):
    told = said("fit", stacked(BIRTHS), f"{MODEL} --imputed Imputation_ --split 0.3 --sections manuscript")
    assert "not wholly independent" in told and "took no part in developing" not in told
    assert "imputed apart" not in told


def test_in_chinese_a_name_does_not_run_into_its_count_of_gaps(said):
    table = BIRTHS.assign(CA125=BIRTHS.lwt.mask(BIRTHS.index < 30))
    told = said("fit", table, "-y low -x CA125 --impute 2 --lang zh_CN --sections manuscript")
    assert "CA125缺失30例" in told.replace(" ", "")


def test_a_file_with_one_imputation_is_not_fitted_as_twice_the_cases(said):
    once = stacked(BIRTHS).query("Imputation_ < 2")
    assert "stacked copies" in said("fit", once, "-y low -x lwt", 2)
    assert "nothing to pool" in said("fit", once, "-y low -x lwt --imputed Imputation_", 2)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("roc", "-y low -x lwt"),
        ("survival", "-y bwt --status low"),
        ("table", "-x age lwt --by low"),
        ("correlate", "-x age lwt"),
    ],
)
def test_a_command_with_no_model_takes_a_stacks_original_rows(run, command, options):
    table = stacked(BIRTHS)
    assert run(command, table, f"{options} --imputed Imputation_") == run(command, table[:189], options)


def test_a_pooled_manuscript_claims_no_complete_rows_and_no_pooled_test_of_fit(said):
    options = "-y low -x age --block lwt --imputed Imputation_ --sections manuscript"
    told = said("fit", stacked(BIRTHS), options)
    assert "compared on the same 189 cases" in told and "was of the first imputation" in told


def test_the_terminal_says_why_a_model_with_too_many_predictors_has_no_performance(said):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 26))).add_prefix("x")
    text = said("fit", table, "-y x0 --aim predict --resamples 20")
    assert "No model could be fitted in 20 of the 20 bootstrap resamples" in text
