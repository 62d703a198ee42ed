"""The options that shape a manuscript."""

import docx
import pytest

from regdesk.project.storage.file import load

COX = "-y time --status status -x trt --block karno --sections manuscript"


def test_the_choices_reach_the_report_and_the_saved_project(said, tmp_path):
    choices = "--event-name death --main-model 1 --to-manuscript forest --to-appendix describe.table1"
    text = said("fit", "veteran", f"{COX} {choices} --save '{tmp_path / 'a.regdesk'}'")
    assert "relate death to trt." in text and "Table A1 gives the characteristics" in text
    saved = load(tmp_path / "a.regdesk")
    assert saved.report.in_manuscript == {"forest": True, "describe.table1": False}
    assert (saved.data["status"].event_names, saved.detailed_models) == ({("1",): "death"}, saved.models[:1])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (f"{COX} --to-manuscript forrest", "forest.figure1: Forest plot of the hazard ratios"),
        (f"{COX} --to-manuscript forest --to-appendix forest", "cannot be in both"),
        (f"{COX} --main-model 3", "from 1 to 2"),
        ("-y karno -x age --model linear --event-name death", "needs a yes/no outcome"),
    ],
)
def test_a_choice_that_cannot_be_met_is_refused(said, options, reason):
    assert reason in said("fit", "veteran", options, status=2)


def test_no_format_can_break_a_unit(said, tmp_path):
    word, page = tmp_path / "a.docx", tmp_path / "a.html"
    options = f"-y low -x lwt age --unit lwt=kg/m2 --lang zh_CN --report '{word}' --report '{page}'"
    said("fit", "birthwt", options)
    assert any("1\u202fkg/\u2060m²" in each.text for each in docx.Document(word).paragraphs)
    assert "<nobr>kg/m²</nobr>" in page.read_text(encoding="utf-8")


def test_a_status_fitted_as_yes_or_no_beside_its_time_is_a_finding(run):
    def found(options):
        return [
            each for each in run("fit", "veteran", options)["findings"] if each["code"] == "ignored_censoring"
        ]

    for options in ("-y status -x karno", "-y time -x karno --model count"):
        assert [(each["time"], each["status"]) for each in found(options)] == [("time", "status")]
    assert not found("-y time --status status -x karno")
    # All who had no event were followed past the last one.
    assert not found('-y status -x karno --where "status = 0 and time > 90 or status = 1 and time < 90"')


def test_a_terminal_numbers_the_tables_that_the_text_cites(said):
    assert "Table 1 Characteristics of the sample" in said("fit", "veteran", COX)


@pytest.mark.parametrize("method", ["forward", "backward", "stepwise", "subsets", "lasso"])
@pytest.mark.parametrize("outcome", ["-y time --status status", "-y status", "-y time --model count"])
def test_a_screen_that_passes_nothing_leaves_an_empty_model(said, outcome, method):
    options = f"{outcome} -x prior --screen 0.0001 --method {method} --sections manuscript"
    assert "No predictor was selected" in said("select", "veteran", options)
