"""The tick labels and title of an axis, and the room they take."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from regdesk.document.figure import Coordinates
from regdesk.document.text import Text
from regdesk.plotting.frame import Frame
from regdesk.plotting.label import CENTRE, RIGHT, Label, measurer
from regdesk.plotting.scales import Scale, ticks_of
from regdesk.plotting.theme import Theme, pen

_TICK, _GAP = 4, 3
_MOST_LINES = 3


@dataclass(frozen=True)
class AxisLabels:
    """`depth` is the room needed outside the frame."""

    values: tuple[float, ...]
    labels: tuple[tuple[float, Label], ...]
    title: Label
    depth: float


def category_height(scale: Scale, font: QFont, room: float) -> float:
    """How far apart the names on a vertical axis must be. A tall one may lean on short neighbours."""
    heights = [Label(name, font, room, most_lines=_MOST_LINES).height for name in scale.axis.categories]
    line = QFontMetricsF(font).height()
    return max(above + below for above, below in pairwise([line, *heights, line])) / 2


def y_axis_labels(scale: Scale, font: QFont, length: float, room: float, shown: bool) -> AxisLabels:
    ticks = ticks_of(scale, min(7, int(length / QFontMetricsF(font).height() / 2)))
    if not shown or (scale.axis.hidden and not scale.axis.categories):
        return AxisLabels(ticks.values, (), Label("", font), _TICK)
    labels = [Label(text, font, room, RIGHT, _MOST_LINES) for text in ticks.labels]
    title = _title(ticks.title, font, length)
    depth = _TICK + 3 * _GAP + max((label.width for label in labels), default=0) + title.height
    return AxisLabels(ticks.values, tuple(zip(ticks.values, labels, strict=True)), title, depth)


def x_axis_labels(scale: Scale, font: QFont, length: float, shown: bool) -> AxisLabels:
    line, measure = QFontMetricsF(font).height(), measurer(font)
    for most in range(9, 1, -1):
        ticks = ticks_of(scale, most)
        widest = max(map(measure, ticks.labels), default=0)
        gaps = (after - before for before, after in pairwise(ticks.values))
        apart = length * min(gaps, default=scale.high - scale.low) / (scale.high - scale.low)
        if len(ticks.values) * (widest + 1.3 * line) <= length and apart >= widest + _GAP:
            break
    if not shown or scale.axis.hidden:
        return AxisLabels(ticks.values, (), Label("", font), _TICK)
    # Names wrap; where even that leaves them too little room, only some are printed.
    needed = min(widest, 3 * line) if scale.axis.categories else widest
    room = apart * math.ceil((needed + _GAP) / apart) - _GAP + 0.01
    widths = [needed if scale.axis.categories else measure(text) for text in ticks.labels]
    labels = tuple(
        (ticks.values[place], Label(ticks.labels[place], font, room, CENTRE, _MOST_LINES))
        for place in spaced(length * scale.shares(np.array(ticks.values)), widths)
    )
    title = _title(ticks.title, font, length)
    depth = _TICK + 2 * _GAP + max((label.height for _value, label in labels), default=0) + title.height
    return AxisLabels(ticks.values, labels, title, depth)


def _title(text: Text, font: QFont, length: float) -> Label:
    """On a short axis it may run past the ends, rather than break its words."""
    return Label(text, font, max(length, 7.5 * QFontMetricsF(font).height()), CENTRE, _MOST_LINES)


def spaced(positions: Coordinates, widths: list[float]) -> list[int]:
    """Which labels of these widths to print, from the left, so that none touches the last."""
    kept: list[int] = []
    for place, position in enumerate(positions):
        if not kept or position - positions[kept[-1]] >= (widths[place] + widths[kept[-1]]) / 2 + _GAP - 0.01:
            kept.append(place)
    return kept


def paint_axes(
    painter: QPainter, frame: Frame, y_labels: AxisLabels, x_labels: AxisLabels, theme: Theme
) -> None:
    area = frame.area
    left, bottom = area.left(), area.bottom()
    lines = []
    if not frame.x.axis.hidden:
        lines.append(QLineF(area.bottomLeft(), area.bottomRight()))
        lines += [QLineF(x, bottom, x, bottom + _TICK) for x in frame.across(np.array(x_labels.values))]
    if not frame.y.axis.hidden:
        lines.append(QLineF(area.topLeft(), area.bottomLeft()))
        lines += [QLineF(left - _TICK, y, left, y) for y in frame.down(np.array(y_labels.values))]
    painter.setPen(pen(theme.muted, 0.9))
    painter.drawLines(lines)
    for value, label in y_labels.labels:
        label.draw(painter, theme.ink, left - _TICK - _GAP, float(frame.down(value)), RIGHT, CENTRE)
    for value, label in x_labels.labels:
        x = min(float(frame.across(value)), area.right() + 2 * _TICK - label.width / 2)
        label.draw(painter, theme.ink, x, bottom + _TICK + 1, CENTRE)
    x_labels.title.draw(painter, theme.ink, area.center().x(), bottom + x_labels.depth, CENTRE, 1)
    painter.save()
    painter.translate(left - y_labels.depth, area.center().y())
    painter.rotate(-90)
    y_labels.title.draw(painter, theme.ink, 0, 0, CENTRE)
    painter.restore()
