"""Working a formula out for every row."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial, reduce
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from regdesk.arrays import Floats, Indices, Mask
from regdesk.data.dataset import Column, Computation, Dataset, Kind
from regdesk.data.dates import date_text
from regdesk.data.formulas import grouping, logic
from regdesk.data.formulas.functions import FUNCTIONS, function_name, power
from regdesk.data.formulas.rewriting import named_levels
from regdesk.data.formulas.syntax import (
    COMPARISONS,
    Call,
    Chain,
    Constant,
    FormulaError,
    Name,
    Node,
    Span,
    name_literal,
    nodes,
    parse,
)
from regdesk.data.formulas.values import (
    Condition,
    Value,
    as_condition,
    as_dates,
    as_levels,
    as_numbers,
    gaps,
    is_date,
    is_text,
)
from regdesk.data.levels import settled
from regdesk.data.names import find_column, folded
from regdesk.data.summary import moments
from regdesk.errors import InputError
from regdesk.i18n import _, listed
from regdesk.rounding import total

T = TypeVar("T")

_PRODUCTS = {"*": np.multiply, "/": np.divide}


@lru_cache(maxsize=1024)
def uses_sample(formula: str) -> bool:
    """Whether a row's value depends on the other rows, as a quartile does."""
    called = (
        FUNCTIONS.get(function_name(node.function)) for node in nodes(formula) if isinstance(node, Call)
    )
    return any(function and function.compute is None for function in called)


def evaluate_condition(formula: str, data: Dataset) -> Condition:
    found = _Evaluation(formula, data, None).read(parse(formula), as_condition)
    return Condition(np.broadcast_to(found.true, data.rows), np.broadcast_to(found.unknown, data.rows))


def require_levels(formula: str, data: Dataset) -> None:
    """Refuse a level that the data lack, which in a formula that is being typed is a mistake."""
    evaluation = _Evaluation(formula, data, np.arange(data.rows))
    for node, constant, ranking in named_levels(formula):
        value = evaluation.read(node, lambda value: value)
        # A number may lie between the codes.
        if is_text(value) or isinstance(constant.value, str) or not ranking:
            evaluation.read(constant, partial(logic.require_named, value))


def lacks_level(formula: str, data: Dataset) -> InputError | None:
    try:
        require_levels(formula, data)
    except InputError as error:
        return error
    return None


def evaluate_column(column: Column, data: Dataset, cases: Indices) -> Column:
    """The column with its formula's values. `cases` are the rows that quantiles and means are taken of."""
    evaluation = _Evaluation(column.formula, data, cases)
    value = evaluation.read(parse(column.formula), lambda value: value)
    facts = evaluation.facts
    if evaluation.undefined is not None:
        undefined = np.broadcast_to(evaluation.undefined & gaps(value), data.rows)
        facts = replace(facts, undefined=int(np.count_nonzero(undefined)))
    if is_date(value):
        levels, kind = as_levels(as_dates(value)), Kind.DATE
        levels = replace(levels, names=tuple(date_text(float(days)) for days in levels.names))
    elif is_text(value):
        levels, kind = as_levels(value), Kind.FACTOR
    else:
        # Numbers stay a factor if the user made them one.
        kind = Kind.FACTOR if column.kind is Kind.FACTOR and column.text_codes is None else Kind.NUMERIC
        numbers = _for_each_row(as_numbers(value), data.rows)
        return replace(column, kind=kind, numbers=numbers, text_codes=None, texts=(), computation=facts)
    codes, facts = _for_each_row(levels.codes, data.rows), replace(facts, ordered=levels.ordered)
    filled = replace(
        column,
        kind=kind,
        numbers=np.full(data.rows, np.nan),
        text_codes=codes,
        texts=levels.names,
        computation=facts,
    )
    # A level that has no rows just now keeps its place and may stay the reference.
    tidy = settled(replace(filled, order=(), reference=None))
    return replace(filled, text_codes=codes if tidy.text_codes is None else tidy.text_codes, texts=tidy.texts)


def _for_each_row(values: Any, rows: int) -> Any:
    return values if values.ndim else np.full(rows, values)


@contextmanager
def _at(span: Span) -> Iterator[None]:
    """Give a fault its place in the formula, unless a smaller part has."""
    try:
        yield
    except FormulaError:
        raise
    except InputError as error:
        raise FormulaError(str(error), span, error.cell) from None


class _Evaluation:
    """`undefined` marks the rows where some step had no result, such as 1/0."""

    def __init__(self, formula: str, data: Dataset, cases: Indices | None) -> None:
        self._formula, self._data, self._cases = formula, data, cases
        self.undefined: Mask | None = None
        self.facts = Computation()

    def read(self, node: Node, reader: Callable[[Value], T]) -> T:
        with _at(node.span):
            return reader(self._value(node))

    def _value(self, node: Node) -> Value:
        match node:
            case Constant():
                return node.value if isinstance(node.value, str) else np.array(node.value)
            case Name():
                self._require_brackets(node.name, node.span[0])
                return self._data[find_column(node.name, self._data.by_name)]
            case Chain():
                return self._chain(node)
        return self._call(node)

    def _chain(self, chain: Chain) -> Value:
        first, steps = chain.operands[0], [*zip(chain.operators, chain.operands[1:], strict=True)]
        if chain.operators[0] in ("+", "-"):
            terms = ((sign, self.read(node, as_numbers)) for sign, node in (("+", first), *steps))
            return self._defined(lambda: total(-term if sign == "-" else term for sign, term in terms))
        if chain.operators[0] in _PRODUCTS:
            product = self.read(first, as_numbers)
            for sign, node in steps:
                product = as_numbers(self._defined(_PRODUCTS[sign], product, self.read(node, as_numbers)))
            return product
        if chain.operators[0] not in COMPARISONS:
            condition = self.read(first, as_condition)
            for sign, node in steps:
                combine = logic.both if sign == "and" else logic.either
                condition = combine(condition, self.read(node, as_condition))
            return condition
        values = (self.read(node, lambda value: value) for node in chain.operands)
        pairs = zip(chain.operators, pairwise(values), strict=True)
        return reduce(logic.both, (logic.compare(sign, left, right) for sign, (left, right) in pairs))

    def _call(self, call: Call) -> Value:
        match call.function, call.operands:
            case "not", (operand,):
                return logic.negation(self.read(operand, as_condition))
            case "-" | "+", (operand,):
                return np.asarray(self.read(operand, as_numbers) * (-1.0 if call.function == "-" else 1.0))
            case "^", (base, exponent):
                return self._defined(power, self.read(base, as_numbers), self.read(exponent, as_numbers))
        name = function_name(call.function)
        if not (function := FUNCTIONS.get(name)):
            self._require_brackets(call.function + "(", call.span[0])
            message = _("There is no function named “{name}”. The functions are: {names}.")
            place = call.span[0], call.span[0] + len(call.function)
            raise FormulaError(message.format(name=call.function, names=listed(FUNCTIONS)), place)
        if not function.fewest <= len(call.operands) <= function.most:
            message = _("{name} is given the wrong number of values. Write it as in {usage}.")
            raise InputError(message.format(name=name, usage=function.usage))
        readers = function.readers
        operands = (
            self.read(node, readers[min(i, len(readers) - 1)]) for i, node in enumerate(call.operands)
        )
        if function.compute and function.streams:
            return self._defined(partial(function.compute, operands))
        if function.compute:
            return self._defined(function.compute, *operands)
        return self._of_sample(name, *operands)

    def _of_sample(self, name: str, values: Floats, groups: float = 0) -> Value:
        if self._cases is None:
            message = _("A rule cannot use {name} itself. Make a new variable of it, and use that.")
            raise InputError(message.format(name=name))
        sample = _for_each_row(values, self._data.rows).take(self._cases)
        sample = sample[~np.isnan(sample)]
        if name == "ntile":
            cuts = grouping.quantile_cuts(sample, groups)
            self.facts = replace(self.facts, cuts=cuts, groups=int(groups))
            return grouping.ntile(values, cuts, groups)
        mean, sd = moments(sample) if len(sample) else (np.nan, np.nan)
        self.facts = replace(self.facts, mean=mean, sd=sd if name == "z" else np.nan)
        centred = total((values, np.array(-mean)))
        return self._defined(lambda x: x / sd, centred) if name == "z" else centred

    def _defined(self, compute: Callable[..., Value], *operands: Any) -> Value:
        """An infinity becomes a gap at once, or 1/(1/0) would pass for 0. A flag says if there is any."""
        flags: list[str] = []
        with np.errstate(all="call", under="ignore", call=lambda flag, _code: flags.append(flag)):
            result = compute(*operands)
        if not isinstance(result, np.ndarray | np.generic):
            return result
        if not flags:
            return np.asarray(result)
        undefined = ~np.isfinite(result)
        for operand in operands:
            undefined = undefined & ~np.isnan(operand)
        self.undefined = undefined if self.undefined is None else self.undefined | undefined
        return np.where(np.isfinite(result), result, np.nan)

    def _require_brackets(self, typed: str, start: int) -> None:
        """A name such as weight(kg) or IL-6, typed bare, reads as something else."""
        if typed in self._data:
            return
        rest = folded(self._formula[start:])
        begun = [n for n in self._data.by_name if len(n) > len(typed) and rest.startswith(folded(n))]
        if begun:
            name = max(begun, key=len)
            message = _("Put the name “{name}” in brackets: {literal}.")
            raise FormulaError(
                message.format(name=name, literal=name_literal(name)), (start, start + len(name))
            )
