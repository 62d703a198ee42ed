"""One writer per format. Each only places the cells and figures of a Document.

Importing this package loads neither Qt nor any writer.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from regdesk.export.formats import FigureFormat

if TYPE_CHECKING:
    from regdesk.document.blocks import Document


def write(document: "Document", path: Path) -> None:
    """Write a report in the format that the suffix names. It needs no display."""
    from regdesk.export.rendering import draw_now
    from regdesk.export.writers import finish

    finish(draw_now(document, path.suffix), path)


def write_figures(
    document: "Document", format: FigureFormat, folder: Path, protected: Iterable[Path | str]
) -> str:
    """Write each figure of a report as a file, and give what the user should be told of them."""
    from regdesk.export import figures
    from regdesk.export.rendering import RenderedDocument, start_qt

    start_qt()
    rendered = RenderedDocument(document)
    list(figures.draw(rendered, format))
    return figures.write_all(rendered, format, folder, protected).remark
