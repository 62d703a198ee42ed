"""Ordered outcomes, matched sets, entry times, strata and competing events, through the commands.

Expected values are those of R's survival, cmprsk and ordinal packages.
"""

import shlex

import pandas as pd
import pytest

from regdesk.__main__ import main
from regdesk.project.storage.file import save
from tests.english import english_in
from tests.projects import dataset, example, project

LIVER = "-y time --status status --event death"
LUNG = "-y time --status status"
AGE_SCALE = '--compute "exit = age + time/365.25" -y exit --entry age --status status'
STARTS = f'--compute "treated = prior > 0" {LUNG} -x karno treated --starts treated=diagtime'
DESIGNS = {
    "cause-specific": ("pbc", f"{LIVER} -x sex age edema"),
    "fine-gray": ("pbc", f"{LIVER} -x sex age edema --model fine-gray --strata stage"),
    "entry": ("pbc", f"{AGE_SCALE} --event death -x sex albumin edema"),
    "strata": ("veteran", f"{LUNG} -x trt karno age --strata celltype"),
    "starts": ("veteran", STARTS),
    "ordinal": ("pbc", "-y stage -x sex age albumin --model ordinal"),
    "matched": ("birthwt", "-y low -x smoke lwt race --matched age"),
}


def estimates(found, key="coefficients"):
    return [number for each in found[key] for number in (each["estimate"], each["se"])]


def with_limits(found):
    return [number for each in found for number in (each["fit"], each["low"], each["high"])]


def intervals():
    """The veterans, with each one's follow-up cut in two."""
    table = example("veteran").query("time > 1").assign(id=lambda t: range(1, len(t) + 1))
    first = table.assign(begun=0, time=table.time // 2, status=0)
    return table, pd.concat([first, table.assign(begun=first.time)]).sort_values(["id", "time"])


@pytest.mark.parametrize(
    ("time", "expected", "loglik", "risk"),
    [
        (
            "time",
            [0.0414259767709, 0.0074642104727, 0.25164016471, 0.20734149615],
            -866.02441785,
            0.43281672956,
        ),
        (
            "year",
            [0.0393909025835, 0.0071916297863, 0.25227454512, 0.1974763719],
            -880.6812085,
            0.42190153442,
        ),
    ],
)
def test_fine_gray_agrees_with_crr_also_under_heavy_ties(run, time, expected, loglik, risk):
    options = f'--compute "year = floor(time/365)" -y {time} --status status --event death -x age sex'
    options += f" --at age=60 sex=male --times {1730 if time == 'time' else 4}"
    found, cox = run("fit", "pbc", options + " --model fine-gray"), run("fit", "pbc", options)
    assert (found["family"], cox["family"]) == ("fine-gray", "cox")
    assert estimates(found) == pytest.approx(expected) == estimates(cox, "fine_gray")
    assert estimates(found, "cause_specific") == pytest.approx(estimates(cox))
    assert found["deviance"] == pytest.approx(-2 * loglik)
    for each in (found, cox):
        assert each["kaplan_meier"] is None
        assert each["predictions"][0]["risk"][0]["fit"] == pytest.approx(risk)


@pytest.mark.parametrize(
    ("options", "chi2"),
    [
        ("-y time", 69.247126308),
        ("-y time --strata sex", 97.7354819083),
        ("-y year", 175.6183666975),
        ("-y year --strata sex", 162.6775664575),
    ],
)
def test_gray_s_test(run, options, chi2):
    found = run(
        "survival",
        "pbc",
        f'--compute "year = floor(time/365)" {options} --status status --event death --by edema',
    )
    assert found["cumulative_incidence"]["gray"] == pytest.approx({"chi2": chi2, "df": 2, "p": 0}, abs=1e-7)


def test_cumulative_incidence(run, said):
    women, men = run("survival", "pbc", f"{LIVER} --by sex --times 2000")["cumulative_incidence"]["groups"]
    assert with_limits(women["at"]) == pytest.approx([0.28518689495, 0.24100050762, 0.33747466282])
    assert with_limits(men["at"]) == pytest.approx([0.44064306016, 0.30954831096, 0.62725687589])
    assert (men["n"], men["events"], men["competing_events"], men["at"][0]["at_risk"]) == (44, 24, 3, 15)
    report = said("fit", "pbc", f"{LIVER} -x sex age --sections all")
    assert "Median survival" not in report and "Kaplan–Meier curve" not in report
    assert "a competing event in 25 (6.0%)" in report and "Subdistribution" in report


def test_curves_with_no_model_use_every_row_and_compare_the_groups_in_pairs(run):
    curves = run("survival", "veteran", f"{LUNG} --by celltype")["kaplan_meier"]
    assert [group["median"] for group in curves["groups"]] == [51, 156, 51, 118]
    assert curves["log_rank"]["chi2"] == pytest.approx(25.4037)
    first = curves["pairwise"][0]
    assert (first["a"], first["b"], len(curves["pairwise"])) == ("adeno", "large", 6)
    assert (first["chi2"], first["bonferroni"]) == pytest.approx((17.669321529, 6 * first["p"]))
    assert run("survival", "pbc", f"{LIVER} --by stage")["n"] == 412


def test_bare_codes_compete_until_they_are_called_censoring(run):
    table = example("pbc").replace({"status": {"censored": 0, "transplant": 1, "death": 2}})
    options = "-y time --status status --event 2 -x sex"
    found, censored = run("fit", table, options), run("fit", table, options + " --censored 1")
    assert [each["levels"] for each in found["findings"] if each["code"] == "competing_events"] == [["1"]]
    assert censored["cumulative_incidence"] is None and not censored["findings"]
    assert [group["median"] for group in censored["kaplan_meier"]["groups"]] == [3445, 2386]
    assert estimates(censored) == estimates(found)


def test_strata(run):
    options = f"{LUNG} -x karno age --strata celltype --along trt --times 90 180"
    found = run("fit", "veteran", options + " --at karno=60 age=60 celltype=large")
    assert estimates(found) == pytest.approx(
        [-0.0368124735751, 0.0057232359951, -0.0085992713008, 0.0094878003036]
    )
    assert with_limits(found["predictions"][0]["survival"]) == pytest.approx(
        [0.71601447496, 0.55376531648, 0.92580144169, 0.28319809073, 0.14916521226, 0.53766664074]
    )
    assert not found["predictions"][0]["extrapolation"]
    assert found["kaplan_meier"]["log_rank"]["chi2"] == pytest.approx(0.70174334684)
    assert found["checks"]["proportional_hazards"]["chi2"] == pytest.approx(12.2672015608)
    concordance = found["concordance"]
    assert (concordance["estimate"], concordance["se"] ** 2) == pytest.approx(
        (0.69886611426, 0.0007189651663)
    )


def test_late_entry(run):
    options = f"{AGE_SCALE} --event death transplant --times 50 60"
    found = run("fit", "pbc", options + " -x sex albumin --at sex=male albumin=3.5")
    assert estimates(found) == pytest.approx([0.37318022457, 0.21589310401, -1.29058128993, 0.16782422993])
    assert found["checks"]["proportional_hazards"]["chi2"] == pytest.approx(0.169848312244)
    concordance = found["concordance"]
    assert (concordance["estimate"], concordance["se"] ** 2) == pytest.approx(
        (0.6674914351, 0.00043268810266)
    )
    assert with_limits(found["predictions"][0]["survival"][:1]) == pytest.approx(
        [0.190075431706, 0.085646874406, 0.42183290387]
    )
    (group,) = run("survival", "pbc", options)["kaplan_meier"]["groups"]
    assert with_limits(group["at"][:1]) == pytest.approx([0.32379186484, 0.240605428113, 0.43573901287])
    table = example("pbc")
    assert group["at"][0]["at_risk"] == sum((table.age < 50) & (table.age + table.time / 365.25 >= 50))


def test_a_predictor_that_starts_is_split_as_by_tmerge(run):
    found = run("fit", "veteran", STARTS + " --times 100 --cases")
    assert estimates(found) == pytest.approx(
        [-0.032791687913, 0.0050886944131, -0.1885999208, 0.2239292016344]
    )
    assert (found["n"], found["n_left_out"], found["intervals"], len(found["cases"])) == (137, 0, 169, 169)
    at = [group["at"][0] for group in found["kaplan_meier"]["groups"]]
    assert [each["fit"] for each in at] == pytest.approx([0.4039246478, 0.48488973819])
    assert [each["at_risk"] for each in at] == [38, 17]


def test_cutting_follow_up_into_intervals_changes_nothing(run, said):
    whole, cut = intervals()
    options = f"{LUNG} -x celltype karno age --method stepwise --resamples 20"
    one, other = run("select", whole, options), run("select", cut, options + " --entry begun")
    assert (other["model"]["n"], other["selected"]) == (len(whole), one["selected"])
    assert other["stability"]["models"] == one["stability"]["models"]
    one, other = one["model"], other["model"]
    assert estimates(other) == pytest.approx(estimates(one))
    assert other["concordance"]["estimate"] == pytest.approx(one["concordance"]["estimate"])
    assert other["kaplan_meier"]["groups"][0]["n"] == one["kaplan_meier"]["groups"][0]["n"]
    report = said("fit", cut, f"{LUNG} -x karno --entry begun --sections manuscript")
    assert f"They came from {len(whole)} participants" in report and f"Total (n = {len(whole)})" in report


def test_repeated_events_need_clusters(said, run):
    cut = intervals()[1].assign(status=1)
    options = f"{LUNG} -x karno --entry begun"
    assert "--cluster id" in said("fit", cut, options, status=2)
    assert "occurred 270 times, in 135" in said("fit", cut, options + " --cluster id --sections manuscript")
    assert run("fit", cut, options + " --independent")["n"] == 270


def test_an_ordinal_model_agrees_with_clm(run):
    found = run("fit", "pbc", "-y stage -x age sex --model ordinal --at age=60 sex=male")
    assert estimates(found) == pytest.approx(
        [0.035560397961, 0.0089960296807, -0.067895050776, 0.3003263809519]
    )
    assert estimates(found, "thresholds") == pytest.approx(
        [-1.186497093627, 0.4864420521451, 0.781670381347, 0.4522190814359, 2.423500545892, 0.466774355297]
    )
    assert (found["aic"], found["concordance"]["estimate"]) == pytest.approx((1000.5036457, 0.58744981823))
    assert with_limits(found["predictions"][0]["probabilities"][::3]) == pytest.approx(
        [0.037246984349, 0.019006842243, 0.07171190302, 0.41149907676, 0.28543787361, 0.55035424886]
    )
    assert "events" not in found


def test_an_ordinal_model_of_two_levels_is_the_logistic_one_also_with_clusters(run):
    options = "-y low -x lwt smoke --cluster age"
    ordinal, logistic = run("fit", "birthwt", options + " --model ordinal"), run("fit", "birthwt", options)
    constant, se, *slopes = estimates(logistic)
    assert estimates(ordinal, "thresholds") + estimates(ordinal) == pytest.approx([-constant, se, *slopes])


@pytest.mark.parametrize(
    "words", [("mild", "moderate", "severe", "critical"), ("I期", "II期", "III期", "IV期")]
)
def test_ordered_words_are_ordinal_unasked(run, words):
    table = example("pbc").assign(stage=lambda t: t.stage.map(dict(enumerate(words, 1))))
    found = run("fit", table, "-y stage -x age sex")
    assert [each["level"] for each in found["thresholds"]] == list(words[:-1])
    assert found["coefficients"][0]["estimate"] == pytest.approx(0.035560397961)


def test_brant_s_test_and_the_ratio_at_each_cut(run):
    found = run("fit", "pbc", "-y stage -x age albumin platelet --model ordinal")
    # The example's ages are rounded, and the published test is of the unrounded ones.
    assert found["checks"]["proportional_odds"]["chi2"] == pytest.approx(11.4486, abs=0.05)
    table = pd.DataFrame({"x": [0, 0, 0, 1, 1, 1], "y": [1, 2, 3] * 2, "n": [20, 60, 20, 40, 20, 40]})
    (finding,) = run("fit", table, "-y y -x x --counts n --model ordinal")["findings"]
    assert finding["code"] == "non_proportional_odds"
    assert "0.375 for being above 1 and 2.667 for being above 2" in finding["message"]


def test_matched_sets_of_any_shape_agree_with_clogit(run):
    found = run("fit", "birthwt", '--compute "older = age > 25" -y low -x lwt older smoke --matched age')
    assert estimates(found) == pytest.approx(
        [-0.013017739435, 0.006796705271, 0.791545345198, 0.353971988761]
    )
    assert (found["aic"], found["bic"]) == pytest.approx((157.47638035, 161.63145524))
    assert (found["family"], found["sets"], found["aliased"]) == ("conditional", 24, ["older"])
    (finding,) = found["findings"]
    assert (finding["code"], finding["levels"]) == ("sets_with_one_outcome", ["33", "34", "35", "36", "45"])


def test_concordance_within_sets_agrees_with_clogit(run):
    found = run("fit", "birthwt", "-y low -x lwt smoke --matched age")["concordance"]
    assert (found["estimate"], found["se"] ** 2) == pytest.approx((0.678066037736, 0.00294242127199))


def test_a_stratum_with_no_event_is_named(run):
    table = example("veteran").assign(status=lambda t: t.status * (t.celltype != "large"))
    found = run("fit", table, f"{LUNG} -x age --strata celltype --at age=60 celltype=large")
    assert [each["levels"] for each in found["findings"] if each["code"] == "strata_with_no_event"] == [
        ["large"]
    ]
    assert found["predictions"][0]["survival"][0]["fit"] is None


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ("veteran", f"{LUNG} -x age --entry diagtime", "diagtime, row 12: the entry 58 is not before"),
        ("veteran", f"{LUNG} -x age --entry celltype", "celltype must hold times"),
        ("veteran", f"{LUNG} -x age --subject trt", "overlaps an earlier one"),
        ("veteran", f"{LUNG} -x age --strata status", "two roles"),
        ("veteran", f"{LUNG} -x age --starts age=diagtime", "Only a yes/no predictor"),
        ("veteran", f"{LUNG} -x age --model fine-gray", "no competing event"),
        ("veteran", f"{LUNG} -x age --censored 1", "1 cannot be censoring"),
        ("veteran", f"{LUNG} -x age --strata celltype --at age=50", "needs a value for celltype"),
        ("veteran", STARTS + " --counts age", "need a row for each case"),
        ("veteran", STARTS + " --exposure karno --subgroups treated", "starts during follow-up"),
        ("veteran", "-y celltype -x age --model ordinal", "no known order"),
        ("veteran", "-y time -x age --model ordinal", "too many levels"),
        ("pbc", f"{AGE_SCALE} --event death -x sex --model fine-gray", "--entry is for --model cox"),
        ("pbc", f"{AGE_SCALE} --event death -x sex --at sex=male", "No risks are predicted"),
        ("pbc", f"{LIVER} -x sex --model fine-gray --ties efron", "--ties is for --model cox"),
        ("birthwt", "-y low -x lwt --matched age --at lwt=100", "predicts no risks"),
        ("birthwt", "-y low -x lwt --matched age --model logistic", "--matched is for --model conditional"),
        ("birthwt", "-y low -x lwt --matched age --cluster lwt", "within one cluster"),
        ("birthwt", "-y low -x lwt --matched bwt", "No set of bwt holds both outcomes"),
        ("birthwt", "-y low -x lwt --model conditional", "numbers the matched sets. (--matched)"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(said, table, options, cause):
    assert cause in said("fit", table, options, status=2)


def test_gray_s_test_is_refused_with_entry_times(run, said):
    options = f"{AGE_SCALE} --event death --by sex"
    assert run("survival", "pbc", options)["cumulative_incidence"]["gray"] is None
    assert "Gray's test cannot be made with entry times" in said("survival", "pbc", options)


@pytest.mark.parametrize("design", DESIGNS)
def test_each_design_is_reported_in_every_format_and_saved(design, run, said, answer, tmp_path):
    table, options = DESIGNS[design]
    files = [tmp_path / f"report.{suffix}" for suffix in ("pdf", "docx", "xlsx", "html")]
    written = shlex.join([*(f"--report={each}" for each in files), f"--save={tmp_path / 'a.regdesk'}"])
    found = run("fit", table, f"{options} {written}")
    assert all(each.stat().st_size > 5000 for each in files)
    assert answer("run", tmp_path / "a.regdesk") == found
    chinese = said("compare", table, options + " --resamples 10 --sections all --lang zh_CN")
    assert not english_in([chinese], dataset(example(table)), f"{options} {table} exit")


def test_saved_curves_are_drawn_again(run, answer, tmp_path):
    found = run("survival", "pbc", f"{LIVER} --by sex " + shlex.quote(f"--save={tmp_path / 'a.regdesk'}"))
    assert answer("run", tmp_path / "a.regdesk") == found


def test_a_predictor_that_starts_at_time_zero_adds_nobody_to_those_at_risk(run):
    table = example("veteran").assign(began=lambda t: t.diagtime - 2)
    options = f'--compute "treated = prior > 0" {LUNG} -x karno treated --starts treated=began --times 0'
    groups = run("fit", table.assign(began=table.began.clip(0)), options)["kaplan_meier"]["groups"]
    assert sum(group["at"][0]["at_risk"] for group in groups) == len(table)


def test_separation_may_leave_the_thresholds_no_information(run):
    levels = [1, 1, 2, 2, 3, 3, 4, 5, 5, 5] * 2
    table = pd.DataFrame(
        {"y": levels, "g": [f"g{y}" for y in levels], "x": [3, 1, 4, 1, 5, 9, 2] * 2 + levels[:6]}
    )
    found = run("fit", table, "-y y -x g x --model ordinal")
    assert "separation" in [finding["code"] for finding in found["findings"]]


def test_table_1_leaves_out_what_nobody_has_at_the_first_interval(said):
    whole = example("veteran").rename_axis("id").reset_index().assign(start=0, treated=0)
    cut = whole[whole.time > 50]
    parts = whole[whole.time <= 50], cut.assign(time=50, status=0), cut.assign(start=50, treated=cut.trt - 1)
    text = said("fit", pd.concat(parts), f"{LUNG} --entry start -x karno treated --sections manuscript")
    table_1 = text[text.index("Characteristics of the sample") : text.index("Univariable and multivariable")]
    assert "n = 137" in table_1 and "karno" in table_1 and "treated" not in table_1


def test_run_sends_a_question_that_it_has_no_option_for_to_the_window(capsys, tmp_path):
    path = tmp_path / "a.regdesk"
    save(project(example("veteran"), "time ~ karno"), path)
    assert main(["run", str(path)]) == 2
    said = capsys.readouterr().err
    assert "answer there, and save it" in said and "--status" not in said
