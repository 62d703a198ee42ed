"""What every family's figure of its predictions along one variable shares."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.linear_predictor import LinearPredictor
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.profile import Curve, HeldValue, Profile, profile
from regdesk.document.blocks import Block, Callout, Tone
from regdesk.document.figure import Axis, Figure
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.project.edits.model_edits import set_held
from regdesk.report import names
from regdesk.report.actions import model_action
from regdesk.report.words import percent


def profile_figure(
    analysis: Analysis, shrunken: LinearPredictor | None, draw: Callable[[Profile], Figure]
) -> Iterator[Block]:
    """The figure that the family `draw`s, or else why it cannot. Nothing where there is no line."""
    try:
        shown = profile(analysis, shrunken)
    except InputError as error:
        yield cannot_draw(analysis, error)
        return
    if shown:
        yield draw(shown)


def cannot_draw(analysis: Analysis, error: InputError) -> Callout:
    reset = model_action(_("Use typical values"), analysis, partial(set_held, held={}))
    return Callout(Tone.WARNING, _("The line cannot be drawn"), (str(error),), actions=(reset,))


def held_sentence(design: Design, held: Mapping[str, HeldValue]) -> str:
    values = listed((names.setting(design.data[name], each.text) for name, each in held.items()), most=20)
    return _("The other predictors are held at {values}.").format(values=values) if held else ""


def profile_axis(analysis: Analysis, shown: Profile) -> Axis:
    whole = all(float(x).is_integer() for curve in shown.curves for x in curve.x)
    design = analysis.fit.design
    label = names.variable(design.data[shown.along])
    return Axis(label, design.coding.levels.get(shown.along, ()), whole_numbers=whole)


def curve_label(analysis: Analysis, shown: Profile, curve: Curve) -> str:
    return names.legend(analysis.project.data[shown.by], curve.group.text) if shown.by and curve.group else ""


def is_discrete(design: Design, shown: Profile, curve: Curve) -> bool:
    """Whether it is drawn as points with intervals, and not as a line with a band."""
    return shown.along in design.coding.levels or len(curve.x) <= 2


def spacing(curve: Curve) -> float:
    return float(np.diff(curve.x).min()) if len(curve.x) > 1 else 1.0


def dodge(shown: Profile, place: int) -> float:
    """How far to move this curve's points aside, so that they do not hide the other curves'."""
    return 0.5 * spacing(shown.curves[place]) * ((place + 0.5) / len(shown.curves) - 0.5)


def interval_note(level: float) -> str:
    return _("Each fit has its {level} confidence interval.").format(level=percent(level))
