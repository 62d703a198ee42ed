import numpy as np
import pytest
import statsmodels.formula.api as smf
from statsmodels.duration.survfunc import SurvfuncRight, survdiff

from regdesk.__main__ import main
from tests.projects import example, example_path

BIRTHS, CANCER = example("birthwt"), example("veteran")
LOGISTIC = (example_path("birthwt"), "-y", "low", "-x", "lwt", "race", "smoke")
COX = (example_path("veteran"), "-y", "time", "--status", "status", "-x", "celltype", "karno")


def values(rows, key):
    return [row[key] for row in rows]


def test_a_logistic_model_agrees_with_statsmodels(answer):
    found = answer("fit", *LOGISTIC, "--at", "lwt=120", "race=other", "smoke=1", "--cutoff", "0.4", "--cases")
    fit = smf.logit("low ~ lwt + race + smoke", BIRTHS).fit(disp=0)
    order = ["Intercept", "lwt", "race[T.other]", "race[T.white]", "smoke"]
    assert (found["family"], found["event"], found["events"], found["firth"]) == ("logistic", "1", 59, False)
    assert values(found["coefficients"], "ratio_low") == pytest.approx([*np.exp(fit.conf_int()[0][order])])
    assert (found["aic"], found["bic"], found["overall"]["p"]) == pytest.approx(
        (fit.aic, fit.bic, fit.llr_pvalue)
    )
    alone = smf.logit("low ~ smoke", BIRTHS).fit(disp=0)
    assert found["coefficients"][-1]["unadjusted"]["z"] == pytest.approx(alone.tvalues["smoke"])
    risk = fit.get_prediction(BIRTHS[:1].assign(lwt=120, race="other", smoke=1)).summary_frame().iloc[0]
    predicted = found["predictions"][0]
    assert (predicted["fit"], predicted["mean_high"]) == pytest.approx((risk.predicted, risk.ci_upper))
    table = fit.pred_table(0.4)
    assert found["classification"]["sensitivity"] == pytest.approx(table[1, 1] / 59)
    assert len(found["cases"]) == 189


def test_the_default_cutoff_is_short_and_gives_the_best_youden_index(answer):
    found = answer("fit", *LOGISTIC)["classification"]
    risk, low = smf.logit("low ~ lwt + race + smoke", BIRTHS).fit(disp=0).predict(), BIRTHS.low == 1

    def youden(cutoff):
        return (risk[low] >= cutoff).mean() + (risk[~low] < cutoff).mean()

    assert len(str(found["cutoff"])) <= 6
    assert (
        youden(found["cutoff"])
        == max(map(youden, risk))
        == pytest.approx(found["sensitivity"] + found["specificity"])
    )


@pytest.mark.parametrize("ties", ["efron", "breslow"])
def test_a_cox_model_agrees_with_statsmodels(answer, ties):
    found = answer("fit", *COX, "--ties", ties, "--block", "age", "trt")
    small, large = (
        smf.phreg(f"time ~ celltype + karno{more}", CANCER, status=CANCER.status, ties=ties).fit()
        for more in ("", " + age + trt")
    )
    assert values(found["coefficients"], "estimate") == pytest.approx([*large.params], rel=1e-6)
    assert values(found["coefficients"], "se") == pytest.approx([*large.bse], rel=1e-6)
    assert found["bic"] == pytest.approx(-2 * large.llf + 6 * np.log(128))
    assert found["blocks"][1]["change"]["chi2"] == pytest.approx(2 * (large.llf - small.llf))


def test_survival_curves_split_a_number_at_its_median(answer):
    found = answer("fit", *COX, "--along", "age")["kaplan_meier"]
    older = CANCER.age > CANCER.age.median()
    assert values(found["groups"], "level") == ["≤ 62", "> 62"]
    assert found["log_rank"]["chi2"] == pytest.approx(survdiff(CANCER.time, CANCER.status, older)[0])
    assert found["groups"][1]["median"] == SurvfuncRight(CANCER.time[older], CANCER.status[older]).quantile(
        0.5
    )


@pytest.mark.parametrize(
    "model",
    [
        (*LOGISTIC, "--event", "0", "--cutoff", "0.6"),
        (*COX, "--ties", "breslow", "--times", "30", "--at", "celltype=large", "karno=50"),
    ],
)
def test_a_saved_project_repeats_the_model(answer, tmp_path, model):
    found = answer("fit", *model, "--save", tmp_path / "a.regdesk")
    assert answer("run", tmp_path / "a.regdesk") == found


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((*LOGISTIC, "--robust"), "HC3"),
        ((*LOGISTIC, "--weights", "age"), "weights"),
        ((*LOGISTIC, "--no-intercept"), "origin"),
        ((*LOGISTIC, "--ties", "efron"), "--ties"),
        ((*LOGISTIC, "--times", "3"), "--times"),
        ((*LOGISTIC, "--aic", "textbook"), "--aic"),
        ((*LOGISTIC, "--cutoff", "30"), "between 0 and 1"),
        ((*LOGISTIC, "--event", "2"), "no events"),
        ((*LOGISTIC, "--event", "1", "--model", "linear"), "--event is for"),
        ((*LOGISTIC, "--model", "cox"), "Choose the status"),
        ((*LOGISTIC, "--exclude-rows", *range(1, 131)), "Every row"),
        ((*LOGISTIC, "--exclude-rows", *range(131, 190)), "no events"),
        ((*LOGISTIC, "-y", "bwt", "--model", "logistic"), "different values"),
        ((*LOGISTIC, "-y", "ptl", "--model", "logistic"), "--event 3"),
        ((*COX, "--model", "linear"), "--status is for --model cox"),
        ((*COX, "-y", "log(time)"), "no log"),
        ((*COX, "-x", "status"), "is the status"),
        ((*COX, "--status", "trt"), "--event 2"),
        ((*COX, "--cutoff", "0.5"), "--cutoff"),
        ((COX[0], "-y", "log(time)", "-x", "age"), "--status status"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(capsys, arguments, words):
    assert main(["fit", *map(str, arguments)]) == 2
    assert words in capsys.readouterr().err


def test_best_subsets_go_by_aic_and_refuse_cp(answer, capsys):
    found = answer("select", *COX, "age", "--method", "subsets")
    assert (
        found["selected"] == found["best_by"]["aic"] == min(found["subsets"], key=lambda s: s["aic"])["terms"]
    )
    assert main(["select", *map(str, COX), "--method", "subsets", "--criterion", "cp"]) == 2
    assert "AIC or BIC" in capsys.readouterr().err
