import datetime
import re
import struct
import zipfile

import openpyxl
import pytest
import xlwt

from regdesk.data.dataset import Kind
from regdesk.data.readers import read
from regdesk.data.source import ReadOptions
from regdesk.errors import InputError
from tests.data.readers.saved import save_workbook, table, told

ROWS = [["a", "b"], [1, 2.5], [3, 4], [5, 7]]
AB = {"a": [1, 3, 5], "b": [2.5, 4, 7]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.xlsx"


def save_ods(path, rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table")
    )
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        package.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_row(*cells, attributes=""):
    return f"<table:table-row{attributes}>{''.join(cells)}</table:table-row>"


def ods_cell(number, attributes=""):
    return f'<table:table-cell office:value-type="float" office:value="{number}"{attributes}/>'


def test_a_table_may_start_anywhere(path):
    data = read(save_workbook(path, {"S": [[], [], [], *([None, None, *row] for row in ROWS)]}))
    assert (table(data), told(data)) == (AB, ["header on row 4"])
    assert table(read(path, data.source.options)) == AB


def test_cells_of_every_type(path):
    day = datetime.date(2024, 1, 31)
    rows = [
        ["n", "when", "ok", "typo"],
        [" 1.5", day, True, 1],
        ["２", day, False, day],
        [3, None, True, 2],
        [0],
    ]
    data = read(
        save_workbook(
            path, {"S": rows}, lambda book: book.worksheets()[0].write("A5", "=1/0", None, "#DIV/0!")
        )
    )
    assert table(data) == {
        "n": [1.5, 2, 3, None],
        "when": ["2024-01-31", "2024-01-31", None, None],
        "ok": ["TRUE", "FALSE", "TRUE", None],
        "typo": [1, "2024-01-31", 2, None],
    }
    assert [column.kind for column in data.columns] == [Kind.NUMERIC, Kind.DATE, Kind.FACTOR, Kind.NUMERIC]


def test_empty_hidden_and_cover_sheets_are_passed_over(path):
    def hide_first(book):
        book.worksheets()[3].activate()
        book.worksheets()[0].hide()

    sheets = {
        "Old": [["a", "b"], *[[9, 9]] * 20],
        "Empty": [],
        "Notes": [["Read me"], ["Version", 2]],
        "Data": ROWS,
    }
    data = read(save_workbook(path, sheets, hide_first))
    assert (table(data), told(data)) == (AB, ["sheet “Data” read, and not Notes"])
    assert told(read(path, ReadOptions(sheet="Old"))) == ["hidden sheet “Old”"]


def test_of_several_data_sheets_the_first_is_read_and_the_rest_are_named(path):
    save_workbook(path, {"One": ROWS, "Two": [*ROWS, [9, 1]]})
    assert told(read(path)) == ["sheet “One” read, and not Two"]
    assert read(path, ReadOptions(sheet="two")).rows == 4
    with pytest.raises(InputError, match="Its sheets are: One, Two"):
        read(path, ReadOptions(sheet="Three"))


def test_a_cell_merged_down_belongs_to_each_of_its_rows(path):
    def merge(book):
        book.worksheets()[0].merge_range("A2:A3", "drug")

    rows = [["arm", "y"], [None, 1], [None, 2], ["placebo", 3], [None, 4]]
    assert table(read(save_workbook(path, {"S": rows}, merge)))["arm"] == ["drug", "drug", "placebo", None]


def test_formulas_that_were_never_computed_are_told(path):
    book = openpyxl.Workbook()
    for row in [["a", "b"], [1, "=A2*2"], [2, "=A3*2"]]:
        book.active.append(row)
    book.save(path)
    assert "no saved result" in told(read(path))[0]


def test_the_content_decides_the_format(tmp_path):
    assert table(read(save_workbook(tmp_path / "data.csv", {"S": ROWS}))) == AB


def test_a_workbook_cut_short_or_without_cells_is_refused(path):
    path.write_bytes(save_workbook(path, {"S": ROWS}).read_bytes()[:2_000])
    with pytest.raises(InputError, match="damaged"):
        read(path)
    with pytest.raises(InputError, match="every sheet is empty"):
        read(save_workbook(path, {"S": []}))


def test_one_far_off_cell_is_refused_with_its_place(path):
    save_workbook(path, {"S": ROWS}, lambda book: book.worksheets()[0].write("XFD1048576", 1))
    with pytest.raises(InputError, match="row 1048576 or column XFD"):
        read(path)


def test_a_far_off_cell_that_is_only_formatted_does_no_harm(path):
    def paint(book):
        book.worksheets()[0].write_blank("XFD1048576", None, book.add_format({"bold": True}))

    assert table(read(save_workbook(path, {"S": ROWS}, paint))) == AB


def test_a_workbook_that_inflates_hugely_is_refused(path):
    save_workbook(path, {"S": ROWS})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as package, package.open("xl/x.xml", "w") as part:
        for _megabyte in range(110):
            part.write(b" " * 10**6)
    with pytest.raises(InputError, match="unpack to 110 MB"):
        read(path)


def test_opendocument_repeats_and_merges_cells(tmp_path):
    rows = [
        ods_row(
            ods_cell(1, ' table:number-rows-spanned="2"'), ods_cell(2, ' table:number-columns-repeated="2"')
        ),
        ods_row("<table:covered-table-cell/>", ods_cell(3), ods_cell(4)),
        ods_row(
            '<table:table-cell table:number-columns-repeated="1024"/>',
            attributes=' table:number-rows-repeated="1048000"',
        ),
    ]
    assert table(read(save_ods(tmp_path / "a.ods", "".join(rows)))) == {
        "V1": [1, 1],
        "V2": [2, 3],
        "V3": [2, 4],
    }


def test_opendocument_that_repeats_a_value_without_end_is_refused(tmp_path):
    row = ods_row(
        ods_cell(1, ' table:number-columns-repeated="90"'), attributes=' table:number-rows-repeated="1000000"'
    )
    with pytest.raises(InputError, match="too large"):
        read(save_ods(tmp_path / "a.ods", row))


def save_xlsb(path, rows, hidden=(), first_column=0):
    """The few records of [MS-XLSB] that a sheet of texts and numbers needs."""

    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = record(129) + record(148, bytes(16)) + record(145)
    for number, row in rows.items():
        sheet += record(0, struct.pack("<IIHBBBI", number, 0, 300, 0, 0x10 * (number in hidden), 0, 0))
        for column, value in enumerate(row, first_column * (number > 0)):
            place = struct.pack("<II", column, 0)
            is_text = isinstance(value, str)
            sheet += (
                record(6, place + wide(value)) if is_text else record(5, place + struct.pack("<d", value))
            )
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    book = record(131) + record(143) + record(156, bytes(8) + wide("rId1") + wide("数据")) + record(144)
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("_rels/.rels", link.format(types + "officeDocument", "xl/workbook.bin"))
        package.writestr("xl/_rels/workbook.bin.rels", link.format(types + "worksheet", "worksheets/s.bin"))
        package.writestr("xl/workbook.bin", book + record(157, bytes(26)) + record(132))
        package.writestr("xl/worksheets/s.bin", sheet + record(146) + record(130))
    return path


def test_a_binary_workbook_is_read_and_measured(path):
    assert table(read(save_xlsb(path, dict(enumerate(ROWS))))) == AB
    with pytest.raises(InputError, match="row 1048576 or column XFD"):
        read(save_xlsb(path, {0: [1], 1_048_575: [1]}, first_column=16_383))


def hiding_in_xlsx(path):
    def hide(book):
        for row in (3, 9):
            book.worksheets()[0].set_row(row, options={"hidden": True})

    save_workbook(path, {"S": [[], *ROWS]}, hide)


def hiding_in_xlsb(path):
    save_xlsb(path, dict(enumerate(ROWS, 1)), hidden=[3])


def hiding_in_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for number, row in enumerate(ROWS, 1):
        sheet.row(number).hidden = number == 3
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    book.save(path)


def hiding_in_ods(path):
    cases = [
        ods_row(*map(ods_cell, row), attributes=' table:visibility="filter"' * (row[0] == 3))
        for row in ROWS[1:]
    ]
    save_ods(
        path, ods_row("<table:table-cell/>", attributes=' table:number-rows-repeated="2"') + "".join(cases)
    )


def hiding_in_xml(path):
    tags = ["<Row>"] * 3 + ['<Row ss:Hidden="1">', "<Row>"]
    rows = [
        tag + "".join(f"<Cell>{cell}" for cell in row) for tag, row in zip(tags, [[], *ROWS], strict=True)
    ]
    path.write_text(f'<?xml version="1.0"?><Table>{"".join(rows)}</Table>')


@pytest.mark.parametrize(
    "save", [hiding_in_xlsx, hiding_in_xlsb, hiding_in_xls, hiding_in_ods, hiding_in_xml]
)
def test_hidden_rows_are_named_or_left_out(path, save):
    save(path)
    data = read(path)
    assert list(table(data).values()) == list(AB.values())
    assert "hidden or filtered row 4 is included" in told(data)
    data = read(path, ReadOptions(skip_hidden=True))
    assert list(table(data).values()) == [[1, 5], [2.5, 7]]
    assert "1 hidden or filtered row left out" in told(data) and data.source.options.skip_hidden


def test_leaving_out_every_row_is_refused(path):
    with pytest.raises(InputError, match="Every row of the table is hidden"):
        read(save_xlsb(path, dict(enumerate(ROWS)), hidden=[1, 2, 3]), ReadOptions(skip_hidden=True))


@pytest.mark.parametrize(
    ("rename", "rewrite"),
    [
        (lambda name: name.removeprefix("xl/"), lambda xml: xml.replace(b"xl/", b"")),
        (lambda name: name.replace("xl/", "book/"), lambda xml: xml.replace(b"xl/", b"book/")),
        (lambda name: name.replace("/", "\\"), bytes),
        (str, lambda xml: xml.replace(b'Target="worksheets', b'Target="/xl/worksheets')),
        (str, lambda xml: b"\n" + xml),
        (lambda name: "/" + name, bytes),
        (lambda name: name.replace("sheet1.xml", "s"), lambda xml: xml.replace(b"sheet1.xml", b"s")),
        (str, lambda xml: re.sub(rb' r="\w+"', b"", xml).replace(b'hidden="1"', b'hidden="true"')),
        (str, lambda xml: xml.replace(b"</sheetData>", b'<row><c r="Z999999"><v></v></c></row></sheetData>')),
    ],
)
def test_workbooks_packed_by_other_programs(path, rename, rewrite):
    hiding_in_xlsx(path)
    with zipfile.ZipFile(path) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    with zipfile.ZipFile(path, "w") as package:
        for name, xml in parts.items():
            package.writestr(rename(name), rewrite(xml))
    assert table(read(path, ReadOptions(skip_hidden=True))) == {"a": [1, 5], "b": [2.5, 7]}


@pytest.mark.parametrize("part", ["xl/workbook.xml", "xl/worksheets/sheet1.xml"])
def test_the_two_times_that_an_archive_gives_a_part_may_differ(path, part):
    raw = bytearray(save_workbook(path, {"S": ROWS}).read_bytes())
    with zipfile.ZipFile(path) as package:
        raw[package.getinfo(part).header_offset + 10] ^= 1
    path.write_bytes(raw)
    assert table(read(path)) == AB


def test_another_kind_of_archive_is_refused(path):
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("word/document.xml", "<document/>")
    with pytest.raises(InputError, match="not a workbook"):
        read(path)
