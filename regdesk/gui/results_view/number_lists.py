"""Lists of numbers: the times at which survival is stated, and the risks at which net benefit is."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from regdesk.data.cells import is_broken_number, parse_number, split_numbers
from regdesk.data.dataset import number_text
from regdesk.gui.state.editor import Editor, undo_label
from regdesk.gui.widgets.controls import TypedField, set_caption, tip
from regdesk.gui.widgets.menu_items import literal
from regdesk.i18n import _
from regdesk.project.edits.model_edits import of_queries


class NumberListField(TypedField):
    """A field for the numbers of the query of this `name`. `request` answers what `parse` cannot read."""

    def __init__(
        self,
        editor: Editor,
        name: str,
        parse: Callable[[str], tuple[float, ...] | None],
        request: str,
        undo: str,
    ) -> None:
        super().__init__(_("automatic"))
        self._editor, self._name, self._parse, self._request, self._undo = editor, name, parse, request, undo
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 15))
        editor.changed.connect(self._follow)

    def _follow(self) -> None:
        self.setText(", ".join(map(number_text, getattr(self._editor.model.queries, self._name))))

    def commit(self) -> None:
        if (numbers := self._parse(self.text())) is None:
            self._editor.refuse(self._request, self._name)
        else:
            changed: dict[str, Any] = {self._name: numbers}
            self._editor.edit(self._undo, of_queries(lambda old: replace(old, **changed)))


class _TimesCaption(QLabel):
    def __init__(self, editor: Editor, field: NumberListField) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setToolTip(field.toolTip())
        self._editor = editor
        self.setBuddy(field)
        set_caption(self, _("Times"))
        editor.changed.connect(self._follow)

    def _follow(self) -> None:
        time = self._editor.project.data.by_name.get(str(self._editor.spec.response))
        unit = literal(time.shown_unit) if time is not None else ""
        set_caption(self, _("Times ({unit})").format(unit=unit) if unit else _("Times"))


def times_controls(editor: Editor) -> tuple[QLabel, QWidget]:
    """The field of times, and a caption that gives their unit."""
    request = _("Type times of zero or more, such as 12, 36, 60.")
    field = NumberListField(editor, "times", parse_times, request, _("Change the times"))
    field.setToolTip(tip(_("When to state survival, in the unit of the time column, such as 12, 36, 60.")))
    return _TimesCaption(editor, field), field


def thresholds_field(editor: Editor) -> NumberListField:
    request = _("Type risks between 0 and 1, such as 0.1, 0.2.")
    field = NumberListField(editor, "thresholds", _parse_risks, request, undo_label(_("Thresholds")))
    field.setToolTip(tip(_("The risks from which one would treat. The net benefit is stated at each.")))
    return field


def _parse_risks(text: str) -> tuple[float, ...] | None:
    """None unless they are all risks between 0 and 1. Each may be a percentage."""
    risks = [
        round((parse_number(each.removesuffix("%")) or 0) / (100 if each.endswith("%") else 1), 12)
        for each in split_numbers(text)
    ]
    return tuple(dict.fromkeys(risks)) if all(0 < risk < 1 for risk in risks) else None


def parse_times(text: str) -> tuple[float, ...] | None:
    """None unless they are all numbers of zero or more."""
    typed = split_numbers(text)
    times = [time for time in map(parse_number, typed) if time is not None and time >= 0]
    if len(times) < len(typed) or any(map(is_broken_number, typed)):
        return None
    return tuple(dict.fromkeys(times))
