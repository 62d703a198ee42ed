"""What the user has chosen for the descriptive tables."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class TableSpec:
    """No `variables` means a sensible choice of them."""

    variables: tuple[str, ...] = ()

    def renamed(self, rename: Callable[[str], str | None]) -> "TableSpec":
        return replace(self, variables=tuple(filter(None, map(rename, self.variables))))
