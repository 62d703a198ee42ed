"""What a model's imputation uses: its rows, its variables and the terms that it must be compatible with."""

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
from regdesk.analysis.design.rows import require_readable, use_rows
from regdesk.analysis.imputation.formulas import Formulas
from regdesk.analysis.imputation.gaps import gaps_in
from regdesk.analysis.imputation.outcomes import outcomes_of, within_units
from regdesk.arrays import Floats, Indices
from regdesk.caching import cached_method, cached_property
from regdesk.data.computed import sources
from regdesk.data.dataset import Column, Kind
from regdesk.engine import splines
from regdesk.engine.imputation.problem import Derived, Problem, Variable
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.imputing import imputed_beside
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Imputation, ModelSpec, Project
from regdesk.project.terms import Part, Term, Transform, columns_of

FEWEST_BY_DEFAULT = 20
MOST_IMPUTATIONS = 1000
MOST_IMPUTED_LEVELS = 100


@dataclass(frozen=True, eq=False)
class Plan:
    """`further` terms are those of a subgroup effect or a spline that is fitted beside the model.

    Variables stand in the table's order and levels in that of their frequency. So no name, label, reference
    or order of the predictors changes what is drawn.
    """

    project: Project
    spec: ModelSpec
    validating: bool = False
    further: tuple[Term, ...] = ()

    @property
    def settings(self) -> Imputation:
        assert self.spec.imputation
        return self.spec.imputation

    @cached_property
    def rows(self) -> Indices:
        if counts := self.project.data.counts:
            message = _("Imputation needs a row for each case. Stop counting cases by {name}.")
            raise InputError(message.format(name=counts.name), field="imputation")
        return use_rows(self.project, self.spec, (), self.validating).rows

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        """Those of all the models that stand side by side."""
        return columns_of(term for spec in self._specs for term in spec.predictors)

    @cached_property
    def auxiliary(self) -> tuple[str, ...]:
        stated = (name for spec in self._specs for name in (spec.imputation or self.settings).auxiliary)
        own = (*self.predictors, *self.spec.outcome_columns)
        return tuple(dict.fromkeys(name for name in stated if name not in own))

    @cached_property
    def m(self) -> int:
        """By default the percentage of incomplete rows."""
        gaps, m = gaps_in(self.project.data, self.predictors, self.rows), self.settings.m
        if m is not None and not 2 <= m <= MOST_IMPUTATIONS:
            message = _("The number of imputations must be from 2 to {most}, not {count}.")
            raise InputError(message.format(most=MOST_IMPUTATIONS, count=m), field="imputation")
        return m or max(FEWEST_BY_DEFAULT, math.ceil(100 * gaps.incomplete / gaps.n))

    @cached_property
    def formulas(self) -> Formulas:
        return Formulas(self.project, self.rows, frozenset(self.spec.outcome_columns))

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Those that the completed sets have no gaps in."""
        named = (*self.predictors, *columns_of(self.further), *self.auxiliary, *self.spec.strata)
        included = np.isin(np.arange(self.project.data.rows), self.rows)
        for name in named:
            if name not in self.spec.strata:
                require_readable(self.project, name, included, "imputation")
        return tuple(dict.fromkeys(name for name in named if name not in self.spec.outcome_columns))

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """Those of the chained equations, in which a computed column with gaps gives way to its parts."""
        parts = {part for name in self.columns for part in self.formulas.parts_of(name)}
        return tuple(name for name in self.project.data.by_name if name in parts)

    @cached_property
    def derived(self) -> tuple[Term, ...]:
        """The terms that are not just a variable on its scale."""
        places = {name: place for place, name in enumerate(self.project.data.by_name)}

        def rank(part: Part) -> tuple[int, str, int, int]:
            return places[part.column], part.transform, part.power, part.knots

        def is_variable(term: Term) -> bool:
            name, transform = term.columns[0], term.parts[0].transform
            return term.is_simple and name in self.variables and transform == self.scale_of(name)

        ordered = (Term(tuple(sorted(term.parts, key=rank))) for term in self._terms if not is_variable(term))
        distinct = {term.identity: term for term in ordered}.values()
        return tuple(sorted(distinct, key=lambda term: [*map(rank, term.parts)]))

    @cached_method
    def scale_of(self, name: str) -> Transform:
        """The log or root, if every term takes it of this variable."""
        transforms = {part.transform for part in self._parts.get(name, ())}
        return transforms.pop() if len(transforms) == 1 else ""

    @cached_method
    def levels_of(self, name: str) -> tuple[str, ...]:
        """The commonest first, and among those alike the first to occur. A measurement has none."""
        column = self.project.data[name]
        if column.kind is not Kind.FACTOR and name not in self.spec.strata:
            known = column.values[self.rows][~column.missing[self.rows]]
            if len(known) and not ((known == known.min()) | (known == known.max())).all():
                return ()
        codes = column.factor.codes[self.rows]
        occurring, first, counts = np.unique(codes[codes >= 0], return_index=True, return_counts=True)
        return tuple(column.factor.levels[code] for code in occurring[np.lexsort((first, -counts))])

    @cached_property
    def problem(self) -> Problem:
        """Raises InputError for a variable that cannot be imputed."""
        for name, parts in self._parts.items():
            for part in parts:
                require_defined(self.project.data[name], part, self.rows, "predictors")
                known = self.project.data[name].values[self.rows]
                largest = np.nanmax(abs(transformed(known, part.transform)), initial=0)
                with np.errstate(over="ignore"):
                    require_ordinary_size(np.array([largest]) ** part.power, part, "predictors")
        variables = within_units(self._design, [*map(self._variable, self.variables)])
        return Problem(tuple(variables), tuple(map(self._derived, self.derived)), outcomes_of(self._design))

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for two plans that draw the same donors."""
        problem, data, digest = self.problem, self.project.data, hashlib.blake2b()
        passive = [name for name in columns_of(self.derived) if self.formulas.is_passive(name)]
        arrays: list[object] = [self.rows, *(self._numbers(data[name])[self.rows] for name in passive)]
        arrays += (each for variable in problem.variables for each in (variable.values, variable.leaders))
        for each in (*arrays, self._design.weights, *vars(self._design.observed).values()):
            digest.update(each.tobytes() if isinstance(each, np.ndarray) else b"-")
        # A formula may name a level, and may take the quantiles of rows that are not imputed.
        formulas = [data[name] for name in sources(data, passive)]
        computed = tuple((c.formula, c.kind, *c.labels.items(), _cuts_and_moments(c)) for c in formulas)
        kinds = tuple(variable.levels for variable in problem.variables), type(self._design.outcome)
        terms = self.derived, tuple(each.parents for each in problem.derived)
        return digest.digest(), kinds, terms, computed, self.m, self.settings.seed

    @cached_property
    def _specs(self) -> tuple[ModelSpec, ...]:
        return self.spec, *(model.spec for model in imputed_beside(self.project, self.spec))

    @cached_property
    def _terms(self) -> tuple[Term, ...]:
        stated = (*(term for spec in self._specs for term in spec.predictors), *self.further)
        terms = (*stated, *map(Term.of, self.auxiliary))
        return tuple(dict.fromkeys(term for term in terms if set(term.columns) <= set(self.columns)))

    @cached_property
    def _parts(self) -> Mapping[str, list[Part]]:
        found: dict[str, list[Part]] = {}
        for part in (part for term in self._terms for part in term.parts):
            found.setdefault(part.column, []).append(part)
        return found

    @cached_property
    def _design(self) -> Design:
        """Of the outcome alone, with one interval for each row."""
        spec = self.spec
        if isinstance(spec.outcome, Survival):
            spec = replace(spec, outcome=replace(spec.outcome, starts=()))
        return build_design(self.project.data, spec, (), self.rows)

    def _variable(self, name: str) -> Variable:
        column, levels = self.project.data[name], self.levels_of(name)
        gaps = column.missing[self.rows]
        if gaps.all():
            message = _("{name} has no values in the rows used, so it cannot be imputed. Leave it out.")
            raise InputError(message.format(name=name), field="imputation")
        if len(levels) > (most := MOST_IMPUTED_LEVELS if gaps.any() else MAX_COEFFICIENTS):
            message = _(
                "{name} has {count} levels, and imputation can use at most {most}. Merge some of them."
            )
            raise InputError(message.format(name=name, count=len(levels), most=most), field="imputation")
        if levels:
            return Variable(_positions(column, levels)[self.rows], len(levels))
        require_ordinary_size(column.values[self.rows][~gaps], Term.of(name), "imputation")
        return Variable(transformed(column.values[self.rows], self.scale_of(name)))

    def _numbers(self, column: Column) -> Floats:
        """As a term takes them: a factor's are positions among its levels."""
        return (
            _positions(column, self.levels_of(column.name)) if column.kind is Kind.FACTOR else column.values
        )

    def _derived(self, term: Term) -> Derived:
        data = self.project.data
        observed = {name: self._numbers(data[name])[self.rows] for name in term.columns}
        bases = [self._basis(part, observed[part.column]) for part in term.parts]
        if math.prod(len(basis(np.ones(1))) for basis in bases) > MAX_COEFFICIENTS:
            message = _("{term} has too many levels to be imputed. Leave it out.")
            raise InputError(message.format(term=term), field="imputation")
        parents = tuple(dict.fromkeys(part for name in term.columns for part in self.formulas.parts_of(name)))

        def compute(cases: Indices, donors: Sequence[Indices]) -> Floats:
            taken = dict(zip(parents, donors, strict=True))
            values = {
                n: own[taken[n]] if n in taken else self._computed(n, cases, taken)
                for n, own in observed.items()
            }
            factors = (basis(values[part.column]) for part, basis in zip(term.parts, bases, strict=True))
            return reduce(lambda one, other: (one[:, None] * other).reshape(-1, len(cases)), factors)

        return Derived(tuple(map(self.variables.index, parents)), compute)

    def _basis(self, part: Part, observed: Floats) -> Callable[[Floats], Floats]:
        """From a part's values, its columns. Every level keeps one, so that no reference matters."""
        if self.project.data[part.column].kind is Kind.FACTOR:
            places = np.arange(max(len(self.levels_of(part.column)), 1))[:, None]
            return lambda values: (values == places).astype(float)
        if part.knots and len(knots := observed_knots(part, observed)) > 2:
            return lambda values: np.array(splines.basis(transformed(values, part.transform), knots))
        return lambda values: transformed(values, part.transform)[None] ** part.power

    def _computed(self, name: str, cases: Indices, donors: Mapping[str, Indices]) -> Floats:
        """Cases and donors are positions among the rows."""
        rows = {part: self.rows[each] for part, each in donors.items()}
        return self._numbers(self.formulas.computed(name, self.rows[cases], rows))


def _positions(column: Column, levels: tuple[str, ...]) -> Floats:
    """NaN for a gap, or for any other level."""
    places = {level: float(place) for place, level in enumerate(levels)}
    return np.array([*(places.get(level, np.nan) for level in column.factor.levels), np.nan])[
        column.factor.codes
    ]


def _cuts_and_moments(column: Column) -> str:
    own = column.computation
    return repr((own.cuts, own.mean, own.sd)) if own else ""
