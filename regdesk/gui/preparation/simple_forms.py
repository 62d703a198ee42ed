"""The forms that need only a few choices: time between dates, BMI, standardizing, and yes or no."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.formulas.syntax import columns_in, name_literal
from regdesk.data.identifiers import is_identifying
from regdesk.data.unit_names import split_unit
from regdesk.data.units import label_of, unit_of
from regdesk.errors import InputError
from regdesk.gui.preparation import choices
from regdesk.gui.preparation.condition_builder import ConditionBuilder
from regdesk.gui.preparation.form import Form
from regdesk.gui.preparation.preview import FormulaPreview
from regdesk.gui.widgets.controls import Choice
from regdesk.i18n import N_, _, pgettext
from regdesk.report.dataset.preparation import formula_text

# What turns each unit into kilograms or metres.
_WEIGHTS = {"kg": "{}", "斤": "{} / 2", "lb": "{} * 0.45359237", "g": "{} / 1000"}
_HEIGHTS = {"cm": "({} / 100)", "m": "{}", "in": "({} * 0.0254)"}
_SPELLINGS = {"公斤": "kg", "千克": "kg", "克": "g", "lbs": "lb", "厘米": "cm", "米": "m"}
_TALLEST_METRES = 3
_PERIODS = {"follow|随访": N_("Follow-up time"), "discharge|出院": N_("Length of stay")}


def chosen(choice: Choice) -> Column:
    if not isinstance(column := choice.value, Column):
        raise InputError(_("Choose a variable of numbers."))
    return column


def stem(column: Column) -> str:
    """For the name of a variable made from it."""
    return split_unit(column.name)[0]


class IntervalForm(Form):
    def build(self, columns: Sequence[Column], wanted: str | None) -> None:
        dates = {name_literal(c.name): c.name for c in columns if c.kind is Kind.DATE}
        self._ends = []
        for position, label in enumerate((_("&From"), _("&To"))):
            choice, date = self.add(label, Choice({**dates, None: _("A fixed date")})), choices.date_box()
            choice.setCurrentIndex(min(position, len(dates)))
            date.setAccessibleName(_("A fixed date"))
            date.dateChanged.connect(self.changed)
            self.rows.addRow("", date)
            self._ends.append((choice, date))
        units = {
            "days": _("Days"),
            "months": _("Months"),
            "years": _("Years"),
            "age": _("Age in whole years"),
        }
        self._unit = self.add(_("&Unit"), Choice(units))
        self.explain(_("If a column of dates is not listed, change its kind to Date."))

    def definition(self) -> tuple[str, str]:
        for choice, date in self._ends:
            self.rows.setRowVisible(date, choice.value is None)
        if not any(choice.value for choice, _date in self._ends):
            raise InputError(_("Choose a column of dates."))
        start, end = (choice.value or choices.date_literal(date) for choice, date in self._ends)
        name = _("Age") if self._unit.value == "age" else self._period or self._unit.currentText()
        return name, f"{self._unit.value}({start}, {end})"

    def traits(self) -> dict[str, object]:
        units = {
            "days": pgettext("unit", "days"),
            "months": pgettext("unit", "months"),
            "years": pgettext("unit", "years"),
        }
        return {"unit": units.get(self._unit.value, "")} if self._period else {}

    @property
    def _period(self) -> str | None:
        """What papers call the time up to the last date, if its name tells."""
        end = self._ends[1][0].value or ""
        return next((_(name) for pattern, name in _PERIODS.items() if re.search(pattern, end.lower())), None)

    def remarks(self, preview: FormulaPreview) -> list[str]:
        count = np.count_nonzero(preview.column.values < 0)
        message = _("Rows that end before they begin: {count:,}. Check their dates.")
        return [message.format(count=count)] if count else []


class BmiForm(Form):
    def build(self, columns: Sequence[Column], wanted: str | None) -> None:
        numeric = [column for column in columns if column.kind is Kind.NUMERIC]
        self._parts = []
        for label, unit_label, pattern, units in (
            (_("&Weight"), _("Unit of weight"), r"weight|体重|^b?wt?$", _WEIGHTS),
            (_("&Height"), _("Unit of height"), r"height|身高|身长|^ht?$", _HEIGHTS),
        ):
            choice = choices.column_choice(numeric)
            choice.display(next((c for c in numeric if re.search(pattern, label_of(c).lower())), None))
            unit = Choice({form: name for name, form in units.items()})
            choice.edited.connect(lambda column, unit=unit: _guess_unit(column, unit))
            self._parts.append((self.add(label, choice), self.add(unit_label, unit)))
            if choice.value:
                _guess_unit(choice.value, unit)

    def definition(self) -> tuple[str, str]:
        if not all(choice.value for choice, _unit in self._parts):
            raise InputError(_("Choose the weight and the height."))
        weight, height = (unit.value.format(name_literal(c.value.name)) for c, unit in self._parts)
        return "BMI", f"{weight} / {height}^2"

    def traits(self) -> dict[str, object]:
        return {"unit": "kg/m²"}

    def remarks(self, preview: FormulaPreview) -> list[str]:
        count = np.count_nonzero((preview.column.values < 10) | (preview.column.values > 70))
        message = _("Rows with a BMI below 10 or above 70: {count:,}. Check the units and the cells.")
        return [message.format(count=count)] if count else []


def _guess_unit(column: Column, choice: Choice) -> None:
    """The stated one, or else metres for a height that can be nothing else."""
    unit = unicodedata.normalize("NFKC", unit_of(column)).lower()
    values = column.values[~np.isnan(column.values)]
    if not unit and len(values) and np.median(values) < _TALLEST_METRES:
        unit = "m"
    choice.setCurrentIndex(max(0, choice.findText(_SPELLINGS.get(unit, unit))))


class StandardizeForm(Form):
    def build(self, columns: Sequence[Column], wanted: str | None) -> None:
        self._column = self.add(_("&Variable"), choices.number_choice(columns, wanted))
        ways = {"z": _("Z score: less the mean, over the SD"), "center": _("Less the mean")}
        self._way = self.add(_("&Result"), Choice(ways))
        self.explain(_("The mean and SD are those of the cases that the project includes."))

    def definition(self) -> tuple[str, str]:
        column, way = chosen(self._column), self._way.value
        name = _("{name} Z score") if way == "z" else _("{name} centred")
        return name.format(name=stem(column)), f"{way}({name_literal(column.name)})"


class IndicatorForm(Form):
    def build(self, columns: Sequence[Column], wanted: str | None) -> None:
        self.explain(_("1 where the condition holds, 0 where it fails, and missing where it is unknown."))
        self._data, self.builder = Dataset(tuple(columns)), ConditionBuilder(columns, wanted)
        self.builder.changed.connect(self.changed)
        self.rows.addRow(self.builder)

    def definition(self) -> tuple[str, str]:
        if not (condition := self.builder.condition):
            raise InputError(_("Choose a value to compare with."))
        # A report prints the name, and a patient's must not be in it.
        if any(is_identifying(self._data[name], self._data) for name in columns_in(condition)):
            return pgettext("name", "New variable"), condition
        return formula_text(condition).replace('"', "")[:40], condition
