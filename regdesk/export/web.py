"""A Document as one HTML file that holds its own styles and pictures, and loads nothing."""

import base64
import html
from collections.abc import Iterator

from regdesk.document.blocks import Block, Callout, Equation, Heading, Paragraph, Working
from regdesk.document.captions import GAP, captions_of, chapters
from regdesk.document.equation import equation_text
from regdesk.document.figure import Figure
from regdesk.document.grid import Grid
from regdesk.document.segments import lay_out_table
from regdesk.document.table import Table
from regdesk.document.text import Text, as_html, plain, with_units_whole
from regdesk.export.markup import table_html
from regdesk.export.rendering import RenderedDocument
from regdesk.export.typesetter import TEMPLATES, as_images

# The style sheet's width of text, in ems of a table, and how much larger than on paper it sets a picture.
_ROOM = 64
_ENLARGED = 1.2


def render(rendered: RenderedDocument) -> bytes:
    return "\n".join(_Page(rendered).lines()).encode()


class _Page:
    def __init__(self, rendered: RenderedDocument) -> None:
        self._rendered, self._captions = rendered, captions_of(rendered.document.sections)
        self._images = as_images(rendered.all_pictures, ppi=200)

    def lines(self) -> Iterator[str]:
        document = self._rendered.document
        sections = list(chapters(document.sections))
        yield f'<!DOCTYPE html>\n<html lang="{document.language.replace("_", "-")}">'
        yield '<head><meta charset="utf-8">'
        yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
        yield _element("title", plain(document.title))
        yield f"<style>\n{(TEMPLATES / 'report.css').read_text(encoding='utf-8')}</style>"
        yield "</head><body><header>"
        yield _element("h1", document.title)
        yield from (_element("p", text) for text in (document.author, document.subtitle) if text)
        yield "</header><nav>"
        yield from (_element("a", section.title, f' href="#s{section.number}"') for section in sections)
        yield "</nav>"
        for section in sections:
            yield _paragraph("appendix", section.opens)
            yield _element("h2", f"{section.number}{GAP}{section.title}", f' id="s{section.number}"')
            for block in section.blocks:
                yield from self._block(block)
        yield "</body></html>\n"

    def _block(self, block: Block) -> Iterator[str]:
        match block:
            case Heading():
                yield _element("h3", block.text)
            case Paragraph():
                yield _element("p", block.text)
            case Equation():
                yield _paragraph("equation", equation_text(block, self._rendered.document.decimals))
            case Working():
                yield from (_paragraph("working", line) for line in block.lines)
            case Callout():
                yield f'<aside class="{block.tone.name.lower()}">'
                yield from self._pictures(block.figure) if block.figure else ()
                yield f"<p><b>{as_html(block.title)}</b></p>"
                yield from (_element("p", text) for text in block.paragraphs)
                yield "</aside>"
            case Figure():
                yield from ("<figure>", *self._pictures(block))
                yield _element("figcaption", self._captions[block].text, ' class="caption"')
                yield from (_paragraph("note", block.note), "</figure>")
            case Table():
                yield from ("<figure>", *self._table(block), "</figure>")

    def _table(self, table: Table) -> Iterator[str]:
        grid, caption = Grid(table, self._rendered.document.decimals), self._captions[table]
        for place, segment in enumerate(lay_out_table(grid, grid.printed, _ROOM)):
            yield _paragraph("caption", caption.continued if place else caption.text)
            yield f'<div class="part">{table_html(grid, segment)}</div>'
        yield from (_paragraph("note", note) for note in grid.printed_notes)

    def _pictures(self, figure: Figure) -> Iterator[str]:
        for picture in self._rendered.pictures[figure]:
            source = "data:image/png;base64," + base64.b64encode(self._images[picture]).decode()
            size = f"width:{picture.width * _ENLARGED:.0f}pt"
            yield f'<img alt="{html.escape(plain(figure.title))}" style="{size}" src="{source}">'


def _element(tag: str, text: Text, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{as_html(with_units_whole(text))}</{tag}>"


def _paragraph(kind: str, text: Text) -> str:
    return _element("p", text, f' class="{kind}"') if str(text) else ""
