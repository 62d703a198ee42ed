"""The columns and values that the forms offer to the mouse."""

import math
from collections.abc import Iterable, Sequence
from itertools import takewhile

import numpy as np
from PySide6.QtCore import QDate
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QCompleter, QDateEdit, QHeaderView, QTableWidget

from regdesk.data.cells import parse_number
from regdesk.data.dataset import Column, Dataset, Kind, number_text
from regdesk.data.formulas.syntax import text_literal
from regdesk.data.formulas.values import is_text
from regdesk.data.identifiers import is_identifier
from regdesk.data.level_names import MOST_CODES
from regdesk.data.summary import is_measurement
from regdesk.gui.widgets.controls import Choice

MOST_VALUES = 100
_SAMPLE_ROWS = 10_000


def column_choice(columns: Iterable[Column], wanted: str | None = None) -> Choice:
    """Its value is a Column: the one wanted, or else the first."""
    labels = {column: column.name for column in columns}
    choice = Choice(labels)
    choice.setCurrentIndex(max(0, choice.findText(wanted or "")) if labels else -1)
    return choice


def number_choice(columns: Iterable[Column], wanted: str | None) -> Choice:
    """It starts on the numeric column wanted, or else on the first that is not a code for two groups."""
    numeric = {column.name: column for column in columns if column.kind is Kind.NUMERIC}
    if wanted not in numeric:
        wanted = next((name for name, column in numeric.items() if is_measurement(column)), None)
    return column_choice(numeric.values(), wanted)


def offered(data: Dataset, wanted: str | None) -> tuple[list[Column], str | None]:
    """The columns and the one to start on. IDs that lead the sheet go last, even under the cursor."""
    ids = [*takewhile(lambda column: is_identifier(column, data), data.columns)]
    return [*data.columns[len(ids) :], *ids], None if any(c.name == wanted for c in ids) else wanted


def holds_numbers(column: Column) -> bool:
    """Codes will do."""
    return column.kind is not Kind.DATE and not is_text(column)


def few_levels(column: Column) -> tuple[str, ...]:
    """None at all if they are too many to list, which the first rows usually show."""
    if len(column.texts) > MOST_VALUES or len(_sample(column)) > MOST_VALUES:
        return ()
    return column.factor.levels if len(column.factor.levels) <= MOST_VALUES else ()


def round_numbers(column: Column) -> list[str]:
    """The column's own numbers if they are few, and unless they are codes, round ones across its range."""
    sample = _sample(column)
    if len(sample) > MOST_CODES:
        digits = decimals_for(sample[0], sample[-1])
        across = [round(x, digits) for x in np.linspace(sample[0], sample[-1], 300).tolist()]
        sample = np.union1d(across, sample if len(sample) <= MOST_VALUES else [])
    return [number_text(number) for number in sample]


def decimals_for(low: float, high: float) -> int:
    """Those that part the range into 15 to 150 steps."""
    return -math.ceil(math.log10(high / 150 - low / 150 or 1))


def value_literal(text: str) -> str:
    """A number or a text, as a formula writes it."""
    return text_literal(text) if (number := parse_number(text)) is None else number_text(number)


def level_literal(column: Column, level: str) -> str:
    """In quotes, unless the column holds plain numbers: a level may be a text such as 007."""
    named = is_text(column) or level in column.labels.values()
    return text_literal(level) if named else value_literal(level)


def value_box(values: Sequence[str] = ()) -> QComboBox:
    """To choose from or to type in."""
    box = QComboBox(editable=True, maxVisibleItems=20, minimumContentsLength=8)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    # An empty completer, since the usual one would turn the level A into AB.
    box.setCompleter(QCompleter(box))
    box.addItems(list(values))
    return box


def date_box() -> QDateEdit:
    box = QDateEdit(QDate.currentDate())
    box.setCalendarPopup(True)
    box.setDisplayFormat("yyyy-MM-dd")
    return box


def date_literal(box: QDateEdit) -> str:
    return text_literal(box.date().toString("yyyy-MM-dd"))


def plain_table(name: str, headings: Sequence[str]) -> QTableWidget:
    """Its first column takes the spare width."""
    table = QTableWidget(0, len(headings))
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setAccessibleName(name)
    table.setHorizontalHeaderLabels(list(headings))
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    table.horizontalHeader().setHighlightSections(False)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 8)
    table.verticalHeader().hide()
    return table


def _sample(column: Column) -> np.ndarray:
    values = column.values[:_SAMPLE_ROWS]
    return np.unique(values[~np.isnan(values)])
