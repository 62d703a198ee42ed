"""A table of raw values. Rounding and alignment are decided later, once, for every output."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from numpy.typing import NDArray

from regdesk.document.action import Action
from regdesk.document.text import Text

# None is an empty cell. NaN or infinity is an undefined one, shown as a dash. Any column may hold a text.
Value = Text | float | int | None


class Linked(float):
    """A number that takes the decimals of an `estimate`: a value with its lower and upper limits."""

    estimate: tuple[float, float, float]

    def __new__(cls, value: float, estimate: tuple[float, float, float]) -> "Linked":
        linked = super().__new__(cls, value)
        linked.estimate = estimate
        return linked


class Format(Enum):
    TEXT = auto()
    COUNT = auto()
    # In the data's units, so of any magnitude: keeps its significant digits.
    QUANTITY = auto()
    # An odds or hazard ratio, whose null value is 1.
    RATIO = auto()
    # Free of units (t, F, r, R², VIF, AIC): the document's decimals.
    STATISTIC = auto()
    P = auto()
    # 0.25 is shown as 25.0%.
    SHARE = auto()


@dataclass(frozen=True, eq=False)
class TableColumn:
    """A column. Neighbours of one `group` share a header above theirs; `help` explains the statistic."""

    header: Text
    values: Sequence[Value] | NDArray[Any]
    format: Format = Format.TEXT
    group: Text = ""
    help: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    """The first column names the rows, and is repeated when a wide table is split."""

    title: Text
    columns: tuple[TableColumn, ...]
    notes: tuple[Text, ...] = ()
    # (row, column) positions in bold, such as each criterion's winner.
    emphasised: frozenset[tuple[int, int]] = frozenset()
    # Rows whose first cell is indented, such as a factor's levels.
    indented: frozenset[int] = frozenset()
    sortable: bool = False
    # One for each row, or none at all.
    row_actions: tuple[Action | None, ...] = ()
    # The data row index behind each row, where rows are cases.
    data_rows: NDArray[Any] | None = None
    actions: tuple[Action, ...] = ()
    # Paged outputs print only this many rows, or just these; a spreadsheet and the window reach them all.
    printed_rows: int | tuple[int, ...] | None = None

    def __len__(self) -> int:
        return len(self.columns[0].values)
