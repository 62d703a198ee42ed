"""The formats of a report, and of a figure by itself."""

from dataclasses import dataclass
from pathlib import Path

from regdesk.errors import InputError
from regdesk.i18n import _, listed

SUFFIXES = (".pdf", ".docx", ".xlsx", ".html")
FIGURE_SUFFIXES = (".pdf", ".svg", ".png", ".tiff", ".tif")
# Widths in millimetres, and resolutions in dots per inch.
NARROWEST, ONE_COLUMN, TWO_COLUMNS, WIDEST = 40, 85, 175, 400
COARSEST, FINEST = 72, 1200


def require_report_name(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        message = _("A report cannot be written as {file}. End its name in one of: {suffixes}.")
        raise InputError(message.format(file=path, suffixes=listed(SUFFIXES)))


@dataclass(frozen=True)
class FigureFormat:
    """The format of a figure's file. `width` is in millimetres, and `dpi` counts only for an image."""

    suffix: str = ".pdf"
    width: float = TWO_COLUMNS
    dpi: int = 600

    def __post_init__(self) -> None:
        if not NARROWEST <= self.width <= WIDEST:
            message = _("A figure's width must be from {least} to {most} mm.")
            raise InputError(message.format(least=NARROWEST, most=WIDEST))
        if not COARSEST <= self.dpi <= FINEST:
            message = _("A figure's resolution must be from {least} to {most} dpi.")
            raise InputError(message.format(least=COARSEST, most=FINEST))

    @property
    def is_image(self) -> bool:
        return self.suffix not in (".pdf", ".svg")
