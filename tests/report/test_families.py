import contextlib
import math
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from regdesk.analysis.models import likelihood_selector
from regdesk.document.blocks import Document
from regdesk.document.figure import Figure
from regdesk.engine.likelihood import fitting
from regdesk.engine.likelihood.newton import NotConverged
from regdesk.errors import InputError
from regdesk.export.text import render
from regdesk.project.edits import data_edits
from regdesk.project.outcomes import Binary
from regdesk.report import assembly
from tests.projects import analyse, example, project, study, tab


def text(key, made):
    return " ".join(render(Document("", (tab(key, made),)), width=400).split())


def small_study(seed):
    """So few rows that separation, empty levels, ties and constant columns are all common."""
    rng = np.random.default_rng(seed)
    n = int(rng.choice([6, 12, 25, 60]))
    x = rng.normal(size=n)
    table = pd.DataFrame(
        {
            "x": x,
            "b": (rng.random(n) < 0.2) * 1,
            "g": rng.choice([*"pqr"], n, p=[0.15, 0.55, 0.3]),
            "twice": 2 * x,
            "y": (rng.logistic(size=n) + rng.choice([0, 1, 8]) * x > rng.choice([-1, 0, 2])) * 1,
            "t": np.round(rng.exponential(size=n) * np.exp(-rng.choice([0, 3]) * x), rng.choice([0, 6])),
        }
    )
    terms = " + ".join(rng.choice(["x", "b", "g", "twice", "x:b", "x^2"], rng.integers(1, 4), replace=False))
    method = rng.choice(["enter", "enter", "backward", "compare"])
    settings = {"points": ({"x": "0.5", "b": "1", "g": "q", "twice": "1"},), "resamples": 10}
    if seed % 2:
        return project(table, f"t ~ {terms}", method, status="y", earlier=[["x"]], **settings)
    return project(table, f"y ~ {terms}", method, earlier=[["x"]], **settings)


def test_hard_small_studies_are_reported_whole_or_refused_and_show_no_absurd_ratio():
    reported = 0
    for seed in range(24):
        with contextlib.suppress(InputError):
            printed = render(assembly.document(study(small_study(seed), stability=True)), width=400)
            assert not re.search(r"\b(nan|inf)\b|×10[⁶⁷⁸⁹¹²][^ ]* \(", printed), seed
            reported += 1
    assert reported >= 18


def test_separation_is_fitted_by_firths_method_and_every_table_of_estimates_says_so():
    made = project({"x": [0] * 10 + [1] * 6, "y": [0] * 7 + [1] * 9}, "y ~ x", earlier=[["x"]])
    # With one binary predictor, Firth's method adds a half to each cell.
    assert f"{6.5 * 7.5 / (0.5 * 3.5):.3f}" in text("summary", made)
    assert all("Firth" in text(key, made) for key in ("summary", "roc", "coefficients", "models"))


def test_a_level_with_no_events_has_no_hazard_ratio():
    table = example("veteran")
    table.loc[table.celltype == "large", "status"] = 0
    made = project(table, "time ~ celltype + karno", status="status")
    assert "large 0/27 Not estimable" in text("summary", made)
    assert "NR" in text("survival", made)


def test_a_tiny_unit_gives_no_unreadable_ratio():
    made = project(example("birthwt").eval("lwt = -lwt / 1e5"), "low ~ lwt")
    assert ">10⁶" in text("summary", made)
    assert "smaller unit" in text("summary", made)


def test_the_forest_plot_is_on_a_log_axis_and_the_numbers_at_risk_are_counted():
    table = example("veteran")
    made = project(table, "time ~ trt", status="status")
    forest = next(b for b in tab("summary", made).blocks if isinstance(b, Figure)).plots[0]
    assert forest.x.logarithmic
    assert forest.marks[1].centre == pytest.approx([math.log(1.0179)], abs=1e-4)  # R's coxph
    curves, counts = tab("survival", made).blocks[0].plots
    assert counts.marks[1].at(curves.x.ticks).tolist() == [
        sum(table.time[table.trt == 2] >= t) for t in curves.x.ticks
    ]


def test_the_text_gives_the_ratios_and_admits_hazards_that_are_not_proportional():
    printed = " ".join(
        render(assembly.document(study(project(example("veteran"), "time ~ karno", status="status")))).split()
    )
    assert "karno (HR = 0.967 per unit, 95% CI 0.958 to 0.977" in printed  # R's coxph
    assert "Hazards were not proportional for karno" in printed


def test_a_linear_model_of_a_time_says_that_censoring_was_ignored():
    assert "none as censored" in text("summary", project(example("veteran"), "time ~ karno", family="linear"))


def test_the_event_follows_a_renamed_column_and_level_and_a_deleted_status_is_asked_for():
    made = project(
        example("veteran").replace({"status": {0: "a", 1: "b"}}),
        "time ~ karno",
        status="status",
        events=("b",),
    )
    made = data_edits.set_labels(data_edits.rename_column(made, "status", "end"), "end", {"b": "gone"})
    assert (analyse(made).fit.events, analyse(made).fit.design.outcome.events) == (128, ("gone",))
    with pytest.raises(InputError, match="Choose the status"):
        analyse(data_edits.delete_columns(made, ["end"]))


def test_models_of_different_events_do_not_stand_side_by_side():
    made = project(example("birthwt"), "low ~ smoke + age", earlier=[["smoke"]])
    first = made.models[0]
    made = replace(
        made, models=(replace(first, spec=replace(first.spec, outcome=Binary(("0",)))), made.models[1])
    )
    assert "No other has" in text("models", made)


@pytest.mark.parametrize("method", ["enter", "stepwise"])
def test_a_fit_that_does_not_converge_is_refused_with_its_causes(monkeypatch, method):
    def fail(*arguments):
        raise NotConverged

    monkeypatch.setattr(fitting, "fit", fail)
    monkeypatch.setattr(likelihood_selector, "fit_subset", fail)
    with pytest.raises(InputError, match="too few events"):
        analyse(project(example("birthwt"), "low ~ smoke + age", method))


def test_a_small_ratio_lengthens_no_other_and_a_factor_left_out_has_no_adjusted_reference():
    table = example("birthwt").eval("lwt = lwt / 400")
    printed = text("summary", project(table, "low ~ lwt + ht + race", "stepwise"))
    assert "3.365 1.021 11.088" in printed  # (7/5)/(52/125), with Woolf's interval
    assert "black 11/26 Reference other" in printed
