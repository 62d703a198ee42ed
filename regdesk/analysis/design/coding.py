"""How terms become the columns of a design: indicators, transforms, powers, splines and products."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regdesk.arrays import Floats, Mask
from regdesk.caching import cached_property
from regdesk.engine import splines
from regdesk.engine.linear.precision.double_double import multiply
from regdesk.project.terms import Part, Term, Transform

# By column name: the numbers, or each row's position among a factor's levels.
Values = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Regressor:
    """One column of the design: a term, at one level of each factor in it and one `piece` of each spline.

    A spline's piece 0 is its straight line.
    """

    term: Term
    levels: tuple[str, ...] = ()
    pieces: tuple[int, ...] = ()

    @property
    def level(self) -> str | None:
        """What tells it from the term's other columns."""
        return ":".join((*self.levels, *(f"s{piece + 1}" for piece in self.pieces))) or None


@dataclass(frozen=True, eq=False)
class Coding:
    """`levels` holds each factor's levels that occur in the rows used.

    A factor drops its reference where the model holds the term without that factor, as in R. With no
    intercept the first factor keeps every level. While `selecting`, a term can count only on its parents.
    """

    terms: tuple[Term, ...]
    levels: Mapping[str, tuple[str, ...]]
    references: Mapping[str, str]
    intercept: bool = True
    selecting: bool = False
    knots: Mapping[Part, tuple[float, ...]] = field(default_factory=dict)

    @cached_property
    def width(self) -> int:
        """How many regressors there are, without making them."""
        return sum(
            math.prod(map(len, (*self._levels_in(term), *self._pieces_in(term)))) for term in self.terms
        )

    @cached_property
    def regressors(self) -> tuple[Regressor, ...]:
        """In a product of factors, the first one's level changes fastest."""
        return tuple(
            Regressor(term, levels[::-1], pieces)
            for term in self.terms
            for levels in itertools.product(*self._levels_in(term)[::-1])
            for pieces in itertools.product(*self._pieces_in(term))
        )

    @cached_property
    def columns(self) -> Mapping[Term, tuple[int, ...]]:
        """Each term's positions among the regressors."""
        runs = itertools.groupby(range(len(self.regressors)), lambda j: self.regressors[j].term)
        return {term: tuple(run) for term, run in runs}

    @cached_property
    def cell_means_term(self) -> Term | None:
        """With no intercept, the factor, or else product of factors, whose levels take its place."""
        factors = (term for term in self.terms if len(term.parts) == len(self.factors_in(term)))
        return None if self.intercept else min(factors, key=lambda term: len(term.parts), default=None)

    def terms_with(self, name: str) -> Sequence[Term]:
        return self._terms_by_column.get(name, ())

    def parts_of(self, name: str) -> list[Part]:
        """Each form in which the column enters, in the order of the terms."""
        parts = (part for term in self.terms_with(name) for part in term.parts if part.column == name)
        return list(dict.fromkeys(parts))

    def factors_in(self, term: Term) -> list[Part]:
        return [part for part in term.parts if part.column in self.levels]

    def reference_of(self, term: Term) -> str | None:
        """The level that a factor's coefficients are measured from, if it has one."""
        if len(term.parts) > 1 or not self.factors_in(term):
            return None
        reference = self.references[term.columns[0]]
        return None if reference in self._levels_in(term)[0] else reference

    def encode(
        self, values: Values, terms: Sequence[Term] | None = None
    ) -> tuple[tuple[Floats | Mask, ...], dict[int, Floats]]:
        """The columns of these terms or of all, and what rounding took from the powers and products."""
        terms = self.terms if terms is None else terms
        columns: list[Floats | Mask] = []
        remainders = {}
        bases = {
            part: splines.basis(transformed(values[part.column], part.transform), self.knots[part])
            for part in {part for term in terms for part in splines_in(term)}
        }
        for term in terms:
            numeric = _product([p for p in term.parts if p.column not in self.levels and not p.knots], values)
            for j in self.columns[term]:
                regressor = self.regressors[j]
                factors: list[Any] = list(self._indicators(regressor, values))
                factors += (
                    bases[part][piece] for part, piece in zip(splines_in(term), regressor.pieces, strict=True)
                )
                if numeric is None:
                    columns.append(reduce(np.multiply, factors))
                    continue
                high, low = numeric
                columns.append(reduce(np.multiply, factors, high))
                if low is not None:
                    remainders[j] = reduce(np.multiply, factors, low)
        return tuple(columns), remainders

    @cached_property
    def _terms_by_column(self) -> Mapping[str, Sequence[Term]]:
        found: dict[str, list[Term]] = {}
        for term in self.terms:
            for name in term.columns:
                found.setdefault(name, []).append(term)
        return found

    def _indicators(self, regressor: Regressor, values: Values) -> Iterator[Mask]:
        for part, level in zip(self.factors_in(regressor.term), regressor.levels, strict=True):
            yield values[part.column] == self.levels[part.column].index(level)

    def _pieces_in(self, term: Term) -> list[range]:
        return [range(len(self.knots[part]) - 1) for part in splines_in(term)]

    def _levels_in(self, term: Term) -> list[tuple[str, ...]]:
        coded = []
        for part in self.factors_in(term):
            levels = self.levels[part.column]
            # A factor with one level keeps its column, so that it is found constant and named.
            if len(levels) > 1 and self._has_margin(term, part):
                levels = tuple(level for level in levels if level != self.references[part.column])
            coded.append(levels)
        return coded

    def _has_margin(self, term: Term, factor: Part) -> bool:
        if rest := tuple(part for part in term.parts if part != factor):
            earlier = () if self.selecting else self.terms[: self.terms.index(term)]
            return any(Term(rest).same_as(other) for other in self.terms) or any(
                self._splits(other, rest) for other in earlier if not other.needs(term)
            )
        return self.intercept or not (self.selecting or term == self.cell_means_term)

    def _splits(self, term: Term, parts: tuple[Part, ...]) -> bool:
        """Whether the term is the product of these parts, level by level of further factors."""
        return set(parts) <= set(term.parts) <= {*parts, *self.factors_in(term)}


def splines_in(term: Term) -> list[Part]:
    return [part for part in term.parts if part.knots]


def transformed(values: Floats, transform: Transform) -> Floats:
    """NaN or infinite where the transform is undefined."""
    if not transform:
        return values
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log(values) if transform == "log" else np.sqrt(values)


def back_transformed(values: Floats, transform: Transform) -> Floats:
    if not transform:
        return values
    with np.errstate(over="ignore"):
        return np.exp(values) if transform == "log" else np.square(values.clip(0))


def _product(parts: Sequence[Part], values: Values) -> tuple[Floats, Floats | None] | None:
    """In extended precision, since rounding a high power to a double would cost the fit its digits."""
    factors = [
        base for part in parts for base in [transformed(values[part.column], part.transform)] * part.power
    ]
    if len(factors) < 2:
        return (factors[0], None) if factors else None
    zeros = np.zeros(len(factors[0]))
    with np.errstate(over="ignore", invalid="ignore"):
        high, low = reduce(multiply, [(factor, zeros) for factor in factors])
    return high, low if low.any() else None
