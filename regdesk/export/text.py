"""A Document as readable text for a terminal. Figures are left out."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from regdesk import i18n
from regdesk.document.blocks import (
    Block,
    Callout,
    Division,
    Document,
    Equation,
    Heading,
    Paragraph,
    Tone,
    Working,
)
from regdesk.document.captions import captions_of
from regdesk.document.equation import equation_text
from regdesk.document.grid import Cell, Grid, header_groups
from regdesk.document.layout import fit_columns
from regdesk.document.measure import is_wide, words
from regdesk.document.table import Table
from regdesk.document.text import Text, isolated, plain
from regdesk.i18n import _

_GAP = 2
# Combining marks, and the marks that set the direction of text.
_NO_WIDTH = ("Mn", "Cf")
_MARKERS = {Tone.GOOD: "+", Tone.NOTE: "-", Tone.WARNING: "!"}


def render(document: Document, width: int = 100) -> str:
    with i18n.language(document.language):
        front = (document.title, document.subtitle, document.author)
        pieces = [[line for text in front if text for line in _wrap(text, width)]]
        # Only a manuscript's text cites tables by number.
        is_cited = any(section.division is Division.EXHIBIT for section in document.sections)
        captions = captions_of(document.sections) if is_cited else {}
        for section in document.sections:
            shown = (
                replace(b, title=captions[b].text) if isinstance(b, Table) and captions else b
                for b in section.blocks
            )
            blocks = [list(_block(block, document.decimals, width)) for block in shown]
            if any(blocks):
                pieces += [[plain(section.title), "=" * _width(section.title)], *blocks]
    text = "\n\n".join("\n".join(line.rstrip() for line in lines) for lines in pieces if lines)
    return text.replace("\u00a0", " ") + "\n"


def _block(block: Block, decimals: int, width: int) -> Iterator[str]:
    match block:
        case Heading():
            yield from (plain(block.text), "-" * _width(block.text))
        case Paragraph():
            yield from _wrap(block.text, width)
        case Equation():
            yield from _indented(equation_text(block, decimals), width)
        case Working():
            for line in block.lines:
                yield from _indented(line, width)
        case Callout():
            yield from _wrap(f"{_MARKERS[block.tone]} {plain(block.title)}", width)
            for paragraph in block.paragraphs:
                yield from _indented(paragraph, width)
        case Table():
            yield from _table(Grid(block, decimals), width)


def _table(grid: Grid, width: int) -> Iterator[str]:
    rows = grid.rows(grid.printed, _width)
    # With no bold, a star marks emphasis, in a place of its own so that digits stay aligned.
    starred = {column for row in rows for column, cell in enumerate(row) if cell.bold}
    rows = [
        [_starred(cell) if column in starred else cell for column, cell in enumerate(row)] for row in rows
    ]
    yield from _wrap(grid.table.title, width)
    for place, part in enumerate(fit_columns(grid.headers, rows, width + _GAP, _width, _GAP)):
        headers = [grid.headers[column] for column in part.columns]
        widths = [max(int(each + 1e-6) - _GAP, 2) for each in part.widths]
        sides = [">" if header.right_aligned else "<" for header in headers]
        rule = "─" * (sum(widths) + _GAP * (len(widths) - 1))
        if place:
            yield _("(continued)")
        yield rule
        if groups := header_groups(headers):
            rest = iter(widths)
            spanned = [sum(islice(rest, count)) + _GAP * (count - 1) for _text, count in groups]
            yield from _line([Cell(text) for text, _count in groups], spanned, "^" * len(groups))
        yield from _line([Cell(header.text) for header in headers], widths, sides)
        yield rule
        for row in rows:
            yield from _line([row[column] for column in part.columns], widths, sides)
        yield rule
    for note in grid.printed_notes:
        yield from _wrap(note, width)
    if starred:
        yield _("* stands for bold type.")


def _starred(cell: Cell) -> Cell:
    if cell.bold:
        return Cell(plain(cell.text) + "*", indented=cell.indented, pad=cell.pad)
    return Cell(cell.text, indented=cell.indented, pad=cell.pad + 1)


def _line(cells: Sequence[Cell], widths: Sequence[int], sides: Sequence[str]) -> Iterator[str]:
    columns = []
    for cell, width, side in zip(cells, widths, sides, strict=True):
        before, after = " " * _GAP if cell.indented else "", " " * int(cell.pad)
        lines = [before + isolated(line) + after for line in _wrap(cell.text, width - len(before + after))]
        columns.append([f"{line:{side}{max(1, width - _width(line) + len(line))}}" for line in lines])
    for pieces in zip_longest(*columns):
        yield (" " * _GAP).join(piece or " " * width for piece, width in zip(pieces, widths, strict=True))


def _indented(text: Text, width: int) -> list[str]:
    return ["  " + line for line in _wrap(text, width - 2)]


def _wrap(text: Text, width: int) -> list[str]:
    whole = plain(text)
    if _width(whole) <= width:
        return [whole]
    lines, end = [""], 0
    for word in words(whole):
        space, end = whole[end : word.start()], word.end()
        if _width(lines[-1] + space + word[0]) <= width:
            lines[-1] += space + word[0]
            continue
        if lines[-1]:
            lines.append("")
        for character in word[0]:
            if lines[-1] and _width(lines[-1] + character) > width:
                lines.append("")
            lines[-1] += character
    return lines


def _width(text: Text) -> int:
    flat = plain(text)
    if flat.isascii():
        return len(flat)
    return sum(0 if unicodedata.category(each) in _NO_WIDTH else 2 if is_wide(each) else 1 for each in flat)
