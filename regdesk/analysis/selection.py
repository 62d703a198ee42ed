"""Choosing among the predictors, by one method or by all four, on one set of rows."""

import math
import time
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from regdesk.analysis.design.building import Design, build_design
from regdesk.analysis.design.rows import RowUse, use_rows
from regdesk.analysis.models.families import IMPLEMENTATIONS
from regdesk.analysis.models.interface import Selector, converging
from regdesk.analysis.questions import require_answers
from regdesk.analysis.selection_methods import PROCEDURES, Procedure, Result, subset_criterion
from regdesk.data.formulas.syntax import columns_in
from regdesk.data.identifiers import subject_names
from regdesk.engine.selection.stepwise import Stepped
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.outcomes import Binary
from regdesk.project.specification import MAX_BEST, Method, ModelSpec, Project, SelectionSpec
from regdesk.project.terms import Term, with_parents
from regdesk.records.criteria import Criterion
from regdesk.records.rules import Candidates, StepCriterion
from regdesk.records.selection import Search, Subset

COMPARED = (Method.FORWARD, Method.BACKWARD, Method.STEPWISE, Method.SUBSETS)


@dataclass(frozen=True, eq=False)
class Selection:
    """What each method found, or why it could not run."""

    use: RowUse
    design: Design
    candidates: Candidates
    selector: Selector
    outcomes: Mapping[Method, Result] = field(default_factory=dict)
    seconds: Mapping[Method, float] = field(default_factory=dict)
    refused: frozenset[Method] = frozenset()
    finished: bool = False

    @property
    def spec(self) -> SelectionSpec:
        return self.design.spec.selection

    @property
    def n(self) -> int:
        return self.design.subject_count

    @property
    def method(self) -> Method:
        """The method whose model is fitted. A comparison goes by stepwise."""
        return Method.STEPWISE if self.spec.method is Method.COMPARE else self.spec.method

    @property
    def criterion(self) -> Criterion:
        """The one that picks the best subset."""
        return subset_criterion(self.design)

    @property
    def search(self) -> Search | None:
        outcome = self.outcomes.get(Method.SUBSETS)
        return outcome if isinstance(outcome, Search) else None

    @property
    def progress(self) -> float:
        return self.search.progress if self.search else float(self.finished)

    @property
    def full_df(self) -> int:
        return self.procedure(self.method).full_df

    def stopped(self) -> "Selection":
        return replace(self, finished=True)

    def chosen(self, method: Method) -> Subset:
        return self.procedure(method).chosen(self.outcomes[method])

    def terms(self, subset: Subset | tuple[int, ...]) -> tuple[Term, ...]:
        return tuple(self.design.terms[i] for i in (subset.terms if isinstance(subset, Subset) else subset))

    def as_method(self, method: Method) -> "Selection":
        """One method's part of a comparison."""
        spec = replace(self.design.spec, selection=replace(self.spec, method=method))
        return replace(self, design=replace(self.design, spec=spec))

    def procedure(self, method: Method) -> Procedure:
        return PROCEDURES[method](method, self.design, self.selector)


def selection_key(project: Project, spec: ModelSpec) -> Hashable | None:
    """Everything but what cannot change a selection, or None if there is none to run."""
    if spec.selection.method is Method.ENTER or spec.response is None or not spec.predictors:
        return None
    # An ID outside the model can tell whose intervals the rows are.
    data, ruling = project.data, (name for rule in project.rules_of(spec) for name in columns_in(rule))
    names = (*spec.columns, *subject_names(data), *ruling)
    return (
        tuple(map(data.by_name.get, names)),
        data.counts,
        project.excluded,
        project.rules,
        spec.before_selection,
    )


def select(project: Project, spec: ModelSpec, stepped: Stepped | None = None) -> Iterator[Selection]:
    """The selection so far, again and again while a search runs. The last one is finished."""
    with converging():
        yield from _select(project, spec, stepped)


def _select(project: Project, spec: ModelSpec, stepped: Stepped | None) -> Iterator[Selection]:
    selection, preparing = _prepare(project, spec.before_selection)
    methods = COMPARED if selection.spec.method is Method.COMPARE else (selection.method,)
    for method in methods:
        procedure, start = selection.procedure(method), time.perf_counter() - preparing
        if refusal := procedure.refusal():
            if method is selection.method:
                raise refusal
            selection = replace(selection, refused=selection.refused | {method})
            continue
        for result in procedure.run(stepped):
            seconds = (
                preparing + result.seconds if isinstance(result, Search) else time.perf_counter() - start
            )
            selection = replace(
                selection,
                outcomes={**selection.outcomes, method: result},
                seconds={**selection.seconds, method: seconds},
            )
            # A comparison has no model until its own method has run.
            if selection.method in selection.outcomes:
                yield selection
    yield selection.stopped()


def _prepare(project: Project, spec: ModelSpec) -> tuple[Selection, float]:
    """The selection with no outcome yet, and the seconds that its selector took to set up."""
    terms = spec.predictors
    _validate(spec.selection)
    if not terms:
        raise InputError(_("There are no candidates to select from. Add predictors."), field="predictors")
    require_answers(project, spec.columns, [spec])
    use = use_rows(project, spec, terms)
    if isinstance(spec.outcome, Binary):
        # Risk ratios have no likelihood to select by.
        spec = replace(spec, outcome=replace(spec.outcome, risk_ratio=False))
    design = build_design(project.data, spec, terms, use.rows, selecting=True)
    forced = with_parents(spec.forced, terms)
    candidates = Candidates(
        columns=tuple(design.coding.columns[term] for term in terms),
        parents=tuple(_parents(term, terms) for term in terms),
        forced=frozenset(terms.index(term) for term in forced),
    )
    start = time.perf_counter()
    selector = IMPLEMENTATIONS[design.family].selector(design, candidates)
    seconds = time.perf_counter() - start
    _require_room_for(selector.subset(candidates.forced).size, design)
    return Selection(use, design, candidates, selector), seconds


def _parents(term: Term, terms: tuple[Term, ...]) -> frozenset[int]:
    if term.is_simple:
        return frozenset()
    return frozenset(i for i, other in enumerate(terms) if term.needs(other))


def _require_room_for(forced_size: int, design: Design) -> None:
    spec, n = design.spec.selection, len(design.rows)
    if n <= max(forced_size, 1) + design.spec.intercept:
        message = _("There are too few rows: {rows} complete rows leave nothing to select with.")
        raise InputError(message.format(rows=n), field="predictors")
    if spec.method in (Method.SUBSETS, Method.COMPARE) and forced_size > (spec.max_size or math.inf):
        message = _("The forced terms alone have {size} coefficients, more than the maximum size of {most}.")
        raise InputError(message.format(size=forced_size, most=spec.max_size), field="max_size")


def _validate(spec: SelectionSpec) -> None:
    levels = {"enter": spec.enter, "remove": spec.remove}
    if spec.method is not Method.SUBSETS and spec.step_criterion is StepCriterion.P:
        if not all(0 < level <= 1 for level in levels.values()):
            message = _("The levels to enter ({enter}) and to remove ({remove}) must lie between 0 and 1.")
            raise InputError(message.format(**levels), field="enter")
        if spec.enter > spec.remove:
            message = _(
                "The level to enter ({enter}) is looser than the level to remove ({remove}), so a term could"
                " enter and leave for ever. Make it no larger."
            )
            raise InputError(message.format(**levels), field="enter")
    if spec.best is not None and not 1 <= spec.best <= MAX_BEST:
        message = _("From 1 to {most} subsets of each size can be listed, not {count}.")
        raise InputError(message.format(most=MAX_BEST, count=spec.best), field="method")
    if spec.max_size is not None and spec.max_size < 1:
        raise InputError(_("The maximum size must be at least 1."), field="max_size")
