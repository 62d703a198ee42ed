from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QScrollArea

from regdesk.document.figure import Axis
from regdesk.errors import InputError
from regdesk.gui.results_view.plots.axis_fields import AxisFields
from regdesk.gui.results_view.plots.large import LargePlot
from regdesk.project.specification import Aim
from regdesk.project.storage import file
from regdesk.project.usable import usable_predictors
from regdesk.records.figures import AxisSettings
from regdesk.report.styling import SharedAxis
from tests.gui.user import wait_until
from tests.prediction_models import PROJECTS


def predicting(user, model, bootstraps=20):
    made = PROJECTS[model]()
    models = (replace(made.models[0], bootstraps=bootstraps),)
    user.window.controller.open(replace(made, aim=Aim.PREDICT, models=models))
    wait_until(lambda: user.results.analysis)
    user.workspace.tabs.show_tab("prediction")


def test_the_toolbar_sets_times_and_thresholds_in_one_line(user):
    predicting(user, "cox")
    user.enter("Times", "60, 180")
    user.enter("Thresholds", "20%, 0.35")
    assert "Survival at time 180" in user.read("prediction")
    assert user.results.model.queries.thresholds == (0.2, 0.35)
    user.enter("Thresholds", "20")
    assert "Type risks between 0 and 1" in user.problem()
    assert user.find("Save as variable…").geometry().top() == user.find("Times").geometry().top()


def test_the_bootstrap_can_be_stopped_and_started_again(user):
    predicting(user, "logistic", 100_000)
    stop = next(
        each for each in user.window.statusBar().findChildren(QAbstractButton) if each.text() == "Stop"
    )
    wait_until(stop.isVisible)
    stop.click()
    assert not (user.results.active.validating.busy or stop.isVisible())
    user.click("Validate")
    assert user.results.active.validating.busy


def test_the_calculator_is_written_in_the_reports_language(user, tmp_path):
    predicting(user, "logistic")
    user.window.controller.apply("", lambda p: replace(p, report=replace(p.report, language="zh_CN")))
    user.wait()
    user.click("Calculator…")
    user.give_path(tmp_path / "risk.html")
    user.answer("Close")
    assert "计算器</title>" in (tmp_path / "risk.html").read_text("utf-8")


def test_a_saved_risk_is_no_default_predictor_and_can_be_undone(user, tmp_path):
    predicting(user, "cox")
    user.wait()
    user.click("Save as variable…")
    user.choose("Prediction", "Risk of the event by time 90")
    user.fill("Name", "age")
    user.click("OK")
    assert "already a column" in user.labels()
    user.fill("Name", "risk")
    user.click("OK")
    file.save(user.project, tmp_path / "p.regdesk")
    data = file.load(tmp_path / "p.regdesk").data
    assert np.mean(data["risk"].values) == pytest.approx(0.536, abs=0.02)  # one less Kaplan–Meier's
    assert "risk" not in map(str, usable_predictors(data, user.results.model.spec))
    user.pick("Edit", "Undo")
    assert "risk" not in user.project.data


def test_a_nomogram_too_high_for_its_large_window_scrolls(user):
    predicting(user, "twenty")
    user.wait()
    user.click("Enlarge")
    large = user.window.findChild(LargePlot)
    wait_until(lambda: large.view.boxes and not large.busy)
    wait_until(large.findChild(QScrollArea).verticalScrollBar().isVisible)
    assert large.view.height() >= large.view.drawing.height > large.height()
    assert large.view.width() >= large.view.drawing.width


def test_a_tick_with_a_thousands_comma_is_not_read_as_two(qapp):
    fields = AxisFields(SharedAxis(Axis("time"), True, (0,)), AxisSettings())
    fields.findChildren(QLineEdit)[-1].setText("365, 1,095")
    with pytest.raises(InputError, match="Write 1095"):
        fields.settings()
