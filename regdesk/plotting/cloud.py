"""A pyqtgraph item for more points than can each have a symbol."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from regdesk.document.figure import Coordinates
from regdesk.plotting.theme import Theme, pen

# More than these in sight are drawn as an image. A figure for print never has so many.
_MOST_STROKES = 3000
# The shade of a dot, by the number of dots in its neighbourhood.
_SHADES = np.array([0, 0, 1, 1, 2, 2, 2, 2, 3])


def dot_size(count: float, area: QRect | QRectF) -> float:
    """The diameter that suits so many points in this rectangle."""
    crowding = 1000 * (count - 1) / max(area.width() * area.height(), 1)
    return float(np.interp(crowding, [0.3, 3, 12, 80], [6, 4.6, 3.2, 2]))


class Cloud(pg.GraphicsObject):  # type: ignore[misc]
    """Round dots, smaller and darker where they crowd. `crowd` counts those of the plot's other groups too.

    A dot takes a few bytes in a PDF, but only while it is opaque, so the shading is done here.
    """

    def __init__(self, x: Coordinates, y: Coordinates, colour: QColor, theme: Theme, crowd: int) -> None:
        super().__init__()
        self._x, self._y, self._crowd_per_dot = x, y, crowd / max(len(x), 1)
        self._colours = [theme.tint(colour, strength) for strength in (0.58, 0.72, 0.86, 1)]
        self._drawn_for: object = None

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_options: object) -> None:
        zoom = painter.transform()
        area = zoom.mapRect(self.boundingRect()).toAlignedRect()
        painter.resetTransform()
        painter.translate(area.topLeft())
        if self._drawn_for != (zoom, area):
            x = self._x * zoom.m11() + (zoom.dx() - area.left())
            y = self._y * zoom.m22() + (zoom.dy() - area.top())
            self._draw, self._drawn_for = self._dots(x, y, area), (zoom, area)
        self._draw(painter)

    def _dots(self, x: Coordinates, y: Coordinates, area: QRect) -> Callable[[QPainter], None]:
        """What paints those of these pixels that lie in the area."""
        seen = np.flatnonzero((x >= 0) & (x < area.width()) & (y >= 0) & (y < area.height()))
        x, y, crowd = x.take(seen), y.take(seen), len(seen) * self._crowd_per_dot
        size = dot_size(crowd, area)
        cells = (y / size).astype(np.intp) * int(area.width() / size + 1) + (x / size).astype(np.intp)
        shades = _SHADES.take(np.bincount(cells).take(cells), mode="clip")
        if crowd <= _MOST_STROKES:
            places = np.round(np.column_stack([x, y]) * 4) / 4
            return partial(
                _stroke, [(c, places[shades == shade]) for shade, c in enumerate(self._colours)], size
            )
        colours = np.array([colour.rgba() for colour in self._colours], np.uint32).take(shades)
        image, edge = _image(x, y, colours, round(size), area), round(size) // 2
        return lambda painter: painter.drawImage(-edge, -edge, image)


def _stroke(shades: list[tuple[QColor, Coordinates]], size: float, painter: QPainter) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for colour, places in shades:
        stroke = pen(colour, size)
        stroke.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(stroke)
        # Qt fills many short strokes far faster than one long path.
        painter.drawLines([QLineF(x, y, x, y + 0.125) for x, y in places.tolist()])


def _image(x: Coordinates, y: Coordinates, colours: NDArray[np.uint32], side: int, area: QRect) -> QImage:
    """It begins half a dot above the area, and to its left."""
    image = QImage(area.size() + QSize(side + 1, side + 1), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    pixels = np.frombuffer(image.bits(), np.uint32)
    # A dot of even width has its centre between pixels.
    half = 0 if side % 2 else 0.5
    corners = (y + half).astype(np.intp) * image.width() + (x + half).astype(np.intp)
    offsets = np.arange(side) - (side - 1) / 2
    for down, across in np.argwhere(np.hypot.outer(offsets, offsets) <= side / 2):
        pixels[down * image.width() + across :][corners] = colours
    return image
