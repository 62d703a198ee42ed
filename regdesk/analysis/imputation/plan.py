"""What a model's imputation uses: its rows, its variables and the terms that it must be compatible with."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.rows import require_readable, use_rows
from regdesk.analysis.imputation.formulas import Formulas
from regdesk.analysis.imputation.gaps import gaps_in
from regdesk.arrays import Indices, has_at_most_two_values
from regdesk.caching import cached_method, cached_property
from regdesk.data.dataset import Kind
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.imputing import imputed_beside
from regdesk.project.specification import Imputation, ModelSpec, Project
from regdesk.project.terms import Part, Term, Transform, columns_of

FEWEST_BY_DEFAULT = 20
MOST_IMPUTATIONS = 1000


@dataclass(frozen=True, eq=False)
class Plan:
    """What to impute for a model. `further` terms are those of a subgroup effect or a spline beside it.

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
        """The predictors' columns in all the models that stand side by side."""
        return columns_of(term for spec in self._specs for term in spec.predictors)

    @cached_property
    def auxiliary(self) -> tuple[str, ...]:
        stated = (name for spec in self._specs for name in (spec.imputation or self.settings).auxiliary)
        own = (*self.predictors, *self.spec.outcome_columns)
        return tuple(dict.fromkeys(name for name in stated if name not in own))

    @cached_property
    def m(self) -> int:
        """The number of imputations: by default, the percentage of incomplete rows."""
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
        """The columns that the completed sets have no gaps in."""
        named = (*self.predictors, *columns_of(self.further), *self.auxiliary, *self.spec.strata)
        included = np.isin(np.arange(self.project.data.rows), self.rows)
        for name in named:
            if name not in self.spec.strata:
                require_readable(self.project, name, included, "imputation")
        return tuple(dict.fromkeys(name for name in named if name not in self.spec.outcome_columns))

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The variables of the chained equations, where a computed column with gaps yields to its parts."""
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
        transforms = {part.transform for part in self.parts.get(name, ())}
        return transforms.pop() if len(transforms) == 1 else ""

    @cached_method
    def levels_of(self, name: str) -> tuple[str, ...]:
        """The commonest first, and among those alike the first to occur. A measurement has none."""
        column = self.project.data[name]
        if column.kind is not Kind.FACTOR and name not in self.spec.strata:
            known = column.values[self.rows][~column.missing[self.rows]]
            if len(known) and not has_at_most_two_values(known):
                return ()
        codes = column.factor.codes[self.rows]
        occurring, first, counts = np.unique(codes[codes >= 0], return_index=True, return_counts=True)
        return tuple(column.factor.levels[code] for code in occurring[np.lexsort((first, -counts))])

    @cached_property
    def _specs(self) -> tuple[ModelSpec, ...]:
        return self.spec, *(model.spec for model in imputed_beside(self.project, self.spec))

    @cached_property
    def _terms(self) -> tuple[Term, ...]:
        stated = (*(term for spec in self._specs for term in spec.predictors), *self.further)
        terms = (*stated, *map(Term.of, self.auxiliary))
        return tuple(dict.fromkeys(term for term in terms if set(term.columns) <= set(self.columns)))

    @cached_property
    def parts(self) -> Mapping[str, list[Part]]:
        """By column, each form in which it enters."""
        found: dict[str, list[Part]] = {}
        for part in (part for term in self._terms for part in term.parts):
            found.setdefault(part.column, []).append(part)
        return found
