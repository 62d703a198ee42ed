"""A model as a calculator. Of the data it keeps only the levels' names and the numbers' ranges."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from regdesk import __version__
from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Regressor, splines_in
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction.equation import Equation, equation_of
from regdesk.analysis.prediction.outputs import Output, outputs_of
from regdesk.analysis.prediction.times import times_of
from regdesk.data.identifiers import is_private
from regdesk.document.calculator import Calculator, Condition, Factor, Input, Result
from regdesk.document.graduation import Graduation
from regdesk.document.text import plain
from regdesk.errors import InputError
from regdesk.i18n import _, current_language, language
from regdesk.report import names
from regdesk.report.prediction import equation_words as words


def calculator(analysis: Analysis, report_language: str | None = None) -> Calculator:
    """Raises InputError for a model that cannot have one."""
    with language(report_language):
        return _calculator(analysis)


def _calculator(analysis: Analysis) -> Calculator:
    equation = equation_of(analysis)
    design, outputs = equation.design, outputs_of(equation, times_of(analysis))
    if not outputs:
        raise InputError(" ".join(words.notes(analysis, equation)), field="times")
    used = {name for regressor in equation.coefficients for name in regressor.term.columns}
    inputs = [name for name in design.inputs if name in used or name in design.spec.strata]
    summands = ((slope, tuple(_factors(design, r, inputs))) for r, slope in equation.coefficients.items())
    return Calculator(
        plain(_("Calculator: {outcome}").format(outcome=words.predicted(equation))),
        current_language(),
        tuple(_input(design, name) for name in inputs),
        ((equation.intercept, ()), *summands),
        tuple(_result(output, inputs) for output in outputs),
        tuple(_unseen(design, inputs)),
        _decimals(equation),
        _("Fill in every value to see the prediction."),
        _("The development set has too few such cases, or too little follow-up of them, for a prediction."),
        (_origin(analysis), *words.notes(analysis, equation), _caution()),
    )


def _input(design: Design, name: str) -> Input:
    column, values = design.data[name], design.inputs[name]
    label = plain(names.variable(column))
    if is_private(column, design.data):
        message = _("{name} seems to identify people, so a calculator cannot list its levels. Leave it out.")
        raise InputError(message.format(name=name), field="predictors")
    if design.is_grouping(name):
        codes = np.unique(values).astype(float).tolist()
        return Input(label, tuple((plain(words.level(design, name, code)), code) for code in codes))
    # The exact extremes are two patients' values.
    numbers = Graduation(float(values.min()), float(values.max()), lambda each: each).rounded_outward()
    limits, span = (numbers.low, numbers.high), words.span(numbers)
    outside = _("{name} is outside the range of the development set, {range}. The model may not hold there.")
    has_log = any(part.transform == "log" for part in design.coding.parts_of(name))
    undefined = _("{name} must be above zero.") if has_log else _("{name} must be zero or more.")
    return Input(
        label, (), limits, span, outside.format(name=label, range=span), undefined.format(name=label)
    )


def _factors(design: Design, regressor: Regressor, inputs: list[str]) -> Iterator[Factor]:
    coding, term = design.coding, regressor.term
    levels = dict(zip(coding.factors_in(term), regressor.levels, strict=True))
    pieces = dict(zip(splines_in(term), regressor.pieces, strict=True))
    for part in term.parts:
        level = coding.levels[part.column].index(levels[part]) if part in levels else None
        knots, piece = coding.knots.get(part, ()), pieces.get(part, 0)
        yield Factor(inputs.index(part.column), level, part.transform, part.power, knots, piece)


def _result(output: Output, inputs: list[str]) -> Result:
    design, label = output.equation.design, plain(words.output(output))
    if output.time is not None:
        where = zip(
            map(inputs.index, design.spec.strata), output.equation.strata[output.stratum], strict=True
        )
        return Result(
            label, "survival" if output.is_survival else "incidence", output.log_hazard, tuple(where)
        )
    if output.is_chance:
        return Result(label, "logistic")
    transform = design.response_transform
    return Result(label, "exp" if transform == "log" else "square" if transform else "identity")


def _unseen(design: Design, inputs: list[str]) -> Iterator[Condition]:
    """The combinations of interacting levels that no development row has, and so no coefficient."""
    groupings = ([n for n in term.columns if n in inputs and design.is_grouping(n)] for term in design.terms)
    for crossed in dict.fromkeys(tuple(each) for each in groupings if each[1:]):
        seen = np.unique(np.column_stack([design.values[name] for name in crossed]), axis=0)
        every = itertools.product(*(np.unique(codes).tolist() for codes in seen.T))
        for codes in sorted(set(every) - set(map(tuple, seen.tolist()))):
            yield tuple(zip(map(inputs.index, crossed), codes, strict=True))


def _decimals(equation: Equation) -> int:
    """Three digits of the response's standard deviation."""
    design = equation.design
    spread = float(design.response_column.values[design.rows].std()) if design.family.least_squares else 0
    return min(max(2 - math.floor(math.log10(spread or 1)), 0), 100)


def _origin(analysis: Analysis) -> str:
    fit = analysis.fit
    if fit.design.event_count is None:
        message = _("The model was developed on {n:,} cases, using RegDesk {version}.")
    else:
        message = _("The model was developed on {n:,} cases with {events:,} events, using RegDesk {version}.")
    return message.format(n=fit.n, events=fit.events, version=__version__)


def _caution() -> str:
    return _(
        "It holds only for cases like those, and needs validating before it guides anyone’s care. What is"
        " entered here stays on this device."
    )
