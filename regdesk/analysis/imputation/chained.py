"""A model's imputations by chained equations. Recent ones are kept, so that few edits draw them again."""

import threading
from collections import OrderedDict, deque
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.imputation.encoding import Encoding
from regdesk.analysis.imputation.formulas import undefined
from regdesk.analysis.imputation.plan import Plan
from regdesk.analysis.imputation.sets import Cells, Imputations
from regdesk.caching import cached_method
from regdesk.data.dataset import Dataset
from regdesk.engine.imputation.sampling import Draws, Trace, impute
from regdesk.project.randomness import require_seed
from regdesk.project.terms import Term

MOST_CACHED = 32
MOST_CACHED_CELLS = 50_000_000
_cache: OrderedDict[Hashable, Draws] = OrderedDict()
_CACHE_LOCK = threading.Lock()


@dataclass(frozen=True, eq=False)
class ChainedImputations(Imputations):
    """Imputations that were drawn by chained equations. `traces` are by imputed variable.

    The `compatible` variables were drawn compatibly with the analysis model, and the `reduced` from their
    most correlated predictors.
    """

    plan: Plan
    key: Hashable
    compatible: tuple[str, ...]
    traces: Mapping[str, Trace]
    reduced: tuple[str, ...]

    @property
    def rounds(self) -> int:
        return len(next(iter(self.traces.values())).means)

    @property
    def unsettled(self) -> list[str]:
        return [name for name, trace in self.traces.items() if not trace.has_settled]

    @property
    def passive(self) -> list[str]:
        """The columns that are computed from imputed parts."""
        return [name for name in self.plan.columns if self.plan.formulas.is_passive(name)]

    @cached_method
    def compatible_with(self, terms: tuple[Term, ...], /) -> Imputations:
        plan = replace(self.plan, further=(*self.plan.further, *terms))
        alike = plan.columns == self.plan.columns and Encoding(plan).key == self.key
        return self if alike else chained(plan) or self

    def _completed(self, data: Dataset, number: int) -> Dataset:
        data, formulas, rows = super()._completed(data, number), self.plan.formulas, np.arange(self.length)
        for name in self.passive:
            donors = {part: self._donor_rows(part, number) for part in formulas.parts_of(name)}
            column = formulas.computed(name, rows, donors)
            if (gaps := column.missing[self.plan.rows]).any():
                raise undefined(name, int(self.plan.rows[gaps.argmax()]))
            data = data.with_column(column)
        return data


def imputing(plan: Plan) -> Iterator[float]:
    """The share done, again and again. Once it has ended, `chained` answers at once."""
    return _drawing(Encoding(plan)) if _is_needed(plan) else iter(())


def _drawing(encoding: Encoding) -> Iterator[float]:
    plan = encoding.plan
    require_seed(plan.settings.seed, "imputation")
    if encoding.key not in _cache:
        for step in impute(encoding.problem, plan.m, plan.settings.seed):
            if isinstance(step, Draws):
                _remember(encoding.key, step)
            else:
                yield step


def _is_needed(plan: Plan) -> bool:
    """Gaps in auxiliary columns alone leave nothing to impute."""
    data, names = plan.project.data, (name for name in plan.columns if name not in plan.auxiliary)
    return any(data[name].missing[plan.rows].any() for name in names)


def chained(plan: Plan) -> ChainedImputations | None:
    """The plan's imputations, or None if there is nothing to impute."""
    if not _is_needed(plan):
        return None
    encoding, names, rows, data = Encoding(plan), plan.variables, plan.rows, plan.project.data
    key, problem = encoding.key, encoding.problem
    while (draws := _cache.get(key)) is None:
        deque(_drawing(encoding), maxlen=0)
    _remember(key, draws)
    cells = {names[v]: Cells(rows[problem.variables[v].gaps], rows[own]) for v, own in draws.donors.items()}
    traces = {names[v]: trace for v, trace in draws.traces.items()}
    compatible, reduced = (
        tuple(names[v] for v in sorted(own)) for own in (problem.compatible, draws.reduced)
    )
    return ChainedImputations(data, plan.m, cells, data.rows, plan, key, compatible, traces, reduced)


def _remember(key: Hashable, draws: Draws) -> None:
    """Cache the draws. Those that were used longest ago give way."""
    with _CACHE_LOCK:
        _cache[key] = draws
        _cache.move_to_end(key)
        while len(_cache) > MOST_CACHED or (
            len(_cache) > 2 and sum(map(_size, _cache.values())) > MOST_CACHED_CELLS
        ):
            _cache.popitem(last=False)


def _size(draws: Draws) -> int:
    return sum(each.size for each in draws.donors.values())
