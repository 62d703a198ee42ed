"""A Document as a Word file, with real tables, captions and equations that can all be edited."""

import io
from dataclasses import replace

from docx.shared import Pt
from docx.text.paragraph import Paragraph as WordParagraph

from regdesk.document.blocks import Block, Callout, Equation, Heading, Paragraph, Working
from regdesk.document.captions import GAP, Caption, captions_of, chapters
from regdesk.document.equation import summands
from regdesk.document.figure import Figure
from regdesk.document.grid import Grid
from regdesk.document.segments import lay_out_table
from regdesk.document.table import Table
from regdesk.document.text import Rich, Text, isolated, plain, with_units_whole
from regdesk.export import word_xml
from regdesk.export.rendering import TABLE_TYPE, Picture, RenderedDocument
from regdesk.export.typesetter import as_images
from regdesk.export.word_styles import blank_file, callout_style
from regdesk.export.word_xml import elements, runs

# In points, with some to spare, since a formula is set wider than prose.
_EQUATION_EM = 12.5


def render(rendered: RenderedDocument) -> bytes:
    document, body = rendered.document, _Body(rendered)
    body.paragraph(runs(document.title), "Title")
    for text in filter(None, (document.author, document.subtitle)):
        body.paragraph(runs(text), "Subtitle")
    for place, section in enumerate(chapters(document.sections)):
        if section.opens:
            body.paragraph(runs(section.opens), "Title").paragraph_format.page_break_before = place > 0
        body.paragraph(runs(f"{section.number}{GAP}{section.title}"), "Heading 1")
        for block in section.blocks:
            body.add(block)
    word_xml.make_bookmarks_unique(body.file.element)
    saved = io.BytesIO()
    body.file.save(saved)
    return saved.getvalue()


class _Body:
    def __init__(self, rendered: RenderedDocument) -> None:
        self.file = blank_file(rendered)
        self._rendered, self._captions = rendered, captions_of(rendered.document.sections)
        self._images = as_images(rendered.all_pictures, ppi=300)
        self._needs_space = False

    def paragraph(self, xml: str, style: str, with_next: bool = False) -> WordParagraph:
        paragraph = self.file.add_paragraph(style=style)
        paragraph._p.extend(elements(xml))
        paragraph.paragraph_format.keep_with_next = with_next or None
        if self._needs_space and not style.startswith("Heading"):
            paragraph.paragraph_format.space_before = Pt(12)
        self._needs_space = False
        return paragraph

    def add(self, block: Block) -> None:
        match block:
            case Heading():
                self.paragraph(runs(block.text), "Heading 2")
            case Paragraph():
                self.paragraph(runs(self._unbreakable(block.text)), "Normal")
            case Working():
                for line in block.lines:
                    self.paragraph(runs(line), "Working")
            case Equation():
                terms = summands(block, self._rendered.document.decimals)
                room = self._rendered.text_width / _EQUATION_EM
                for line in word_xml.equation_lines(isolated(plain(block.response)), block.hat, terms, room):
                    self.paragraph(line, "Equation")
            case Callout():
                self._callout(block)
            case Figure():
                self._figure(block)
            case Table():
                self._table(block)
        self._needs_space = isinstance(block, Table | Figure | Callout)

    def _unbreakable(self, text: Text) -> Text:
        """Amid Chinese, LibreOffice breaks a unit at its slash, and any word after a full no-break space."""
        if self._rendered.document.language == "en":
            return text
        spans = with_units_whole(text).spans
        return Rich(tuple(replace(span, text=span.text.replace("\u00a0", "\u202f")) for span in spans))

    def _callout(self, callout: Callout) -> None:
        style = callout_style(callout.tone)
        self.paragraph(runs(callout.title, bold=True), style, with_next=bool(callout.paragraphs))
        for text in callout.paragraphs:
            self.paragraph(runs(text), style, with_next=bool(callout.figure))
        if callout.figure:
            for picture in self._rendered.pictures[callout.figure]:
                self._picture(picture, callout.figure, style)

    def _figure(self, figure: Figure) -> None:
        caption, noted = self._captions[figure], bool(str(figure.note))
        for place, picture in enumerate(self._rendered.pictures[figure]):
            self._picture(picture, figure, "Picture")
            words = runs(caption.continued) if place else _numbered(caption)
            self.paragraph(words, "Caption", noted).paragraph_format.space_before = Pt(3)
        if noted:
            self.paragraph(runs(figure.note), "Note")

    def _picture(self, picture: Picture, figure: Figure, style: str) -> None:
        run = self.paragraph("", style).add_run()
        shape = run.add_picture(io.BytesIO(self._images[picture]), width=Pt(picture.width))
        # Unless told otherwise, LibreOffice leaves a margin that pushes the picture off centre.
        shape._inline.attrib.update({"distL": "0", "distR": "0"})
        shape._inline.docPr.set("descr", plain(figure.title))

    def _table(self, table: Table) -> None:
        grid, caption = Grid(table, self._rendered.document.decimals), self._captions[table]
        segments = lay_out_table(grid, grid.printed, self._rendered.text_width / TABLE_TYPE)
        for place, segment in enumerate(segments):
            words = runs(caption.continued) if place else _numbered(caption)
            above = self.paragraph(words, "Caption", with_next=True)
            above._p.addnext(
                *elements(word_xml.table(segment, segment is segments[-1] and bool(grid.printed_notes)))
            )
        for place, note in enumerate(grid.printed_notes, 1):
            self.paragraph(runs(note), "Note", place < len(grid.printed_notes))


def _numbered(caption: Caption) -> str:
    """The number is a field, so a table pasted into a thesis takes its place in the count there."""
    before, after = caption.template.split("{number}")
    number = word_xml.field(f"SEQ {caption.counter} \\* ARABIC", str(caption.number), bold=True)
    label = word_xml.bookmarked(runs(before, bold=True) + number + runs(after, bold=True), caption.anchor)
    return label + runs(GAP, bold=True) + runs(caption.title)
