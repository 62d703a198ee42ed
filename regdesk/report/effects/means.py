"""Adjusted means, and their differences pair by pair."""

import math
from collections.abc import Iterator
from dataclasses import replace

from regdesk.analysis.design.building import Design
from regdesk.analysis.effects.contrasts import scaled
from regdesk.analysis.effects.means import AdjustedMeans
from regdesk.data.units import label_of
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.project.families import Link
from regdesk.records.inference import Estimate
from regdesk.report import names, stats
from regdesk.report.effects.measure import Measure, adjustment
from regdesk.report.terminology import rate_unit, terminology
from regdesk.report.words import estimate_with_interval, sentences


def tables(found: AdjustedMeans, measure: Measure, notes: tuple[Text, ...]) -> Iterator[Table]:
    design, name = measure.design, found.column
    difference = terminology(design).means[2]
    label = label_of(design.data[name])
    title, quantity, meaning = _words(measure)

    impossible = design.family.predicts_risks and any(mean.estimate.high > 1 for mean in found.means)
    beyond = (
        _("A risk over 100% shows that the model does not hold there. Predict by logistic regression.")
        if impossible
        else ""
    )

    def column(header: Text, cells: list[Text]) -> TableColumn:
        return TableColumn(stats.with_interval(header, measure.level), cells, Format.QUANTITY)

    yield Table(
        title.format(name=names.noun(design.data[name]), response=names.outcome(design)),
        (
            TableColumn(label, [names.level_name(design, name, mean.value) for mean in found.means]),
            stats.N(mean.n for mean in found.means),
            column(quantity, [_mean(mean.estimate, measure) for mean in found.means]),
        ),
        (sentences(adjustment(design, name), meaning, rate_unit(design), beyond), *notes),
    )
    pairs = found.differences
    levels = [
        [names.level_name(design, name, value) for value in (pair.later, pair.earlier)] for pair in pairs
    ]
    estimates, p = measure.columns([pair.estimate for pair in pairs])
    if difference:
        estimates = column(_(difference), [_mean(pair.estimate, measure) for pair in pairs])
    columns = [
        TableColumn(label, [_("{one} vs {zero}").format(one=a, zero=b) for a, b in levels]),
        estimates,
        p,
    ]
    note: Text = _unit(design) if difference else measure.meaning
    if len(pairs) > 1:
        columns.append(stats.BONFERRONI(pair.bonferroni for pair in pairs))
        note = sentences(
            note,
            rich(_("Only Bonferroni's <i>P</i> allows for testing all {count} pairs."), count=len(pairs)),
        )
    yield Table(
        _("Pairwise comparisons of {name}").format(name=names.noun(design.data[name])),
        tuple(columns),
        (note, *notes),
    )


def _unit(design: Design) -> str:
    return _("Differences are in percentage points.") if design.family.predicts_risks else rate_unit(design)


def _words(measure: Measure) -> tuple[str, Text, str]:
    """The title, the name of the quantity, and what it is."""
    design = measure.design
    title, column, _difference = terminology(design).means
    if design.family.link is Link.RELATIVE:
        meaning = _("Each ratio sets every case to that level, and compares with the cases as they are.")
        return _(title), measure.name, meaning
    meaning = _("Each is the mean prediction over the cases, with all of them set to that level.")
    if measure.is_ratio:
        return _(title), _(column), meaning
    if measure.is_percentage:
        return (
            _("Adjusted geometric means of {response} by {name}"),
            names.variable(design.response_column),
            meaning,
        )
    return _("Adjusted means of {response} by {name}"), names.term_name(design.data, design.response), meaning


def _mean(estimate: Estimate, measure: Measure) -> Text:
    family = measure.design.family
    if family.link is Link.RELATIVE or math.isnan(estimate.value):
        return measure.cell(estimate)
    if family.predicts_risks:
        return estimate_with_interval(scaled(estimate, 100), 1)
    if measure.is_percentage:
        value, low, high = map(math.exp, (estimate.value, estimate.low, estimate.high))
        estimate = replace(estimate, value=value, low=low, high=high)
    return estimate_with_interval(estimate, measure.decimals)
