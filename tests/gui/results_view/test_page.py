import gc
import weakref
from dataclasses import replace

import lxml.html
import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QGuiApplication, QPalette, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu, QWidget

from regdesk.document.blocks import Section
from regdesk.gui.results_view.page.page import Page
from regdesk.gui.results_view.page.segment_view import SegmentView
from regdesk.gui.results_view.plots.view import PlotView
from tests import specimens

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def page(qtbot):
    page = Page()
    qtbot.addWidget(page)
    page.resize(1000, 450)
    page.show()
    yield page
    # The offscreen platform crashes at exit while its clipboard holds an object made in Python.
    QGuiApplication.clipboard().clear()


@pytest.fixture
def show(page, qtbot):
    def show(*blocks, key="key"):
        page.show_section(Section(key, "Title", blocks), 3)
        qtbot.waitUntil(lambda: not page.busy)

    return show


def visible(page, kind):
    return [each for each in page.widget().findChildren(kind) if each.isVisible()]


def button(page, name):
    return next(each for each in visible(page, QAbstractButton) if each.accessibleName().startswith(name))


def column(page, place):
    model = visible(page, SegmentView)[0].model()
    return [model.index(line, place).data() for line in range(model.rowCount())]


def click_cell(qtbot, page, line, place):
    view = visible(page, SegmentView)[0]
    qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(line, place)).center())


def choose(widget, position, text):
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, position, widget.mapToGlobal(position))
    QApplication.sendEvent(widget, event)
    menu = next(each for each in widget.window().findChildren(QMenu) if each.isVisible())
    menu.hide()
    next(action for action in menu.actions() if action.text().startswith(text)).trigger()


@pytest.mark.parametrize("width", [520, 1000])
def test_nothing_is_cut_off_or_scrolls_within_the_page(page, show, width):
    page.resize(width, 450)
    show(*specimens.summary().blocks, specimens.matrix())
    assert page.horizontalScrollBar().maximum() == 0
    for view in visible(page, SegmentView):
        last = view.model().index(view.model().rowCount() - 1, view.model().columnCount() - 1)
        assert view.viewport().rect().contains(view.visualRect(last))
        assert page.widget().rect().contains(view.mapTo(page.widget(), view.rect().bottomRight()))


def test_a_header_sorts_up_then_down_then_back(qtbot, page, show):
    show(specimens.coefficients())
    firsts = []
    for _click in range(3):
        click_cell(qtbot, page, 1, 1)
        firsts.append(column(page, 0)[2])
    assert firsts == ["R&D", "<b>x</b>", "age<65"]


def test_adopt_follows_its_row_through_sorting_and_the_order_survives_a_refit(qtbot, page, show):
    show(specimens.coefficients())
    click_cell(qtbot, page, 1, 1)
    show(specimens.coefficients())
    with qtbot.waitSignal(page.acted) as acted:
        click_cell(qtbot, page, 3, 6)
    assert (column(page, 0)[3], acted.args[0].rows) == ("年龄", (4,))


def test_the_keyboard_sorts_and_adopts(qtbot, page, show):
    show(specimens.coefficients())
    page.activateWindow()
    qtbot.waitUntil(page.isActiveWindow)
    page.setFocus()
    keys = ["Tab", "Tab", "Down", "Right", "Return", "Down", *["Right"] * 5, "Space"]
    with qtbot.waitSignal(page.acted) as acted:
        for key in keys:
            qtbot.keyClick(QApplication.focusWidget(), Qt.Key[f"Key_{key}"])
    assert acted.args[0].rows == (1,)


def test_a_header_explains_its_statistic(page, show):
    show(specimens.coefficients())
    header = visible(page, SegmentView)[0].model().index(1, 1)
    assert "The change in the response." in header.data(Qt.ItemDataRole.ToolTipRole)


def test_a_million_cases_come_in_pages_and_a_click_chooses_the_data_row(qtbot, page, show):
    table = specimens.cases(1_000_000)
    show(table)
    click_cell(qtbot, page, 0, 1)
    button(page, "Last page").click()
    largest = int(np.argmax(table.columns[1].values))
    assert column(page, 0)[-1] == str(largest + 1)
    with qtbot.waitSignal(page.rows_chosen) as chosen:
        click_cell(qtbot, page, 20, 1)
    assert chosen.args == [(largest,)]


def test_a_case_can_be_excluded_from_its_table(qtbot, page, show):
    show(specimens.cases(5))
    view = visible(page, SegmentView)[0]
    with qtbot.waitSignal(page.exclude_requested) as asked:
        choose(view.viewport(), view.visualRect(view.model().index(3, 1)).center(), "Exclude row 3")
    assert asked.args == [(2,)]


def test_a_copied_table_pastes_as_cells_with_real_numbers_and_no_formula(page, show):
    show(specimens.coefficients())
    button(page, "Copy the table").click()
    copied = QGuiApplication.clipboard().mimeData()
    lines = [line.split("\t") for line in copied.text().splitlines()]
    assert {len(line) for line in lines} == {6}
    assert [line[:2] for line in lines[3:6]] == [
        ["R&D", "-355.708"],
        ["'=1+1", "0.000123"],
        ["#x_1 $", "4.000E-9"],
    ]
    name, estimate, *_rest = lxml.html.fromstring(copied.html()).findall(".//tbody/tr")[1]
    assert (name.text, estimate.text, estimate.get("x:num")) == ("R&D", "−355.708", "-355.7081")


def test_a_split_table_is_copied_whole(qtbot, page, show):
    show(specimens.matrix())
    qtbot.keyClick(visible(page, SegmentView)[1], Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert [len(line.split("\t")) for line in QGuiApplication.clipboard().text().splitlines()] == [21] * 21


def test_a_point_is_named_on_hover_chosen_on_click_and_can_be_excluded(qtbot, page, show):
    show(specimens.line_with_bands())
    (plot,) = visible(page, PlotView)
    qtbot.waitUntil(lambda: bool(plot.cases))
    position = plot.positions(70)[0].toPoint()
    qtbot.mouseMove(plot.viewport(), position)
    qtbot.waitUntil(lambda: plot.pointed is not None and plot.pointed.row == 70)
    with qtbot.waitSignal(page.rows_chosen) as chosen:
        qtbot.mouseClick(plot.viewport(), LEFT, pos=position)
    with qtbot.waitSignal(page.exclude_requested) as asked:
        choose(plot.viewport(), position, "Exclude row 71")
    assert chosen.args == asked.args == [(70,)]


def test_the_arrow_keys_walk_the_points(qtbot, page, show):
    show(specimens.line_with_bands())
    (plot,) = visible(page, PlotView)
    qtbot.waitUntil(lambda: bool(plot.cases))
    qtbot.keyClick(plot, Qt.Key.Key_Left)
    with qtbot.waitSignal(page.rows_chosen) as chosen:
        qtbot.keyClick(plot, Qt.Key.Key_Return)
    assert chosen.args == [(70,)]


def test_plots_and_tables_leave_the_wheel_to_the_page(page, show):
    show(specimens.line_with_bands(), specimens.coefficients())
    for widget in (visible(page, PlotView)[0].viewport(), visible(page, SegmentView)[0].viewport()):
        plain = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
        turn = QWheelEvent(QPointF(50, 50), QPointF(50, 50), QPoint(), QPoint(0, -120), *plain)
        QApplication.sendEvent(widget, turn)
        assert not turn.isAccepted()


def test_a_stale_page_ignores_its_buttons(qtbot, page, show):
    show(*specimens.summary().blocks)
    page.set_stale(True)
    with qtbot.assertNotEmitted(page.acted):
        button(page, "Show the row").click()
    page.set_stale(False)
    with qtbot.waitSignal(page.acted):
        button(page, "Add R&D").click()


def test_each_section_keeps_its_scroll_position(page, show):
    show(specimens.matrix())
    page.verticalScrollBar().setValue(300)
    positions = []
    for key in ("key", "other", "key"):
        show(specimens.matrix(), key=key)
        positions.append(page.verticalScrollBar().value())
    assert positions == [300, 0, 300]


def test_the_last_of_many_quick_sections_is_the_one_shown(qtbot, page):
    sections = [Section("key", "", (specimens.matrix(40),)) for _each in range(4)]
    for section in sections:
        page.show_section(section, 3)
    qtbot.waitUntil(lambda: not page.busy)
    assert page.section is sections[-1]


def test_showing_again_and_again_keeps_nothing_of_the_earlier_sections(page, show):
    def show_one():
        section = specimens.summary()
        show(*section.blocks)
        page.widget().grab()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return [weakref.ref(block) for block in section.blocks], len(page.findChildren(QWidget))

    blocks, widgets = show_one()
    assert [show_one()[1] for _again in range(3)] == [widgets] * 3
    gc.collect()
    assert not any(block() for block in blocks)


def test_plots_follow_a_dark_palette(qtbot, page, show):
    show(replace(specimens.line_with_bands(), note=""))
    palette = QPalette(QColor("#303030"))
    palette.setColor(QPalette.ColorRole.Base, QColor("#202020"))
    page.setPalette(palette)
    qtbot.waitUntil(lambda: not page.busy)
    assert visible(page, PlotView)[0].grab().toImage().pixelColor(1, 60).name() == "#202020"


def test_every_control_has_an_accessible_name(page, show):
    show(*specimens.summary().blocks, specimens.cases(100))
    controls = [each for kind in (QAbstractButton, SegmentView, PlotView) for each in visible(page, kind)]
    assert len(controls) > 10 and all(each.accessibleName() for each in controls)
