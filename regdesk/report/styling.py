"""A figure with the user's settings."""

import math
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.document.blocks import Block, Callout
from regdesk.document.figure import Axis, Band, Coordinates, Figure, Intervals, Mark, Plot, Points, Role
from regdesk.document.text import Text
from regdesk.i18n import _
from regdesk.project.reports import ReportSpec
from regdesk.records.figures import AxisSettings, FigureKey, FigureSettings, Look
from regdesk.report.words import percent, sentences


@dataclass(frozen=True)
class SharedAxis:
    """An axis that the plots at these places have in common, and so are set together."""

    axis: Axis
    horizontal: bool
    places: tuple[int, ...]


def figure_key(design: Design, kind: str, *columns: str | None) -> FigureKey:
    """Models of one outcome share a figure's settings, unless its axes would mean something else."""
    kind = " ".join(filter(None, (design.family.name, design.response_transform, kind)))
    return FigureKey(kind, (*design.spec.outcome_columns, *filter(None, columns)))


def with_settings(block: Block, report: ReportSpec) -> Block:
    if isinstance(block, Callout) and block.figure:
        return replace(block, figure=replace(block.figure, look=report.look))
    if isinstance(block, Figure) and block.key and block.original is None:
        return styled(block, report.figure(block.key), report.look)
    return block


def axes_of(figure: Figure) -> dict[str, SharedAxis]:
    """Those of numbers, by their names in the settings. Plots in one column share the horizontal one."""
    groups: dict[tuple[bool, str], dict[int, Axis]] = {}
    for place, plot in enumerate(figure.plots):
        for horizontal, axis in ((True, plot.x), (False, plot.y)) if plot else ():
            label = "" if horizontal and figure.columns == 1 else str(axis.label)
            groups.setdefault((horizontal, label), {})[place] = axis
    found = {}
    for (horizontal, _label), axes in groups.items():
        titled = next((axis for axis in axes.values() if str(axis.label)), None)
        if titled is not None:
            found[f"{'x' if horizontal else 'y'}{min(axes)}"] = SharedAxis(titled, horizontal, tuple(axes))
    return found


def styled(figure: Figure, settings: FigureSettings, usual: Look) -> Figure:
    plots = [plot and replace(plot, marks=_shown(plot.marks, settings)) for plot in figure.plots]
    for name, shared in axes_of(figure).items():
        for place in shared.places if name in settings.axes else ():
            if (plot := plots[place]) and shared.horizontal:
                plots[place] = replace(plot, x=_set(plot.x, settings.axes[name]))
            elif plot:
                plots[place] = replace(plot, y=_set(plot.y, settings.axes[name]))
    notes: list[Text] = [figure.note, *dict.fromkeys(m.note for plot in plots if plot for m in plot.marks)]
    if any(plot and _hides_data(plot) for plot in plots):
        notes.append(_("Some points lie outside the range that is shown."))
    return replace(
        figure,
        title=settings.title or figure.title,
        plots=tuple(plots),
        note=sentences(*notes),
        legend=settings.legend,
        look=settings.look or usual,
        original=figure,
    )


def bands_note(level: float) -> str:
    return _("Bands are {level} confidence intervals.").format(level=percent(level))


def is_band(mark: Mark) -> bool:
    return isinstance(mark, Band)


def is_censoring(mark: Mark) -> bool:
    return mark.role is Role.CENSORED


def _shown(marks: tuple[Mark, ...], settings: FigureSettings) -> tuple[Mark, ...]:
    def is_shown(mark: Mark) -> bool:
        chosen = settings.bands if is_band(mark) else settings.censoring if is_censoring(mark) else None
        return mark.shown if chosen is None else chosen

    return tuple(replace(mark, shown=True) for mark in marks if is_shown(mark))


def _set(axis: Axis, settings: AxisSettings) -> Axis:
    def position(number: float | None) -> float | None:
        if number is None or not math.isfinite(number) or (axis.logarithmic and number <= 0):
            return None
        return math.log(number) if axis.logarithmic else number

    axis = replace(axis, label=settings.title) if settings.title and str(axis.label) else axis
    low, high = position(settings.low), position(settings.high)
    if axis.categories or (low is not None and high is not None and low >= high):
        return axis
    ticks = sorted({tick for tick in map(position, settings.ticks) if tick is not None})
    return replace(axis, limits=(low, high), ticks=tuple(ticks) or axis.ticks)


def _hides_data(plot: Plot) -> bool:
    """Whether the user's limits leave out a case or an estimate."""
    for mark in plot.marks:
        if isinstance(mark, Points) and mark.rows is not None:
            x, y = mark.x, mark.y
        elif isinstance(mark, Intervals):
            x, y = (mark.centre, mark.positions) if mark.horizontal else (mark.positions, mark.centre)
        else:
            continue
        if _any_outside(x, plot.x) or _any_outside(y, plot.y):
            return True
    return False


def _any_outside(values: Coordinates, axis: Axis) -> bool:
    low, high = axis.limits
    return bool((low is not None and np.any(values < low)) or (high is not None and np.any(values > high)))
