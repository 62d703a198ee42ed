"""The rulers of a nomogram, laid out so that no label touches another or is crossed by a line."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from regdesk.document.figure import Coordinates, Plot, Role, Ruler
from regdesk.document.graduation import Graduation
from regdesk.plotting.label import CENTRE, Label, bold, measurer
from regdesk.plotting.theme import Theme, pen

# In lines of text.
_TICK, _GAP, _INDENT, _OVERHANG, _LEADER, _LEADING = 0.3, 0.5, 0.8, 1.1, 0.45, 0.55
# Between the labels of a reference ruler, those of another, and ticks that have none.
_REFERENCE_PITCH, _PITCH, _MINOR_PITCH = 2.6, 1.8, 0.36
# How far a label may stand from its tick, where it could go to the other side of the ruler, and at most.
_NEAR, _FAR = 1.0, 3.0
# Between labels that may hold spaces of their own.
_APART = 0.75
# The names' share of the width, at most.
_NAMES = 0.32
_ABOVE, _BELOW = -1, 1
_BREAKS = str.maketrans({"_": "_\u200b", "/": "/\u2060", "～": "～\u2060"})


@dataclass(eq=False)
class Row:
    """One ruler's lettering and lines, measured down from its first axis.

    `leaders` run from ticks to labels that had to move, and `guides` from the name to a distant axis.
    """

    ruler: Ruler
    texts: list[tuple[QRectF, Label]] = field(default_factory=list)
    lines: list[QLineF] = field(default_factory=list)
    leaders: list[QLineF] = field(default_factory=list)
    guides: list[QLineF] = field(default_factory=list)

    @property
    def top(self) -> float:
        return min(box.top() for box, _label in self.texts)

    @property
    def bottom(self) -> float:
        return max([*(box.bottom() for box, _label in self.texts), *(line.y2() for line in self.lines)])

    def lower(self, distance: float) -> None:
        for box, _label in self.texts:
            box.translate(0, distance)
        for line in (*self.lines, *self.leaders, *self.guides):
            line.translate(0, distance)

    def put(self, label: Label, left: float, top: float) -> None:
        self.texts.append((QRectF(left, top, label.width, label.height), label))


class Rulers:
    """A plot's rulers, one under another, with their names on the left."""

    def __init__(self, plot: Plot, theme: Theme, width: float) -> None:
        self._theme, self._line, self._width = theme, theme.line, width
        rulers, line = [mark for mark in plot.marks if isinstance(mark, Ruler)], self._line
        names = [self._name(ruler) for ruler in rulers]
        beside = (n.width + self._indent(r) for r, n in zip(rulers, names, strict=True) if not r.is_heading)
        self._edge = max(beside, default=0) + _GAP * line
        self._left = self._edge + _OVERHANG * line
        self._length = width - _OVERHANG * line - self._left
        self.rows: list[Row] = []
        self.height = 0.0
        for ruler, name in zip(rulers, names, strict=True):
            row = Row(ruler)
            row.put(name, self._indent(ruler), -line / 2)
            self._draw(row)
            row.lower(self.height + self._space_before(row) - row.top)
            self.height = row.bottom
            self.rows.append(row)

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        theme = self._theme
        painter.save()
        painter.translate(corner)
        for row in self.rows:
            painter.setPen(pen(theme.tint(theme.ink, 0.4), 0.6, (1.2, 4)))
            painter.drawLines(row.guides)
            painter.setPen(pen(theme.muted, 0.6))
            painter.drawLines(row.leaders)
            painter.setPen(pen(theme.accent if row.ruler.role is Role.FIT else theme.ink, 0.9))
            painter.drawLines(row.lines)
            for box, label in row.texts:
                label.draw(painter, theme.ink, box.left(), box.top())
        painter.restore()

    def pages(self, height: float) -> Iterator[tuple[Ruler, ...]]:
        """As many as fit this height at a time. Each page has the reference and heading that it needs."""

        def needed(rows: Iterable[Row]) -> float:
            return sum(row.bottom - row.top + self._space_before(row) for row in rows)

        page: list[Row] = []
        repeated: list[Row] = []
        for row in self.rows:
            if row.ruler.role is Role.REFERENCE:
                repeated = [row]
            elif row.ruler.is_heading:
                repeated = [*repeated[:1], row]
            else:
                repeated = repeated if row.ruler.indented else repeated[:1]
                added = [*(each for each in repeated if each not in page), row]
                if page and needed([*page, *added]) > height:
                    yield tuple(each.ruler for each in page)
                    page, added = [], [*repeated, row]
                page += added
        yield tuple(each.ruler for each in page)

    def _indent(self, ruler: Ruler) -> float:
        return _INDENT * self._line * ruler.indented

    def _name(self, ruler: Ruler) -> Label:
        font = bold(self._theme.font) if ruler.role is Role.REFERENCE else self._theme.font
        room = self._width if ruler.is_heading else _NAMES * self._width - self._indent(ruler)
        # A line may break after an underscore, but not within a unit such as mg/dL or a range.
        name = ruler.name if measurer(font)(ruler.name) < room else ruler.name.translate(_BREAKS)
        return Label(name, font, room)

    def _space_before(self, row: Row) -> float:
        """Labels above a ruler must not pass for those below the one before."""
        is_lettered_above = any(box.bottom() <= row.texts[0][0].center().y() for box, _label in row.texts[1:])
        share = 2 if is_lettered_above else 0.5 if row.ruler.indented else 1
        return share * _LEADING * self._line if self.rows else 0

    def _across(self, place: float) -> float:
        return self._left + place * self._length

    def _draw(self, row: Row) -> None:
        """Labels that cannot stand side by side take turns below and above, and then on further axes."""
        ruler, numbers = row.ruler, row.ruler.numbers
        ends = (numbers.low, numbers.high) if numbers else ()
        ticks = sorted([*ruler.levels, *((numbers.place(v), numbers.text(v)) for v in ends if numbers)])
        if not ticks:
            return
        room = (self._width - self._edge) / min(len(ticks), 2.2)
        labels = [Label(text, self._theme.font, room, CENTRE) for _place, text in ticks]
        places = np.array([self._across(place) for place, _text in ticks])
        if places[0] > self._left + _FAR * self._line:
            row.guides.append(QLineF(self._left, 0, places[0] - _GAP * self._line, 0))
        lanes = next(n for n in count(1) if self._fits_in_lanes(places, labels, n))
        sides = (_ABOVE, _BELOW) if ruler.role is Role.REFERENCE else (_BELOW, _ABOVE)
        for first in range(0, lanes, 2):
            axis = Row(ruler, lines=[QLineF(places[0], 0, places[-1], 0)])
            for lane, side in zip(range(first, lanes), sides, strict=False):
                self._letter(axis, places[lane::lanes], labels[lane::lanes], side)
            if numbers and lanes == 1 and not axis.leaders:
                self._graduate(axis, numbers, sides[0])
            if first:
                axis.lower(row.bottom + 1.2 * _LEADING * self._line - min(axis.top, 0))
            row.texts += axis.texts
            row.lines += axis.lines
            row.leaders += axis.leaders

    def _fits_in_lanes(self, places: Coordinates, labels: Sequence[Label], lanes: int) -> bool:
        """Whether the labels have room near their ticks, if they take turns among so many lines of text."""
        allowed = (_NEAR if lanes == 1 and len(labels) > 2 else _FAR) * self._line

        def fits(places: Coordinates, labels: Sequence[Label]) -> bool:
            widths = np.array([label.width for label in labels])
            moves = np.abs(self._spread(places, widths) - self._inside(places, widths))
            wide = widths.sum() + _APART * self._line * (len(widths) - 1) > self._width - self._edge
            return len(widths) == 1 or not (wide or moves.max() > allowed)

        return all(fits(places[lane::lanes], labels[lane::lanes]) for lane in range(lanes))

    def _inside(self, places: Coordinates, widths: Coordinates) -> Coordinates:
        return np.asarray(places.clip(self._edge + widths / 2, self._width - widths / 2))

    def _spread(self, places: Coordinates, widths: Coordinates) -> Coordinates:
        """The labels' centres, in order and apart, and none further from its place than it must be."""
        offsets = np.cumsum(widths + _APART * self._line) - widths / 2 - _APART * self._line
        wanted = self._inside(places, widths) - offsets
        starts = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
        return np.asarray(offsets + starts.clip(self._edge, self._width - offsets[-1] - widths[-1] / 2))

    def _letter(self, row: Row, places: Coordinates, labels: Sequence[Label], side: int) -> None:
        """Labels that had to move are led to by lines, in a strip of their own."""
        widths = np.array([label.width for label in labels])
        centres = self._spread(places, widths)
        moved = bool(np.any(np.abs(centres - self._inside(places, widths)) > 0.2 * widths))
        for x, centre, label in zip(places.tolist(), centres.tolist(), labels, strict=True):
            self._mark(row, x, label, centre, side, moved)

    def _mark(self, row: Row, x: float, label: Label, centre: float, side: int, led: bool = False) -> None:
        """A tick and its label."""
        tick = _TICK * self._line
        depth = tick + led * _LEADER * self._line
        row.lines.append(QLineF(x, 0, x, side * tick))
        if led:
            reach = max(label.width / 2 - _GAP * self._line, 0)
            foot = min(max(x, centre - reach), centre + reach)
            row.leaders.append(QLineF(x, side * tick, foot, side * depth))
        row.put(label, centre - label.width / 2, depth + 1.2 if side > 0 else -depth - 0.5 - label.height)

    def _graduate(self, row: Row, numbers: Graduation, side: int) -> None:
        """Add the round values between the two ends, which have their labels."""
        (left, _first), (right, _last) = row.texts
        start, end = sorted(self._across(numbers.place(each)) for each in (numbers.low, numbers.high))
        measure, gap = measurer(self._theme.font), _GAP * self._line
        taken = [max(each + gap / 2, 0) / self._length for each in (left.right() - start, end - right.left())]
        low, high = taken if numbers.place(numbers.low) < numbers.place(numbers.high) else taken[::-1]
        is_reference = row.ruler.role is Role.REFERENCE
        pitch = (_REFERENCE_PITCH if is_reference else _PITCH) * self._line / self._length
        values = numbers.round_values(pitch, lambda text: (measure(text) + gap) / self._length, (low, high))
        for value, place in zip(values, numbers.places(np.array(values)).tolist(), strict=True):
            self._mark(row, x := self._across(place), Label(numbers.text(value), self._theme.font), x, side)
        if is_reference:
            row.lines += self._minor_ticks(numbers, values, side)

    def _minor_ticks(self, numbers: Graduation, labelled: list[float], side: int) -> list[QLineF]:
        """Of an even ruler of whole numbers, at the least step that has room and meets every label."""
        least = _MINOR_PITCH * self._line / self._length * (numbers.high - numbers.low)
        common = math.gcd(*map(round, labelled or (numbers.low, numbers.high)))
        steps = (digit * 10**power for power in range(6) for digit in (1, 2, 5))
        step = next((each for each in steps if each >= least and not common % each), common)
        values = np.arange(math.ceil(numbers.low / step), numbers.high // step + 1) * float(step)
        length = side * 0.6 * _TICK * self._line
        return [QLineF(x, 0, x, length) for x in map(self._across, numbers.places(values).tolist())]
