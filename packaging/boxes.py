"""Finding the boxes that a PDF shows where no font had a character. Its extracted text does not tell."""

from collections.abc import Iterator
from pathlib import Path

from pypdf import PdfReader
from pypdf.generic import ContentStream, DictionaryObject, StreamObject


def count(path: Path) -> int:
    """A font's glyph 0 is its box."""
    pages = PdfReader(path).pages
    return sum(glyph == 0 for page in pages for glyph in _glyphs(page.get_contents(), page["/Resources"]))


def _glyphs(content: StreamObject, resources: DictionaryObject) -> Iterator[int]:
    """Typst and Qt both write each as two bytes. A figure is a drawing within the page's."""
    for operands, operator in ContentStream(content, None, "bytes").operations:
        if operator in (b"Tj", b"TJ"):
            parts = operands[0] if operator == b"TJ" else operands
            for codes in (part for part in parts if isinstance(part, bytes)):
                yield from (int.from_bytes(codes[at : at + 2]) for at in range(0, len(codes), 2))
        elif operator == b"Do" and (inner := resources["/XObject"][operands[0]])["/Subtype"] == "/Form":
            yield from _glyphs(inner, inner.get("/Resources", resources).get_object())
