"""What a case, a curve or an interval says when it is pointed at."""

import math
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF

from regdesk.arrays import Floats
from regdesk.document.figure import Axis, Band, Intervals, Line, Mark, Reading, Role
from regdesk.document.text import Text, rich
from regdesk.gui.results_view.plots.cases import Cases
from regdesk.gui.results_view.plots.selection import RowSelection
from regdesk.gui.widgets.cell_texts import brief_text
from regdesk.i18n import _
from regdesk.plotting.scene import PlotBox
from regdesk.report import names

MOST_COLUMNS = 8


def of_case(cases: Cases, place: int, selection: RowSelection, columns: tuple[str, ...]) -> tuple[Text, ...]:
    """A case's lines: its row, its height in the plot, and its cells in these columns and the model's."""
    row, data, axis = int(cases.rows[place]), selection.data, cases.box.home.plot.y
    values = {str(axis.label): _number(float(cases.values[place]), axis)}
    for name in list(dict.fromkeys((*columns, *selection.columns)))[:MOST_COLUMNS]:
        if name in data and row < data.rows:
            values[names.variable(data[name])] = brief_text(data[name], row)
    return _("Row {row}").format(row=row + 1), *(
        _named(name, value) for name, value in values.items() if name
    )


def of_curve(box: PlotBox, position: QPointF, reach: float, x_title: Text) -> Reading | None:
    """The reading of the nearest fitted curve or interval within reach of this place in the scene."""
    frame = box.panel.frame
    found: list[tuple[float, int, QPointF, Line | Intervals]] = []
    for mark in box.marks:
        if isinstance(mark, Line) and mark.role is Role.FIT and len(mark.x) > 1:
            across, down = frame.pixels(mark.x, mark.y)
            found.append((*_nearest(position, across[:-1], down[:-1], across[1:], down[1:]), mark))
        elif isinstance(mark, Intervals) and len(mark.centre):
            ends = (frame.pixels(end, mark.positions, mark.horizontal) for end in (mark.low, mark.high))
            found.append((*_nearest(position, *next(ends), *next(ends)), mark))
    if not found:
        return None
    distance, place, foot, mark = min(found, key=lambda each: each[0])
    if distance > reach:
        return None
    if isinstance(mark, Intervals):
        return _of_interval(box, mark, place)
    x, y = frame.values(foot)
    if mark.read:
        # A time is rounded to what a pixel can tell.
        digits = -math.ceil(math.log10((frame.x.high - frame.x.low) / frame.area.width()) - 0.3)
        return mark.read(round(x, digits), y)
    return _of_vertex(box, mark, place + int(np.abs(mark.x[place : place + 2] - x).argmin()), x_title)


def _nearest(position: QPointF, x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> tuple[float, int, QPointF]:
    """The distance to the nearest of these segments, which it is, and its nearest point."""
    starts, steps, point = x0 + 1j * y0, (x1 - x0) + 1j * (y1 - y0), complex(position.x(), position.y())
    with np.errstate(all="ignore"):
        feet = starts + steps * np.nan_to_num(((point - starts) / steps).real).clip(0, 1)
    distances = np.nan_to_num(np.abs(feet - point), nan=np.inf)
    best = int(distances.argmin())
    return float(distances[best]), best, QPointF(feet[best].real, feet[best].imag)


def _of_vertex(box: PlotBox, line: Line, place: int, x_title: Text) -> Reading:
    plot, x, y = box.home.plot, float(line.x[place]), float(line.y[place])
    own = (
        m for m in plot.marks if isinstance(m, Band) and m.group == line.group and np.array_equal(m.x, line.x)
    )
    limits = (_limits(band, band.low[place], band.high[place], plot.y) for band in own)
    across = _named(x_title, _number(x, plot.x))
    return Reading(x, y, (*_group(line), across, _named(plot.y.label, _number(y, plot.y)), *limits))


def _of_interval(box: PlotBox, mark: Intervals, place: int) -> Reading:
    plot, centre, position = box.home.plot, float(mark.centre[place]), float(mark.positions[place])
    along, across = (plot.x, plot.y) if mark.horizontal else (plot.y, plot.x)
    where = across.columns[0].cells[round(position)] if across.columns else _number(position, across)
    lines = (
        *_group(mark),
        _named(across.label, where),
        _named(along.label, _number(centre, along)),
        _limits(mark, mark.low[place], mark.high[place], along),
    )
    return Reading(centre, position, lines) if mark.horizontal else Reading(position, centre, lines)


def _group(mark: Mark) -> Iterator[Text]:
    if mark.group is not None and str(mark.label):
        yield mark.label


def _limits(mark: Mark, low: float, high: float, axis: Axis) -> Text:
    name = mark.label if mark.group is None and str(mark.label) else _("Interval")
    return _named(name, _("{low} to {high}").format(low=_number(low, axis), high=_number(high, axis)))


def _number(value: float, axis: Axis) -> str:
    if axis.categories:
        return axis.categories[round(value)]
    if not math.isfinite(value):
        return "—"
    return names.short(math.exp(min(value, 700)) if axis.logarithmic else value)


def _named(name: Text, value: Text) -> Text:
    return rich(_("{name}: {text}"), name=name, text=value) if str(name) else value
