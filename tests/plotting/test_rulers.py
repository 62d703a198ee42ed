from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from regdesk import i18n
from regdesk.document.figure import Role
from regdesk.export.figures import drawing_of
from regdesk.export.formats import FigureFormat
from regdesk.plotting.paper import POINTS_PER_MM, page_sized, points_per_pixel
from regdesk.records.figures import Look
from regdesk.report.prediction import nomogram
from tests.prediction_models import BIRTHS, EVERY_MODEL, analysis_of, predictions
from tests.projects import analyse, project

pytestmark = pytest.mark.usefixtures("qapp")


def figure_of(analysis):
    (figure,) = nomogram.figure(analysis)
    return figure


def rows_of(figure, width=175):
    return drawing_of(figure, FigureFormat(width=width)).panels[0].rulers.rows


def ticks_of(row):
    """Each label's text, and where the tick nearest to it stands."""
    ticks = np.array([line.x1() for line in row.lines if line.x1() == line.x2()])
    return {
        label._layout.text(): ticks[np.abs(ticks - box.center().x()).argmin()] for box, label in row.texts[1:]
    }


@EVERY_MODEL
@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_no_label_touches_another_or_a_line_or_leaves_the_figure(model, language):
    with i18n.language(language):
        usual = figure_of(analysis_of(model))
    for width, size in ((85, 8), (175, 8), (85, 12)):
        figure = replace(usual, look=Look(size=size))
        drawing = drawing_of(figure, FigureFormat(width=width))
        (panel,) = drawing.panels
        rows, corner = panel.rulers.rows, panel.frame.area.topLeft()
        boxes = [box for row in rows for box, label in row.texts if label.width]
        assert drawing.width * points_per_pixel(figure) == pytest.approx(width * POINTS_PER_MM)
        assert all(QRectF(0, 0, drawing.width, drawing.height).contains(b.translated(corner)) for b in boxes)
        assert not any(a.intersects(b) for a, b in combinations(boxes, 2))
        lines = [line for row in rows for line in (*row.lines, *row.leaders, *row.guides)]
        bounds = [QRectF(each.p1(), each.p2()).normalized().adjusted(-0.2, -0.2, 0.2, 0.2) for each in lines]
        assert not any(a.intersects(b) for a, b in product(boxes, bounds))
        assert all(len(row.texts) > max(len(row.ruler.levels), 2 * bool(row.ruler.numbers)) for row in rows)


def test_a_reader_with_a_straightedge_finds_the_prediction():
    analysis = analyse(project(BIRTHS, "low ~ age + log(lwt) + race"))
    points, age, weight, race, total, risk = map(ticks_of, rows_of(figure_of(analysis)))

    def place(ticks, value):
        return np.interp(value, *np.array(sorted((float(text), x) for text, x in ticks.items())).T)

    def read(ticks, x):
        return np.interp(x, *np.array(sorted((at, float(text)) for text, at in ticks.items())).T)

    places = place(age, BIRTHS.age), place(weight, BIRTHS.lwt), BIRTHS.race.map(race)
    found = read(risk, place(total, sum(read(points, x) for x in places)))
    assert found == pytest.approx(predictions(analysis, np.arange(len(BIRTHS)))[:, 0], abs=0.01)


@pytest.mark.parametrize("width", [85, 120, 175])
def test_an_even_ruler_has_one_step(width):
    points = rows_of(figure_of(analysis_of("cox")), width)[0]
    assert len(set(np.diff(sorted(map(int, ticks_of(points)))))) == 1


@pytest.mark.parametrize("model", ["twenty", "strata", "interactions"])
def test_each_page_of_a_long_nomogram_can_be_read_alone(model):
    figure = figure_of(analysis_of(model))
    pages = list(page_sized(figure, 470, 220))
    rulers = [[row.ruler for row in page.panels[0].rulers.rows] for page in pages]
    assert len(pages) > 1
    assert all(page.height * points_per_pixel(figure) <= 220 for page in pages)
    assert {ruler for page in rulers for ruler in page} == set(figure.marks)
    for page in rulers:
        assert (page[0].role, page[1].indented, page[-1].is_heading) == (Role.REFERENCE, False, False)
