"""Layouts that fill a widget to its edges."""

from PySide6.QtWidgets import QFormLayout, QVBoxLayout, QWidget

# Qt then takes the style's own.
_USUAL_SPACING = -1


def column_in(widget: QWidget, spacing: int = _USUAL_SPACING) -> QVBoxLayout:
    column = QVBoxLayout(widget)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(spacing)
    return column


def form_in(widget: QWidget, spacing: int = _USUAL_SPACING) -> QFormLayout:
    """Its fields take the width on every platform. `spacing` is between the rows."""
    form = QFormLayout(widget)
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(spacing)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return form
