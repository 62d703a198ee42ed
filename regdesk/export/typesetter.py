"""Running typst. It gets all text as JSON, so none of it is ever read as markup.

Everything is handed over in memory, so a killed process leaves no results in the temporary folder.
"""

import json
from collections.abc import Sequence
from functools import cache

import typst

from regdesk.export.rendering import Picture
from regdesk.plotting.fonts import BUNDLED, missing_font, visible_characters
from regdesk.plotting.paper import PDF_UNIT
from regdesk.resources import RESOURCES

TEMPLATES = RESOURCES / "templates"


def typeset(
    template: str, data: object, pictures: Sequence[Picture], ppi: float | None = None
) -> list[bytes]:
    """A PDF or, given `ppi`, a PNG of each page."""
    text = json.dumps(data, ensure_ascii=False)
    _require_glyphs(text)
    # An input can only be a string, so a picture goes as a list of its bytes.
    inputs = {"data": text, "pictures": json.dumps([list(each.file) for each in pictures])}
    compiler = typst.Compiler((TEMPLATES / template).read_bytes(), font_paths=_fonts(), sys_inputs=inputs)
    # Tags for screen readers would add an object to the file for every cell.
    result = compiler.compile(format="png" if ppi else "pdf", ppi=ppi, pdf_tags=False)
    _empty_cache()
    return [result] if isinstance(result, bytes) else result or []


def as_images(pictures: Sequence[Picture], ppi: float) -> dict[Picture, bytes]:
    return dict(zip(pictures, _pages(pictures, ppi), strict=True)) if pictures else {}


def as_figure(picture: Picture, ppi: float | None = None) -> bytes:
    """A PDF of just its size or, given `ppi`, a PNG."""
    return _pages([picture], ppi)[0]


def _pages(pictures: Sequence[Picture], ppi: float | None) -> list[bytes]:
    sizes = [(each.width, each.height, each.points_per_pixel / PDF_UNIT) for each in pictures]
    return typeset("pictures.typ", sizes, pictures, ppi)


def _require_glyphs(text: str) -> None:
    """Typst finds its own fonts, which need not be Qt's, and prints a box in silence where they fail."""
    characters = visible_characters([text])
    if not _can_print(characters):
        raise missing_font([each for each in characters if not _can_print([each])])


def _can_print(characters: list[str]) -> bool:
    """PDF/A forbids the box. The report cannot be PDF/A itself, since its figures are PDFs."""
    source = b"#json(bytes(sys.inputs.characters)).map(box).join()"
    compiler = typst.Compiler(source, font_paths=_fonts(), sys_inputs={"characters": json.dumps(characters)})
    try:
        compiler.compile(pdf_standards="a-2b", pdf_tags=False, timestamp=0)
    except typst.TypstError as error:
        # The standard has other rules, such as on a font's licence, which do not bind the report.
        return "could not be displayed" not in error.diagnostic
    return True


def _empty_cache() -> None:
    """Typst keeps what it has drawn, tens of megabytes a report, until ten more compilations have passed."""
    for _compilation in range(11):
        typst.Compiler(b"", font_paths=_fonts()).compile()


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(font_paths=[BUNDLED] if BUNDLED.is_dir() else [])
