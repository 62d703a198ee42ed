"""The controls for how a file is read."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QWidget

from regdesk.data.readers.formats.decoding import encoding_name
from regdesk.data.readers.preview import FilePreview
from regdesk.data.source import ReadOptions
from regdesk.gui.widgets.controls import Choice, caption
from regdesk.gui.widgets.layouts import column_in
from regdesk.i18n import _

_HEADER_ROWS = 100


class OptionForm(QWidget):
    """It shows only the options that the file's format has."""

    edited = Signal()

    def __init__(self, options: ReadOptions) -> None:
        super().__init__()
        self.options = options
        self.choices: dict[str, Choice] = {}
        self._boxes: dict[str, QWidget] = {}
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        titles = {
            "sheet": _("&Sheet"),
            "header_row": _("&Header row"),
            "encoding": _("&Encoding"),
            "separator": _("Se&parator"),
            "decimal": _("&Decimal mark"),
        }
        for field, title in titles.items():
            choice = self.choices[field] = Choice(letters=22 if field in ("sheet", "encoding") else 17)
            choice.edited.connect(partial(self.choose, field))
            box = self._boxes[field] = QWidget()
            column = column_in(box)
            column.addWidget(caption(title, choice))
            column.addWidget(choice)
            row.addWidget(box)
            box.hide()
        self.skip_hidden = QCheckBox(_("&Leave out hidden rows"))
        self.skip_hidden.setChecked(options.skip_hidden)
        self.skip_hidden.toggled.connect(partial(self.choose, "skip_hidden"))
        self.skip_hidden.hide()
        row.addWidget(self.skip_hidden, 0, Qt.AlignmentFlag.AlignBottom)
        row.addStretch()

    def choose(self, field: str, value: Any) -> None:
        # What was right for one sheet or separator says nothing about another.
        if field in ("sheet", "separator"):
            self.options = replace(self.options, header_row=None, decimal=None)
        self.options = replace(self.options, **{field: value})
        self.edited.emit()

    def display(self, preview: FilePreview) -> None:
        found, sheets = preview.source.options, preview.source.sheets
        is_labelled = preview.data is not None and preview.grid is None
        unopened = preview.data is None and preview.grid is None and not sheets
        self._offer("sheet", {name: name for name in sheets}, found, bool(sheets))
        self._offer("header_row", _header_rows(preview), found, not is_labelled)
        self._offer("encoding", _encodings(self.options.encoding or found.encoding), found, not sheets)
        self._offer("separator", _separators(), found, unopened or found.separator is not None)
        self._offer("decimal", {".": _("Point (1.5)"), ",": _("Comma (1,5)")}, found, not is_labelled)
        has_hidden = any(note.code == "hidden_rows" for note in preview.source.notes)
        self.skip_hidden.setVisible(has_hidden or (self.options.skip_hidden and bool(sheets)))

    def _offer(self, field: str, labels: Mapping[Any, str], found: ReadOptions, applies: bool) -> None:
        chosen, used = getattr(self.options, field), getattr(found, field)
        inferred = labels.get(used, used) if chosen is None else None
        automatic = _("Auto: {choice}").format(choice=inferred) if inferred else _("Auto")
        other = {} if chosen is None or chosen in labels else {chosen: str(chosen)}
        self.choices[field].offer({None: automatic, **labels, **other})
        self.choices[field].display(chosen)
        self._boxes[field].setVisible(applies)


def _header_rows(preview: FilePreview) -> dict[int, str]:
    first, count = (preview.grid.first_row, preview.grid.rows) if preview.grid else (1, _HEADER_ROWS)
    rows = range(first, first + min(count, _HEADER_ROWS))
    return {0: _("No header")} | {row: _("Row {row}").format(row=row) for row in rows}


def _separators() -> dict[str, str]:
    return {",": _("Comma"), ";": _("Semicolon"), "\t": _("Tab"), " ": _("Spaces"), "|": _("Vertical bar")}


def _encodings(current: str | None) -> dict[str, str]:
    labels = {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "gb18030": _("GBK, Simplified Chinese"),
        "cp950": _("Big5, Traditional Chinese"),
        "cp1252": _("Western European"),
        "cp1250": _("Central European"),
        "cp1251": _("Cyrillic"),
        "cp932": _("Japanese"),
        "cp949": _("Korean"),
    }
    # The detector has its own names for two of these, such as utf-8-sig.
    return {
        current if current and encoding_name(current) == encoding_name(code) else code: label
        for code, label in labels.items()
    }
