from dataclasses import replace

import docx
import numpy as np
import statsmodels.formula.api as smf

from regdesk import export
from regdesk.project.edits.study_edits import show_terms
from regdesk.project.reports import ReportSpec
from regdesk.project.terms import Term
from regdesk.report.assembly import document
from tests.projects import example, project, study, tab
from tests.report.test_sections import prose

BIRTHS = example("birthwt")
GROWING = [["smoke"], ["smoke", "age", "race"]]
THREE = project(BIRTHS, "bwt ~ smoke + age + race + lwt", earlier=GROWING)


def table_of(model):
    (table,) = tab("models", model).blocks
    columns = [[str(v).replace("\u00a0", " ") if v else None for v in c.values] for c in table.columns]
    rows = {label: cells for label, *cells in zip(columns[0], *columns[1::2], strict=True)}
    return rows, " ".join(map(str, table.notes))


def test_each_model_has_a_column_of_estimates_with_their_intervals():
    rows, notes = table_of(THREE)
    fits = [smf.ols(f"bwt ~ {' + '.join(terms)}", BIRTHS).fit() for terms in GROWING]
    for cell, fit in zip(rows["smoke"], fits, strict=False):
        low, high = fit.conf_int().loc["smoke"]
        assert cell == f"{fit.params.smoke:.3f} ({low:.3f} to {high:.3f})".replace("-", "−")
    assert rows["black"] == [None, "Reference", "Reference"]
    assert rows["Change in R2"][1] == f"{fits[1].rsquared - fits[0].rsquared:.3f}"
    assert rows["F for the change (df)"][1] == f"{fits[1].compare_f_test(fits[0])[0]:.3f} (3, 184)"
    assert (
        "Model 1 was unadjusted. Model 2 was adjusted for age and race. Model 3 was further adjusted for lwt."
        in notes
    )


def test_chosen_terms_are_shown_alone_and_the_footnote_still_names_the_others():
    rows, notes = table_of(show_terms(THREE, [Term.of("smoke")]))
    assert "smoke" in rows and not rows.keys() & {"Constant", "age", "race", "lwt"}
    assert "adjusted for age and race" in notes


def test_no_model_is_called_unadjusted_when_several_variables_lead():
    _rows, notes = table_of(project(BIRTHS, "bwt ~ smoke + age + lwt", earlier=[["smoke", "age"]]))
    assert "Model 1 contained smoke and age. Model 2 added lwt." in notes


def test_a_term_lost_to_a_factor_has_no_adjusted_estimate():
    table = BIRTHS.assign(drug=np.where(BIRTHS.race == "white", 1, 0))
    rows, notes = table_of(project(table, "bwt ~ drug + race", earlier=[["drug"]]))
    assert (rows["drug"][1], rows["white"][1]) == ("Not estimable", "Not estimable")
    assert "adjusted for" not in notes


def test_the_window_explains_two_numbers_for_one_estimate_and_a_report_has_only_one():
    table = BIRTHS.assign(age=BIRTHS.age.where(BIRTHS.index % 4 > 0))
    made = project(table, "bwt ~ smoke", earlier=[["smoke", "age"]])
    assert "these give other numbers: Model 2 (189 cases)" in table_of(made)[1]
    assert "other numbers" not in prose(made)
    assert "leaving 141 for analysis" in prose(made)


def test_a_report_details_the_last_model_unless_others_are_chosen():
    def titles(model):
        return [
            section.title for section in document(study(model)).sections if section.key in ("models", "anova")
        ]

    assert titles(THREE) == ["Models", "ANOVA"]
    assert titles(replace(THREE, report=ReportSpec(detailed=(1, 2)))) == [
        "Model 1: Models",
        "Model 1: ANOVA",
        "Model 3: ANOVA",
    ]
    assert "models were compared" not in prose(replace(THREE, report=ReportSpec(omitted=("models",))))


def test_three_models_fit_the_width_of_a_page(tmp_path):
    export.write(document(study(THREE)), tmp_path / "a.docx")
    headers = [
        [cell.text for cell in table.rows[0].cells] for table in docx.Document(tmp_path / "a.docx").tables
    ]
    assert any({"Model 1", "Model 2", "Model 3"} <= set(row) for row in headers)
