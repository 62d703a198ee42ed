"""Keeping computed columns in step with the cells, exclusions and rules that they depend on."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

import numpy as np

from regdesk.data.dataset import Column, Computation, Dataset
from regdesk.data.formulas.evaluation import evaluate_column, uses_sample
from regdesk.data.formulas.syntax import FormulaError, columns_in, parse
from regdesk.data.inclusion import include
from regdesk.errors import InputError
from regdesk.i18n import _, listed

MAX_COMPUTED = 500


def recomputed(data: Dataset, excluded: frozenset[int], rules: Sequence[str]) -> Dataset:
    """The table itself if nothing is outdated. A formula that fails leaves gaps, and is refused when used."""
    if not data.formulas:
        return data
    needs, rows = _needs(data, rules), data.rows
    for name, needed in needs.items():
        column = data.by_name[name]
        own = _rules_of(name, rules, needs) if uses_sample(column.formula) else None
        sample = () if own is None else (excluded, own)
        inputs = column.formula, rows, sample, {each: data.by_name.get(each) for each in needed}
        if column.computation and column.computation.inputs == inputs:
            continue
        try:
            column = compute(data, name, excluded, own or ())
        except InputError:
            column = replace(uncomputed(column, data.rows), texts=(), computation=Computation(failed=True))
        assert column.computation
        column = replace(column, computation=replace(column.computation, inputs=inputs))
        data = data.with_column(column)
    return data


def uncomputed(column: Column, rows: int) -> Column:
    """The column with so many rows of gaps, in place of what its formula gave."""
    codes = None if column.text_codes is None else np.full(rows, -1, np.int32)
    return replace(column, numbers=np.full(rows, np.nan), text_codes=codes, computation=None)


def in_order(data: Dataset, rules: Sequence[str]) -> Iterable[str]:
    """The computed columns, each after those that it needs."""
    return _needs(data, rules).keys()


def compute(data: Dataset, name: str, excluded: Collection[int], rules: Iterable[str]) -> Column:
    column = data[name]
    parse(column.formula)
    if not _needs(data, ())[name].issuperset(columns_in(column.formula)):
        circle = [other for other in sources(data, [name]) if name in sources(data, [other])]
        message = _("A formula cannot depend on its own result, as happens with {names}.")
        raise FormulaError(message.format(names=listed(circle)), (0, len(column.formula)))
    cases = include(data, excluded, rules).cases() if uses_sample(column.formula) else np.empty(0, np.intp)
    return evaluate_column(column, data, cases)


def require_computed(data: Dataset, name: str, excluded: Collection[int], rules: Sequence[str]) -> None:
    """Raise what kept a column from being computed, in the language of the moment."""
    if (computation := data[name].computation) and computation.failed:
        compute(data, name, excluded, _rules_of(name, rules, _needs(data, rules)))


def with_formula(column: Column, formula: str) -> Column:
    """With none, its values stay as ordinary cells, and its levels in their order."""
    if formula:
        return replace(column, formula=formula)
    ordered = column.computation and column.computation.ordered
    return replace(
        column, formula="", computation=None, order=column.factor.levels if ordered else column.order
    )


def sources(data: Dataset, names: Iterable[str]) -> tuple[str, ...]:
    """These columns, after all that they are computed from."""
    found = _reached(lambda name: columns_in(data.formulas.get(name, "")), names)
    return tuple(name for name in found if name in data)


def dependents(data: Dataset, names: Collection[str]) -> list[str]:
    """The other columns whose formulas name any of these."""
    return [
        n for n, formula in data.formulas.items() if n not in names and set(columns_in(formula)) & set(names)
    ]


def _reached(needs: Callable[[str], Iterable[str] | None], names: Iterable[str]) -> list[str]:
    found = list(dict.fromkeys(names))
    known, added = set(found), len(found)
    for name in found:
        found += (new := [each for each in needs(name) or () if each not in known])
        known.update(new)
    return [*reversed(found[added:]), *found[:added]]


def _needs(data: Dataset, rules: Sequence[str]) -> Mapping[str, set[str]]:
    deciding = {
        *(name for rule in rules for name in columns_in(rule)),
        *(c.name for c in data.columns if c.counts),
    }
    return _acyclic_needs(tuple(data.formulas.items()), frozenset(deciding))


@lru_cache(maxsize=8)
def _acyclic_needs(formulas: tuple[tuple[str, str], ...], deciding: frozenset[str]) -> Mapping[str, set[str]]:
    """The columns that must be worked out before each, leaving out those that would close a circle.

    Each comes after those. A quantile or a mean needs the columns that are `deciding` which cases count.
    """
    named = {name: set(columns_in(formula)) for name, formula in formulas}
    behind = {each: set(_reached(named.get, [each])) for each in deciding}
    wanted = named | {
        name: named[name] | {each for each in deciding if name not in behind[each]}
        for name, formula in formulas
        if uses_sample(formula)
    }

    def closes_circle(name: str, needed: str) -> bool:
        return name in _reached((named if needed in named[name] else wanted).get, [needed])

    try:
        return _sorted(wanted)
    except CycleError:
        return _sorted({name: {n for n in own if not closes_circle(name, n)} for name, own in wanted.items()})


def _sorted(needs: Mapping[str, set[str]]) -> Mapping[str, set[str]]:
    return {name: needs[name] for name in TopologicalSorter(needs).static_order() if name in needs}


def _rules_of(name: str, rules: Sequence[str], needs: Mapping[str, set[str]]) -> tuple[str, ...]:
    """The rules that do not depend on this column."""
    return tuple(rule for rule in rules if needs[name].issuperset(columns_in(rule)))
