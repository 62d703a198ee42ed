"""The methods of selection. Each runs, gives a subset, and repeats itself on a resample."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import wait
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, TypeVar

import numpy as np

from regdesk.analysis.design.building import Design, require_within_limits
from regdesk.analysis.design.clusters import units_of
from regdesk.analysis.models.refusals import converging
from regdesk.analysis.models.selector import Selector
from regdesk.analysis.shortlist import Shortlist
from regdesk.arrays import Indices
from regdesk.data.groups import group_numbers
from regdesk.data.names import find_column
from regdesk.engine.blas import blas_threads_for
from regdesk.engine.imputation.selection.turns import InTurns
from regdesk.engine.lasso import kernel
from regdesk.engine.lasso.fitting import Lasso, TooFewFolds
from regdesk.engine.lasso.outcomes import UnknownLikelihood
from regdesk.engine.sandwich import is_nested
from regdesk.engine.selection.pausing import finished, on_one_thread, pausing
from regdesk.engine.selection.stability import Reselector
from regdesk.engine.selection.stepwise import step
from regdesk.engine.selection.subsets.reporting import REPORT_SECONDS
from regdesk.engine.threads import cores
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.families import CAUSE_SPECIFIC
from regdesk.project.randomness import require_seed
from regdesk.project.specification import LambdaRule, Method, SelectionSpec
from regdesk.records.criteria import Criterion
from regdesk.records.rules import Direction, LassoRules, SearchRules, StepCriterion, StepRules
from regdesk.records.selection import LassoResult, Move, Search, Stage, StepwiseResult, Subset, Underway

LIST_ALL_UP_TO = 6
DEFAULT_BEST = 3
# A kernel that takes longer to load is being compiled.
LOADING_SECONDS = 2
FEWEST_FOLDS, MOST_FOLDS = 3, 100

# Is told of each step taken, or how far other work is. It may raise, which cancels the rest.
Watch = Callable[[int | Underway], None]
Result = Subset | StepwiseResult | Search | LassoResult

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Procedure(ABC):
    """One method, set up for the candidates of a design."""

    method: Method
    design: Design
    shortlist: Shortlist

    @property
    def selector(self) -> Selector:
        return self.shortlist.selector

    @property
    def spec(self) -> SelectionSpec:
        return self.design.spec.selection

    @property
    def full_df(self) -> int:
        return self.design.n - self.design.spec.intercept - self.selector.full.size

    @property
    def resampling_threads(self) -> int:
        """The lasso and a search among subsets see to their own."""
        return 1 if self.method in (Method.LASSO, Method.SUBSETS) else self.spec.threads or cores()

    def require_runnable(self) -> None:
        """Refuse settings or rows that the method cannot run on."""
        return

    def get_ready(self, watch: Watch) -> None:
        """Do what counts towards no time, such as compiling."""
        return

    @abstractmethod
    def run(self, watch: Watch) -> Iterator[Result]:
        """The result so far, again and again if it takes long."""

    @abstractmethod
    def chosen(self, result: Any) -> Subset: ...

    def reselector(self) -> Reselector:
        groups = self.shortlist.unscreened.in_groups()
        if not groups:
            return self._reselector()
        by_group = (replace(self, shortlist=replace(self.shortlist, unscreened=group)) for group in groups)
        return InTurns(self._reselector(), [each._reselector() for each in by_group])

    @abstractmethod
    def _reselector(self) -> Reselector: ...

    def search_seconds(self, result: Any) -> float:
        """How long it searched, which each resample would too; infinite if the search was cut short."""
        return 0

    def _refused(self, message: str, field: str) -> InputError:
        return InputError(
            message.format(rows=self.design.n, count=len(self.selector.sample.columns)), field=field
        )


class Entering(Procedure):
    """Every term that passed the screening."""

    def run(self, watch: Watch) -> Iterator[Subset]:
        yield self.shortlist.subset(self.selector.full)

    def chosen(self, result: Subset) -> Subset:
        return result

    def _reselector(self) -> Reselector:
        return self.shortlist.reselector(None)


class Stepping(Procedure):
    """Forward, backward or stepwise."""

    @property
    def rules(self) -> StepRules:
        spec = self.spec
        return StepRules(
            Direction(self.method), spec.step_criterion, spec.enter, spec.remove, spec.overall_test
        )

    def require_runnable(self) -> None:
        if self.selector.imputations and self.spec.step_criterion is not StepCriterion.P:
            message = _(
                "Pooled models have no AIC or BIC to step by. Step by P values, or use best subsets or the"
                " lasso."
            )
            raise InputError(message, field="method")
        if self.method is Method.BACKWARD and self.full_df < 1:
            message = _(
                "Backward elimination starts from the full model, and {rows} rows are too few for its"
                " {count} coefficients. Use forward or stepwise selection, or fewer candidates."
            )
            raise self._refused(message, "method")

    def run(self, watch: Watch) -> Iterator[StepwiseResult]:
        with blas_threads_for(self.design.n * self.selector.full.size):
            path = step(self.selector.tester(), self.rules, watch)
        if path.overall and self.selector.imputations:
            path = replace(path, overall=replace(path.overall, pooled=path.overall.residual_df > 0))
        yield _without_artefacts(self.shortlist.steps(path), self.design)

    def chosen(self, result: StepwiseResult) -> Subset:
        return result.selected

    def _reselector(self) -> Reselector:
        return self.shortlist.reselector(self.rules)


class BestSubsets(Procedure):
    @property
    def rules(self) -> SearchRules:
        spec, terms = self.spec, len(self.shortlist.terms)
        best = spec.best or (2**terms if terms <= LIST_ALL_UP_TO else DEFAULT_BEST)
        criterion = subset_criterion(self.design)
        return SearchRules(criterion, best, spec.max_size, spec.winner_only, spec.time_limit, spec.threads)

    def require_runnable(self) -> None:
        if self.rules.criterion not in self.design.family.criteria:
            raise self._refused(_("Adjusted R² and Cp belong to linear models. Choose AIC or BIC."), "method")
        if self.full_df < 1 and self.spec.max_size is None:
            message = _(
                "With {rows} rows and {count} candidate coefficients, large subsets fit by chance alone."
                " Set a maximum size well below the number of rows."
            )
            raise self._refused(message, "max_size")
        if self.rules.criterion not in self.selector.criteria:
            message = _(
                "Cp is undefined, because the full model fits these {rows} rows exactly. Choose another"
                " criterion."
            )
            raise self._refused(message, "method")

    def run(self, watch: Watch) -> Iterator[Search]:
        return map(self.shortlist.search, self.selector.search(self.rules))

    def chosen(self, result: Search) -> Subset:
        return result.winners[self.rules.criterion]

    def _reselector(self) -> Reselector:
        return self.shortlist.reselector(self.rules)

    def search_seconds(self, result: Search) -> float:
        return result.seconds if result.proven else math.inf


class Shrinking(Procedure):
    """The lasso."""

    @property
    def rules(self) -> LassoRules:
        spec = self.spec
        stated = None if isinstance(spec.penalty, LambdaRule) else spec.penalty
        folds = spec.folds if isinstance(spec.folds, int) else LassoRules.folds
        return LassoRules(stated, spec.penalty is LambdaRule.ONE_SE, folds, spec.seed, spec.threads)

    def require_runnable(self) -> None:
        spec = self.spec
        if not isinstance(spec.penalty, LambdaRule) and not 0 < spec.penalty < math.inf:
            raise InputError(
                _("λ must be above 0, not {value}.").format(value=f"{spec.penalty:g}"), field="penalty"
            )
        require_seed(spec.seed, "folds")
        if spec.shrunk and spec.method is Method.LASSO and self.design.family is CAUSE_SPECIFIC:
            message = _(
                "With competing events, risks are predicted by a Fine–Gray model. To predict by shrunken"
                " coefficients, choose that model."
            )
            raise InputError(message, field="shrunk")
        try:
            self._lasso()
        except UnknownLikelihood:
            raise InputError(
                _("The lasso is not available for this kind of model."), field="method"
            ) from None

    def get_ready(self, watch: Watch) -> None:
        loading = kernel.loader.load()
        for waited in count():
            if wait([loading], REPORT_SECONDS).done:
                return
            watch(Underway("compiling" if waited * REPORT_SECONDS > LOADING_SECONDS else "lasso", 0))

    def run(self, watch: Watch) -> Iterator[LassoResult]:
        eligible = np.isin(np.arange(len(self.design.terms)), self.shortlist.terms)
        try:
            with converging():
                path = watched(self._lasso().fit(None, eligible), "lasso", watch)
        except TooFewFolds:
            message = _(
                "There are too few cases or events to choose λ by cross-validation. State λ, or use another"
                " method."
            )
            raise InputError(message, field="folds") from None
        unscreened = self.shortlist.unscreened
        terms = unscreened.candidates.with_parents(path.terms)
        require_within_limits(
            replace(self.design.coding, terms=tuple(self.design.terms[t] for t in terms)), self.design.n
        )
        with converging():
            refit = unscreened.among(terms).full
        yield LassoResult(path, replace(refit, terms=terms))

    def chosen(self, result: LassoResult) -> Subset:
        return result.selected

    def _reselector(self) -> Reselector:
        return self.shortlist.reselector(None, self._lasso(), self.spec.shrunk)

    def _lasso(self) -> Lasso:
        return self.shortlist.unscreened.lasso(self.rules, self._folds())

    def _folds(self) -> Indices | None:
        """Each row's, if a column gives them."""
        design, stated, folds = self.design, self.spec.folds, None
        if isinstance(stated, str):
            column = design.data[find_column(stated, design.data.by_name)]
            if len(gaps := design.rows[column.missing[design.rows]]):
                message = _("{name} gives the folds, but has no value in row {row}.")
                raise InputError(
                    message.format(name=stated, row=gaps[0] + 1), field="folds", cell=(stated, int(gaps[0]))
                )
            folds, units = group_numbers(column, design.rows), units_of(design)
            if units is not None and not is_nested(units, folds):
                message = _("Each cluster, subject or matched set must lie within one fold of {name}.")
                raise InputError(message.format(name=stated), field="folds")
            stated = int(folds.max()) + 1
        if not FEWEST_FOLDS <= stated <= MOST_FOLDS:
            message = _("Cross-validation needs from {fewest} to {most} folds, not {count}.")
            raise InputError(
                message.format(fewest=FEWEST_FOLDS, most=MOST_FOLDS, count=stated), field="folds"
            )
        return folds


PROCEDURES: dict[Method, type[Procedure]] = {
    Method.ENTER: Entering,
    Method.LASSO: Shrinking,
    Method.FORWARD: Stepping,
    Method.BACKWARD: Stepping,
    Method.STEPWISE: Stepping,
    Method.SUBSETS: BestSubsets,
}


def watched(work: Generator[float, None, T], stage: Stage, watch: Watch) -> T:
    """Run the work to its end, on one BLAS thread so that the number of cores changes no digit."""
    return finished(pausing(on_one_thread(work), lambda share: watch(Underway(stage, share))))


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
