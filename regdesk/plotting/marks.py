"""Painting marks. A role decides the look, and a group the colour, symbol and dashes."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from regdesk.document.figure import (
    Band,
    Bars,
    Coordinates,
    Intervals,
    Line,
    Mark,
    Points,
    Role,
    Rule,
)
from regdesk.plotting.frame import Frame
from regdesk.plotting.shapes import CIRCLE, CROSS, DIAMOND, OF_GROUPS, SQUARE, polyline, segments
from regdesk.plotting.theme import Theme

# Beyond this, symbols are slow to draw and heavy in a PDF.
_MOST_SYMBOLS = 400


def pen(colour: QColor, width: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
    """Not cosmetic, so a line keeps its weight at any resolution."""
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
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.save()
    painter.setClipRect(frame.area, Qt.ClipOperation.IntersectClip)
    for mark in sorted(marks, key=_layer):
        _paint(painter, mark, frame, theme)
    painter.restore()


def _layer(mark: Mark) -> int:
    if isinstance(mark, Band | Bars):
        return 0 if mark.role is Role.PREDICTION else 1
    if isinstance(mark, Rule) or mark.role is Role.REFERENCE:
        return 2
    if mark.role is Role.HIGHLIGHT:
        return 5
    return 4 if isinstance(mark, Line) and mark.role is not Role.DATA else 3


def _paint(painter: QPainter, mark: Mark, frame: Frame, theme: Theme) -> None:
    colour = _colour(mark, theme)
    match mark:
        case Points():
            _points(painter, mark, *frame.pixels(mark.x, mark.y), theme, frame.area)
        case Line():
            painter.strokePath(polyline(*frame.pixels(mark.x, mark.y)), _line_pen(mark, colour))
        case Band():
            _band(painter, mark, frame, colour)
        case Intervals():
            _intervals(painter, mark, frame, theme)
        case Bars():
            x0, y0 = frame.pixels(mark.start, mark.positions - mark.width / 2, mark.horizontal)
            x1, y1 = frame.pixels(mark.end, mark.positions + mark.width / 2, mark.horizontal)
            for bar in np.column_stack([x0, y0, x1 - x0, y1 - y0])[np.isfinite(x0 + x1 + y0 + y1)].tolist():
                painter.fillRect(QRectF(*bar).normalized(), _faded(colour, 0.7))
        case Rule():
            crossed = frame.x if mark.horizontal else frame.y
            ends = frame.pixels(
                np.array([crossed.low, crossed.high]), np.full(2, mark.value), mark.horizontal
            )
            painter.strokePath(polyline(*ends), pen(colour, 1, (4, 3)))


def _line_pen(mark: Mark, colour: QColor) -> QPen:
    if mark.role in (Role.REFERENCE, Role.CONFIDENCE, Role.PREDICTION):
        return pen(colour, 1, (4, 3))
    dashes = ((), (5, 1.5), (1.5, 1.2), (5, 1.2, 1.2, 1.2))[(mark.group or 0) % 4]
    return pen(colour, 1.3 if mark.role is Role.DATA else 1.8, dashes)


def _points(
    painter: QPainter, mark: Mark, x: Coordinates, y: Coordinates, theme: Theme, area: QRectF
) -> None:
    colour = _colour(mark, theme)
    kept = np.isfinite(x + y)
    x, y = x[kept], y[kept]
    crowding = len(x) / max(area.width() * area.height(), 1) * 1000
    size = float(np.interp(crowding, [0.3, 3, 12, 80], [6, 4.6, 3.2, 2]))
    opacity = float(np.interp(crowding, [0.3, 3, 12, 80], [0.85, 0.65, 0.5, 0.3]))
    if mark.role is Role.HIGHLIGHT or isinstance(mark, Intervals):
        size, opacity = size + 1, 1
    if len(x) > _MOST_SYMBOLS:
        _cloud(painter, x, y, colour, size, theme)
        return
    symbol = OF_GROUPS[mark.group % len(OF_GROUPS)] if mark.group is not None else CIRCLE
    if mark.role is Role.HIGHLIGHT and mark.group is None:
        symbol = DIAMOND
    if mark.role is Role.CENSORED:
        symbol, size, opacity = CROSS, 6.5, 1
    size *= 1 if symbol in (CIRCLE, SQUARE) else 1.3
    shape, origin = QTransform.fromScale(size, size).map(symbol), painter.transform()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_faded(colour, opacity))
    # One shape moved about, to places of few digits, compresses well in a PDF.
    for place in (np.round(np.column_stack([x, y]) * 8) / 8).tolist():
        painter.setTransform(QTransform.fromTranslate(*place) * origin)
        painter.drawPath(shape)
    painter.setTransform(origin)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def _cloud(
    painter: QPainter, x: Coordinates, y: Coordinates, colour: QColor, size: float, theme: Theme
) -> None:
    """Many points as dabs of a round pen, darker where they crowd.

    A dab takes a few bytes in a PDF, but only while the pen is opaque, so the shading is done here.
    """
    squares = np.floor(x / size) * 1e6 + np.floor(y / size)
    _unique, square, counts = np.unique(squares, return_inverse=True, return_counts=True)
    shades = np.digitize(counts[square], [2, 4, 8])
    places = np.round(np.column_stack([x, y]) * 4) / 4
    for shade in np.unique(shades):
        stroke = pen(theme.tint(colour, 0.58 + 0.14 * float(shade)), size)
        stroke.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(stroke)
        # Qt fills many short strokes far faster than one long path.
        painter.drawLines([QLineF(a, b, a, b + 0.125) for a, b in places[shades == shade].tolist()])


def _band(painter: QPainter, band: Band, frame: Frame, colour: QColor) -> None:
    kept = np.isfinite(band.x + band.low + band.high)
    x, low, high = frame.across(band.x[kept]), frame.down(band.low[kept]), frame.down(band.high[kept])
    is_prediction = band.role is Role.PREDICTION
    outline = polyline(np.r_[x, x[::-1]], np.r_[low, high[::-1]])
    painter.fillPath(outline, _faded(colour, 0.06 if is_prediction else 0.22))
    for edge in (low, high) if is_prediction else ():
        painter.strokePath(polyline(x, edge), _line_pen(band, colour))


def _intervals(painter: QPainter, mark: Intervals, frame: Frame, theme: Theme) -> None:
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
    painter.strokePath(segments(x, y), stroke)
    painter.strokePath(segments(*caps), pen(colour, stroke.widthF()))
    if not is_prediction:
        _points(painter, mark, *frame.pixels(mark.centre, mark.positions, mark.horizontal), theme, frame.area)


def _faded(colour: QColor, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded
