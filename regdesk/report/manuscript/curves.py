"""The shape of a fitted curve in words. A rise or a fall is claimed only where its own contrast is clear."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from regdesk.analysis.effects import contrasts
from regdesk.analysis.effects.contrasts import Shape, Step
from regdesk.analysis.models.interface import FittedModel
from regdesk.data.dataset import Column
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.report import names
from regdesk.report.lists import Items, enumeration

# The tails rest on few cases.
DESCRIBED = (0.05, 0.95)
_POINTS = 101
# Turning points are uncertain, and are rounded so as to leave the range at least this many steps.
_STEPS = 5
# One half of a curve that never turns is called steeper if it covers this share of the whole change.
_STEEPER = 2 / 3


def shape(fit: FittedModel, name: str) -> Text:
    """A sentence on its stretches between turning points. Nothing if none of them is a clear change."""
    design = fit.design
    low, high = np.quantile(design.values[name], DESCRIBED, method="nearest").tolist()
    x = np.linspace(low, high, _POINTS)
    y = fit.combinations(fit.weights_of(contrasts.differences(design, name, x[0], x, {})))[0]
    if not (x[0] < x[-1] and np.isfinite(y).all()):
        return ""
    turns = np.flatnonzero(np.diff(np.sign(np.diff(y)))) + 1
    stretches: list[_Stretch] = []
    for start, end in pairwise(x[[0, *turns, -1]].tolist()):
        change = contrasts.estimate(fit, Step(name, Shape.CURVE, start, end), {})
        direction = int(np.sign(change.value)) if change.p < fit.alpha else 0
        if stretches and stretches[-1].direction == direction:
            stretches[-1] = replace(stretches[-1], end=end)
        else:
            stretches.append(_Stretch(direction, start, end))
    if not any(each.direction for each in stretches):
        return ""
    decimals = max(0, -math.floor(math.log10((high - low) / _STEPS)))
    changes = enumeration([each.clause(design.data[name], decimals) for each in stretches], Items.CLAUSES)
    early = 0.5 if len(turns) else y[_POINTS // 2] / y[-1]
    if max(early, 1 - early) > _STEEPER:
        message = (
            _("{statement}, more steeply at lower values")
            if early > 0.5
            else _("{statement}, more steeply at higher values")
        )
        changes = rich(message, statement=changes)
    return rich(
        _("Over the central 90% of {name}, the fitted curve {changes}."),
        name=names.noun(design.data[name]),
        changes=changes,
    )


@dataclass(frozen=True)
class _Stretch:
    """A part of the curve. `direction` is 1 for a rise, −1 for a fall, and 0 for no clear change."""

    direction: int
    start: float
    end: float

    def clause(self, column: Column, decimals: int) -> str:
        messages = {
            1: _("rose between {start} and {end}"),
            -1: _("fell between {start} and {end}"),
            0: _("showed no clear change between {start} and {end}"),
        }
        return messages[self.direction].format(
            start=names.short(round(self.start, decimals)),
            end=names.measured(column, round(self.end, decimals)),
        )
