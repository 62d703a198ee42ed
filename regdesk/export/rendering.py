"""A Document with its figures drawn. Drawing needs the GUI thread; any thread may then write it."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QApplication

from regdesk import i18n
from regdesk.document.blocks import Block, Callout, Document, Tone
from regdesk.document.figure import Figure
from regdesk.document.text import rich
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.plotting.drawing import Drawing
from regdesk.plotting.paper import drawing_for_paper, page_sized, paint_pdf, points_per_pixel, require_fonts

# In points.
_PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}
MARGIN = 62
TABLE_TYPE = 9
_CAPTION_ROOM = 70
_CALLOUT_PLOT = 170


@dataclass(frozen=True, eq=False)
class Picture:
    """A vector `file`, which in a report is a one-page PDF, and its printed size and scale in points."""

    file: bytes
    width: float
    height: float
    points_per_pixel: float


@dataclass
class RenderedDocument:
    """A figure that is too high for a page has several pictures."""

    document: Document
    pictures: dict[Figure, list[Picture]] = field(default_factory=dict)

    @property
    def paper(self) -> tuple[float, float]:
        return _PAPERS[self.document.paper]

    @property
    def text_width(self) -> float:
        return self.paper[0] - 2 * MARGIN

    @property
    def picture_height(self) -> float:
        """The most that fits on a page with its caption."""
        return self.paper[1] - 2 * MARGIN - _CAPTION_ROOM

    @property
    def all_pictures(self) -> list[Picture]:
        return [picture for pictures in self.pictures.values() for picture in pictures]


def draw(rendered: RenderedDocument, suffix: str) -> Iterator[float]:
    """Fill in the pictures, a plot at each step, and give the share done."""
    if suffix.lower() != ".pdf":
        # These formats leave their text to the fonts of whoever opens them, so only a figure can fail.
        rendered.document = _with_printable_figures(rendered.document)
    blocks = [block for section in rendered.document.sections for block in section.blocks]
    for place, block in enumerate(blocks):
        figure = block.figure if isinstance(block, Callout) else block
        if not isinstance(figure, Figure):
            continue
        rendered.pictures[figure] = []
        for drawing in _drawings(figure, rendered, in_callout=figure is not block):
            file = QByteArray()
            for _plot in paint_pdf(drawing, file):
                yield place / len(blocks)
            height = max(drawing.height, 1)
            scale = min(
                points_per_pixel(figure),
                rendered.picture_height / height,
                rendered.text_width / drawing.width,
            )
            picture = Picture(bytes(file.data()), drawing.width * scale, height * scale, scale)
            rendered.pictures[figure].append(picture)


def start_qt() -> None:
    if QApplication.instance() is None:
        # Windows and macOS need no display, and find their fonts only through their own platform.
        QApplication(["regdesk", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])


def draw_now(document: Document, suffix: str) -> RenderedDocument:
    start_qt()
    rendered = RenderedDocument(document)
    list(draw(rendered, suffix))
    return rendered


def _drawings(figure: Figure, rendered: RenderedDocument, in_callout: bool) -> list[Drawing]:
    if in_callout:
        width = min(_CALLOUT_PLOT * figure.columns, 0.9 * rendered.text_width)
        return [drawing_for_paper(figure, width)]
    return list(page_sized(figure, rendered.text_width, rendered.picture_height))


def _with_printable_figures(document: Document) -> Document:
    with i18n.language(document.language):
        sections = [replace(each, blocks=tuple(map(_printable, each.blocks))) for each in document.sections]
    return replace(document, sections=tuple(sections))


def _printable(block: Block) -> Block:
    """A figure that would show boxes gives way to the reason."""
    figure = block.figure if isinstance(block, Callout) else block
    if isinstance(figure, Figure):
        try:
            require_fonts(figure)
        except InputError as error:
            if isinstance(block, Callout):
                return replace(block, figure=None)
            return Callout(
                Tone.WARNING, rich(_("Figure left out: {title}"), title=figure.title), (str(error),)
            )
    return block
