"""A plan of imputation as the numbers that the chains work on, refusing what cannot be imputed."""

import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from regdesk.analysis.design.building import MAX_COEFFICIENTS, Design, build_design
from regdesk.analysis.design.coding import transformed
from regdesk.analysis.design.imputed import observed_knots
from regdesk.analysis.design.numbers import require_defined, require_ordinary_size
from regdesk.analysis.imputation.outcomes import outcomes_of, within_units
from regdesk.analysis.imputation.plan import Plan
from regdesk.arrays import Floats, Indices
from regdesk.caching import cached_property
from regdesk.data.computed import sources
from regdesk.data.dataset import Column, Kind
from regdesk.engine import splines
from regdesk.engine.imputation.problem import Derived, Problem, Variable
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.outcomes import Survival
from regdesk.project.terms import Part, Term, columns_of

MOST_IMPUTED_LEVELS = 100


@dataclass(frozen=True, eq=False)
class Encoding:
    plan: Plan

    @cached_property
    def problem(self) -> Problem:
        """What the engine imputes. Raises InputError for a variable that cannot be imputed."""
        for name, parts in self.plan.parts.items():
            for part in parts:
                _require_computable(self.plan.project.data[name], part, self.plan.rows)
        variables = within_units(self._design, [*map(self._variable, self.plan.variables)])
        return Problem(
            tuple(variables), tuple(map(self._derived, self.plan.derived)), outcomes_of(self._design)
        )

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for two plans that draw the same donors."""
        problem, data, digest = self.problem, self.plan.project.data, hashlib.blake2b()
        passive = [name for name in columns_of(self.plan.derived) if self.plan.formulas.is_passive(name)]
        arrays: list[object] = [
            self.plan.rows,
            *(self._numbers(data[name])[self.plan.rows] for name in passive),
        ]
        arrays += (each for variable in problem.variables for each in (variable.values, variable.leaders))
        for each in (*arrays, self._design.weights, *vars(self._design.observed).values()):
            digest.update(each.tobytes() if isinstance(each, np.ndarray) else b"-")
        # A formula may name a level, and may take the quantiles of rows that are not imputed.
        formulas = [data[name] for name in sources(data, passive)]
        computed = tuple((c.formula, c.kind, *c.labels.items(), _cuts_and_moments(c)) for c in formulas)
        kinds = tuple(variable.levels for variable in problem.variables), type(self._design.outcome)
        terms = self.plan.derived, tuple(each.parents for each in problem.derived)
        return digest.digest(), kinds, terms, computed, self.plan.m, self.plan.settings.seed

    @cached_property
    def _design(self) -> Design:
        """The design of the outcome alone, with one interval for each row."""
        spec = self.plan.spec
        if isinstance(spec.outcome, Survival):
            spec = replace(spec, outcome=replace(spec.outcome, starts=()))
        return build_design(self.plan.project.data, spec, (), self.plan.rows)

    def _variable(self, name: str) -> Variable:
        column, levels = self.plan.project.data[name], self.plan.levels_of(name)
        gaps = column.missing[self.plan.rows]
        if gaps.all():
            message = _("{name} has no values in the rows used, so it cannot be imputed. Leave it out.")
            raise InputError(message.format(name=name), field="imputation")
        if len(levels) > (most := MOST_IMPUTED_LEVELS if gaps.any() else MAX_COEFFICIENTS):
            message = _(
                "{name} has {count} levels, and imputation can use at most {most}. Merge some of them."
            )
            raise InputError(message.format(name=name, count=len(levels), most=most), field="imputation")
        if levels:
            return Variable(column.factor.positions_among(levels)[self.plan.rows], len(levels))
        require_ordinary_size(column.values[self.plan.rows][~gaps], Term.of(name), "imputation")
        return Variable(transformed(column.values[self.plan.rows], self.plan.scale_of(name)))

    def _numbers(self, column: Column) -> Floats:
        """A column's numbers as a term takes them: a factor's are positions among its levels."""
        if column.kind is Kind.FACTOR:
            return column.factor.positions_among(self.plan.levels_of(column.name))
        return column.values

    def _derived(self, term: Term) -> Derived:
        data = self.plan.project.data
        observed = {name: self._numbers(data[name])[self.plan.rows] for name in term.columns}
        bases = [self._basis(part, observed[part.column]) for part in term.parts]
        if math.prod(len(basis(np.ones(1))) for basis in bases) > MAX_COEFFICIENTS:
            message = _("{term} has too many levels to be imputed. Leave it out.")
            raise InputError(message.format(term=term), field="imputation")
        parents = tuple(
            dict.fromkeys(part for name in term.columns for part in self.plan.formulas.parts_of(name))
        )

        def compute(cases: Indices, donors: Sequence[Indices]) -> Floats:
            taken = dict(zip(parents, donors, strict=True))
            values = {
                n: own[taken[n]] if n in taken else self._computed(n, cases, taken)
                for n, own in observed.items()
            }
            factors = (basis(values[part.column]) for part, basis in zip(term.parts, bases, strict=True))
            return reduce(lambda one, other: (one[:, None] * other).reshape(-1, len(cases)), factors)

        return Derived(tuple(map(self.plan.variables.index, parents)), compute)

    def _basis(self, part: Part, observed: Floats) -> Callable[[Floats], Floats]:
        """From a part's values, its columns. Every level keeps one, so that no reference matters."""
        if self.plan.project.data[part.column].kind is Kind.FACTOR:
            places = np.arange(max(len(self.plan.levels_of(part.column)), 1))[:, None]
            return lambda values: (values == places).astype(float)
        if part.knots and len(knots := observed_knots(part, observed)) > 2:
            return lambda values: np.array(splines.basis(transformed(values, part.transform), knots))
        return lambda values: transformed(values, part.transform)[None] ** part.power

    def _computed(self, name: str, cases: Indices, donors: Mapping[str, Indices]) -> Floats:
        """Cases and donors are positions among the rows."""
        rows = {part: self.plan.rows[each] for part, each in donors.items()}
        return self._numbers(self.plan.formulas.computed(name, self.plan.rows[cases], rows))


def _require_computable(column: Column, part: Part, rows: Indices) -> None:
    require_defined(column, part, rows, "predictors")
    largest = np.nanmax(abs(transformed(column.values[rows], part.transform)), initial=0)
    with np.errstate(over="ignore"):
        require_ordinary_size(np.array([largest]) ** part.power, part, "predictors")


def _cuts_and_moments(column: Column) -> str:
    own = column.computation
    return repr((own.cuts, own.mean, own.sd)) if own else ""
