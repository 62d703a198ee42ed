from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from regdesk.document.figure import Axis, Band, Bars, Figure, Intervals, Line, Plot, Points, Role
from regdesk.plotting import paper
from regdesk.plotting.paper import page_sized
from regdesk.records.figures import LegendPlace
from tests import specimens

pytestmark = pytest.mark.usefixtures("qapp")


def drawing_for_paper(figure, width=468):
    return paper.drawing_for_paper(figure, width)


def colour_at(drawing, position):
    image = QImage(int(drawing.width), int(drawing.height), QImage.Format.Format_RGB32)
    image.fill("white")
    list(paper.paint(drawing, image))
    return image.pixelColor(int(position.x()), int(position.y()))


@pytest.mark.parametrize(("offset", "unit"), [(0, 0.3), (0, 1e-200), (0, 1e200), (1.7e9, 0.01)])
@pytest.mark.parametrize("count", [3, 900, 9000])
def test_a_point_is_painted_at_its_place(offset, unit, count):
    values = offset + unit * np.r_[np.linspace(0, 1, count - 1), 3]
    drawing = drawing_for_paper(
        Figure("", (Plot(Axis(), Axis(), (Points(values, values, np.arange(count) + 10),)),))
    )
    area = drawing.panels[0].frame.area
    corner = QPointF(area.right() - area.width() / 22, area.top() + area.height() / 22)
    assert colour_at(drawing, corner).lightness() < 170
    assert colour_at(drawing, area.center()).lightness() == 255


@pytest.mark.parametrize(
    "figure", [specimens.line_with_bands(), specimens.estimates_and_shares(), specimens.scatter_matrix(7)]
)
def test_plots_stay_inside_the_drawing_and_clear_of_each_other(figure):
    drawing = drawing_for_paper(figure)
    boxes = [
        each.frame.area.adjusted(-each.y_labels.depth, 0, 0, each.x_labels.depth) for each in drawing.panels
    ]
    assert all(QRectF(-0.1, 0, drawing.width + 0.2, drawing.height).contains(box) for box in boxes)
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_a_scatter_matrix_is_lettered_only_along_its_edges():
    panels = drawing_for_paper(specimens.scatter_matrix(3)).panels
    assert [bool(each.y_labels.labels) for each in panels] == [True, True, False, True, False, False]
    assert [bool(each.x_labels.labels) for each in panels] == [False, False, False, True, True, True]


def test_plots_of_unlike_ranges_keep_their_own_scales():
    plots = (Plot(Axis(), Axis("B"), (Points(np.ones(2), np.array([0, top])),)) for top in (0.5, 1000.0))
    assert [each.frame.y.high for each in drawing_for_paper(Figure("", tuple(plots), 2)).panels] == [
        0.525,
        1050,
    ]


def test_a_grid_too_high_for_a_page_is_split_and_loses_no_plot():
    figure = specimens.small_multiples(40, count=3)
    drawings = list(page_sized(figure, 465, 620))
    assert all(each.height * 8 / 11 <= 620 for each in drawings)
    assert [panel.plot for each in drawings for panel in each.panels] == list(figure.plots)


def test_sixty_long_names_go_over_several_pages_each_with_its_own_estimates():
    names, places = tuple(f"{specimens.LONG_NAME} {each}" for each in range(60)), np.arange(60.0)
    plot = Plot(Axis(), Axis(categories=names), (Points(places + 100, places),))
    panels = [each.panels[0] for each in page_sized(Figure("", (plot,)), 465, 620)]
    assert [name for each in panels for name in each.plot.y.categories] == list(names)
    last = panels[-1].plot
    assert len(panels) > 1 and last.marks[0].x[last.marks[0].y == len(last.y.categories) - 1] == [159]


@pytest.mark.parametrize("values", [np.array([]), np.full(2, np.nan), np.array([1, np.inf])])
def test_marks_with_nothing_to_draw_leave_the_axes(values):
    marks = (
        Points(values, values, np.arange(len(values))),
        Line(values, values, role=Role.FIT),
        Band(values, values, values, role=Role.PREDICTION),
        Intervals(values, values, values, values),
        Bars(values, values, values),
    )
    drawing = drawing_for_paper(Figure("", (Plot(Axis(), Axis(), marks),)))
    assert colour_at(drawing, drawing.panels[0].frame.area.bottomLeft() - QPointF(0, 9)).lightness() < 230


def test_a_line_breaks_at_a_gap():
    x = np.arange(5.0)
    drawing = drawing_for_paper(
        Figure("", (Plot(Axis(), Axis(), (Line(x, np.array([1, 1, np.nan, 1, 1])),)),))
    )
    frame = drawing.panels[0].frame
    drawn, gap = (colour_at(drawing, QPointF(frame.across(at), frame.down(1))) for at in (0.5, 2))
    assert drawn.lightness() < 230 and gap.lightness() == 255


def test_plots_go_on_to_the_next_row_in_a_narrow_figure_but_a_matrix_keeps_its_places():
    def columns(figure):
        return len({each.frame.area.left() for each in drawing_for_paper(figure, 240).panels})

    assert (columns(specimens.small_multiples(6, count=3)), columns(specimens.scatter_matrix(3))) == (2, 3)


@pytest.mark.parametrize("place", [LegendPlace.TOP_LEFT, LegendPlace.BOTTOM_RIGHT])
def test_a_legend_lies_in_its_corner(place):
    drawing = drawing_for_paper(replace(specimens.line_with_bands(), legend=place))
    area, legend = drawing.panels[0].frame.area, drawing.legend.bounds
    assert area.contains(legend)
    assert (legend.center().x() < area.center().x()) == (place is LegendPlace.TOP_LEFT)
    assert (legend.center().y() < area.center().y()) == (place is LegendPlace.TOP_LEFT)
