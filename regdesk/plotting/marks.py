"""Marks as pyqtgraph items. A role decides the look, and a group the colour, symbol and dashes."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from regdesk.document.figure import (
    Band,
    Bars,
    Boxes,
    Coordinates,
    Intervals,
    Line,
    Mark,
    Points,
    Role,
    Rule,
    Texts,
)
from regdesk.plotting.frame import Frame
from regdesk.plotting.theme import Theme

_SYMBOLS = ("o", "t1", "s", "d", "t", "p", "star", "h")
# Beyond this, symbols are slow to draw and heavy in a PDF.
_MOST_SYMBOLS = 400
_NO_PEN = Qt.PenStyle.NoPen


def pen(colour: QColor, width: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
    """Not cosmetic, unlike pyqtgraph's own pens, so a line keeps its weight at any resolution."""
    made = QPen(colour, width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashes:
        made.setDashPattern(list(dashes))
    return made


def _colour(mark: Mark, theme: Theme) -> QColor:
    if mark.group is not None:
        return theme.series[mark.group % len(theme.series)]
    if mark.role in (Role.HIGHLIGHT, Role.SMOOTH):
        return theme.alert
    if mark.role is Role.REFERENCE or (isinstance(mark, Rule) and mark.role is Role.DATA):
        return theme.tint(theme.ink, 0.55)
    if mark.role is Role.DATA and isinstance(mark, Points):
        return theme.tint(theme.ink, 0.78)
    return theme.accent


def paint_marks(painter: QPainter, marks: Iterable[Mark], frame: Frame, theme: Theme) -> None:
    scene, box = _stage()
    area = frame.area
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    box.setGeometry(area)
    box.setRange(area, padding=0)
    items = [item for mark in sorted(marks, key=_layer) for item in _items(mark, frame, theme)]
    try:
        for item in items:
            box.addItem(item, ignoreBounds=True)
        box.prepareForPaint()
        scene.render(painter, area, area)
    finally:
        # Left to the garbage collector, an item might be destroyed on a worker's thread.
        for item in items:
            box.removeItem(item)
            shiboken6.delete(item)


@cache
def _stage() -> tuple[Any, Any]:
    """One scene draws every plot in turn, so a figure owns no Qt objects and is cheap to drop."""
    scene = pg.GraphicsScene()
    box = pg.ViewBox(enableMenu=False, enableMouse=False, invertY=True)
    scene.addItem(box)
    return scene, box


def _layer(mark: Mark) -> int:
    if isinstance(mark, Band | Bars):
        return 0 if mark.role is Role.PREDICTION else 1
    if isinstance(mark, Rule) or mark.role is Role.REFERENCE:
        return 2
    if mark.role is Role.HIGHLIGHT:
        return 5
    return 4 if isinstance(mark, Line) and mark.role is not Role.DATA else 3


def _items(mark: Mark, frame: Frame, theme: Theme) -> list[QGraphicsItem]:
    colour = _colour(mark, theme)
    match mark:
        case Points():
            return _points(mark, *frame.pixels(mark.x, mark.y), theme, frame.area)
        case Line():
            return [_curve(*frame.pixels(mark.x, mark.y), _line_pen(mark, colour))]
        case Band():
            return _band(mark, frame, colour)
        case Intervals():
            return _intervals(mark, frame, theme)
        case Bars():
            x0, y0 = frame.pixels(mark.start, mark.positions - mark.width / 2, mark.horizontal)
            x1, y1 = frame.pixels(mark.end, mark.positions + mark.width / 2, mark.horizontal)
            kept = np.isfinite(x0 + x1 + y0 + y1)
            corners = {"x0": x0[kept], "x1": x1[kept], "y0": y0[kept], "y1": y1[kept]}
            return [pg.BarGraphItem(**corners, pen=None, brush=_faded(colour, 0.7))] if kept.any() else []
        case Rule():
            crossed = frame.x if mark.horizontal else frame.y
            ends = frame.pixels(
                np.array([crossed.low, crossed.high]), np.full(2, mark.value), mark.horizontal
            )
            return [_curve(*ends, pen(colour, 1, (4, 3)))]
        case Texts() | Boxes():
            return []
    raise TypeError(type(mark))


def _line_pen(mark: Mark, colour: QColor) -> QPen:
    if mark.role in (Role.REFERENCE, Role.CONFIDENCE, Role.PREDICTION):
        return pen(colour, 1, (4, 3))
    dashes = ((), (5, 1.5), (1.5, 1.2), (5, 1.2, 1.2, 1.2))[(mark.group or 0) % 4]
    return pen(colour, 1.3 if mark.role is Role.DATA else 1.8, dashes)


def _curve(x: Coordinates, y: Coordinates, stroke: QPen, connect: str = "finite") -> Any:
    return pg.PlotCurveItem(x, y, pen=stroke, connect=connect, antialias=True)


def _points(mark: Mark, x: Coordinates, y: Coordinates, theme: Theme, area: QRectF) -> list[QGraphicsItem]:
    colour = _colour(mark, theme)
    kept = np.isfinite(x + y)
    x, y = x[kept], y[kept]
    crowding = len(x) / max(area.width() * area.height(), 1) * 1000
    size = float(np.interp(crowding, [0.3, 3, 12, 80], [6, 4.6, 3.2, 2]))
    opacity = float(np.interp(crowding, [0.3, 3, 12, 80], [0.85, 0.65, 0.5, 0.3]))
    if mark.role is Role.HIGHLIGHT or isinstance(mark, Intervals):
        size, opacity = size + 1, 1
    if len(x) > _MOST_SYMBOLS:
        return _cloud(x, y, colour, size, theme)
    symbol = _SYMBOLS[mark.group % len(_SYMBOLS)] if mark.group is not None else "o"
    if mark.role is Role.HIGHLIGHT and mark.group is None:
        symbol = "d"
    if mark.role is Role.CENSORED:
        symbol, size, opacity = "+", 6.5, 1
    points = pg.ScatterPlotItem(useCache=False, antialias=True)
    size *= 1 if symbol in ("o", "s") else 1.3
    points.setData(x, y, symbol=symbol, size=size, pen=None, brush=_faded(colour, opacity))
    return [points]


def _cloud(x: Coordinates, y: Coordinates, colour: QColor, size: float, theme: Theme) -> list[QGraphicsItem]:
    """Many points as dabs of a round pen, darker where they crowd.

    A dab takes a few bytes in a PDF, but only while the pen is opaque, so the shading is done here.
    """
    squares = np.floor(x / size) * 1e6 + np.floor(y / size)
    _unique, square, counts = np.unique(squares, return_inverse=True, return_counts=True)
    shades = np.digitize(counts[square], [2, 4, 8])
    layers = []
    for shade in np.unique(shades):
        stroke = pen(theme.tint(colour, 0.58 + 0.14 * float(shade)), size)
        stroke.setCapStyle(Qt.PenCapStyle.RoundCap)
        across, down = (np.repeat(np.round(each[shades == shade] * 4) / 4, 2) for each in (x, y))
        down[1::2] += 0.125
        layers.append(_curve(across, down, stroke, "pairs"))
        # Qt fills many short strokes far faster than one long path.
        layers[-1].setSegmentedLineMode("on")
    return layers


def _band(band: Band, frame: Frame, colour: QColor) -> list[QGraphicsItem]:
    kept = np.isfinite(band.x + band.low + band.high)
    x, low, high = frame.across(band.x[kept]), frame.down(band.low[kept]), frame.down(band.high[kept])
    fill = QGraphicsPathItem(pg.arrayToQPath(np.r_[x, x[::-1]], np.r_[low, high[::-1]]))
    fill.setPen(_NO_PEN)
    if band.role is not Role.PREDICTION:
        fill.setBrush(_faded(colour, 0.22))
        return [fill]
    fill.setBrush(_faded(colour, 0.06))
    return [fill, *(_curve(x, edge, _line_pen(band, colour)) for edge in (low, high))]


def _intervals(mark: Intervals, frame: Frame, theme: Theme) -> list[QGraphicsItem]:
    kept = np.isfinite(mark.low + mark.high)
    ends = np.column_stack([mark.low[kept], mark.high[kept]]).ravel()
    x, y = frame.pixels(ends, np.repeat(mark.positions[kept], 2), mark.horizontal)
    # An end beyond the plot is drawn at its edge, with its cap folded back into an arrow's head.
    inside = frame.area.adjusted(1, 1, -1, -1)
    along, across = (x, y) if mark.horizontal else (y, x)
    edges = (inside.left(), inside.right()) if mark.horizontal else (inside.top(), inside.bottom())
    fold = 5 * np.sign(along.clip(*edges) - along)
    along = along.clip(*edges)
    outline = (
        np.column_stack([along + fold, along, along, along + fold]).ravel(),
        (across[:, None] + [-3, 0, 0, 3]).ravel(),
    )
    (x, y), caps = ((along, across), outline) if mark.horizontal else ((across, along), outline[::-1])
    colour, is_prediction = _colour(mark, theme), mark.role is Role.PREDICTION
    stroke = pen(colour, 1, (4, 3)) if is_prediction else pen(colour, 1.5)
    whiskers = [
        _curve(x, y, stroke, "pairs"),
        _curve(caps[0], caps[1], pen(colour, stroke.widthF()), "pairs"),
    ]
    centres = frame.pixels(mark.centre, mark.positions, mark.horizontal)
    return whiskers if is_prediction else [*whiskers, *_points(mark, *centres, theme, frame.area)]


def _faded(colour: QColor, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded
