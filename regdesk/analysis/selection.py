"""Choosing among the predictors, by one method or by all, on one set of rows."""

import math
import time
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from regdesk.analysis.design.building import Design, build_design, require_within_limits
from regdesk.analysis.design.imputed import imputed_designs
from regdesk.analysis.design.rows import RowUse, use_rows
from regdesk.analysis.imputation.fitting import imputations_of
from regdesk.analysis.models.families import IMPLEMENTATIONS
from regdesk.analysis.models.pooled_selector import PooledSelector
from regdesk.analysis.models.refusals import converging
from regdesk.analysis.models.selector import Selector
from regdesk.analysis.questions import require_answers
from regdesk.analysis.selection_methods import PROCEDURES, Procedure, Result, Watch, subset_criterion, watched
from regdesk.analysis.shortlist import Shortlist
from regdesk.arrays import Floats
from regdesk.data.formulas.syntax import columns_in
from regdesk.data.identifiers import subject_names
from regdesk.engine.imputation.selection.turns import SETS_PER_RESAMPLE
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.imputing import imputed_beside
from regdesk.project.outcomes import Binary
from regdesk.project.specification import MAX_BEST, Method, ModelSpec, Project, SelectionSpec
from regdesk.project.terms import Term, columns_of, with_parents
from regdesk.records.criteria import Criterion
from regdesk.records.rules import Candidates, StepCriterion
from regdesk.records.selection import LassoResult, Screening, Search, Subset

COMPARED = (Method.FORWARD, Method.BACKWARD, Method.STEPWISE, Method.SUBSETS, Method.LASSO)


@dataclass(frozen=True, eq=False)
class Selection:
    """What each method found, or why it could not run."""

    use: RowUse
    design: Design
    candidates: Candidates
    shortlist: Shortlist
    outcomes: Mapping[Method, Result] = field(default_factory=dict)
    seconds: Mapping[Method, float] = field(default_factory=dict)
    refused: Mapping[Method, InputError] = field(default_factory=dict)
    finished: bool = False

    @property
    def spec(self) -> SelectionSpec:
        return self.design.spec.selection

    @property
    def selector(self) -> Selector:
        """The selector among the candidates that passed any screening."""
        return self.shortlist.selector

    @property
    def screening(self) -> Screening | None:
        return self.shortlist.screening

    @property
    def lasso(self) -> LassoResult | None:
        outcome = self.outcomes.get(Method.LASSO)
        return outcome if isinstance(outcome, LassoResult) else None

    @property
    def imputations(self) -> int:
        """How many imputed sets it is of, or 0. The `design` is then that of the first."""
        return self.selector.imputations

    @property
    def imputations_per_resample(self) -> int:
        return min(self.imputations, SETS_PER_RESAMPLE)

    @property
    def shrinks(self) -> bool:
        """Whether the user asks to predict by the lasso's shrunken coefficients."""
        return self.spec.shrunk and self.method is Method.LASSO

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
        """Any compared method that has not run counts as refused."""
        wanted = COMPARED if self.spec.method is Method.COMPARE else ()
        stop = InputError(_("The comparison was stopped before every method had run."))
        refused = {method: stop for method in wanted if method not in self.outcomes} | dict(self.refused)
        return replace(self, refused=refused, finished=True)

    def chosen(self, method: Method) -> Subset:
        return self.procedure(method).chosen(self.outcomes[method])

    def terms(self, subset: Subset | tuple[int, ...]) -> tuple[Term, ...]:
        return tuple(self.design.terms[i] for i in (subset.terms if isinstance(subset, Subset) else subset))

    def shrunken(self) -> tuple[Design, float, Floats]:
        """The lasso's model: a design of its terms and their parents, the intercept and the slopes."""
        assert self.lasso
        design, path, kept = self.design, self.lasso.path, self.lasso.selected.terms
        columns, coding = self.candidates.columns_of(kept), replace(design.coding, terms=self.terms(kept))
        values = {name: design.values[name] for name in columns_of(coding.terms)}
        own = replace(design, coding=coding, values=values, sample=design.sample.keep(columns))
        return own, float(path.intercepts[path.chosen]), path.slopes[path.chosen, columns]

    def as_method(self, method: Method) -> "Selection":
        """One method's part of a comparison."""
        spec = replace(self.design.spec, selection=replace(self.spec, method=method))
        return replace(self, design=replace(self.design, spec=spec))

    def procedure(self, method: Method) -> Procedure:
        return PROCEDURES[method](method, self.design, self.shortlist)


def selection_key(project: Project, spec: ModelSpec) -> Hashable | None:
    """Everything but what cannot change a selection, or None if there is none to run."""
    if not spec.selection.selects or spec.response is None or not spec.predictors:
        return None
    rules = (*project.sample_rules, *spec.rules)
    # An ID outside the model can tell whose intervals the rows are.
    data, ruling = project.data, (name for rule in rules for name in columns_in(rule))
    names = (*spec.columns, *subject_names(data), *ruling, str(spec.selection.folds))
    # Imputation may use any column, and the variables of the models beside this one.
    imputed = spec.imputation or project.imputed
    return (
        (data.columns, project.imputed) if imputed else tuple(map(data.by_name.get, names)),
        tuple(model.spec for model in imputed_beside(project, spec)),
        data.counts,
        project.excluded,
        project.sample_rules,
        spec.before_selection,
    )


def select(project: Project, spec: ModelSpec, watch: Watch | None = None) -> Iterator[Selection]:
    """The selection so far, again and again while a search runs. The last one is finished."""
    with converging():
        yield from _select(project, spec, watch or (lambda _reached: None))


def _select(project: Project, spec: ModelSpec, watch: Watch) -> Iterator[Selection]:
    selection, preparing = _prepare(project, spec, watch)
    # The search comes last, since it alone can take very long.
    methods = (
        sorted(COMPARED, key=lambda method: method is Method.SUBSETS)
        if selection.spec.method is Method.COMPARE
        else [selection.method]
    )
    for method in methods:
        procedure = selection.procedure(method)
        try:
            procedure.require_runnable()
            procedure.get_ready(watch)
            start = time.perf_counter() - preparing
            for result in procedure.run(watch):
                seconds = (
                    preparing + result.seconds if isinstance(result, Search) else time.perf_counter() - start
                )
                outcomes = {**selection.outcomes, method: result}
                selection = replace(
                    selection,
                    outcomes={each: outcomes[each] for each in Method if each in outcomes},
                    seconds={**selection.seconds, method: seconds},
                )
                # A comparison has no model until its own method has run.
                if selection.method in selection.outcomes:
                    yield selection
        except InputError as error:
            if method is selection.method:
                raise
            selection = replace(selection, refused={**selection.refused, method: error})
    yield selection.stopped()


def _prepare(project: Project, spec: ModelSpec, watch: Watch) -> tuple[Selection, float]:
    """The selection with no outcome yet, and the seconds that screening and its selector took."""
    terms = spec.predictors
    _validate(spec.selection)
    if not terms:
        raise InputError(_("There are no candidates to select from. Add predictors."), field="predictors")
    require_answers(project, spec.columns, [spec])
    use, imputations = use_rows(project, spec, terms), imputations_of(project, spec)
    spec = spec.before_selection
    if isinstance(spec.outcome, Binary):
        # Risk ratios have no likelihood to select by.
        spec = replace(spec, outcome=replace(spec.outcome, risk_ratio=False))
    if imputations:
        designs = imputed_designs(project.data, imputations.sets, spec, terms, use.rows, selecting=True)
    else:
        designs = [build_design(project.data, spec, terms, use.rows, selecting=True)]
    design = designs[0]
    forced = with_parents(spec.forced, terms)
    candidates = Candidates(
        columns=tuple(design.coding.columns[term] for term in terms),
        parents=tuple(_parents(term, terms) for term in terms),
        forced=frozenset(map(terms.index, forced)),
    )
    start = time.perf_counter()
    first = IMPLEMENTATIONS[design.family].selector(design, candidates)
    selector = PooledSelector(first, [each.sample for each in designs]) if imputations else first
    _require_room_for(selector.among(sorted(candidates.forced)).full.size, design)
    shortlist, limit = Shortlist(selector), spec.selection.screen
    if limit is not None:
        screening = watched(selector.screener().screening(limit), "screening", watch)
        shortlist = Shortlist(selector, screening)
    if spec.selection.method is not Method.LASSO:
        require_within_limits(
            replace(design.coding, terms=tuple(terms[t] for t in shortlist.terms)), design.n
        )
        # It is fitted here, so that the time of every method includes it.
        _full = shortlist.selector.full
    return Selection(use, design, candidates, shortlist), time.perf_counter() - start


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
    if spec.screen is not None and not 0 < spec.screen <= 1:
        message = _("The limit of screening must lie between 0 and 1, such as 0.1, not {limit}.")
        raise InputError(message.format(limit=f"{spec.screen:g}"), field="screen")
    if (
        spec.method not in (Method.ENTER, Method.SUBSETS, Method.LASSO)
        and spec.step_criterion is StepCriterion.P
    ):
        if not all(0 < level <= 1 for level in levels.values()):
            message = _("The levels to enter ({enter}) and to remove ({remove}) must lie between 0 and 1.")
            raise InputError(message.format(**levels), field="enter")
        if spec.enter > spec.remove and spec.method in (Method.STEPWISE, Method.COMPARE):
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
