"""The pages of the PDF, as they will be printed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from regdesk import i18n
from regdesk.document.blocks import Document
from regdesk.errors import InputError
from regdesk.export.rendering import RenderedDocument, draw
from regdesk.gui.files.report_dialog.report_job import ReportJob
from regdesk.gui.tasks.jobs import Report
from regdesk.gui.widgets.layouts import column_in
from regdesk.i18n import _, ngettext

_GAP = 12
# Pages are drawn this much finer than the screen, and then reduced, which keeps small type legible.
_FINER = 1.5


class ReportPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.job = ReportJob(self)
        self.job.finished.connect(self._show_pages)
        self.job.failed.connect(self._show_problem)
        self.pages = _Pages()
        scroller = QScrollArea(widgetResizable=True)
        scroller.setAccessibleName(_("Preview of the report"))
        scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        scroller.setBackgroundRole(QPalette.ColorRole.Mid)
        scroller.setWidget(self.pages)
        self.status = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        column = column_in(self)
        column.addWidget(scroller, 1)
        column.addWidget(self.status)

    def expect_change(self) -> None:
        self.job.cancel()
        self.status.setText(_("Updating the preview…"))

    def show_document(self, build: Callable[[], Document]) -> None:
        pixels = self.pages.width() * max(self.devicePixelRatioF(), _FINER)
        self.job.run(build, partial(draw, suffix=".pdf"), partial(_page_images, pixels))

    def _show_pages(self, images: list[bytes]) -> None:
        self.pages.show_images(images)
        count = ngettext("{count} page as a PDF", "{count} pages as a PDF", len(images))
        self.status.setText(count.format(count=len(images)))

    def _show_problem(self, error: InputError) -> None:
        self.pages.show_images([])
        self.status.setText(str(error))


def _page_images(pixels: float, rendered: RenderedDocument, _report: Report) -> list[bytes]:
    # Typst is slow to import, so the worker does it.
    from regdesk.export.pdf import page_images

    with i18n.language(rendered.document.language):
        return page_images(rendered, ppi=72 * pixels / rendered.paper[0])


class _Pages(QWidget):
    """Only the pages in view are decoded, so a long report costs little memory."""

    def __init__(self) -> None:
        super().__init__()
        self.images: list[bytes] = []
        self._aspect = 1.0
        self._decoded: dict[int, QImage] = {}

    def show_images(self, images: list[bytes]) -> None:
        self.images = images
        if images:
            first = QImage.fromData(images[0])
            self._aspect = first.height() / first.width()
        self._refit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refit()

    def paintEvent(self, event: QPaintEvent) -> None:
        seen = QRectF(self.visibleRegion().boundingRect().united(event.rect()))
        visible = (page for page in range(len(self.images)) if self._place(page).intersects(seen))
        self._decoded = {page: self._decoded.get(page) or self._decode(page) for page in visible}
        with QPainter(self) as painter:
            for page, image in self._decoded.items():
                painter.drawImage(self._place(page).topLeft().toPoint(), image)

    def _decode(self, page: int) -> QImage:
        ratio, smoothly = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
        image = QImage.fromData(self.images[page]).scaledToWidth(
            round(self._place(0).width() * ratio), smoothly
        )
        image.setDevicePixelRatio(ratio)
        return image

    def _place(self, page: int) -> QRectF:
        width = self.width() - 2 * _GAP
        return QRectF(_GAP, _GAP + page * (width * self._aspect + _GAP), width, width * self._aspect)

    def _refit(self) -> None:
        self._decoded = {}
        self.setMinimumHeight(round(self._place(len(self.images)).top()))
        self.update()
