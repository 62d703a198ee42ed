"""The whole equation in print, from which a reader can work out any prediction."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Regressor, splines_in
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction.equation import Equation, equation_of
from regdesk.analysis.prediction.outputs import Output, outputs_of
from regdesk.analysis.prediction.times import times_of
from regdesk.data.units import label_of, unit_of
from regdesk.document.blocks import Block, Paragraph, Working
from regdesk.document.numbers import MINUS, times_ten
from regdesk.document.table import Format, Table, TableColumn
from regdesk.document.text import Text, joined, rich
from regdesk.i18n import _, listed
from regdesk.project.terms import Part, Term
from regdesk.report import names
from regdesk.report.prediction import equation_words as words
from regdesk.report.words import as_given, sentences

_FEWEST_DIGITS = 4
# The most by which rounding may move any development row's linear predictor, in its standard deviations.
_TOLERANCE = 5e-4
_SPLINE = (
    "<i>s<sub>j</sub></i>(<i>x</i>) = [(<i>x</i> − <i>t<sub>j</sub></i>)<sub>+</sub><sup>3</sup>"
    " − (<i>x</i> − <i>t</i>{s})<sub>+</sub><sup>3</sup>"
    "(<i>t</i>{e} − <i>t<sub>j</sub></i>)/(<i>t</i>{e} − <i>t</i>{s})"
    " + (<i>x</i> − <i>t</i>{e})<sub>+</sub><sup>3</sup>"
    "(<i>t</i>{s} − <i>t<sub>j</sub></i>)/(<i>t</i>{e} − <i>t</i>{s})]"
    "/(<i>t</i>{e} − <i>t</i><sub>1</sub>)<sup>2</sup>"
)


def blocks(analysis: Analysis) -> Iterator[Block]:
    equation = equation_of(analysis)
    design, digits = equation.design, _digits(equation)
    centre = round(float(equation.eta.mean()), 2) if equation.is_survival else 0
    yield Paragraph(_prediction(equation, centre))
    yield Working((_linear_predictor(equation, digits),))
    if str(codings := sentences(*_codings(equation))):
        yield Paragraph(codings)
    if knotted := [part for part in design.coding.knots if part in _parts(equation)]:
        yield from _splines(design, knotted, digits)
    outputs = outputs_of(equation, times_of(analysis)) if equation.is_survival else []
    baseline = _baseline(outputs, centre) if outputs else ""
    if isinstance(baseline, Table):
        yield baseline
        baseline = ""
    if str(closing := sentences(baseline, *words.notes(analysis, equation))):
        yield Paragraph(closing)


def _digits(equation: Equation) -> int:
    """The fewest significant ones that keep the predictions. Powers and large values need more."""
    allowed = _TOLERANCE * (float(equation.eta.std()) if equation.coefficients else abs(equation.intercept))
    for digits in range(_FEWEST_DIGITS, 15):
        intercept, *slopes = (float(f"{b:.{digits}g}") for b in (equation.intercept, *equation.slopes))
        rounded = replace(equation, intercept=intercept, slopes=np.array(slopes))
        if np.abs(rounded.eta - equation.eta).max() <= allowed:
            return digits
    return 15


def _number(value: float, digits: int) -> Text:
    mantissa, exponent = f"{value:.{digits - 1}e}".replace("-", MINUS).split("e")
    power = int(exponent.replace(MINUS, "-"))
    if not -6 <= power < digits + 3:
        return times_ten(mantissa, power)
    return f"{value:.{max(digits - 1 - power, 0)}f}".replace("-", MINUS)


def _prediction(equation: Equation, centre: float) -> Text:
    design = equation.design
    if design.family.least_squares:
        formula: Text = {"": "LP", "log": "exp(LP)", "sqrt": "LP²"}[design.response_transform]
    elif equation.is_survival:
        shift = f" {MINUS if centre > 0 else '+'} {abs(centre):.2f}" if centre else ""
        formula = rich("<i>S</i><sub>0</sub>(<i>t</i>)<sup>{power}</sup>", power=f"exp(LP{shift})")
        if design.competing_count:
            message = _("The risk of {event} by time <i>t</i> is 1 − {formula}, with the linear predictor")
        else:
            message = _("Survival at time <i>t</i> is {formula}, with the linear predictor")
        return rich(message, formula=formula, event=names.outcome(design))
    else:
        formula = f"1/(1 + exp({MINUS}LP))"
    what = names.mid_sentence(words.output(Output(equation)))
    return rich(
        _("The {prediction} is {formula}, with the linear predictor"), prediction=what, formula=formula
    )


def _parts(equation: Equation) -> list[Part]:
    return [*dict.fromkeys(part for each in equation.coefficients for part in each.term.parts)]


def _linear_predictor(equation: Equation, digits: int) -> Text:
    """A line breaks only before a sign, or within a long name."""
    summands = [(slope, _factors(equation.design, each)) for each, slope in equation.coefficients.items()]
    texts: list[Text] = ["LP ="]
    for value, factors in [(equation.intercept, [])] * bool(equation.intercept) + summands:
        sign = f"{MINUS if value < 0 else '+'}\u00a0" if texts[1:] else MINUS * (value < 0)
        texts.append(joined([joined([sign, _number(abs(value), digits)]), *factors], "\u00a0×\u00a0"))
    return joined(texts if texts[1:] else [*texts, "0"], " ")


def _factors(design: Design, regressor: Regressor) -> list[Text]:
    parts = regressor.term.parts
    levels = dict(zip(design.coding.factors_in(regressor.term), regressor.levels, strict=True))
    pieces = dict(zip(splines_in(regressor.term), regressor.pieces, strict=True))

    def factor(part: Part) -> Text:
        column = design.data[part.column]
        if part in levels:
            level = names.in_words(column, levels[part])
            return rich("[{name}\u00a0=\u00a0{level}]", name=label_of(column), level=level)
        name = _variable(design, part)
        return (
            rich("<i>s</i><sub>{j}</sub>({x})", j=pieces[part], x=name)
            if pieces.get(part)
            else rich("{x}", x=name)
        )

    return [*map(factor, parts)]


def _variable(design: Design, part: Part) -> str:
    plain = replace(part, spline=None)
    return (
        label_of(design.data[part.column])
        if plain == Part(part.column)
        else names.term_name(design.data, Term((plain,)))
    )


def _codings(equation: Equation) -> Iterator[str]:
    design = equation.design
    used = [design.data[name] for name in dict.fromkeys(part.column for part in _parts(equation))]
    factors = [column for column in used if column.name in design.coding.levels]
    if factors:
        yield _("A condition in square brackets is 1 if it holds, and 0 if not.")
        against = {name: level for name, level in design.coding.references.items() if design.spec.intercept}
        if said := [
            names.qualified(names.noun(c), names.in_words(c, against[c.name])) for c in factors if against
        ]:
            yield _("The reference levels are: {levels}.").format(levels=listed(said))
    numbers = [column for column in used if column not in factors]
    if units := [
        names.qualified(names.noun(column), unit_of(column)) for column in numbers if unit_of(column)
    ]:
        yield _("The units are: {units}.").format(units=listed(units))
    coded: dict[str, list[str]] = {}
    for column in (column for column in numbers if design.is_grouping(column.name)):
        codes = {
            words.level(design, column.name, v): as_given(v) for v in np.unique(design.values[column.name])
        }
        if any(level != code for level, code in codes.items()):
            pairs = words.clauses(*(f"{level}\u00a0=\u00a0{code}" for level, code in codes.items()))
            coded.setdefault(pairs, []).append(names.noun(column))
    for pairs, nouns in coded.items():
        yield _("The codes of {names} are: {codes}.").format(names=listed(nouns), codes=pairs)


def _splines(design: Design, parts: list[Part], digits: int) -> Iterator[Block]:
    def knots(part: Part) -> str:
        own = design.coding.knots[part]
        decimals = digits - 1 - math.floor(math.log10(min(np.diff(own))))
        return names.qualified(_variable(design, part), ", ".join(as_given(round(t, decimals)) for t in own))

    opening = _(
        "The knots <i>t</i><sub>1</sub>, …, <i>t<sub>k</sub></i> of the restricted cubic splines are:"
        " {knots}. With (<i>u</i>)<sub>+</sub> = max(<i>u</i>, 0), their terms are"
    )
    yield Paragraph(rich(opening, knots=listed(map(knots, parts))))
    yield Working((rich(_SPLINE, s=rich("<sub><i>k</i>−1</sub>"), e=rich("<sub><i>k</i></sub>")),))


def _baseline(outputs: list[Output], centre: float) -> Text | Table:
    """A sentence, or with strata a table."""
    design = outputs[0].equation.design
    times = [names.time(design, each.time or 0) for each in outputs]
    shares = [_share(math.exp(min(each.log_hazard + centre, 700))) for each in outputs]
    if not design.spec.strata:
        pairs = (_("{value} at {time}").format(value=v, time=t) for t, v in zip(times, shares, strict=True))
        message = _("The baseline <i>S</i><sub>0</sub>(<i>t</i>) is {values}.")
        return rich(message, values=listed(pairs))
    found = {(o.stratum, time): share for o, time, share in zip(outputs, times, shares, strict=True)}
    strata = dict(sorted({each.stratum: words.stratum(each) for each in outputs}.items()))
    columns = (
        TableColumn(names.sentence_case(time), [found.get((each, time)) for each in strata], Format.QUANTITY)
        for time in dict.fromkeys(times)
    )
    return Table(
        rich(_("The baseline <i>S</i><sub>0</sub>(<i>t</i>) in each stratum")),
        (TableColumn(_("Stratum"), [*strata.values()]), *columns),
    )


def _share(hazard: float) -> str:
    """exp(−hazard), with four digits of it and of what it lacks of 1."""
    nearer = min(math.exp(-hazard), -math.expm1(-hazard))
    return f"{math.exp(-hazard):.{min(3 - math.floor(math.log10(nearer or 1)), 16)}f}"
