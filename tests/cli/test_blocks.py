import pytest
import statsmodels.formula.api as smf

from regdesk.__main__ import main
from tests.projects import example, example_path

BIRTHS, TABLE = example_path("birthwt"), example("birthwt")
BLOCKS = ("-y", "bwt", "-x", "smoke", "--block", "age", "race", "--block", "lwt", "ftv")


def test_each_block_adds_its_terms_and_the_saved_project_repeats_them(answer, tmp_path):
    found = answer("fit", BIRTHS, *BLOCKS, "--save", tmp_path / "a.regdesk")
    fits = [smf.ols("bwt ~ " + " + ".join(block["terms"]), TABLE).fit() for block in found["blocks"]]
    assert [len(block["terms"]) for block in found["blocks"]] == [1, 3, 5]
    assert [block["r2"] for block in found["blocks"]] == pytest.approx([fit.rsquared for fit in fits])
    change = found["blocks"][2]["change"]
    assert (change["f"], change["p"], change["df"]) == pytest.approx(fits[2].compare_f_test(fits[1]))
    again = answer("run", tmp_path / "a.regdesk")
    assert [(m["name"], m["r2"]) for m in again.pop("models")] == [
        (f"Model {i}", pytest.approx(fit.rsquared)) for i, fit in enumerate(fits, 1)
    ]
    assert again == found


def test_a_selection_keeps_the_earlier_blocks_and_chooses_within_the_last(answer):
    found = answer("select", BIRTHS, *BLOCKS, "--method", "backward")
    assert found["selected"] == found["model"]["blocks"][2]["terms"] == ["smoke", "age", "race", "lwt"]


def test_a_pinned_model_keeps_its_ordinary_test_under_robust_errors(answer):
    found = answer("fit", BIRTHS, "-y", "bwt", "-x", "lwt", "--pin", "lwt", "race", "--robust")["pinned"]
    small, large = (smf.ols(formula, TABLE).fit() for formula in ("bwt ~ lwt", "bwt ~ lwt + race"))
    assert (found["current"]["rss"], found["pinned"]["rss"]) == pytest.approx((small.ssr, large.ssr))
    assert (found["test"]["f"], found["test"]["p"], found["test"]["df"]) == pytest.approx(
        large.compare_f_test(small)
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--block smoke", "adds no term"),
        ("--block lwt --pin age", "not allowed with"),
        ("--block wieght", "no column named"),
        ("--block log(ftv)", "Model 2: ftv, row 1"),
    ],
)
def test_a_bad_block_is_refused_by_name(capsys, options, words):
    assert main(["fit", str(BIRTHS), "-y", "bwt", "-x", "smoke", *options.split()]) == 2
    assert words in capsys.readouterr().err
