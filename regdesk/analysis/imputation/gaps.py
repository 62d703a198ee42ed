"""Where values are missing: in which columns, and in which of them together."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from regdesk.analysis.models.interface import FittedModel
from regdesk.arrays import Indices, Mask
from regdesk.data.dataset import Dataset
from regdesk.project.outcomes import YesNo


@dataclass(frozen=True, eq=False)
class Gaps:
    """The gaps of some cases, `missing` by [column, case]. It is false if no column has any."""

    columns: tuple[str, ...]
    missing: Mask

    def __bool__(self) -> bool:
        return bool(self.columns)

    @property
    def n(self) -> int:
        return int(self.missing.shape[1])

    @property
    def counts(self) -> Mapping[str, int]:
        return dict(zip(self.columns, self.missing.sum(axis=1).tolist(), strict=True))

    @property
    def complete(self) -> Mask:
        return np.asarray(~self.missing.any(axis=0))

    @property
    def incomplete(self) -> int:
        return int(np.count_nonzero(~self.complete))

    def patterns(self, most: int) -> list[tuple[tuple[str, ...], int]]:
        """The commonest sets of columns that cases lack, each with the number of those cases."""
        packed = np.ascontiguousarray(np.packbits(self.missing, axis=0).T)
        _keys, cases, counts = np.unique(packed.view(f"V{packed.shape[1]}"), True, return_counts=True)
        return [
            (tuple(self.columns[j] for j in np.flatnonzero(self.missing[:, cases[i]])), int(counts[i]))
            for i in np.argsort(-counts, kind="stable")[:most]
        ]


def gaps_in(data: Dataset, names: Iterable[str], rows: Indices) -> Gaps:
    """The gaps of these columns in these rows. The column with most comes first."""
    found = {name: missing for name in names if (missing := data[name].missing[rows]).any()}
    columns = tuple(sorted(found, key=lambda name: -np.count_nonzero(found[name])))
    return Gaps(columns, np.array([found[name] for name in columns], bool).reshape(len(columns), len(rows)))


def gaps_of(fit: FittedModel) -> Gaps:
    """The gaps that were imputed in a model's predictors, among its data rows."""
    return gaps_in(fit.observed_data, fit.design.values, np.unique(fit.design.rows))


def unobserved_with_an_outcome(fit: FittedModel) -> list[str]:
    """The predictors that all the cases with an event lack, or for a yes/no outcome all the others."""
    design = fit.design
    if design.events is None:
        return []
    gaps, event = gaps_in(fit.observed_data, design.values, design.rows), design.events > 0
    groups = (event, ~event) if isinstance(design.outcome, YesNo) else (event,)
    found = zip(gaps.columns, gaps.missing, strict=True)
    return [name for name, missing in found if any(missing[group].all() for group in groups)]
