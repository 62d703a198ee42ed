"""Figures as files of their own, at a journal's width. Drawing needs the GUI thread; any thread may write."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray
from PySide6.QtGui import QImage, QImageReader, QImageWriter

from regdesk import i18n
from regdesk.document.blocks import Document, Section
from regdesk.document.captions import captions_of
from regdesk.document.figure import Figure
from regdesk.document.text import Text, plain
from regdesk.errors import InputError
from regdesk.export.formats import FigureFormat
from regdesk.export.rendering import Picture, RenderedDocument
from regdesk.files import cannot_write, replacing, require_target
from regdesk.i18n import _, listed
from regdesk.plotting.drawing import Drawing
from regdesk.plotting.paper import POINTS_PER_MM, drawing_for_paper, paint_pdf, paint_svg, points_per_pixel
from regdesk.progress import Progress, unwatched

MOST_PIXELS = 100_000_000
# A plot's height as a share of its width, and in points at most.
_ASPECT, _TALLEST = 0.62, 250
_LZW = 1


@dataclass(frozen=True)
class Written:
    """The file or folder written. `widened` has the widths, in mm, of figures whose text needed more room."""

    path: Path
    widened: dict[str, float]

    @property
    def remark(self) -> str:
        sizes = listed(f"{name} ({width:.0f} mm)" for name, width in self.widened.items())
        return (
            _("Made wider, so that the text fits at its size: {files}.").format(files=sizes) if sizes else ""
        )


def alone(figure: Figure) -> Document:
    return Document("", (Section("", "", (figure,)),), language=i18n.current_language())


def file_stem(title: Text) -> str:
    return " ".join(re.findall(r"[\w()–-]+", plain(title)))[:60].strip() or "figure"


def drawing_of(figure: Figure, format: FigureFormat) -> Drawing:
    """A figure laid out at the format's width, which a square plot fills."""
    width = format.width * POINTS_PER_MM
    square = all(plot.square for plot in figure.plots if plot)
    return drawing_for_paper(figure, width, width if square else _TALLEST, _ASPECT)


def draw(rendered: RenderedDocument, format: FigureFormat) -> Iterator[float]:
    """Fill in a picture of each numbered figure, and give the share done."""
    figures = [block for block in captions_of(rendered.document.sections) if isinstance(block, Figure)]
    if not figures:
        raise InputError(_("This report has no figures."))
    for place, figure in enumerate(figures):
        drawing, scale, file = drawing_of(figure, format), points_per_pixel(figure), QByteArray()
        width, height = drawing.width * scale, drawing.height * scale
        if format.is_image and width * height * (format.dpi / 72) ** 2 > MOST_PIXELS:
            message = _("“{title}” would have over {most:,} pixels. Lower its width or resolution.")
            raise InputError(message.format(title=plain(figure.title), most=MOST_PIXELS))
        for _plot in paint_svg(drawing, file, scale) if format.suffix == ".svg" else paint_pdf(drawing, file):
            yield place / len(figures)
        rendered.pictures[figure] = [Picture(bytes(file.data()), width, height, scale)]


def write_one(rendered: RenderedDocument, format: FigureFormat, path: Path) -> Written:
    (picture,) = rendered.all_pictures
    return _write({path: picture}, format, path, unwatched)


def write_all(
    rendered: RenderedDocument,
    format: FigureFormat,
    folder: Path,
    protected: Iterable[Path | str],
    progress: Progress = unwatched,
) -> Written:
    """Write every figure into the folder, named by its number in the report and its title."""
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise cannot_write(folder, error) from error
    with i18n.language(rendered.document.language):
        captions = captions_of(rendered.document.sections)
        files = {
            folder / f"{captions[figure].label} {file_stem(figure.title)}{format.suffix}": picture
            for figure, (picture,) in rendered.pictures.items()
        }
    for path in files:
        require_target(path, *protected)
    return _write(files, format, folder, progress)


def as_image(picture: Picture, dpi: int) -> QImage:
    """The picture as pixels, with one channel if it has no colour."""
    from regdesk.export.typesetter import as_figure  # typst is slow to import

    QImageReader.setAllocationLimit(0)
    image = QImage.fromData(as_figure(picture, dpi))
    image.convertTo(QImage.Format.Format_Grayscale8 if image.allGray() else QImage.Format.Format_RGB888)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    return image


def _write(files: dict[Path, Picture], format: FigureFormat, target: Path, progress: Progress) -> Written:
    for done, (path, picture) in enumerate(files.items()):
        progress(done / len(files))
        with replacing(path) as stream:
            stream.write(_contents(picture, format))
    widths = {path.name: picture.width / POINTS_PER_MM for path, picture in files.items()}
    return Written(target, {name: width for name, width in widths.items() if width > format.width + 0.1})


def _contents(picture: Picture, format: FigureFormat) -> bytes:
    from regdesk.export.typesetter import as_figure

    if not format.is_image:
        return picture.file if format.suffix == ".svg" else as_figure(picture)
    buffer = QBuffer()
    writer = QImageWriter(buffer, format.suffix[1:].encode())
    if format.suffix != ".png":
        writer.setCompression(_LZW)
    if not writer.write(as_image(picture, format.dpi)):
        raise OSError(writer.errorString())
    return bytes(buffer.data().data())
