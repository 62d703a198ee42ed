"""The same Document goes through every writer, and the same cells are read back."""

import errno
import os
import re
import subprocess
import sys
from dataclasses import replace
from zipfile import ZipFile

import docx
import lxml.html
import numpy as np
import openpyxl
import pypdf
import pytest
import typst

from regdesk import export, i18n
from regdesk.document.blocks import Document, Paragraph, Section
from regdesk.document.table import Format, Table, TableColumn
from regdesk.errors import InputError
from regdesk.export import excel, text, typesetter
from regdesk.export.formats import SUFFIXES
from regdesk.export.rendering import draw_now
from regdesk.export.writers import finish
from tests import specimens

COEFFICIENTS = [
    ["Term", "B", "P", "Lower", "Upper", "Kept"],
    ["age<65", "2837.264", "<0.001", "1.500", "2.500", "25.0%"],
    ["R&D", "−355.708", "0.031", "−2.250", "−1.250", "100.0%"],
    ["=1+1", "0.000123", "0.500", "3.000", "4.000", "0.0%"],
    ["#x_1 $", "4.000×10−9", "", "4.000", "5.000", "50.0%"],
    ["年龄", "−12.500", "—", "5.000", "6.000", "12.5%"],
    ["<b>x</b>", "1.500×1013", "0.040", "6.000", "17.000", "75.0%"],
]


@pytest.fixture(scope="module")
def reports(qapp, tmp_path_factory):
    paths = {suffix: tmp_path_factory.mktemp("report") / f"报告{suffix}" for suffix in SUFFIXES}
    for path in paths.values():
        export.write(specimens.document(), path)
    return paths


def holding(*blocks, **options):
    return Document("Title", (Section("key", "Section", blocks),), **options)


def pdf_text(path):
    return "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages)


def word_rows(path):
    return [[cell.text for cell in row.cells] for table in docx.Document(path).tables for row in table.rows]


def web_rows(path):
    return [
        [cell.text_content() for cell in row] for row in lxml.html.fromstring(path.read_bytes()).iter("tr")
    ]


def as_excel_shows(cell):
    value, code = cell.value, cell.number_format
    if not isinstance(value, int | float):
        return value or ""
    if (bound := re.match(r'\[<([\d.]+)\]"(.*)";', code)) and value < float(bound[1]):
        return bound[2]
    places = len(re.search(r"0\.?(0*)", code)[1])
    if "E" in code:
        mantissa, power = f"{value:.{places}e}".split("e")
        return f"{mantissa}×10{int(power)}".replace("-", "−")
    return f"{value:z.{places}{'%' if '%' in code else 'f'}}".replace("-", "−")


def excel_rows(path):
    return [[as_excel_shows(cell) for cell in row] for sheet in openpyxl.load_workbook(path) for row in sheet]


def lines_of(path):
    """Each line or row, without spaces, which a PDF does not keep."""
    if path.suffix == ".pdf":
        return ["".join(line.split()) for line in pdf_text(path).splitlines()]
    rows = {".docx": word_rows, ".html": web_rows, ".xlsx": excel_rows}[path.suffix](path)
    return ["".join("".join(row).split()) for row in rows]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_writer_gives_back_the_same_cells(reports, suffix):
    assert "".join("".join(row) for row in COEFFICIENTS).replace(" ", "") in "".join(
        lines_of(reports[suffix])
    )


def test_the_terminal_shows_the_same_cells():
    shown = text.render(holding(specimens.coefficients())).translate(str.maketrans("⁻⁹¹³", "−913", " *"))
    assert all("".join(row).replace(" ", "") in shown.splitlines() for row in COEFFICIENTS)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_wide_table_loses_no_cell(reports, suffix):
    everything = "".join(lines_of(reports[suffix]))
    cells = (f"{each / 1000 - 0.1:z.3f}".replace("-", "−") for each in range(400))
    assert [cell for cell in cells if cell not in everything] == []
    assert specimens.LONG_NAME.replace(" ", "") in everything


@pytest.mark.parametrize("suffix", [".pdf", ".docx", ".html"])
def test_a_long_table_is_cut_and_says_so(reports, suffix):
    path = reports[suffix]
    if suffix == ".docx":
        words = "\n".join(paragraph.text for paragraph in docx.Document(path).paragraphs)
    else:
        words = pdf_text(path) if suffix == ".pdf" else path.read_text(encoding="utf-8")
    assert "The first 80 of 100 rows are shown." in words


def test_the_pdf_has_bookmarks_embedded_fonts_and_vector_figures(reports):
    reader = pypdf.PdfReader(reports[".pdf"])
    assert [each.title.split()[-1] for each in reader.outline if not isinstance(each, list)] == [
        "Summary",
        "r/P?",
    ]
    fonts = [font.get_object() for page in reader.pages for font in page["/Resources"]["/Font"].values()]
    descriptors = [font["/DescendantFonts"][0].get_object()["/FontDescriptor"] for font in fonts]
    assert all("/FontFile2" in each or "/FontFile3" in each for each in descriptors)
    assert not any(page.images for page in reader.pages)
    assert "R&D <smooth>" in pdf_text(reports[".pdf"]).replace("\t", " ")


def test_a_long_table_repeats_its_header_on_each_pdf_page(qapp, tmp_path):
    export.write(holding(replace(specimens.cases(150), printed_rows=None)), tmp_path / "a.pdf")
    pages = pypdf.PdfReader(tmp_path / "a.pdf").pages
    assert len(pages) > 2 and all("Residual" in page.extract_text() for page in pages)


def test_only_a_page_that_carries_a_table_on_says_so(qapp, tmp_path):
    table, prose = replace(specimens.cases(90), printed_rows=None), Paragraph("Words. " * 1500)
    export.write(holding(table, prose), tmp_path / "a.pdf")
    pages = [page.extract_text() for page in pypdf.PdfReader(tmp_path / "a.pdf").pages]
    carried = ["continued" in page for page in pages]
    assert carried == [False, *("Residual" in page for page in pages[1:])]
    assert carried[1] and not carried[-1]


def test_a_short_table_stays_on_one_page(qapp, tmp_path):
    export.write(holding(*(specimens.cases(18) for _table in range(5))), tmp_path / "a.pdf")
    assert "continued" not in pdf_text(tmp_path / "a.pdf")


def grouped_table(groups):
    """Each heading has from one to three levels, in no cycle that could fall in step with the pages."""
    sizes = np.random.default_rng(0).integers(1, 4, groups)
    labels = [label for size in sizes for label in ("Heading", *["level"] * size)]
    levels = frozenset(row for row, label in enumerate(labels) if label == "level")
    return Table("Groups", (TableColumn("Variable", labels),), indented=levels)


def test_no_pdf_page_ends_with_a_heading_row(qapp, tmp_path):
    table = grouped_table(150)
    export.write(holding(table), tmp_path / "a.pdf")
    pages = [page.extract_text() for page in pypdf.PdfReader(tmp_path / "a.pdf").pages]
    rows = [re.findall("Heading|level", page) for page in pages]
    assert len(pages) > 5 and {page[-1] for page in rows} == {"level"}
    assert [label for page in rows for label in page] == table.columns[0].values


def test_word_keeps_a_heading_row_with_the_next_and_may_break_after_a_level(qapp, tmp_path):
    export.write(holding(grouped_table(20)), tmp_path / "a.docx")
    _header, *rows = (row.cells[0].paragraphs[0] for row in docx.Document(tmp_path / "a.docx").tables[0].rows)
    kept = [(row.text, bool(row.paragraph_format.keep_with_next)) for row in rows]
    assert set(kept[2:-3]) == {("Heading", True), ("level", False)}
    assert all(with_next for _label, with_next in (*kept[:2], *kept[-3:-1]))


def test_a_name_with_no_spaces_is_broken_to_fit_its_column(qapp, tmp_path):
    name = "SystolicBloodPressureAtTheSecondVisitSeatedInMillimetresOfHg"
    numbers = (TableColumn(f"c{each}", [1234.5], Format.QUANTITY) for each in range(7))
    export.write(holding(Table("", (TableColumn("Term", [name]), *numbers))), tmp_path / "a.pdf")
    lines = lines_of(tmp_path / "a.pdf")
    assert name in "".join(lines) and not any(name in line for line in lines)


def test_a_row_higher_than_a_page_runs_on_to_the_next(qapp, tmp_path):
    terms = " ".join(f"{specimens.LONG_NAME} #{each};" for each in range(60))
    numbers = (TableColumn(f"c{each}", [1234.5], Format.QUANTITY) for each in range(8))
    export.write(holding(Table("", (TableColumn("Terms", [terms]), *numbers))), tmp_path / "a.pdf")
    pages = [page.extract_text() for page in pypdf.PdfReader(tmp_path / "a.pdf").pages]
    assert "#0;" in pages[0] and "#59;" not in pages[0] and "#59;" in pages[-1]


def test_a_million_rows_and_forty_crowded_plots_stay_under_five_megabytes(qapp, tmp_path):
    export.write(holding(specimens.cases(1_000_000), specimens.small_multiples(40)), tmp_path / "a.pdf")
    assert (tmp_path / "a.pdf").stat().st_size < 5e6


def test_word_gets_three_line_tables_live_numbers_and_a_real_equation(reports):
    file = docx.Document(reports[".docx"])
    table = file.tables[0]._tbl
    assert [each.tag.split("}")[1] for each in table.xpath("w:tblPr/w:tblBorders/*")] == ["top", "bottom"]
    assert len(table.xpath("w:tr/w:trPr/w:tblHeader")) == 2
    formula = "".join(file.element.xpath("//m:oMath//m:t/text()"))
    assert formula == "y(#x_1 $) = 2837.264 − 355.708 × age<65 + 4.000×10−9 × =1+1 + 0.500 × 年龄"
    assert file.element.xpath("//w:fldSimple[contains(@w:instr, 'SEQ Table')]//w:t/text()") == ["1", "2", "3"]
    assert "PAGE" in file.sections[0].footer._element.xml


def test_chinese_captions_join_the_counters_of_a_chinese_thesis(qapp, tmp_path):
    export.write(replace(specimens.document(), language="zh_CN"), tmp_path / "a.docx")
    fields = docx.Document(tmp_path / "a.docx").element.xpath("//w:fldSimple/@w:instr")
    assert {field.split()[1] for field in fields if "SEQ" in field} == {"表", "图"}


def test_two_reports_share_no_bookmark(reports, tmp_path):
    export.write(specimens.document(), tmp_path / "a.docx")
    first, second = (
        set(docx.Document(path).element.xpath("//w:bookmarkStart/@w:name"))
        for path in (reports[".docx"], tmp_path / "a.docx")
    )
    assert len(first) == len(second) > 0
    assert first.isdisjoint(second)


def test_excel_holds_unrounded_numbers_and_no_formula(reports):
    workbook = openpyxl.load_workbook(reports[".xlsx"])
    cells = [cell for sheet in workbook for row in sheet for cell in row]
    assert workbook.sheetnames == ["Summary", "Correlation r P", "Table 3 Cases"]
    assert {2837.2641, 1e-9, "=1+1"} <= {cell.value for cell in cells}
    assert not any(cell.data_type == "f" for cell in cells)


def test_excel_keeps_text_that_looks_like_its_own_xml(qapp, tmp_path):
    export.write(holding(Paragraph("<r>a & b</r>")), tmp_path / "a.xlsx")
    assert "<r>a&b</r>" in lines_of(tmp_path / "a.xlsx")


def test_excel_goes_on_to_another_sheet_when_one_is_full(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(excel, "ROWS_A_SHEET", 2500)
    export.write(holding(specimens.cases(3000)), tmp_path / "a.xlsx")
    _section, *sheets = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [row[0].value for sheet in sheets for row in sheet.iter_rows(min_row=3)] == list(range(1, 3001))


def test_excel_keeps_every_cell_of_many_cases_in_its_place(qapp, tmp_path):
    values = np.random.default_rng(0).normal(size=2600) * 10.0 ** np.resize([-30, 0, 30], 2600)
    values[[0, 499, 500, 1234, 2599]] = np.nan
    mixed = ["=1+1" if row == 700 else None if row == 701 else row for row in range(2600)]
    columns = TableColumn("a", values, Format.QUANTITY), TableColumn("b", mixed, Format.COUNT)
    export.write(holding(Table("", columns, data_rows=np.arange(2600), printed_rows=5)), tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[-1]
    first, second = zip(*sheet.iter_rows(min_row=3, max_col=2, values_only=True), strict=True)
    assert list(first) == ["—" if np.isnan(x) else pytest.approx(x, rel=1e-15, abs=0) for x in values]
    assert list(second) == mixed
    assert sheet["A100"].number_format == sheet["A703"].number_format != "General"


def test_the_web_page_loads_nothing_and_takes_no_text_for_markup(reports):
    page = lxml.html.fromstring(reports[".html"].read_bytes())
    assert all(link.startswith(("#", "data:")) for _element, _attribute, link, _place in page.iterlinks())
    assert page.findtext(".//h1") == "=SUM(1) <i>R&D</i> 年龄"


def test_captions_follow_the_language_of_the_report_not_the_program(qapp, tmp_path, monkeypatch):
    class Chinese:
        def gettext(self, message):
            return message.replace("Table {number}", "表{number}")

    english = i18n._catalogue("en")
    monkeypatch.setattr(i18n, "_catalogue", lambda code: Chinese() if code == "zh_CN" else english)
    export.write(holding(specimens.coefficients(), language="zh_CN", paper="letter"), tmp_path / "a.pdf")
    assert "表1Coefficients" in lines_of(tmp_path / "a.pdf")
    assert pypdf.PdfReader(tmp_path / "a.pdf").pages[0].mediabox.height == 792


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_control_characters_and_an_empty_table_do_no_harm(qapp, tmp_path, suffix):
    tables = (Table("", (TableColumn("Empty", []),)), Table("t\x00", (TableColumn("h\x0b", ["a\x1b\nb"]),)))
    export.write(replace(holding(*tables), title="\x07" + "long " * 80), tmp_path / f"a{suffix}")
    assert "ab" in lines_of(tmp_path / f"a{suffix}")


def test_text_that_no_font_covers_is_refused_for_pdf_but_left_to_word(qapp, tmp_path):
    document = holding(Paragraph("An unassigned character: \U0005fff0"))
    with pytest.raises(InputError, match=r"U\+5FFF0.*install a font"):
        export.write(document, tmp_path / "a.pdf")
    export.write(document, tmp_path / "a.docx")
    assert [each.name for each in tmp_path.iterdir()] == ["a.docx"]


@pytest.mark.parametrize("suffix", [".docx", ".xlsx", ".html"])
def test_a_figure_that_no_font_covers_gives_way_to_the_reason(qapp, tmp_path, suffix):
    sound = specimens.line_with_bands()
    unprintable = replace(sound, title="Dose", plots=(replace(sound.plots[0], title="\U0005fff0"),))
    document = holding(unprintable, sound)
    export.write(document, tmp_path / f"a{suffix}")
    if suffix == ".html":
        words = (tmp_path / "a.html").read_text(encoding="utf-8")
    else:
        with ZipFile(tmp_path / f"a{suffix}") as archive:
            words = "".join(
                archive.read(name).decode() for name in archive.namelist() if name.endswith(".xml")
            )
    assert "Figure left out" in words and "U+5FFF0" in words
    assert len(draw_now(document, suffix).all_pictures) == 1


def test_a_font_that_only_qt_finds_does_not_leave_boxes_in_the_pdf(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(typesetter, "_fonts", lambda: typst.Fonts(include_system_fonts=False))
    export.write(holding(Paragraph("Age")), tmp_path / "latin.pdf")
    with pytest.raises(InputError, match=r"年 \(U\+5E74\)"):
        export.write(holding(Paragraph("Age 年龄")), tmp_path / "chinese.pdf")
    assert [each.name for each in tmp_path.iterdir()] == ["latin.pdf"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_is_named_and_leaves_the_earlier_file_whole(qapp, tmp_path, monkeypatch, suffix):
    def full(*_arguments, **_options):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / f"a{suffix}").write_text("earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="The disk is full"):
        export.write(holding(specimens.coefficients()), path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_cancelling_leaves_no_file(qapp, tmp_path):
    def cancel(_share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        finish(draw_now(holding(specimens.cases(3000)), ".xlsx"), tmp_path / "a.xlsx", cancel)
    assert list(tmp_path.iterdir()) == []


def test_an_unknown_suffix_is_refused_with_the_known_ones(qapp, tmp_path):
    with pytest.raises(InputError, match=r"\.pdf, \.docx, \.xlsx, \.html"):
        export.write(holding(), tmp_path / "a.csv")


def write_without_display(path, **environment):
    script = (
        "import sys, pathlib; from regdesk import export; from tests import specimens;"
        "export.write(specimens.document(), pathlib.Path(sys.argv[1]))"
    )
    kept = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "QT_QPA_PLATFORM")}
    environment |= {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONUTF8": "1"}
    command = [sys.executable, "-c", script, path]
    return subprocess.run(command, env=kept | environment, capture_output=True, encoding="utf-8", timeout=120)


def test_a_report_needs_no_display(tmp_path):
    done = write_without_display(tmp_path / "a.pdf")
    assert (done.returncode, done.stderr) == (0, "")
    assert "年龄" in pdf_text(tmp_path / "a.pdf")


@pytest.mark.skipif(sys.platform != "linux", reason="hides fonts through fontconfig")
def test_with_no_chinese_font_the_message_names_one_to_install(tmp_path):
    latin = subprocess.check_output(["fc-match", "-f", "%{file}", "DejaVu Sans"], text=True)
    (tmp_path / "latin.ttf").symlink_to(latin)
    settings = tmp_path / "fonts.conf"
    settings.write_text(f"<fontconfig><dir>{tmp_path}</dir><cachedir>{tmp_path}</cachedir></fontconfig>")
    done = write_without_display(tmp_path / "a.pdf", FONTCONFIG_FILE=str(settings))
    assert "fonts-wqy-microhei" in done.stderr and not (tmp_path / "a.pdf").exists()
