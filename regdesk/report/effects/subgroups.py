"""The exposure's effect in each subgroup, as a forest plot and as a table."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from regdesk.analysis.effects.contrasts import Shape
from regdesk.analysis.effects.subgroups import FEWEST_PER_COEFFICIENT, Subgroup, Subgroups
from regdesk.data.units import label_of
from regdesk.document.figure import Figure, SideColumn
from regdesk.document.numbers import format_value
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import _, listed, pgettext
from regdesk.report import names, stats
from regdesk.report.effects.forest import forest_plot
from regdesk.report.effects.measure import P_INTERACTION, Measure, adjustment, step_name
from regdesk.report.lists import nouns
from regdesk.report.styling import figure_key
from regdesk.report.terminology import terminology
from regdesk.report.words import sentences

_INDENT = "\u2003"


@dataclass(frozen=True)
class _Row:
    """A subgroup, or the heading of a variable with its P for interaction."""

    label: str
    subgroup: Subgroup | None = None
    interaction: float | None = None
    indented: bool = False


def figure(found: Subgroups, measure: Measure, notes: tuple[Text, ...]) -> Figure:
    """A plot for each level of the exposure but its reference."""
    rows = list(_rows(found, measure))
    groups = [row.subgroup for row in rows]
    labels = (_INDENT + row.label if row.indented else rich("<b>{name}</b>", name=row.label) for row in rows)
    before = [
        SideColumn(_("Subgroup"), tuple(labels), before=True),
        SideColumn(stats.N.name, tuple(str(each.n) if each else "" for each in groups), before=True),
    ]
    if measure.design.events is not None:
        before.append(
            SideColumn(
                stats.EVENTS.name, tuple(str(each.events) if each else "" for each in groups), before=True
            )
        )
    p = SideColumn(
        P_INTERACTION.name, tuple(format_value(row.interaction, Format.P, measure.decimals) for row in rows)
    )
    plots = []
    for place, step in enumerate(found.steps):
        estimates = [each.estimates[place] if each else None for each in groups]
        written = SideColumn(measure.header, tuple(measure.cell(e) if e else "" for e in estimates))
        plot = forest_plot(measure, [*before, written, p], estimates)
        plots.append(replace(plot, title=step_name(measure.design, step)) if len(found.steps) > 1 else plot)
    return Figure(
        _title(found, measure),
        tuple(plots),
        note=sentences(*_reading(found, measure), *notes),
        key=figure_key(
            measure.design,
            "subgroups",
            *(measure.design.spec.exposure.columns if measure.design.spec.exposure else ()),
        ),
    )


def table(found: Subgroups, measure: Measure, notes: tuple[Text, ...]) -> Table:
    rows = list(_rows(found, measure))
    groups = [row.subgroup for row in rows]
    columns = [
        TableColumn(_("Subgroup"), [row.label for row in rows]),
        stats.N(each.n if each else None for each in groups),
    ]
    if measure.design.events is not None:
        columns.append(stats.EVENTS(each.events if each else None for each in groups))
    for place, step in enumerate(found.steps):
        heading = step_name(measure.design, step) if len(found.steps) > 1 else ""
        columns += measure.columns([each.estimates[place] if each else None for each in groups], heading)
    return Table(
        _title(found, measure),
        (*columns, P_INTERACTION(row.interaction for row in rows)),
        (sentences(*_reading(found, measure)), *notes),
        indented=frozenset(place for place, row in enumerate(rows) if row.indented),
    )


def _rows(found: Subgroups, measure: Measure) -> Iterator[_Row]:
    if not all(math.isnan(e.value) for e in found.overall.estimates):
        yield _Row(pgettext("subgroups", "Overall"), found.overall)
    for grouping in found.groupings:
        p = grouping.interaction.p if grouping.interaction else math.nan
        column = measure.design.data[grouping.by]
        yield _Row(names.heading(column), interaction=p)
        yield from (_Row(names.in_words(column, each.level), each, indented=True) for each in grouping.levels)


def _title(found: Subgroups, measure: Measure) -> str:
    design, step = measure.design, found.steps[0]
    column = design.data[step.column]
    is_plain = len(found.steps) > 1 or names.answer(column, names.level_name(design, step.column, step.end))
    name = names.qualified(
        names.without_question(names.noun(column)), "" if is_plain else step_name(design, step)
    )
    return _("Association of {name} with {response} in subgroups").format(
        name=name, response=names.outcome(design)
    )


def _sources(found: Subgroups, measure: Measure) -> Iterator[Text]:
    """Which model the estimates of each variable come from."""
    small = [each.by for each in found.groupings if each.from_interaction]
    if not small:
        yield _("The model is refitted in each subgroup, without the variable that forms it.")
        return
    message = _(
        "The estimates by {names} come from the whole-sample model with the exposure × group interaction,"
        " since a subgroup has under {fewest} {units} for each coefficient of a model of its own."
    )
    yield rich(
        message,
        names=nouns(measure.design.data, small),
        fewest=FEWEST_PER_COEFFICIENT,
        units=_(terminology(measure.design).units),
    )
    if len(small) < len(found.groupings):
        yield _("In the other subgroups the model is refitted, without the variable that forms them.")


def _reading(found: Subgroups, measure: Measure) -> Iterator[Text]:
    data = measure.design.data
    yield measure.meaning
    yield adjustment(measure.design, found.steps[0].column)
    yield from _sources(found, measure)
    yield rich(_("Only <i>P</i> for interaction tests whether subgroups differ."))
    if len(found.steps) > 1 and found.steps[0].shape is Shape.GROUPS:
        yield rich(_("That <i>P</i> and the counts are of all the exposure's levels together."))
    if found.steps[0].shape is Shape.CURVE:
        yield rich(_("<i>P</i> for interaction compares the whole curves, not this one contrast."))
    levels = [(label_of(data[grouping.by]), each) for grouping in found.groupings for each in grouping.levels]
    named = _("{name}: {text}")
    if failed := [(by, each) for by, each in levels if any(math.isnan(e.value) for e in each.estimates)]:
        message = (
            _("Too few cases, events or clusters, or a constant exposure, to give an estimate in {names}.")
            if measure.design.spec.cluster
            else _(
                "Too few cases or events, or no variation in the exposure, to give an estimate in {names}."
            )
        )
        yield message.format(
            names=listed((named.format(name=by, text=each.level) for by, each in failed), most=10)
        )
    if untested := [
        each.by for each in found.groupings if not (each.interaction and each.interaction.p >= 0)
    ]:
        yield rich(_("The interaction with {names} could not be tested."), names=nouns(data, untested))
    if penalised := [named.format(name=by, text=each.level) for by, each in levels if each.penalised]:
        yield _("Because of separation, Firth's method is used in {names}.").format(
            names=listed(penalised, most=10)
        )
    if unknown := [f"{label_of(data[each.by])} {each.unknown}" for each in found.groupings if each.unknown]:
        yield _("In no subgroup, because of a missing value: {counts}.").format(counts=listed(unknown))
