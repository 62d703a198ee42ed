"""The Intervals tab of an ordinal model: the chance of each level, for cases and along one predictor."""

from collections.abc import Iterator
from functools import partial

from regdesk.analysis.model_analysis import AnalysisOf
from regdesk.analysis.models.ordinal import OrdinalModel
from regdesk.analysis.predictions import Predictions, level_chances
from regdesk.analysis.profile import Curve, Profile
from regdesk.document.blocks import Block
from regdesk.document.figure import Axis, Band, Figure, Intervals, Line, Mark, Plot, Role
from regdesk.document.table import Format, Table
from regdesk.i18n import N_, _
from regdesk.report import names, stats
from regdesk.report.model import predictions
from regdesk.report.model.profiles import (
    curve_label,
    held_sentence,
    interval_note,
    is_discrete,
    profile_axis,
    profile_figure,
    spacing,
)
from regdesk.report.stats import Statistic
from regdesk.report.styling import figure_key
from regdesk.report.words import percent, sentences

CHANCE = Statistic(N_("Probability"), Format.SHARE, N_("The model's chance of this level."))


def blocks(analysis: AnalysisOf[OrdinalModel]) -> Iterator[Block]:
    fit = analysis.fit

    def tables(found: Predictions) -> Iterator[Table]:
        chances, columns = level_chances(fit, found.values, len(found.rows), analysis.shrunken), []
        for level, (chance, low, high) in zip(fit.level_counts, chances.transpose(2, 0, 1), strict=True):
            group = names.legend(fit.design.response_column, level)
            columns += [CHANCE(chance, group), *stats.limits(low, high, group, Format.SHARE)]
        limits = _("The limits are those of the {level} confidence interval.").format(
            level=percent(fit.level)
        )
        yield predictions.table(analysis, found, names.outcome(fit.design), columns, [], limits)

    yield from predictions.blocks(analysis, tables, asked_for=True)
    yield from profile_figure(analysis, analysis.shrunken, partial(_curves, analysis))
    yield from predictions.blocks(analysis, tables, asked_for=False)


def _curves(analysis: AnalysisOf[OrdinalModel], shown: Profile) -> Figure:
    """A plot for each value of any variable that interacts with the one along the axis."""
    fit, axis = analysis.fit, Axis(CHANCE.name, span=(0, 1))
    plots = tuple(
        Plot(
            profile_axis(analysis, shown),
            axis,
            predictions.drawn(_marks(fit, shown, curve), shown.shrunken),
            curve_label(analysis, shown, curve),
        )
        for curve in shown.curves
    )
    note = sentences(held_sentence(fit.design, shown.held), *predictions.prediction_notes(analysis))
    title = _("Predicted probability of each level of {outcome} against {name}").format(
        outcome=names.outcome(fit.design), name=names.noun(fit.design.data[shown.along])
    )
    return Figure(title, plots, min(len(plots), 2), note, key=figure_key(fit.design, "fitted", shown.along))


def _marks(fit: OrdinalModel, shown: Profile, curve: Curve) -> Iterator[Mark]:
    chances = level_chances(fit, shown.values_on(curve), len(curve.x), shown.shrunken).transpose(2, 0, 1)
    note = interval_note(fit.level)
    for place, (level, (chance, low, high)) in enumerate(zip(fit.level_counts, chances, strict=True)):
        label = names.legend(fit.design.response_column, level)
        if is_discrete(fit.design, shown, curve):
            x = curve.x + 0.5 * spacing(curve) * ((place + 0.5) / len(chances) - 0.5)
            yield Intervals(x, chance, low, high, horizontal=False, label=label, group=place, note=note)
        else:
            yield Band(curve.x, low, high, role=Role.CONFIDENCE, group=place, note=note)
            yield Line(curve.x, chance, role=Role.FIT, label=label, group=place)
