"""A Document as a PDF. This file prepares the data; resources/templates/report.typ sets it."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from regdesk.document.blocks import Block, Callout, Equation, Heading, Paragraph, Working
from regdesk.document.captions import Caption, captions_of, chapters
from regdesk.document.equation import summands
from regdesk.document.figure import Figure
from regdesk.document.grid import Grid
from regdesk.document.measure import printed_width, words
from regdesk.document.segments import PlacedCell, TableSegment, lay_out_table
from regdesk.document.table import Table
from regdesk.document.text import Text, isolated, plain, printable, spans, with_units_whole
from regdesk.export.rendering import MARGIN, TABLE_TYPE, RenderedDocument
from regdesk.export.typesetter import typeset
from regdesk.plotting.fonts import CHINESE_SANS, CHINESE_SERIF, SANS, SERIF

Json = dict[str, Any]

# In ems: the longest word that any line of prose can hold.
_LONGEST_WORD = 22
# In ems too: a line of a table, the space that a row adds, and the highest table that no page may break.
_LINE, _ROW_PADDING, _KEPT_WHOLE = 1.13, 0.42, 39
_SYLLABLE = re.compile(r"[^_./:*-]*[_./:*-]+|.+")


def render(rendered: RenderedDocument) -> bytes:
    return typeset("report.typ", _report(rendered), rendered.all_pictures)[0]


def page_images(rendered: RenderedDocument, ppi: float) -> list[bytes]:
    return typeset("report.typ", _report(rendered), rendered.all_pictures, ppi)


def _report(rendered: RenderedDocument) -> Json:
    document, captions = rendered.document, captions_of(rendered.document.sections)
    return {
        "title": plain(document.title),
        "author": plain(document.author),
        "front": [_runs(text) for text in (document.title, document.author, document.subtitle)],
        "language": document.language.split("_")[0],
        "paper": rendered.paper,
        "margin": MARGIN,
        "table_type": TABLE_TYPE,
        "fonts": {"serif": (SERIF, CHINESE_SERIF), "sans": (SANS, CHINESE_SANS)},
        "sections": [
            {
                "number": chapter.number,
                "title": plain(chapter.title),
                "opens": chapter.opens,
                "blocks": [_block(each, rendered, captions) for each in chapter.blocks],
            }
            for chapter in chapters(document.sections)
        ],
    }


def _block(block: Block, rendered: RenderedDocument, captions: Mapping[Table | Figure, Caption]) -> Json:
    match block:
        case Heading():
            return {"kind": "heading", "text": _runs(block.text)}
        case Paragraph():
            return {"kind": "paragraph", "text": _runs(with_units_whole(block.text))}
        case Working():
            return {"kind": "working", "lines": [_runs(line) for line in block.lines]}
        case Equation():
            terms = summands(block, rendered.document.decimals)
            return {
                "kind": "equation",
                "response": isolated(plain(block.response)),
                "hat": block.hat,
                "terms": [(term.sign, _runs(term.size), term.name) for term in terms],
            }
        case Callout():
            return {
                "kind": "callout",
                "tone": block.tone.name.lower(),
                "title": _runs(block.title),
                "paragraphs": [_runs(each) for each in block.paragraphs],
                "pictures": _pictures(block.figure, rendered) if block.figure else [],
            }
        case Figure():
            caption = captions[block]
            return {
                "kind": "figure",
                "caption": _runs(caption.text),
                "continued": caption.continued,
                "pictures": _pictures(block, rendered),
                "notes": [_runs(block.note)] if str(block.note) else [],
            }
        case Table():
            grid, caption = Grid(block, rendered.document.decimals), captions[block]
            segments = lay_out_table(grid, grid.printed, rendered.text_width / TABLE_TYPE)
            notes = sum(_lines(note, rendered.text_width / TABLE_TYPE) for note in grid.printed_notes)
            return {
                "kind": "table",
                "caption": _runs(caption.text),
                "continued": caption.continued,
                "parts": [_part(each, notes if each is segments[-1] else 0) for each in segments],
                "notes": [_runs(note) for note in grid.printed_notes],
            }


def _pictures(figure: Figure, rendered: RenderedDocument) -> list[Json]:
    return [
        {"index": rendered.all_pictures.index(picture), "width": picture.width}
        for picture in rendered.pictures[figure]
    ]


def _part(segment: TableSegment, note_lines: int) -> Json:
    def line(cells: list[PlacedCell]) -> Iterator[Json]:
        place = 0
        for cell in cells:
            room = sum(segment.widths[place : place + cell.span]) - cell.before - cell.after
            place += cell.span
            yield vars(cell) | {"text": _runs(cell.text, room + 0.3)}

    return {
        "widths": segment.widths,
        "tall": segment.has_tall_rows,
        "long": _height(segment) + _LINE * note_lines > _KEPT_WHOLE,
        "head": [list(line(cells)) for cells in segment.head],
        "body": [list(line(cells)) for cells in segment.body],
        "rowspans": _rowspans(segment),
    }


def _rowspans(segment: TableSegment) -> list[int]:
    """For each row, the length of the run of rows that it begins and no page may break, or 0 within a run."""
    kept, rowspans, start = segment.kept_with_next, [0] * len(segment.body), 0
    for row in range(len(segment.body)):
        rowspans[start] += 1
        if row not in kept:
            start = row + 1
    return rowspans


def _height(segment: TableSegment) -> float:
    """Roughly, in ems. To have typst measure a table takes as long as to set it."""
    rows = (zip(cells, segment.widths, strict=True) for cells in (segment.head[-1], *segment.body))
    lines = (max(_lines(cell.text, width - cell.before - cell.after) for cell, width in row) for row in rows)
    return sum(_LINE * count + _ROW_PADDING for count in lines) + 2 * len(segment.head)


def _lines(text: Text, room: float) -> int:
    return max(1, math.ceil(printed_width(text) / max(room + 0.3, 1)))


def _runs(text: Text, room: float = _LONGEST_WORD) -> list[tuple[str, list[str]]]:
    """Styled stretches. Typst never breaks a word, so one wider than `room` comes as boxed pieces."""
    runs: list[tuple[str, list[str]]] = []
    for span in spans(printable(text)):
        styles, done = sorted(span.styles), 0
        suspects = words(span.text) if printed_width(span.text) > room else []
        for word in (word for word in suspects if printed_width(word[0]) > room):
            runs.append((span.text[done : word.start()], styles))
            for piece in _SYLLABLE.findall(word[0]):
                boxes = list(piece) if printed_width(piece) > room else [piece]
                runs += [(box, [*styles, "box"]) for box in boxes]
            done = word.end()
        runs.append((span.text[done:], styles))
    return [run for run in runs if run[0]]
