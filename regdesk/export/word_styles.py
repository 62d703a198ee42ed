"""An empty Word file with the report's paper and named styles, which a thesis's own styles can replace."""

from datetime import UTC, datetime

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Pt

from regdesk.document.blocks import Tone
from regdesk.document.text import plain
from regdesk.export.rendering import MARGIN, TABLE_TYPE, RenderedDocument
from regdesk.export.word_xml import elements, field, runs

_SERIF, _SANS = ("Times New Roman", "SimSun"), ("Arial", "SimHei")
_TONES = {Tone.GOOD: "009E73", Tone.NOTE: "0072B2", Tone.WARNING: "D55E00"}
# Name: type size, and space before and after, in points.
_STYLES = {
    "Normal": (10.5, 0, 6),
    "Title": (17, 0, 6),
    "Subtitle": (10.5, 0, 3),
    "Heading 1": (13, 18, 6),
    "Heading 2": (10.5, 12, 4),
    "Caption": (9.5, 10, 3),
    "Footer": (9, 0, 0),
    "Table Text": (TABLE_TYPE, 1.5, 1.5),
    "Note": (8.5, 3, 0),
    "Picture": (10.5, 10, 0),
    "Equation": (10.5, 3, 3),
    "Working": (10.5, 0, 5),
}
_TABLE_LEADING = 1.25
_HEADINGS = ("Title", "Heading 1", "Heading 2")


def callout_style(tone: Tone) -> str:
    return f"Finding {tone.name.title()}"


def blank_file(rendered: RenderedDocument) -> WordFile:
    file = docx.Document()
    for name, sizes in (_STYLES | {callout_style(tone): (10, 0, 3) for tone in Tone}).items():
        _define(file, name, *sizes)
    for name in ("Title", "Subtitle", "Footer", "Picture", "Equation"):
        file.styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    for name in ("Heading 1", "Heading 2", "Picture"):
        file.styles[name].paragraph_format.keep_with_next = True
    file.styles["Working"].paragraph_format.left_indent = Pt(21)
    for tone, colour in _TONES.items():
        style = file.styles[callout_style(tone)]
        style.paragraph_format.left_indent = Pt(9)
        bar = f'<w:pBdr><w:left w:val="single" w:sz="16" w:space="7" w:color="{colour}"/></w:pBdr>'
        style.element.pPr.insert(0, *elements(bar))
    _set_page(file, rendered)
    _describe(file, rendered)
    return file


def _define(file: WordFile, name: str, size: float, before: float, after: float) -> None:
    if name not in file.styles:
        file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
    style = file.styles[name]
    # The template's colours, borders and theme fonts go.
    style.element.remove_all("w:pPr", "w:rPr")
    latin, chinese = _SANS if name in _HEADINGS else _SERIF
    fonts = f'<w:rFonts w:ascii="{latin}" w:hAnsi="{latin}" w:eastAsia="{chinese}" w:cs="{latin}"/>'
    style.element.get_or_add_rPr().extend(elements(fonts + '<w:lang w:val="en-US" w:eastAsia="zh-CN"/>'))
    style.font.size, style.font.bold = Pt(size), name in _HEADINGS or None
    style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
    style.paragraph_format.line_spacing = 1.15 if name == "Normal" else 1.0
    if name == "Table Text":
        # Chinese fonts are taller, and would set a cell of digits above the words beside it.
        style.paragraph_format.line_spacing = Pt(size * _TABLE_LEADING)
    if name.startswith("Heading"):
        style.element.pPr.extend(elements(f'<w:outlineLvl w:val="{int(name[-1]) - 1}"/>'))


def _set_page(file: WordFile, rendered: RenderedDocument) -> None:
    page = file.sections[0]
    page.page_width, page.page_height = map(Pt, rendered.paper)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Pt(MARGIN)
    page.footer.paragraphs[0]._p.extend(elements(field("PAGE", "1") + runs(" / ") + field("NUMPAGES", "1")))
    # Otherwise Word opens the file in Compatibility Mode.
    for setting in file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")


def _describe(file: WordFile, rendered: RenderedDocument) -> None:
    about = file.core_properties
    about.title, about.author = plain(rendered.document.title)[:255], plain(rendered.document.author)[:255]
    about.comments = ""
    about.created = about.modified = datetime.now(UTC)
