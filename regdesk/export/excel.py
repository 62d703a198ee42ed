"""A Document as a workbook: a sheet for each section, and one for each table too long to print."""

import io
import re
from functools import cache
from pathlib import Path
from typing import Any

from regdesk.document.blocks import Block, Callout, Equation, Heading, Paragraph, Section, Working
from regdesk.document.captions import Caption, captions_of
from regdesk.document.equation import equation_text
from regdesk.document.figure import Figure
from regdesk.document.grid import Grid
from regdesk.document.table import Table
from regdesk.document.text import plain
from regdesk.export.excel_sheet import PICTURE_PPI, Sheet
from regdesk.export.rendering import RenderedDocument
from regdesk.export.typesetter import as_images
from regdesk.i18n import _
from regdesk.progress import Progress
from regdesk.spreadsheets import new_workbook

# Excel holds 1,048,576 rows.
ROWS_A_SHEET = 1_000_000
_PAPER_CODES = {"a4": 9, "letter": 1}
_NOTE = {"font_size": 9, "font_color": "#505050"}


def render(rendered: RenderedDocument, target: Path, progress: Progress) -> bytes:
    saved = io.BytesIO()
    with new_workbook(saved, target) as workbook:
        _Book(workbook, rendered, progress).fill()
    return saved.getvalue()


class _Book:
    def __init__(self, workbook: Any, rendered: RenderedDocument, progress: Progress) -> None:
        self._workbook, self._rendered, self._progress = workbook, rendered, progress
        self._captions = captions_of(rendered.document.sections)
        self._images = as_images(rendered.all_pictures, PICTURE_PPI)
        self._formats = cache(lambda **look: workbook.add_format(look))

    def fill(self) -> None:
        document = self._rendered.document
        self._workbook.set_properties({"title": plain(document.title), "author": plain(document.author)})
        sections = [each for each in document.sections if each.blocks] or [Section("", document.title, ())]
        for section in sections:
            grids = {
                each: Grid(each, document.decimals) for each in section.blocks if isinstance(each, Table)
            }
            sheet = self._sheet(section.title, list(grids.values()))
            if section is sections[0]:
                sheet.prose(document.title, bold=True, font_size=16)
                for text in filter(None, (document.author, document.subtitle)):
                    sheet.prose(text)
                sheet.row += 1
            sheet.prose(section.title, bold=True, font_size=14)
            for block in section.blocks:
                sheet.row += 1
                self._add(sheet, block, grids)

    def _sheet(self, title: str, grids: list[Grid]) -> Sheet:
        stem = " ".join(re.sub(r"[\[\]:*?/\\']", " ", plain(title)).split())[:31].strip() or "1"
        taken = {"history", *(each.name.lower() for each in self._workbook.worksheets())}
        names = (stem, *(f"{stem[:26]} ({number})" for number in range(2, len(taken) + 2)))
        worksheet = self._workbook.add_worksheet(next(name for name in names if name.lower() not in taken))
        worksheet.hide_gridlines(2)
        worksheet.set_paper(_PAPER_CODES[self._rendered.document.paper])
        worksheet.fit_to_pages(1, 0)
        return Sheet(worksheet, self._formats, grids)

    def _add(self, sheet: Sheet, block: Block, grids: dict[Table, Grid]) -> None:
        match block:
            case Heading():
                sheet.prose(block.text, bold=True, font_size=12)
            case Paragraph():
                sheet.prose(block.text)
            case Equation():
                sheet.prose(equation_text(block, self._rendered.document.decimals))
            case Working():
                for line in block.lines:
                    sheet.prose(line, indent=2)
            case Callout():
                sheet.prose(block.title, bold=True)
                for text in block.paragraphs:
                    sheet.prose(text)
                if block.figure:
                    self._pictures(sheet, block.figure)
            case Figure():
                self._pictures(sheet, block)
                sheet.prose(self._captions[block].text)
                if str(block.note):
                    sheet.prose(block.note, **_NOTE)
            case Table():
                self._table(sheet, grids[block], self._captions[block])

    def _pictures(self, sheet: Sheet, figure: Figure) -> None:
        for picture in self._rendered.pictures[figure]:
            sheet.picture(self._images[picture], picture.height, plain(figure.title))

    def _table(self, sheet: Sheet, grid: Grid, caption: Caption) -> None:
        rows = range(len(grid.table))
        sheet.prose(caption.text)
        if grid.printed == rows:
            sheet.header(grid)
            sheet.body(grid, rows, self._progress)
        else:
            for first in rows[::ROWS_A_SHEET]:
                name = self._long_table(grid, caption, rows[first : first + ROWS_A_SHEET])
                sheet.prose(_("See the sheet “{name}”.").format(name=name))
        for note in grid.table.notes:
            sheet.prose(note, **_NOTE)

    def _long_table(self, grid: Grid, caption: Caption, rows: range) -> str:
        """On a sheet of its own, where it can be sorted and filtered."""
        sheet = self._sheet(plain(caption.text), [grid])
        sheet.prose(caption.text)
        sheet.header(grid)
        sheet.worksheet.freeze_panes(sheet.row, 1)
        sheet.worksheet.autofilter(sheet.row - 1, 0, sheet.row + len(rows) - 1, len(grid.headers) - 1)
        sheet.body(grid, rows, self._progress)
        return str(sheet.worksheet.name)
