"""A variable's quartiles or ordered levels across the models, with P for trend."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from regdesk.analysis.effects.contrasts import Shape, scaled
from regdesk.analysis.effects.trend import QUARTILES, Trend
from regdesk.document.table import Table, TableColumn, Value
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.records.inference import Estimate
from regdesk.report import names, stats
from regdesk.report.effects.measure import Measure, adjustment, step_name
from regdesk.report.words import sentences


def table(trends: Mapping[str, Trend], measure: Measure, notes: tuple[Text, ...]) -> Table:
    """`trends` holds that of each model by its name, all on the same cases."""
    last = [*trends.values()][-1]
    design, name = last.grouped.design, last.column
    continuous = [step_name(measure.design, last.continuous.step)] if last.continuous else []
    around: list[Value] = [None] * len(continuous)
    labels: list[Value] = [
        *map(names.sentence_case, continuous),
        *_level_names(last),
        rich(_("<i>P</i> for trend")),
    ]
    columns = [
        TableColumn(names.variable(measure.design.data[name]), labels),
        stats.N([*around, *design.subjects_by(design.values[name]).tolist(), None]),
    ]
    if design.events is not None:
        events = [count for count, _size in design.totals(design.values[name])]
        columns.append(stats.EVENTS([*around, *events, None]))
    for heading, trend in trends.items():
        own: list[Estimate | Text | None] = [_("Reference")] * len(design.coding.levels[name])
        for effect in trend.effects:
            own[int(effect.step.end)] = effect.estimate
        whole = [_on_same_step(trend, last)] * len(continuous)
        estimates, p = measure.columns([*whole, *own, None], heading if len(trends) > 1 else "")
        columns += estimates, replace(p, values=[*p.values[:-1], trend.per_rank.p])
    contents = (
        adjustment(trend.grouped.design, name, heading if _("Adjusted") not in trends else "")
        for heading, trend in trends.items()
        if heading != _("Unadjusted")
    )
    method = rich(_("<i>P</i> for trend tests the ranks of the groups (1, 2, …) as a number."))
    tied = _("Because of tied values, only {count} of the {groups} groups could be formed.")
    fewer = (
        tied.format(count=len(last.cuts) + 1, groups=QUARTILES) if 0 < len(last.cuts) < QUARTILES - 1 else ""
    )
    title = (
        _("Association of quartiles of {name} with {response}")
        if last.cuts
        else _("Association of {name} with {response}, and its trend")
    )
    return Table(
        title.format(name=names.noun(measure.design.data[name]), response=names.outcome(design)),
        tuple(columns),
        (sentences(*contents), sentences(measure.meaning, method, fewer), *notes),
    )


def _on_same_step(trend: Trend, last: Trend) -> Estimate | None:
    """The effect of the variable as a number, for the amount that the last model gives it for."""
    own, wanted = trend.continuous, last.continuous
    if not (own and wanted):
        return None
    if own.step.shape is wanted.step.shape is Shape.LINE:
        return scaled(own.estimate, wanted.step.size / own.step.size)
    return own.estimate if own.step == wanted.step else None


def _level_names(trend: Trend) -> list[str]:
    levels, cuts = trend.grouped.design.coding.levels[trend.column], [*map(names.short, trend.cuts)]
    if not cuts:
        return list(levels)
    ranges = (
        f"≤{cuts[0]}",
        *(_(">{low} to {high}").format(low=a, high=b) for a, b in pairwise(cuts)),
        f">{cuts[-1]}",
    )
    return [names.qualified(level, text) for level, text in zip(levels, ranges, strict=True)]
