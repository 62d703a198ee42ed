"""Figures for print: a vector PDF, or an image of 300 dots an inch."""

import math
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QBuffer, QByteArray, QMarginsF, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter

from regdesk.document.figure import Bars, Boxes, Figure, Intervals, Line, Mark, Plot, Points
from regdesk.document.text import Text
from regdesk.plotting.drawing import Drawing
from regdesk.plotting.fonts import require_glyphs
from regdesk.plotting.theme import paper_theme

# A drawing's unit on paper is 1/96 inch.
POINTS_PER_PIXEL = 0.75
DPI = 300
TEXT_WIDTH = 624


def require_fonts(figure: Figure) -> None:
    require_glyphs(str(text) for text in _texts(figure))


def drawing_for_paper(figure: Figure, width: float = TEXT_WIDTH) -> Drawing:
    require_fonts(figure)
    return Drawing(figure, paper_theme(), width, tallest=250)


def page_sized(figure: Figure, width: float, height: float) -> Iterator[Drawing]:
    """The figure whole or, if too high for a page, a few rows of plots or of categories at a time."""
    whole = drawing_for_paper(figure, width)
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


def paint_pdf(drawing: Drawing, file: QByteArray) -> Iterator[None]:
    """Paint a plot at each step. After the last, `file` holds a one-page PDF."""
    buffer = QBuffer(file)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(round(72 / POINTS_PER_PIXEL))
    size = QSizeF(
        math.ceil(drawing.width * POINTS_PER_PIXEL), math.ceil(drawing.height * POINTS_PER_PIXEL) or 1
    )
    writer.setPageSize(
        QPageSize(size, QPageSize.Unit.Point, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for part in drawing.parts():
            part(painter)
            yield


def as_pdf(drawing: Drawing) -> bytes:
    file = QByteArray()
    list(paint_pdf(drawing, file))
    return bytes(file.data())


def as_png(drawing: Drawing) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(as_image(drawing))
    return bytes(buffer.data().data())


def as_image(drawing: Drawing) -> QImage:
    ratio = DPI / 72 * POINTS_PER_PIXEL
    image = QImage(
        math.ceil(drawing.width * ratio), math.ceil(drawing.height * ratio), QImage.Format.Format_RGB32
    )
    image.fill("white")
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        for part in drawing.parts():
            part(painter)
    image.setDevicePixelRatio(1)
    image.setDotsPerMeterX(round(DPI / 0.0254))
    image.setDotsPerMeterY(round(DPI / 0.0254))
    return image


def _texts(figure: Figure) -> Iterator[Text]:
    yield "0123456789−×"
    for plot in filter(None, figure.plots):
        yield from (plot.title, plot.x.label, plot.y.label, *plot.x.categories, *plot.y.categories)
        yield from (text for column in plot.y.columns for text in (column.header, *column.cells))
        for mark in plot.marks:
            yield from mark.texts if isinstance(mark, Boxes) else ()
            yield from (mark.label, *(mark.names if isinstance(mark, Points) else ()))
