"""A paragraph that can be copied whole, with its italics."""

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QContextMenuEvent, QGuiApplication

from regdesk.document.text import Text, as_html, plain
from regdesk.gui.results_view.page.style import PageStyle, TextLabel
from regdesk.gui.widgets.menu_items import context_menu
from regdesk.i18n import _


class ParagraphBlock(TextLabel):
    def __init__(self, text: Text, style: PageStyle) -> None:
        super().__init__(text, style.theme.font, style.theme.ink, style.width)
        self._text = text

    def copy(self) -> None:
        contents = QMimeData()
        contents.setHtml(f'<meta charset="utf-8"><p>{as_html(self._text)}</p>')
        contents.setText(plain(self._text))
        QGuiApplication.clipboard().setMimeData(contents)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.hasSelectedText():
            super().contextMenuEvent(event)
            return
        menu = context_menu(self)
        menu.addAction(_("Copy the paragraph"), self.copy)
        menu.popup(event.globalPos())
