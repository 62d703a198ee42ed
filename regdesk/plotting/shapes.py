"""Paths through coordinates, and the symbols of points, each one unit across."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath

from regdesk.document.figure import Coordinates


def polyline(x: Coordinates, y: Coordinates) -> QPainterPath:
    """It breaks at each point that is not finite."""
    return _path(x, y, np.arange(len(x)) > 0)


def segments(x: Coordinates, y: Coordinates) -> QPainterPath:
    """A line from the first point to the second, from the third to the fourth, and so on."""
    return _path(x, y, np.arange(len(x)) % 2 == 1)


def _path(x: Coordinates, y: Coordinates, joined: NDArray[np.bool_]) -> QPainterPath:
    path, finite = QPainterPath(), np.isfinite(x) & np.isfinite(y)
    joined = joined & np.roll(finite, 1)
    for across, down, joins in zip(*(each[finite].tolist() for each in (x, y, joined)), strict=True):
        (path.lineTo if joins else path.moveTo)(across, down)
    return path


def _polygon(x: list[float], y: list[float]) -> QPainterPath:
    return polyline(np.array([*x, x[0]]), np.array([*y, y[0]]))


def _radial(radii: list[float]) -> QPainterPath:
    """Corners at equal angles, from the top."""
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return _polygon(list(radii * np.sin(angles)), list(radii * -np.cos(angles)))


CIRCLE = QPainterPath()
CIRCLE.addEllipse(QRectF(-0.5, -0.5, 1, 1))
SQUARE = _polygon([-0.5, 0.5, 0.5, -0.5], [-0.5, -0.5, 0.5, 0.5])
DIAMOND = _radial([0.5, 0.4] * 2)
CROSS = _polygon([-0.5, 0.5, 0.5, -0.5], [-0.1, -0.1, 0.1, 0.1]).united(
    _polygon([-0.1, 0.1, 0.1, -0.1], [-0.5, -0.5, 0.5, 0.5])
)
OF_GROUPS = (
    CIRCLE,
    _polygon([-0.5, 0, 0.5], [0.5, -0.5, 0.5]),
    SQUARE,
    DIAMOND,
    _polygon([-0.5, 0, 0.5], [-0.5, 0.5, -0.5]),
    _radial([0.5] * 5),
    _radial([0.5, 0.19] * 5),
    _radial([0.5] * 6),
)
