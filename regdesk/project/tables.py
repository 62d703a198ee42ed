"""What the user has chosen for the descriptive tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum


class Shown(StrEnum):
    MEAN = "mean"
    MEDIAN = "median"
    COUNT = "count"


@dataclass(frozen=True)
class TableSpec:
    """No `variables` means a sensible choice of them. So does None for `by`, where "" means no groups."""

    variables: tuple[str, ...] = ()
    by: str | None = None
    # The number that is described across each variable.
    response: str | None = None
    shown: Mapping[str, Shown] = field(default_factory=dict)
    tests: bool = True
    equal_variance: bool = False
    smd: bool = False
    spearman: bool = False
    # Describe also the rows that the model cannot use.
    all_rows: bool = False

    def renamed(self, rename: Callable[[str], str | None]) -> "TableSpec":
        return replace(
            self,
            variables=tuple(filter(None, map(rename, self.variables))),
            by=self.by and rename(self.by),
            response=self.response and rename(self.response),
            shown={new: shown for name, shown in self.shown.items() if (new := rename(name))},
        )
