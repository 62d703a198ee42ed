"""Pointing at plots, enlarging them, selecting in them, and their settings and export."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from statsmodels.duration.survfunc import SurvfuncRight
from statsmodels.formula.api import logit, ols

from regdesk.document.figure import Line, Points
from regdesk.gui.results_view.page.plot import PagePlot
from tests.gui.user import LEFT, User, wait_until
from tests.projects import example, example_path

PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def plot_on(user, tab, title=""):
    user.read(tab)
    plot = next(each for each in user.page.widget().findChildren(PagePlot) if title in each.accessibleName())
    user.page.ensureWidgetVisible(plot)
    wait_until(lambda: plot.boxes and not plot.building.busy)
    return plot


def at(view, x, y, box=0):
    frame = view.boxes[box].panel.frame
    return QPointF(float(frame.across(x)), float(frame.down(y)))


def send(view, kind, position, buttons=LEFT, modifiers=PLAIN):
    button = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseMove else LEFT
    event = QMouseEvent(kind, position, view.mapToGlobal(position), button, buttons, modifiers)
    QApplication.sendEvent(view.viewport(), event)


def said(view, position):
    send(view, QEvent.Type.MouseMove, position, Qt.MouseButton.NoButton)
    return [str(line) for line in view.pointed.lines]


def drag(view, *trail, modifiers=PLAIN):
    send(view, QEvent.Type.MouseButtonPress, trail[0], LEFT, modifiers)
    for position in trail[1:]:
        # pyqtgraph skips moves that come too close together.
        QTest.qWait(15)
        send(view, QEvent.Type.MouseMove, position, LEFT, modifiers)
    send(view, QEvent.Type.MouseButtonRelease, trail[-1], Qt.MouseButton.NoButton, modifiers)


def turn_wheel(view, position):
    rest = Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    event = QWheelEvent(position, view.mapToGlobal(position), QPoint(), QPoint(0, 240), *rest)
    QApplication.sendEvent(view.viewport(), event)


def enlarged(user, plot, box=0):
    corner = plot.boxes[box].home.frame.area.topRight() + QPointF(-2, 2)
    QTest.mouseClick(plot.viewport(), LEFT, pos=corner.toPoint())
    large = wait_until(lambda: user.workspace.figures.large)
    wait_until(lambda: large.view.boxes and not large.busy)
    return large


def selected(user):
    return user.workspace.data.table.selected_rows().tolist()


@pytest.fixture
def cars(user):
    user.open_example("Stopping distance")
    return enlarged(user, plot_on(user, "summary"))


def test_pointing_at_a_case_gives_its_values_and_at_the_line_its_interval(user, cars):
    assert said(cars.view, at(cars.view, 24, 120)) == ["Row 49", "dist: 120", "speed: 24"]
    fit = (
        ols("dist ~ speed", example("cars"))
        .fit()
        .get_prediction(pd.DataFrame({"speed": [4]}))
        .summary_frame()
        .iloc[0]
    )
    numbers = {name: f"{value:.4g}".replace("-", "−") for name, value in fit.items()}
    assert said(cars.view, at(cars.view, 4, fit["mean"]) + QPointF(-5, 3)) == [
        "speed: 4",
        "dist: {mean}".format(**numbers),
        "95% prediction interval: {obs_ci_lower} to {obs_ci_upper}".format(**numbers),
        "95% confidence interval of the mean: {mean_ci_lower} to {mean_ci_upper}".format(**numbers),
    ]


def test_pointing_at_a_survival_curve_gives_survival_at_that_time(user):
    user.open_example("Lung cancer survival")
    plot, arm = plot_on(user, "survival"), example("veteran").query("trt == 2")
    curve = SurvfuncRight(arm.time, arm.status)
    survival = curve.surv_prob[curve.surv_times <= 700][-1]
    assert said(plot, at(plot, 700, survival))[:3] == ["trt = 2", "time: 700", f"Survival: {survival:.1%}"]


def test_pointing_at_a_roc_curve_gives_the_cut_off(user):
    user.open(example_path("birthwt"))
    user.choose("Response (Y)", "low")
    user.add("lwt")
    plot, table = plot_on(user, "roc"), example("birthwt")
    risk = logit("low ~ lwt", table).fit(disp=0).predict(pd.DataFrame({"lwt": [120]}))[0]
    light = table.lwt <= 120
    sensitivity, specificity = light[table.low == 1].mean(), 1 - light[table.low == 0].mean()
    assert said(plot, at(plot, 1 - specificity, sensitivity)) == [
        f"Cut-off: predicted probability {np.floor(1000 * risk) / 1000}",
        f"Sensitivity: {sensitivity:.1%}",
        f"Specificity: {specificity:.1%}",
    ]


def test_rows_that_are_dragged_round_can_be_excluded_and_the_fit_follows(user, cars):
    view, table = cars.view, example("cars")
    drag(view, at(view, 13.5, 70), at(view, 19, 100))
    assert selected(user) == table.query("13.5 < speed < 19 and dist > 70").index.tolist() == [22, 33, 34]
    drag(view, at(view, 23, 110), at(view, 25, 110), at(view, 24, 125), at(view, 23, 111), modifiers=SHIFT)
    assert selected(user) == [22, 33, 34, 48]
    User(cars).click("Exclude 4 rows")
    user.wait()
    line = next(mark for mark in view.boxes[0].marks if isinstance(mark, Line))
    expected = (
        ols("dist ~ speed", table.drop([22, 33, 34, 48])).fit().predict(pd.DataFrame({"speed": line.x}))
    )
    assert line.y == pytest.approx(expected.to_numpy()) and not view.positions(48)
    User(cars).click("Undo")
    user.wait()
    assert view.positions(48) and not user.project.excluded


def test_the_wheel_zooms_a_drag_moves_and_a_refit_keeps_the_range(user, cars):
    view = cars.view
    whole = view.boxes[0].panel.frame.x
    turn_wheel(view, at(view, 15, 40))
    near = view.boxes[0].panel.frame.x
    assert whole.low < near.low < 15 < near.high < whole.high
    User(cars).click("Move the plot")
    drag(view, at(view, 15, 40), at(view, 14, 40), at(view, 13, 40))
    moved = view.boxes[0].panel.frame.x
    assert moved.low - near.low == pytest.approx(2, abs=0.05)
    assert said(view, at(view, 18, 56))[0] == "Row 33"
    user.page.exclude_requested.emit([0, 1])
    user.wait()
    assert view.boxes[0].panel.frame.x.low == pytest.approx(moved.low)
    User(cars).click("Show all")
    assert not view.boxes[0].is_zoomed


def test_numbers_at_risk_follow_a_zoom(user):
    user.open_example("Lung cancer survival")
    view = enlarged(user, plot_on(user, "survival")).view
    for _turn in range(3):
        turn_wheel(view, at(view, 100, 0.5))
    curves, counts = (box.panel.x_labels.values for box in view.boxes)
    assert curves == counts and max(curves) < 400 and len(curves) > 2


def test_the_table_s_selection_is_marked_in_every_plot(user):
    user.open_example("Birth weight")
    plot = plot_on(user, "residuals")

    def marked(position):
        image = plot.grab().toImage()
        ring = (image.pixelColor(position.toPoint() + QPoint(shift, 0)) for shift in range(-7, 8))
        return any(each.red() > 190 and each.green() < 50 and each.blue() > 80 for each in ring)

    assert not any(map(marked, plot.positions(0)))
    user.workspace.data.show_rows([130])
    assert [marked(each) for each in plot.positions(130)] == [True] * 4
    user.workspace.data.show_column("age")
    assert not any(map(marked, plot.positions(130)))


def test_one_plot_of_several_opens_alone_and_can_be_coloured(user):
    user.open_example("Birth weight")
    large = enlarged(user, plot_on(user, "residuals"), box=3)
    assert [str(box.home.plot.title) for box in large.view.boxes] == ["Leverage and influence"]
    User(large).choose("Colour by", "race")
    groups = {str(m.label): len(m.x) for m in large.view.boxes[0].marks if isinstance(m, Points)}
    assert groups == example("birthwt").race.value_counts().to_dict()
    User(large).choose("Colour by", "lwt")
    assert len([mark for mark in large.view.boxes[0].marks if isinstance(mark, Points)]) == 4
    user.read("anova")
    assert user.workspace.figures.large is None


def test_the_large_plot_selects_among_all_the_cases_and_not_the_sample(user, write_csv):
    x, y = np.random.default_rng(0).uniform(size=(2, 8000)).round(4)
    y[np.abs(x - 0.5) < 0.01] = x[np.abs(x - 0.5) < 0.01] = 0.6
    user.open(write_csv("many.csv", {"x": x, "y": y}))
    user.choose("Response (Y)", "y")
    user.add("x")
    plot = plot_on(user, "intervals", "Fitted")
    view = enlarged(user, plot).view
    drag(view, at(view, -0.04, -0.04), at(view, 0.5, 1.04))
    assert len(plot.cases[0].rows) <= 2500 and selected(user) == np.flatnonzero(x < 0.5).tolist()


def open_settings(user, plot):
    QTest.mouseDClick(plot.viewport(), LEFT, pos=QPoint(3, 3))
    assert user.dialog.windowTitle() == "Figure settings"


def test_settings_are_made_by_a_double_click_and_can_be_undone(user):
    user.open_example("Lung cancer survival")
    open_settings(user, plot_on(user, "survival"))
    user.fill("Title", "Overall <survival>")
    user.fill("Horizontal axis: to", "400")
    user.fill("Horizontal axis: Ticks", "0，180 365")
    user.click("Bands")
    user.choose("Colours", "Greyscale")
    user.click("OK")
    plot = plot_on(user, "survival", "Overall <survival>")
    assert plot.boxes[0].panel.x_labels.values == (0, 180, 365) and plot.boxes[0].panel.frame.x.high == 400
    assert plot.figure.look.greyscale and "Bands" not in str(plot.figure.note)
    assert user.workspace.figures.large is None
    open_settings(user, plot_on(user, "manuscript", "Figure 1\u2002Overall <survival>"))
    user.click("Reset")
    user.click("OK")
    assert user.project.report.figures == ()
    user.pick("Edit", "Undo")
    assert plot_on(user, "survival").figure.look.greyscale
    user.pick("Edit", "Undo")
    assert "Bands" in str(plot_on(user, "survival", "Kaplan–Meier").figure.note)


@pytest.mark.parametrize(
    ("low", "high", "cause"),
    [("2", "1", "must end above"), ("0", "", "must be above zero"), ("one", "", "is not a number")],
)
def test_a_range_that_cannot_be_drawn_is_refused(user, low, high, cause):
    user.open_example("Lung cancer survival")
    open_settings(user, plot_on(user, "summary", "Forest"))
    user.fill("Horizontal axis: From", low)
    user.fill("Horizontal axis: to", high)
    user.click("OK")
    assert cause in user.labels() and not user.window.controller.modified


def test_a_figure_is_copied_and_exported_in_the_format_that_its_name_ends_in(user, tmp_path):
    user.open_example("Lung cancer survival")
    plot = plot_on(user, "survival")
    plot.commands["Copy"]()
    user.wait()
    assert QApplication.clipboard().image().width() == round(160 / 25.4 * 300)
    user.click("Export…")
    user.choose("Width", "One column")
    user.click("OK")
    user.give_path(tmp_path / "km.tiff")
    user.wait()
    assert [each.name for each in tmp_path.iterdir()] == ["km.tiff"]
    assert QImage(tmp_path / "km.tiff").width() == round(85 / 25.4 * 600)


def test_all_figures_go_into_a_new_folder_each_time(user, tmp_path):
    user.open_example("Low birth weight")
    for _time in range(2):
        user.pick("File", "Export figures…")
        user.choose("Format", "SVG")
        user.click("OK")
        user.give_path(tmp_path)
        user.wait()
    first, second = ([each.name for each in sorted(folder.iterdir())] for folder in tmp_path.iterdir())
    assert first == second and any("ROC" in name for name in first) and all(".svg" in name for name in first)
