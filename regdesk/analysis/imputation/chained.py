"""A model's imputations by chained equations. Recent ones are kept, so that few edits draw them again."""

import threading
from collections import OrderedDict, deque
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.imputation.formulas import undefined
from regdesk.analysis.imputation.plan import Plan
from regdesk.analysis.imputation.sets import Cells, Imputations
from regdesk.caching import cached_method
from regdesk.data.dataset import Dataset
from regdesk.engine.imputation.sampling import Draws, Trace, impute
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.terms import Term

MOST_KEPT = 32
MOST_KEPT_CELLS = 50_000_000
_kept: OrderedDict[Hashable, Draws] = OrderedDict()
_KEEPING = threading.Lock()


@dataclass(frozen=True, eq=False)
class ChainedImputations(Imputations):
    """`traces` are by imputed variable. The `reduced` were imputed from their most correlated predictors."""

    plan: Plan
    traces: Mapping[str, Trace]
    reduced: tuple[str, ...]

    @property
    def rounds(self) -> int:
        return len(next(iter(self.traces.values())).means)

    @property
    def unsettled(self) -> list[str]:
        return [name for name, trace in self.traces.items() if not trace.has_settled]

    @property
    def compatible(self) -> list[str]:
        """The variables that were drawn compatibly with the analysis model."""
        return [self.plan.variables[v] for v in sorted(self.plan.problem.compatible)]

    @property
    def passive(self) -> list[str]:
        """The columns that are computed from imputed parts."""
        return [name for name in self.plan.columns if self.plan.formulas.is_passive(name)]

    @cached_method
    def compatible_with(self, terms: tuple[Term, ...], /) -> Imputations:
        plan = replace(self.plan, further=(*self.plan.further, *terms))
        alike = plan.columns == self.plan.columns and plan.key == self.plan.key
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
    if plan.settings.seed < 0:
        message = _("The seed must be zero or more, not {seed}.")
        raise InputError(message.format(seed=plan.settings.seed), field="imputation")
    if has_gaps(plan) and plan.key not in _kept:
        for step in impute(plan.problem, plan.m, plan.settings.seed):
            if isinstance(step, Draws):
                _keep(plan.key, step)
            else:
                yield step


def has_gaps(plan: Plan) -> bool:
    """Gaps in auxiliary columns alone leave nothing to impute."""
    data, names = plan.project.data, (name for name in plan.columns if name not in plan.auxiliary)
    return any(data[name].missing[plan.rows].any() for name in names)


def chained(plan: Plan) -> ChainedImputations | None:
    """None if there is nothing to impute."""
    if not has_gaps(plan):
        return None
    while (draws := _kept.get(plan.key)) is None:
        deque(imputing(plan), maxlen=0)
    _keep(plan.key, draws)
    names, rows, data = plan.variables, plan.rows, plan.project.data
    cells = {
        names[v]: Cells(rows[plan.problem.variables[v].gaps], rows[own]) for v, own in draws.donors.items()
    }
    traces = {names[v]: trace for v, trace in draws.traces.items()}
    reduced = tuple(names[v] for v in sorted(draws.reduced))
    return ChainedImputations(data, plan.m, cells, data.rows, plan, traces, reduced)


def _keep(key: Hashable, draws: Draws) -> None:
    """Those that were used longest ago give way."""
    with _KEEPING:
        _kept[key] = draws
        _kept.move_to_end(key)
        while len(_kept) > MOST_KEPT or (
            len(_kept) > 2 and sum(map(_size, _kept.values())) > MOST_KEPT_CELLS
        ):
            _kept.popitem(last=False)


def _size(draws: Draws) -> int:
    return sum(each.size for each in draws.donors.values())
