"""A column's label and unit, as a reader of the report should see them."""

from dataclasses import replace

from regdesk.data.codebook import split_codes
from regdesk.data.dataset import Column
from regdesk.data.unit_names import is_unit, split_unit, typeset

__all__ = ["label_of", "split_unit", "unit_of", "with_label", "with_unit"]


def label_of(column: Column) -> str:
    """The user's label or else the name, without the unit, or codes that the levels' names make needless."""
    is_label = column.description and not (column.unit is None and is_unit(column.description))
    text = column.description if is_label else column.name
    if column.shown_labels:
        text = split_codes(text)[0]
    return text if column.unit == "" else split_unit(text)[0]


def unit_of(column: Column) -> str:
    """As it is printed, such as kg/m² for kg/m2."""
    return typeset(column.shown_unit)


def with_label(column: Column, text: str) -> Column:
    label = " ".join(text.split())
    return column if label == column.description else replace(column, description=label)


def with_unit(column: Column, text: str) -> Column:
    unit = " ".join(text.split())
    return column if unit == unit_of(column) else replace(column, unit=unit)
