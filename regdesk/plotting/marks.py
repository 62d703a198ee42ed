"""Marks as pyqtgraph's items, for screen and paper alike.

A role decides the look, and a group the colour, symbol and dashes. Items lie in the pixels of the plot
before any zoom, so that data of any magnitude are safe.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from regdesk.document.figure import Band, Bars, Coordinates, Intervals, Line, Mark, Points, Role, Rule
from regdesk.plotting.cloud import Cloud, dot_size
from regdesk.plotting.frame import Frame
from regdesk.plotting.shapes import CIRCLE, CROSS, DIAMOND, OF_GROUPS, SQUARE, whisker_end
from regdesk.plotting.theme import Theme, faded, pen

# Beyond this, symbols are slow to draw and heavy in a PDF.
_MOST_SYMBOLS = 400
_DASHES = ((), (5, 1.5), (1.5, 1.2), (5, 1.2, 1.2, 1.2))
_GUIDE = (4, 3)


def items_of(marks: Iterable[Mark], frame: Frame, theme: Theme) -> Iterator[QGraphicsItem]:
    """The items that draw these marks, from the lowest to the uppermost."""
    marks = sorted((mark for mark in marks if mark.shown), key=_layer)
    crowd = sum(len(mark.x) for mark in marks if isinstance(mark, Points) and mark.role is Role.DATA)
    for mark in marks:
        colour = _colour(mark, theme)
        match mark:
            case Points():
                x, y = frame.pixels(mark.x, mark.y)
                if mark.role is Role.DATA and crowd > _MOST_SYMBOLS:
                    yield Cloud(x, y, colour, theme, crowd)
                else:
                    yield _symbols(mark, x, y, colour, frame, crowd)
            case Line():
                yield _curve(*frame.pixels(mark.x, mark.y), _line_pen(mark, colour))
            case Band():
                yield from _band(mark, frame, colour, 0.13 if theme.greyscale else 0.2)
            case Intervals():
                yield from _intervals(mark, frame, colour)
            case Bars():
                yield _bars(mark, frame, colour)
            case Rule():
                crossed = frame.x if mark.horizontal else frame.y
                ends = np.array([crossed.value(-2), crossed.value(3)])
                yield _curve(
                    *frame.pixels(ends, np.full(2, mark.value), mark.horizontal), pen(colour, 1, _GUIDE)
                )


def _colour(mark: Mark, theme: Theme) -> QColor:
    cases = mark.role is Role.DATA and isinstance(mark, Points)
    if mark.group is not None:
        colour = theme.series[mark.group % len(theme.series)]
        return theme.tint(colour, 0.8) if cases and theme.greyscale else colour
    if mark.role in (Role.HIGHLIGHT, Role.SMOOTH):
        return theme.ink if theme.greyscale else theme.alert
    if mark.role is Role.REFERENCE or (isinstance(mark, Rule) and mark.role is Role.DATA):
        return theme.tint(theme.ink, 0.55)
    # Without colour, only paler points let a line show through them.
    return theme.tint(theme.ink, 0.55 if theme.greyscale else 0.78) if cases else theme.accent


def _layer(mark: Mark) -> int:
    if isinstance(mark, Band | Bars):
        return 0 if mark.role is Role.PREDICTION else 1
    if isinstance(mark, Rule) or mark.role is Role.REFERENCE:
        return 2
    if mark.role is Role.HIGHLIGHT:
        return 5
    return 4 if isinstance(mark, Line) and mark.role is not Role.DATA else 3


def _line_pen(mark: Mark, colour: QColor) -> QPen:
    if mark.role in (Role.REFERENCE, Role.CONFIDENCE, Role.PREDICTION):
        return pen(colour, 1, _GUIDE)
    return pen(colour, 1.3 if mark.role is Role.DATA else 1.8, _DASHES[(mark.group or 0) % len(_DASHES)])


def _curve(x: Coordinates, y: Coordinates, stroke: QPen, connect: str = "finite") -> QGraphicsItem:
    # So it keeps its width under any zoom.
    stroke.setCosmetic(True)
    item: QGraphicsItem = pg.PlotCurveItem(x, y, pen=stroke, connect=connect, antialias=True)
    return item


def _symbols(
    mark: Mark, x: Coordinates, y: Coordinates, colour: QColor, frame: Frame, crowd: int = 0
) -> QGraphicsItem:
    size = dot_size(max(crowd, len(x)), frame.area)
    opacity = float(np.interp(size, [3.2, 4.6, 6], [0.5, 0.65, 0.85]))
    symbol = CIRCLE if mark.group is None else OF_GROUPS[mark.group % len(OF_GROUPS)]
    if mark.role is Role.HIGHLIGHT or isinstance(mark, Intervals):
        size, opacity = size + 1, 1
    if mark.role is Role.HIGHLIGHT and mark.group is None:
        symbol = DIAMOND
    if mark.role is Role.CENSORED:
        symbol, size, opacity = CROSS, 6, 1
    size *= 1 if symbol in (CIRCLE, SQUARE) else 1.3
    return scatter(x, y, symbol=symbol, size=size, pen=None, brush=faded(colour, opacity))


def scatter(x: Coordinates, y: Coordinates, **style: object) -> QGraphicsItem:
    kept = np.isfinite(x + y)
    item: QGraphicsItem = pg.ScatterPlotItem(x[kept], y[kept], antialias=True, **style)
    return item


def _band(band: Band, frame: Frame, colour: QColor, opacity: float) -> Iterator[QGraphicsItem]:
    kept = np.isfinite(band.x + band.low + band.high)
    x, low, high = frame.across(band.x[kept]), frame.down(band.low[kept]), frame.down(band.high[kept])
    is_prediction = band.role is Role.PREDICTION
    area = QGraphicsPathItem(pg.arrayToQPath(np.r_[x, x[::-1]], np.r_[low, high[::-1]]))
    area.setPen(Qt.PenStyle.NoPen)
    area.setBrush(faded(colour, 0.3 * opacity if is_prediction else opacity))
    yield area
    if is_prediction:
        yield from (_curve(x, edge, _line_pen(band, colour)) for edge in (low, high))


def _bars(mark: Bars, frame: Frame, colour: QColor) -> QGraphicsItem:
    corners = np.array(
        [
            *frame.pixels(mark.start, mark.positions - mark.width / 2, mark.horizontal),
            *frame.pixels(mark.end, mark.positions + mark.width / 2, mark.horizontal),
        ]
    )
    x0, y0, x1, y1 = corners[:, np.isfinite(corners).all(axis=0)]
    fill = faded(colour, 0.7)
    item: QGraphicsItem = pg.BarGraphItem(x0=x0, y0=y0, x1=x1, y1=y1, pen=pg.mkPen(None), brush=fill)
    return item


def _intervals(mark: Intervals, frame: Frame, colour: QColor) -> Iterator[QGraphicsItem]:
    kept, horizontal = np.isfinite(mark.low + mark.high), mark.horizontal
    ends = np.column_stack([mark.low[kept], mark.high[kept]]).ravel()
    x, y = frame.pixels(ends, np.repeat(mark.positions[kept], 2), horizontal)
    # An end beyond the plot is drawn at its edge, as an arrow's head.
    along, inside = x if horizontal else y, frame.area.adjusted(1, 1, -1, -1)
    edges = (inside.left(), inside.right()) if horizontal else (inside.top(), inside.bottom())
    outward = np.sign(along - along.clip(*edges))
    along.clip(*edges, out=along)
    is_prediction = mark.role is Role.PREDICTION
    width = 1 if is_prediction else 1.5
    yield _curve(x, y, pen(colour, width, _GUIDE if is_prediction else ()), "pairs")
    for side in np.unique(outward):
        own, symbol = outward == side, whisker_end(horizontal, int(side), width / 10)
        yield scatter(x[own], y[own], symbol=symbol, size=10, pen=None, brush=colour)
    if not is_prediction:
        yield _symbols(mark, *frame.pixels(mark.centre, mark.positions, horizontal), colour, frame)
