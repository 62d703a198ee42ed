"""The times at which survival is stated."""

import re
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from regdesk.data.cells import parse_number, split_numbers
from regdesk.data.dataset import number_text
from regdesk.gui.state.editor import Editor
from regdesk.gui.widgets.controls import tip
from regdesk.i18n import _
from regdesk.project.edits.model_edits import of_queries


class TimesField(QLineEdit):
    def __init__(self, editor: Editor) -> None:
        super().__init__(placeholderText=_("automatic"))
        self._editor = editor
        self.setToolTip(tip(_("When to state survival, in the unit of the time column, such as 12, 36, 60.")))
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 22))
        self.editingFinished.connect(self.commit)
        editor.changed.connect(self._follow)

    def _follow(self) -> None:
        self.setText(", ".join(map(number_text, self._editor.model.queries.times)))

    def commit(self) -> None:
        if (times := parse_times(self.text())) is None:
            self._editor.refuse(_("Type times of zero or more, such as 12, 36, 60."), "times")
        else:
            self._editor.edit(_("Change the times"), of_queries(lambda old: replace(old, times=times)))


def parse_times(text: str) -> tuple[float, ...] | None:
    """None unless they are all numbers of zero or more."""
    typed = split_numbers(text)
    times = [time for time in map(parse_number, typed) if time is not None and time >= 0]
    # A part such as 095 in 1,095 is the rest of a number, and no time of its own.
    if len(times) < len(typed) or any(re.match(r"0\d", each) for each in typed):
        return None
    return tuple(dict.fromkeys(times))
