"""Figures for print, as vectors."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QBuffer, QByteArray, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem

from regdesk.document.figure import Bars, Boxes, Figure, Intervals, Line, Mark, Plot, Points, Ruler
from regdesk.document.text import Text
from regdesk.plotting.drawing import Drawing
from regdesk.plotting.fonts import TYPE_PIXELS, require_glyphs
from regdesk.plotting.scene import Canvas, PlotBox
from regdesk.plotting.theme import paper_theme

# The height of a plot in a report, in points.
_TALLEST = 188
# Qt's PDF is in points, and a drawing's unit is written as one of 96 to the inch.
PDF_UNIT = 0.75
POINTS_PER_MM = 72 / 25.4


def points_per_pixel(figure: Figure) -> float:
    """The scale at which its text has the size that was chosen."""
    return figure.look.size / TYPE_PIXELS


def require_fonts(figure: Figure) -> None:
    require_glyphs(str(text) for text in _texts(figure))


def drawing_for_paper(
    figure: Figure, width: float, tallest: float = _TALLEST, aspect: float = 0.58
) -> Drawing:
    """`width` and `tallest` are in points."""
    require_fonts(figure)
    scale = points_per_pixel(figure)
    return Drawing(figure, paper_theme(), width / scale, tallest / scale, aspect)


def page_sized(figure: Figure, width: float, height: float) -> Iterator[Drawing]:
    """The figure whole or, if too high for a page, a few rows of plots or of categories at a time."""
    whole, height = drawing_for_paper(figure, width), height / points_per_pixel(figure)
    if whole.height > height and (rulers := whole.panels[0].rulers):
        for marks in rulers.pages(height - (whole.height - rulers.height)):
            plot = replace(whole.panels[0].plot, marks=marks)
            yield drawing_for_paper(replace(figure, plots=(plot,)), width)
        return
    rows = math.ceil(len(figure.plots) / figure.columns)
    count = rows if rows > 1 else min((len(plot.y.categories) for plot in figure.plots if plot), default=0)
    if whole.height <= height or count < 2:
        yield whole
        return
    pages = math.ceil(count / max(1, int(0.97 * count * height / whole.height)))
    each = math.ceil(count / pages)
    for first in range(0, count, each):
        if rows > 1:
            plots = figure.plots[first * figure.columns : (first + each) * figure.columns]
        else:
            plots = tuple(plot and _some_categories(plot, first, each) for plot in figure.plots)
        yield drawing_for_paper(replace(figure, plots=plots), width)


def _some_categories(plot: Plot, first: int, count: int) -> Plot:
    """The marks of the others stay, out of sight, so that every page has the same horizontal scale."""

    def moved(mark: Mark) -> Mark:
        if isinstance(mark, Intervals | Bars):
            return replace(mark, positions=mark.positions - first)
        return replace(mark, y=mark.y - first) if isinstance(mark, Points | Line) else mark

    rows = slice(first, first + count)
    columns = tuple(replace(column, cells=column.cells[rows]) for column in plot.y.columns)
    axis = replace(plot.y, categories=plot.y.categories[rows], columns=columns)
    return replace(plot, y=axis, marks=tuple(map(moved, plot.marks)))


def paint(drawing: Drawing, device: QPaintDevice) -> Iterator[None]:
    """Paint a plot at each step, one unit of the device to a pixel."""
    canvas, page = Canvas(), QRectF(0, 0, drawing.width, drawing.height)
    try:
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for items in canvas.build(drawing):
                for item in items:
                    item.hide()
                # One at a time, since an SVG would go on clipping to a plot what is painted after it.
                for item in items:
                    item.show()
                    _prepare(item)
                    canvas.scene().render(painter, page, page)
                    item.hide()
                yield
    finally:
        shiboken6.delete(canvas)


def _prepare(item: QGraphicsItem) -> None:
    """Set it up for print: symbols as vectors and not bitmaps, and lines that scale with the page."""
    if isinstance(item, PlotBox):
        for child in item.childGroup.childItems():
            _prepare(child)
    elif isinstance(item, pg.ScatterPlotItem):
        item.setExportMode(True)
        # One shape moved about, to places of few digits, compresses well in a PDF.
        for axis in "xy":
            item.data[axis] = np.round(8 * item.data[axis]) / 8
    elif isinstance(item, pg.PlotCurveItem):
        item.opts["pen"].setCosmetic(False)


def paint_svg(drawing: Drawing, file: QByteArray, scale: float) -> Iterator[None]:
    """After the last step, `file` holds an SVG of `scale` points to a pixel, whose text can be edited."""
    buffer, size = QBuffer(file), QSizeF(drawing.width, drawing.height)
    writer = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    writer.setOutputDevice(buffer)
    writer.setViewBox(QRectF(QPointF(), size))
    # Its size is in whole dots, and these are hundredths of a millimetre.
    writer.setResolution(2540)
    writer.setSize((size * scale / POINTS_PER_MM * 100).toSize())
    yield from paint(drawing, writer)


def paint_pdf(drawing: Drawing, file: QByteArray) -> Iterator[None]:
    """After the last step, `file` holds a one-page PDF."""
    buffer = QBuffer(file)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(round(72 / PDF_UNIT))
    size = QSizeF(*(math.ceil(length * PDF_UNIT - 1e-6) or 1 for length in (drawing.width, drawing.height)))
    writer.setPageSize(
        QPageSize(size, QPageSize.Unit.Point, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    yield from paint(drawing, writer)


def _texts(figure: Figure) -> Iterator[Text]:
    yield "0123456789−×"
    for plot in filter(None, figure.plots):
        yield from (plot.title, plot.x.label, plot.y.label, *plot.x.categories, *plot.y.categories)
        yield from (text for column in plot.y.columns for text in (column.header, *column.cells))
        for mark in plot.marks:
            yield mark.label
            match mark:
                case Boxes():
                    yield from mark.texts
                case Ruler():
                    yield from (mark.name, *(text for _at, text in mark.levels))
                case Points():
                    yield from mark.names
