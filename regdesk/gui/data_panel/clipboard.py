"""Cells to and from the clipboard, as the tab-separated text that spreadsheets use."""

import csv
import io
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from regdesk.arrays import Indices
from regdesk.data.dataset import Column
from regdesk.errors import InputError
from regdesk.gui.widgets.cell_texts import shown_text
from regdesk.i18n import _
from regdesk.spreadsheets import inert

MAX_COPIED_CELLS = 1_100_000

# Other programs get text that cannot run as a formula. RegDesk itself gets the cells as they are.
_EXACT = "application/x-regdesk-cells"


def copy(columns: Sequence[Column], rows: Indices, *, names: bool) -> None:
    if len(rows) * len(columns) > MAX_COPIED_CELLS:
        message = _("At most {most:,} cells can be copied at once. Select fewer, or export the data.")
        raise InputError(message.format(most=MAX_COPIED_CELLS))
    exact = [[shown_text(column, row) for row in rows.tolist()] for column in columns]
    if names:
        exact = [[column.name, *cells] for column, cells in zip(columns, exact, strict=True)]
    guarded = [map(inert, cells) for cells in exact]
    content = QMimeData()
    content.setText(tab_separated(zip(*guarded, strict=True)))
    content.setData(_EXACT, tab_separated(zip(*exact, strict=True)).encode("utf-8", "replace"))
    QGuiApplication.clipboard().setMimeData(content)


def pasted_text() -> str:
    content = QGuiApplication.clipboard().mimeData()
    if content is not None and content.hasFormat(_EXACT):
        return bytes(content.data(_EXACT).data()).decode("utf-8", "replace")
    return QGuiApplication.clipboard().text()


def tab_separated(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(rows)
    return text.getvalue()
