"""A cell of the data as the window shows it."""

from regdesk.data.dataset import Column, Kind

_DIGITS = 7
_LONGEST = 200


def shown_text(column: Column, row: int) -> str:
    """The cell, or the name of its level."""
    cell = column.cell(row)
    return column.shown_labels.get(cell, cell)


def brief_text(column: Column, row: int) -> str:
    """One line, with a long fraction rounded. Editing and copying use every digit."""
    text, number = shown_text(column, row), float(column.numbers[row])
    if text in column.substitutes:
        return f"{text} → {column.substitutes[text]:.{_DIGITS}g}"
    if column.kind is Kind.NUMERIC and len(text) > _DIGITS + 3 and number % 1 > 0:
        return f"{number:.{max(_DIGITS, len(str(int(abs(number)))) + 2)}g}"
    return " ".join(text[:_LONGEST].splitlines())
