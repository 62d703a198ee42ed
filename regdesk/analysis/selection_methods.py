"""The methods of selection. Each runs, gives a subset, and repeats itself on a resample."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from regdesk.analysis.design.building import Design
from regdesk.analysis.models.interface import Selector
from regdesk.engine.selection.stability import Reselector
from regdesk.engine.selection.stepwise import Stepped, step
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.specification import Method, SelectionSpec
from regdesk.records.criteria import Criterion
from regdesk.records.rules import Direction, SearchRules, StepRules
from regdesk.records.selection import Move, Search, StepwiseResult, Subset

LIST_ALL_UP_TO = 6
DEFAULT_BEST = 3

Result = StepwiseResult | Search


@dataclass(frozen=True, eq=False)
class Procedure(ABC):
    """One method, set up for the candidates of a design."""

    method: Method
    design: Design
    selector: Selector

    @property
    def spec(self) -> SelectionSpec:
        return self.design.spec.selection

    @property
    def full_df(self) -> int:
        return self.design.n - self.design.spec.intercept - self.selector.full.size

    @abstractmethod
    def refusal(self) -> InputError | None:
        """Why it cannot run on these rows."""

    @abstractmethod
    def run(self, stepped: Stepped | None) -> Iterator[Result]:
        """The result so far, again and again if it takes long."""

    @abstractmethod
    def chosen(self, result: Any) -> Subset: ...

    @abstractmethod
    def reselector(self) -> Reselector: ...

    def search_seconds(self, result: Any) -> float:
        """How long it searched, which each resample would too; infinite if the search was cut short."""
        return 0

    def _refused(self, message: str, field: str) -> InputError:
        return InputError(message.format(rows=self.design.n, count=self.design.coding.width), field=field)


class Stepping(Procedure):
    """Forward, backward or stepwise."""

    @property
    def rules(self) -> StepRules:
        spec = self.spec
        return StepRules(
            Direction(self.method), spec.step_criterion, spec.enter, spec.remove, spec.overall_test
        )

    def refusal(self) -> InputError | None:
        if self.method is not Method.BACKWARD or self.full_df >= 1:
            return None
        message = _(
            "Backward elimination starts from the full model, and {rows} rows are too few for its"
            " {count} coefficients. Use forward or stepwise selection, or fewer candidates."
        )
        return self._refused(message, "method")

    def run(self, stepped: Stepped | None) -> Iterator[StepwiseResult]:
        yield _without_artefacts(step(self.selector.tester(), self.rules, stepped), self.design)

    def chosen(self, result: StepwiseResult) -> Subset:
        return result.selected

    def reselector(self) -> Reselector:
        return self.selector.reselector(self.rules)


class BestSubsets(Procedure):
    @property
    def rules(self) -> SearchRules:
        spec, count = self.spec, len(self.design.terms)
        best = spec.best or (2**count if count <= LIST_ALL_UP_TO else DEFAULT_BEST)
        criterion = subset_criterion(self.design)
        return SearchRules(criterion, best, spec.max_size, spec.winner_only, spec.time_limit, spec.threads)

    def refusal(self) -> InputError | None:
        if self.rules.criterion not in self.design.family.criteria:
            return self._refused(
                _("Adjusted R² and Cp belong to linear models. Choose AIC or BIC."), "method"
            )
        if self.full_df < 1 and self.spec.max_size is None:
            message = _(
                "With {rows} rows and {count} candidate coefficients, large subsets fit by chance alone."
                " Set a maximum size well below the number of rows."
            )
            return self._refused(message, "max_size")
        if self.rules.criterion not in self.selector.criteria:
            message = _(
                "Cp is undefined, because the full model fits these {rows} rows exactly. Choose another"
                " criterion."
            )
            return self._refused(message, "method")
        return None

    def run(self, stepped: Stepped | None) -> Iterator[Search]:
        return self.selector.search(self.rules)

    def chosen(self, result: Search) -> Subset:
        return result.winners[self.rules.criterion]

    def reselector(self) -> Reselector:
        return self.selector.reselector(self.rules)

    def search_seconds(self, result: Search) -> float:
        return result.seconds if result.proven else math.inf


PROCEDURES: dict[Method, type[Procedure]] = {
    Method.FORWARD: Stepping,
    Method.BACKWARD: Stepping,
    Method.STEPWISE: Stepping,
    Method.SUBSETS: BestSubsets,
}


def subset_criterion(design: Design) -> Criterion:
    """The user's, or else the family's own."""
    return design.spec.selection.subset_criterion or design.family.criteria[0]


def _without_artefacts(path: StepwiseResult, design: Design) -> StepwiseResult:
    """Ahead of its parents, an interaction with a factor has no test, as it would vary with the reference."""
    crossed = {i for i, t in enumerate(design.terms) if len(t.parts) > 1 and design.coding.factors_in(t)}

    def masked(moves: tuple[Move, ...]) -> tuple[Move, ...]:
        return tuple(
            replace(move, statistic=math.nan, p=math.nan)
            if move.term in crossed and move.action == "enter" and not move.allowed
            else move
            for move in moves
        )

    steps = tuple(replace(step, weighed=masked(step.weighed)) for step in path.steps)
    return replace(path, steps=steps, excluded=masked(path.excluded))
