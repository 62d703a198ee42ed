"""The nomogram, and the same points in tables."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction.equation import equation_of
from regdesk.analysis.prediction.nomogram import WIDEST, Contribution, Nomogram, PointScale, is_discrete
from regdesk.analysis.prediction.outputs import Output, outputs_of
from regdesk.analysis.prediction.times import times_of
from regdesk.arrays import Floats
from regdesk.document.blocks import Block, Paragraph
from regdesk.document.figure import Axis, Figure, Plot, Role, Ruler
from regdesk.document.graduation import Graduation
from regdesk.document.table import Format, Table, TableColumn, Value
from regdesk.document.text import Text
from regdesk.i18n import _, listed
from regdesk.report import names, stats
from regdesk.report.prediction import equation_words as words
from regdesk.report.styling import figure_key
from regdesk.report.words import sentences

# A chance's ruler ends within these. Nearer to 0 or 1, its digits would claim too much.
_LEAST_CHANCE, _LEAST_OF_RARE = 0.01, 0.0001
_USUAL_CHANCES = (0.5, 0.1, 0.9, 0.3, 0.7, 0.2, 0.8, 0.4, 0.6, 0.05, 0.95, 0.01, 0.99, 0.001, 0.999)
_MANY_LEVELS = 12
# The share of a ruler that may be given up at each end, so that it ends at a round number.
_TRIMMED = 0.04
# In the tables: the most rows for a number and for the totals, and the least points between rows.
_VALUE_ROWS, _TOTAL_ROWS, _LEAST_STEP = 9, 20, 4


def blocks(analysis: Analysis) -> Iterator[Block]:
    yield from figure(analysis)
    yield from tables(analysis)


def figure(analysis: Analysis) -> Iterator[Block]:
    nomogram = Nomogram(equation := equation_of(analysis))
    if not nomogram.contributions:
        yield Paragraph(_("There is no nomogram, since the model predicts the same for every case."))
        return
    outputs = outputs_of(equation, times_of(analysis))
    totals = _totals(nomogram, outputs)
    rulers = (
        Ruler(_("Points"), Graduation(0, WIDEST, lambda points: points / WIDEST, True), role=Role.REFERENCE),
        *(ruler for each in nomogram.contributions for ruler in _rulers(nomogram, each)),
        Ruler(_("Total points"), totals, role=Role.REFERENCE),
        *_output_rulers(nomogram, outputs, totals),
    )
    yield Figure(
        _("Nomogram for predicting {outcome}").format(outcome=words.predicted(equation)),
        (Plot(Axis(hidden=True), Axis(hidden=True), rulers),),
        note=sentences(*_reading(nomogram), *words.notes(analysis, equation)),
        key=figure_key(equation.design, "nomogram"),
    )


def tables(analysis: Analysis) -> Iterator[Table]:
    nomogram = Nomogram(equation_of(analysis))
    if nomogram.contributions:
        yield _points_table(nomogram)
        if outputs := outputs_of(nomogram.equation, times_of(analysis)):
            yield _totals_table(analysis, nomogram, outputs)


def _totals(nomogram: Nomogram, outputs: list[Output]) -> Graduation:
    """Where the chances pass from none to all in a small part of the range, only that part."""
    least, most = nomogram.total_range
    if outputs and outputs[0].is_chance:
        ends = nomogram.totals(
            np.array([each.eta(np.array([_LEAST_CHANCE, 1 - _LEAST_CHANCE])) for each in outputs])
        )
        first, last = max(float(ends.min()), least), min(float(ends.max()), most)
        if ends.max() - ends.min() < (most - least) / 3 and first < last:
            least, most = first, last
    step = next((each for each in (1, 5, 20) if most - least <= 12 * each), 50)
    # A start that is near to nothing may as well be nothing.
    low, high = least // step * step if least > most / 8 else 0, math.ceil(most / step - 1e-9) * step
    return Graduation(low, high, lambda totals: (totals - low) / (high - low), whole=True)


def _rulers(nomogram: Nomogram, contribution: Contribution) -> Iterator[Ruler]:
    """One with the column's name, or several under it, for the settings of others and a curve's turns."""
    design, scales = nomogram.equation.design, [s for s in nomogram.scales if s.contribution is contribution]
    name, rulers = names.variable(design.data[scales[0].column]), []
    for scale in scales:
        setting = _setting(design, scale)
        if scale.is_discrete:
            rulers.append(Ruler(setting, levels=_levels(design, scale)))
            continue
        for numbers in (stretches := _stretches(scale)):
            label = words.clauses(setting, words.span(numbers) if stretches[1:] else "")
            ends = numbers.places(np.array([numbers.low, numbers.high]))
            if np.ptp(ends) < 1 / WIDEST:
                rulers.append(Ruler(label, levels=((float(ends.mean()), words.span(numbers)),)))
            else:
                rulers.append(Ruler(label, numbers))
    yield from _under(name, rulers)


def _under(name: str, rulers: list[Ruler]) -> Iterator[Ruler]:
    if len(rulers) == 1 and not rulers[0].name:
        yield replace(rulers[0], name=name)
    elif rulers:
        yield Ruler(name)
        yield from (replace(ruler, indented=True) for ruler in rulers)


def _setting(design: Design, scale: PointScale) -> str:
    return words.clauses(*(words.setting(design, name, value) for name, value in scale.at.items()))


def _stretches(scale: PointScale) -> list[Graduation]:
    return [
        Graduation(low, high, lambda values: scale.points(values) / WIDEST, scale.is_whole)
        for low, high in scale.stretches
    ]


def _levels(design: Design, scale: PointScale) -> tuple[tuple[float, str], ...]:
    """Those with the same points share a tick, and among many, those with the same whole points."""
    decimals = 0 if len(scale.values) > _MANY_LEVELS else 6
    shared: dict[float, list[str]] = {}
    for value, points in zip(scale.values, scale.points(scale.values).tolist(), strict=True):
        shared.setdefault(round(points, decimals), []).append(words.level(design, scale.column, value))
    return tuple(
        (points / WIDEST, listed(each.replace(" ", "\u00a0") for each in levels) if levels[1:] else levels[0])
        for points, levels in shared.items()
    )


def _output_rulers(nomogram: Nomogram, outputs: list[Output], totals: Graduation) -> Iterator[Ruler]:
    """With strata, each time has a ruler for each of them."""
    rulers: dict[str, list[Ruler]] = {}
    for output in outputs:
        numbers, stratum = _output_numbers(nomogram, output, totals), words.stratum(output)
        rulers.setdefault(words.output(output), []).append(Ruler(stratum, numbers, role=Role.FIT))
    for name, own in rulers.items():
        yield from _under(name, own)


def _output_numbers(nomogram: Nomogram, output: Output, totals: Graduation) -> Graduation:
    def places(values: Floats) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return totals.places(nomogram.totals(output.eta(values)))

    reached = np.array([totals.low, min(totals.high, nomogram.greatest_total)])
    low, high = sorted(output.values(nomogram.eta(reached)).tolist())
    if not output.is_chance:
        exact = Graduation(low, high, places)
        return Graduation(_round_end(exact, low, high), _round_end(exact, high, low), places)
    least = _LEAST_CHANCE if high > 0.2 and low < 0.8 else _LEAST_OF_RARE
    if max(low, least) < min(high, 1 - least):
        low, high = max(low, least), min(high, 1 - least)
    exact = Graduation(low, high, places)
    ends = (a if a in (least, 1 - least) else _round_end(exact, a, b) for a, b in ((low, high), (high, low)))
    return Graduation(next(ends), next(ends), places, preferred=_USUAL_CHANCES)


def _round_end(numbers: Graduation, end: float, other: float) -> float:
    """The roundest number that lies a little within this end."""
    inward = math.ceil if other > end else math.floor
    reach = _TRIMMED * abs(numbers.place(other) - numbers.place(end))
    top = math.floor(math.log10(abs(other - end) or 1))
    for step in (digit * 10.0**power for power in range(top, top - 12, -1) for digit in (1, 0.5)):
        value = float(f"{inward(round(end / step, 9)) * step:.12g}")
        if abs(numbers.place(value) - numbers.place(end)) <= reach:
            return value
    return end


def _reading(nomogram: Nomogram) -> Iterator[Text]:
    yield _(
        "For each variable, read the points straight above the case’s value. Add them up, find the sum on the"
        " scale of total points, and read the prediction straight below it."
    )
    design, scales = nomogram.equation.design, nomogram.scales
    if any(s.at or (not s.is_discrete and s.stretches[1:]) for s in scales):
        yield _("Where a variable has several scales, use only the one that fits the case.")
    if between := [name for scale in scales for name in scale.at if not is_discrete(design, name)]:
        nouns = (names.noun(design.data[name]) for name in dict.fromkeys(between))
        yield _("Between the stated values of {names}, interpolate.").format(names=listed(nouns))
    yield _("The scales cover the values in the development set.")


def _points_table(nomogram: Nomogram) -> Table:
    design = nomogram.equation.design
    variables: list[Value] = []
    texts: list[Value] = []
    points: list[Value] = []
    for scale in nomogram.scales:
        values = _table_values(design, scale)
        name = words.clauses(names.variable(design.data[scale.column]), _setting(design, scale))
        variables += [name, *[None] * (len(values) - 1)][: len(values)]
        texts += values.values()
        points += scale.points(np.array([*values], float)).tolist()
    columns = (
        TableColumn(stats.VARIABLE.name, variables),
        TableColumn(_("Value"), texts),
        TableColumn(_("Points"), points, Format.COUNT),
    )
    note = _("Between two values of a continuous variable, interpolate.")
    return Table(
        _("Points of the nomogram"), columns, (note,) * any(not s.is_discrete for s in nomogram.scales)
    )


def _table_values(design: Design, scale: PointScale) -> dict[float, str]:
    """A number's rows are about evenly spaced in points, and so closer where they change faster."""
    if scale.is_discrete:
        return {value: words.level(design, scale.column, value) for value in scale.values.tolist()}
    stretches = _stretches(scale)
    found: dict[float, str] = {}
    length = sum(abs(each.place(each.high) - each.place(each.low)) for each in stretches)
    pitch = max(length / _VALUE_ROWS, _LEAST_STEP / WIDEST)
    for each in stretches:
        between = each.round_values(pitch, lambda _text: pitch)
        found |= {value: each.text(value) for value in (each.low, *between, each.high)}
    return found


def _totals_table(analysis: Analysis, nomogram: Nomogram, outputs: list[Output]) -> Table:
    numbers = _totals(nomogram, outputs)
    between = numbers.round_values(1 / _TOTAL_ROWS, lambda _text: 1 / _TOTAL_ROWS / 2)
    totals = np.array([numbers.low, *between, numbers.high], float)

    def column(output: Output) -> TableColumn:
        values, header = output.values(nomogram.eta(totals)), words.output(output)
        if not output.is_chance:
            return TableColumn(header, values, Format.QUANTITY)
        # A chance that has rounded to 0 or 1 is no certainty.
        return TableColumn(header, values.clip(1e-12, 1 - 1e-12), Format.SHARE, words.stratum(output))

    predicted = map(column, sorted(outputs, key=lambda each: each.stratum))
    return Table(
        _("Predicted {outcome} by total points").format(outcome=words.predicted(nomogram.equation)),
        (TableColumn(_("Total points"), totals, Format.COUNT), *predicted),
        tuple(filter(str, [sentences(*words.notes(analysis, nomogram.equation))])),
    )
