import docx
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

from regdesk.__main__ import main
from tests.projects import example, example_path

MODEL = ["fit", str(example_path("birthwt")), "-y", "bwt", "-x", "age", "lwt", "smoke"]
FIT = smf.ols("bwt ~ age + lwt + smoke", example("birthwt")).fit()


@pytest.fixture
def printed(capsys):
    def run(*words):
        assert main([*map(str, words)]) == 0
        return " ".join(capsys.readouterr().out.replace("−", "-").split())

    return run


@pytest.mark.parametrize(("sections", "appendix"), [("manuscript", False), ("all", True)])
def test_the_appendix_is_a_choice_that_a_project_keeps(printed, tmp_path, sections, appendix):
    printed(*MODEL, "--sections", sections, "--save", tmp_path / "a.regdesk")
    printed("run", tmp_path / "a.regdesk", "--report", tmp_path / "a.docx")
    texts = [paragraph.text for paragraph in docx.Document(tmp_path / "a.docx").paragraphs]
    assert any("in smokers than in non-smokers" in text for text in texts)
    assert ("Appendix" in texts) is appendix


def test_the_compact_layout_obeys_the_decimals(printed):
    low, high = FIT.conf_int().loc["smoke"]
    cell = f"{FIT.params.smoke:.2f} ({low:.2f} to {high:.2f})"
    assert cell in printed(*MODEL, "--sections", "manuscript", "--compact", "--decimals", "2")


def test_the_main_table_can_hold_the_collinearity_statistics(printed):
    vif = variance_inflation_factor(FIT.model.exog, 1)
    text = printed(*MODEL, "--sections", "manuscript", "--collinearity")
    assert f"{1 / vif:.3f} {vif:.3f}" in text
    assert f"Durbin–Watson d = {durbin_watson(FIT.resid):.3f}" in text
    assert "Durbin" not in printed(*MODEL, "--sections", "manuscript")
