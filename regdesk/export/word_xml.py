"""Word's XML for tables, fields and equations, for which python-docx has no calls or only slow ones."""

import re
import secrets
import zlib
from collections.abc import Iterable, Iterator
from typing import Any
from xml.sax.saxutils import escape

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

from regdesk.document.equation import Summand
from regdesk.document.measure import printed_width
from regdesk.document.segments import PlacedCell, TableSegment
from regdesk.document.text import Text, printable, spans
from regdesk.export.rendering import TABLE_TYPE

_TWIPS_AN_EM = TABLE_TYPE * 20
_HEAVY, _LIGHT = 'w:val="single" w:sz="10" w:color="000000"', 'w:val="single" w:sz="4" w:color="000000"'
# A longer table may run over the end of a page.
_MOST_KEPT_TOGETHER = 20
# A word joiner, too small to be seen where a font has only a box for it.
_JOINER = '<w:r><w:rPr><w:sz w:val="2"/></w:rPr><w:t>\u2060</w:t></w:r>'
_RUN_PROPERTIES = {
    "b": "<w:b/>",
    "i": "<w:i/>",
    "nobr": "",
    "sub": '<w:vertAlign w:val="subscript"/>',
    "sup": '<w:vertAlign w:val="superscript"/>',
}


def elements(xml: str) -> list[Any]:
    return list(parse_xml(f"<w:body {nsdecls('w', 'm')}>{xml}</w:body>"))


def runs(text: Text, bold: bool = False) -> str:
    pieces = []
    for span in spans(printable(text)):
        styles = sorted(span.styles | {"b"} if bold else span.styles)
        properties = "".join(_RUN_PROPERTIES[style] for style in styles)
        parts = re.split("(?<=/)", span.text) if "nobr" in styles else [span.text]
        run = _JOINER.join(
            f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(part)}</w:t></w:r>'
            for part in parts
        )
        # As a cross-reference, a citation follows its table when Word numbers that anew.
        cited = f'<w:fldSimple w:instr=" REF _Ref{span.refers} \\h \\* MERGEFORMAT ">{run}</w:fldSimple>'
        pieces.append(cited if span.refers else run)
    return "".join(pieces)


def field(instruction: str, shown: str, bold: bool = False) -> str:
    """A number that Word keeps up to date."""
    return f'<w:fldSimple w:instr=" {instruction} ">{runs(shown, bold)}</w:fldSimple>'


def bookmarked(xml: str, anchor: str) -> str:
    key = f'w:id="{zlib.crc32(anchor.encode()) // 2}"'
    return f'<w:bookmarkStart {key} w:name="_Ref{anchor}"/>{xml}<w:bookmarkEnd {key}/>'


def make_bookmarks_unique(document: Any) -> None:
    """Give the bookmarks a random prefix, since a thesis that takes two reports keeps one of each name."""
    prefix = f"_Ref{secrets.token_hex(4)}"
    for tag, attribute in (("w:bookmarkStart", qn("w:name")), ("w:fldSimple", qn("w:instr"))):
        for element in document.iter(qn(tag)):
            element.set(attribute, element.get(attribute).replace("_Ref", prefix))


def table(segment: TableSegment, notes_follow: bool) -> str:
    """A three-line table whose header is repeated on every page."""
    widths = [round(width * _TWIPS_AN_EM) for width in segment.widths]
    columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    rows = []
    for line in segment.head:
        cells = _cells(line, widths, with_next=True, header=True, last=line is segment.head[-1])
        rows.append(f"<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>{cells}</w:tr>")
    whole, count = not segment.has_tall_rows, len(segment.body)
    unsplit = "<w:cantSplit/>" if whole else ""
    kept = range(count) if count <= _MOST_KEPT_TOGETHER else segment.kept_with_next
    for place, line in enumerate(segment.body):
        with_next = notes_follow if place == count - 1 else place in kept
        rows.append(f"<w:tr><w:trPr>{unsplit}</w:trPr>{_cells(line, widths, whole and with_next)}</w:tr>")
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f"<w:tblBorders><w:top {_HEAVY}/><w:bottom {_HEAVY}/></w:tblBorders>"
        '<w:tblLayout w:type="fixed"/>'
        '<w:tblCellMar><w:left w:w="0" w:type="dxa"/><w:right w:w="0" w:type="dxa"/></w:tblCellMar>'
        f"</w:tblPr><w:tblGrid>{columns}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def equation_lines(response: str, hat: bool, terms: Iterable[Summand], room: float) -> Iterator[str]:
    """One formula for each line of `room` ems, since not every program can break a long one."""
    y_hat = '<m:acc><m:accPr><m:chr m:val="\u0302"/></m:accPr><m:e><m:r><m:t>y</m:t></m:r></m:e></m:acc>'
    # In one run with an Arabic or Hebrew name, LibreOffice prints the brackets over it.
    left = ("(", response, ") = ") if hat else (response, " = ")
    line, used = (y_hat if hat else "") + "".join(map(_upright, left)), printed_width(response) + 3
    for place, term in enumerate(terms):
        sign = f" {term.sign} " if place else term.sign
        name = f" × {term.name}" if term.name else ""
        width = printed_width(sign + name) + printed_width(term.size) + 0.5
        if place and used + width > room:
            yield f"<m:oMath>{line}</m:oMath>"
            line, used = "", 0
        size, *power = (span.text for span in spans(term.size))
        if power:
            raised = f"<m:e>{_upright(sign + size)}</m:e><m:sup>{_upright(power[0])}</m:sup>"
            line += f"<m:sSup>{raised}</m:sSup>{_upright(name)}"
        else:
            line += _upright(sign + size + name)
        used += width
    yield f"<m:oMath>{line}</m:oMath>"


def _upright(text: str) -> str:
    run = f'<m:r><m:rPr><m:nor/></m:rPr><m:t xml:space="preserve">{escape(text)}</m:t></m:r>'
    return run if text else ""


def _cells(
    cells: list[PlacedCell], widths: list[int], with_next: bool, header: bool = False, last: bool = False
) -> str:
    pieces, place = [], 0
    keep = "<w:keepNext/>" if with_next else ""
    for cell in cells:
        properties = f'<w:tcW w:w="{sum(widths[place : place + cell.span])}" w:type="dxa"/>'
        if cell.span > 1:
            properties += f'<w:gridSpan w:val="{cell.span}"/>'
        if header and (last or str(cell.text)):
            properties += f"<w:tcBorders><w:bottom {_LIGHT}/></w:tcBorders>"
        if header:
            properties += '<w:vAlign w:val="bottom"/>'
        indents = f'w:left="{round(cell.before * _TWIPS_AN_EM)}" w:right="{round(cell.after * _TWIPS_AN_EM)}"'
        pieces.append(
            f'<w:tc><w:tcPr>{properties}</w:tcPr><w:p><w:pPr><w:pStyle w:val="TableText"/>'
            f'{keep}<w:ind {indents}/><w:jc w:val="{cell.side}"/></w:pPr>'
            f"{runs(cell.text, cell.bold)}</w:p></w:tc>"
        )
        place += cell.span
    return "".join(pieces)
