"""A student's report."""

import docx
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pypdf import PdfReader

from regdesk.__main__ import main
from tests.projects import example, example_path

POINTS = pd.DataFrame({"x": range(100, 200, 10), "y": [45, 51, 54, 61, 66, 70, 74, 78, 85, 89]})


@pytest.fixture
def fit(tmp_path, capsys):
    """What is printed of a straight line through these points."""

    def run(*options, points=POINTS):
        points.to_csv(tmp_path / "points.csv", index=False)
        assert main(["fit", str(tmp_path / "points.csv"), "-y", "y", "-x", "x", *map(str, options)]) == 0
        return " ".join(capsys.readouterr().out.replace("−", "-").split())

    return run


def headings(path):
    return [each.text for each in docx.Document(path).paragraphs if each.style.name == "Heading 1"]


@pytest.mark.parametrize(("language", "heading"), [("en", "Worked calculation"), ("zh_CN", "计算过程")])
def test_it_is_the_default_for_ten_points_in_every_format(fit, tmp_path, language, heading):
    pdf, word, excel, web = (tmp_path / f"a.{suffix}" for suffix in ("pdf", "docx", "xlsx", "html"))
    fit("--lang", language, *(word for path in (pdf, word, excel, web) for word in ("--report", path)))
    assert 2 <= len(PdfReader(pdf).pages) <= 3
    assert heading in headings(word)[2]
    assert heading in openpyxl.load_workbook(excel).sheetnames
    page = web.read_text(encoding="utf-8")
    assert heading in page
    assert "DFBETAS" not in page


def test_it_has_the_data_the_anova_and_both_intervals(fit):
    text, line = fit("--sections", "exercise"), smf.ols("y ~ x", POINTS).fit()
    assert f"3 120 54 {line.fittedvalues[2]:.3f} {line.resid[2]:.3f}" in text
    assert f"Regression {line.ess:.3f} 1 {line.mse_model:.3f} {line.fvalue:.3f}" in text
    last = line.get_prediction().summary_frame().drop(columns="mean_se").iloc[-1]
    assert "10 190 " + " ".join(f"{value:.3f}" for value in last) in text


def test_an_odd_number_of_rows_is_set_in_halves_with_none_lost(fit):
    points = example("cars").set_axis(["x", "y"], axis=1)[:13]
    text, line = fit("--sections", "exercise", points=points), smf.ols("y ~ x", points).fit()
    for row, (x, y) in points.iterrows():
        assert f"{row + 1} {x} {y} {line.fittedvalues[row]:.3f} {line.resid[row]:.3f}" in text


@pytest.mark.parametrize(
    ("y", "finding"),
    [
        ([1.2, 3.9, 9.1, 15.8, 25.3, 36.1, 48.7, 64.2, 81.1, 99.8], "curve"),
        ([45, 51, 54, 61, 96, 70, 74, 78, 85, 89], "row 5"),
    ],
)
def test_a_finding_is_told_within_three_pages(fit, tmp_path, y, finding):
    fit("--report", tmp_path / "a.pdf", points=POINTS.assign(y=y))
    pages = PdfReader(tmp_path / "a.pdf").pages
    assert len(pages) <= 3
    told = pages[-1].extract_text().partition("Findings")[2].lower()
    assert finding in told
    assert "nothing unusual" not in told


def test_a_project_keeps_the_choice_of_the_manuscript(fit, tmp_path):
    fit("--sections", "all", "--save", tmp_path / "a.regdesk")
    assert main(["run", str(tmp_path / "a.regdesk"), "--report", str(tmp_path / "a.docx")]) == 0
    assert "Statistical methods" in headings(tmp_path / "a.docx")[0]


@pytest.mark.parametrize(
    ("options", "first"), [([], "Statistical methods"), (["--sections", "exercise"], "Data")]
)
def test_a_study_has_it_only_by_choice(tmp_path, options, first):
    model = ["fit", str(example_path("birthwt")), "-y", "bwt", "-x", "lwt", "race"]
    assert main([*model, *options, "--save", str(tmp_path / "a.regdesk")]) == 0
    assert main(["run", str(tmp_path / "a.regdesk"), "--report", str(tmp_path / "a.docx")]) == 0
    assert first in headings(tmp_path / "a.docx")[0]


def test_a_logistic_model_is_refused(capsys):
    assert main(["fit", str(example_path("birthwt")), "-y", "low", "-x", "lwt", "--sections", "exercise"])
    assert "Only a linear regression" in capsys.readouterr().err
