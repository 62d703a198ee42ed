import numpy as np
import pytest

from regdesk.data.readers import read, read_text, split_cells
from regdesk.data.source import ReadOptions
from regdesk.errors import InputError
from regdesk.i18n import language
from tests.data.readers.saved import table, told

AB = {"a": [1, 3], "b": [2.5, 4]}
MANY = "".join(f"{row},{row}.5\n" for row in range(600))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", "年龄,体重"),
        ("utf-8-sig", "年龄,体重"),
        ("utf-16", "年龄,体重"),
        ("gbk", "母亲年龄,出生体重"),
        ("cp1252", "dose (µg),temp (°C)"),
        ("cp1252", "Débit d’air,Température (°C)"),
    ],
)
def test_encodings(opened, encoding, names):
    assert list(table(opened(f"{names}\n1,2\n3,4\n", encoding))) == names.split(",")


def test_big5_is_read_where_the_system_uses_it(opened, monkeypatch):
    monkeypatch.setenv("LC_ALL", "zh_TW.UTF-8")
    assert list(table(opened("母親年齡,出生體重\n1,2\n3,4\n", "big5"))) == ["母親年齡", "出生體重"]


def test_a_chosen_encoding_is_used_or_refused(opened):
    assert list(table(opened("Вес\n1\n", "cp1251", encoding="cp1251"))) == ["Вес"]
    with pytest.raises(InputError, match="not UTF-8 text"):
        opened("年龄\n1\n", "gbk", encoding="utf-8")
    with pytest.raises(InputError, match="no text encoding called klingon"):
        opened("a\n1\n", encoding="klingon")


@pytest.mark.parametrize(
    "text",
    [
        "a,b\r\n1,2.5\r\n3,4",
        "a,b\r1,2.5\r3,4\r",
        "a;b\n1;2,5\n3;4\n",
        "a\tb\n1\t2,5\n3\t4,0\n",
        "a|b\n1|2.5\n3|4\n",
        "| a | b |\n|---|--:|\n| 1 | 2.5 |\n| 3 | 4 |\n",
        "a，b\n1，2.5\n3，4\n",
        "sep=:\na:b\n1:2.5\n3:4\n",
        'a, "b"\n1, "2.5"\n3, 4\n',
        "a,b\n1\t,2.5\n3\t,4\n",
        "a,b\n1,2.5,\n3,4,\n",
        "a b\n1 2.5\n3 4\n",
        "a b\n1 2,5\n3 4,0\n",
        "A title line\n\n   a     b\n   1   2.5\n   3     4\n",
        "One\nTwo\nThree\nFour\nFive\nSix\nSeven\na,b\n1,2.5\n3,4\n",
    ],
)
def test_separators_and_line_ends(opened, text):
    assert table(opened(text)) == AB


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Body weight\n52.5\n61\n", [52.5, 61]),
        ("weight\n52,5\n61,2\n", [52.5, 61.2]),
        ("weight\n1 052,5\n1 061,2\n", [1052.5, 1061.2]),
        ("name\nAnn Lee\nBo Wu\n", ["Ann Lee", "Bo Wu"]),
        ("day\nDay 1\nDay 2\n", ["Day 1", "Day 2"]),
    ],
)
def test_a_single_column_is_not_split(opened, text, values):
    assert list(table(opened(text)).values()) == [values]


def test_semicolons_win_when_every_cell_has_a_comma(opened):
    data = opened("Weight, g;Length, mm\n1 234,5;2 345,5\n3 456,5;4 567,5\n")
    assert table(data) == {"Weight, g": [1234.5, 3456.5], "Length, mm": [2345.5, 4567.5]}


def test_commas_win_when_a_text_has_semicolons(opened):
    assert table(opened("a,b,drugs\n1,2.5,x;y\n3,4,y;z\n5,6,x;z\n"))["drugs"] == ["x;y", "y;z", "x;z"]


def test_quoted_cells_may_hold_separators_quotes_and_lines(opened):
    data = opened('"Weight\n(kg)",note\n1,"a, ""b""\nc"\n2,5" tall\n')
    assert table(data) == {"Weight (kg)": [1, 2], "note": ['a, "b" c', '5" tall']}


def test_aligned_columns_may_have_blank_cells_and_spaces_in_names(opened):
    data = opened(
        "Air flow   Temp   Loss\n      80     27     42\n      75            37\n      62     24     28\n"
    )
    assert table(data) == {"Air flow": [80, 75, 62], "Temp": [27, None, 24], "Loss": [42, 37, 28]}


def test_aligned_cells_may_hold_spaces(opened):
    data = opened("city       n   y\nNew York   1   2\nLeeds      3   4\nYork       5   6\n")
    assert table(data)["city"] == ["New York", "Leeds", "York"]


def test_a_short_row_between_single_spaces_is_refused(opened):
    with pytest.raises(InputError, match="Row 3 has 2 values"):
        opened("a b c\n1 2 3\n4 5\n6 7 8\n")


@pytest.mark.parametrize("separator", " \t,")
def test_row_names_written_by_r_do_not_shift_the_header(opened, separator):
    data = opened('"a" "b"\n"1" 1 2.5\n"2" 3 4\n'.replace(" ", separator))
    assert table(data) == {"V1": [1, 2], **AB}


@pytest.mark.parametrize("rows", ["1,2\n", MANY], ids=["short", "long"])
@pytest.mark.parametrize(("fault", "cause"), [("5,1,234", "more cells"), ('5,"6', "quotation mark")])
def test_a_row_that_would_shift_or_swallow_values_is_refused(opened, rows, fault, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        opened(f"a,b\n{rows}{fault}\n7,8\n9,10\n")
    assert f"ow {rows.count(chr(10)) + 2} " in str(refusal.value)


def test_a_short_row_is_filled_out_and_told(opened):
    data = opened("a,b,c\n1,2,3\n4,5\n6,7,8\n")
    assert table(data)["c"] == [3, None, 8]
    assert "too few cells, first row 3" in told(data)[0]


def test_two_stray_quotes_do_not_hide_the_rows_between_them(opened):
    with pytest.raises(InputError, match="quotation mark"):
        opened('a,b,c\n1,"x,2\n3,y,4\n5,"z,6\n7,x,8\n')


def test_unquoted_decimal_commas_between_commas_are_refused(opened):
    with pytest.raises(InputError, match="more cells"):
        opened("id,x\n1,2,5\n2,3,5\n3,4,5\n")


@pytest.mark.parametrize(
    ("late", "cell"), [("<0.5", "<0.5"), ("NA", None), ("inf", "inf"), ("１２", 12), ("7\0", 7), ("", None)]
)
def test_a_late_odd_cell_is_read_as_an_early_one_is(opened, late, cell):
    data = opened(f"a,b\n{MANY}600,{late}\n601,1\n\nNote: one, two, three, four, five\n")
    assert table(data)["b"] == [row + 0.5 for row in range(600)] + [cell, 1]


def test_late_cells_of_a_text_column_keep_their_spelling(opened):
    data = opened("code,y\n" + "A,1\nB,2\n" * 125 + "007,3\n" * 9)
    assert data["code"].factor.levels == ("007", "A", "B")


def test_late_thousands_points_follow_the_decimal_commas(opened):
    data = opened("a;b\n" + MANY.replace(",", ";").replace(".", ",") + "1.234;1.234,5\n")
    assert [values[-1] for values in table(data).values()] == [1234, 1234.5]


@pytest.mark.parametrize(("separator", "mark"), [",.", ";,"])
def test_many_numbers_are_read_to_the_last_bit(opened, separator, mark):
    random = np.random.default_rng(1)
    numbers = random.normal(size=5_000) * 10.0 ** random.integers(-300, 300, 5_000)
    rows = [f"1{separator}{number!r}".replace(".", mark) for number in numbers.tolist()]
    assert np.array_equal(opened("\n".join([f"a{separator}b", *rows]))["b"].numbers, numbers)


def test_the_inferred_options_read_the_file_the_same_way_again(opened, tmp_path):
    data = opened("Größe\n\na;b\n1;2,5\n3;4\n", "cp1252")
    assert data.source.options == ReadOptions(None, 3, "cp1252", ";", ",")
    assert table(read(tmp_path / "data.csv", data.source.options)) == AB
    assert told(data)[0] == "text read as Windows-1252"


@pytest.mark.parametrize(
    "text",
    [
        "<html><table><tr><td>Menu</table><table><tr><th colspan=2>Title<tr><th>a<th>b"
        "<tr><td>1&nbsp;<td><b>2.5</b><tr><td>3<td>4</table>",
        '<?xml version="1.0"?><Workbook><Table><Row><Cell ss:Index="2"><Data>a</Data></Cell>'
        "<Cell><Data>b</Data></Cell></Row><Row><Cell/><Cell><Data>1</Data><Comment><Data>7</Data></Comment></Cell>"
        '<Cell><Data>2.5</Data></Cell></Row><Row><Cell ss:Index="2"><Data>3</Data></Cell>'
        "<Cell><Data>4</Data></Cell></Row></Table></Workbook>",
        "a\tb\n1\t2.5\n3\t4\n",
    ],
)
def test_exports_that_only_call_themselves_xls(opened, text):
    assert table(opened(text, name="export.xls")) == AB


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"\n \n,,\n", "empty"), (bytes(range(256)) * 9, "not a kind of file")],
)
def test_a_file_without_a_table_is_refused_by_name(opened, content, cause):
    with pytest.raises(InputError, match=f"data.csv.*{cause}"):
        opened(content)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="folder"):
        read(tmp_path)


def test_pasted_cells_are_read_as_a_table():
    assert table(read_text("a\tb\r\n1\t2.5\r\n3\t4\r\n")) == AB
    assert table(read_text("1\n2\n")) == {"V1": [1, 2]}


def test_pasted_cells_are_split_with_nothing_left_out():
    assert split_cells('a\t"b\nc"\r\n\r\n1,5\r\n') == [["a", "b\nc"], ["", ""], ["1,5", ""]]
    assert split_cells('"open\t2') == [['"open', "2"]]


@pytest.mark.parametrize(
    ("interface", "system", "encoding", "words"),
    [
        ("zh_CN", "en_US.UTF-8", "gbk", "男女"),
        ("zh_CN", "C", "gbk", "是否"),
        ("en", "zh_CN.UTF-8", "gbk", "男女"),
        ("zh_CN", "zh_TW.UTF-8", "big5", "男女"),
        ("zh_CN", "zh_CN.UTF-8", "utf-8", "男女"),
    ],
)
def test_a_chinese_user_s_own_code_page_needs_few_characters(
    opened, monkeypatch, interface, system, encoding, words
):
    monkeypatch.setenv("LC_ALL", system)
    with language(interface):
        data = opened("sbp,sex\n121.5,{}\n127.7,{}\n".format(*words), encoding)
    assert table(data)["sex"] == list(words)


@pytest.mark.parametrize("rows", [3, 300])
@pytest.mark.parametrize("text", ["id,Weight, kg,age\n1,42.1,21\n", "id,,kg,age\n1,4,2\n", "a;b;c;\n1;2;\n"])
def test_a_header_longer_than_every_row_is_refused(opened, text, rows):
    header, case = text.splitlines(keepends=True)
    with pytest.raises(InputError, match="The header has 4 cells but the rows have only 3"):
        opened(header + case * rows)


def test_a_last_column_may_be_empty_or_the_header_end_in_a_separator(opened):
    assert table(opened("a,b,note\n1,2.5,\n3,4,\n")) == AB | {"note": [None, None]}
    assert table(opened("a,b,\n1,2.5\n3,4\n")) == AB


@pytest.mark.parametrize("rows", [2, 400])
@pytest.mark.parametrize("header", ['"y,""arm"""', "y,arm"])
def test_lines_quoted_whole_are_split(opened, header, rows):
    assert table(opened(header + '\n"1.5,""a, b"""' * rows)) == {"y": [1.5] * rows, "arm": ["a, b"] * rows}


def test_one_column_of_quoted_cells_is_not_split(opened):
    assert table(opened('"Last, first"\n"Lee, Ann"\n"Wu, Bo"\n')) == {"Last, first": ["Lee, Ann", "Wu, Bo"]}


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize(
    ("early", "late"), [(["10", "11"], ["01", "02"]), (["1.0", "2.50"], ["1.0", "A", "B", "C"])]
)
def test_a_column_that_looks_numeric_at_first_keeps_its_spelling(opened, early, late, quote):
    texts = early * 150 + late * 200
    assert table(opened("y,unit\n" + "".join(f"1,{quote}{text}{quote}\n" for text in texts)))["unit"] == texts


def test_a_first_decimal_far_down_follows_the_other_cells_of_its_column(opened):
    assert table(opened("a\tb\n" + "1\t5\n" * 300 + "1\t1.234\n1\t2,5\n"))["b"][-2:] == [1234, 2.5]


def test_row_names_written_by_r_may_come_in_any_order(opened):
    assert table(opened('"a" "b"\n"7" 1 2.5\n"2" 3 4\n')) == {"V1": [7, 2], **AB}


def test_one_late_word_decides_the_encoding_of_a_long_file(opened):
    text = "a,b\n" + "low,1.5\n" * 20_000 + "对照组,2\n"
    assert table(opened(text))["a"][-1] == "对照组"


@pytest.fixture
def in_small_pieces(monkeypatch):
    monkeypatch.setattr("regdesk.data.readers.formats.delimited._PIECE", 37)
    monkeypatch.setattr("regdesk.data.readers.formats.bulk._READS_AT_ONCE", 2)


def test_a_quoted_cell_may_span_the_pieces_that_are_parsed_apart(opened, in_small_pieces):
    notes = [[f"seen {row} times", "by\nthe\nnurse\ntoday", '5" tall'][row % 7 % 3] for row in range(900)]
    lines = (f'{row},"{note}"' if "\n" in note else f"{row},{note}" for row, note in enumerate(notes))
    found = table(opened("dose,note\n" + "\n".join(lines)))
    assert found == {"dose": list(range(900)), "note": [" ".join(note.split()) for note in notes]}


@pytest.mark.parametrize(("fault", "cause"), [("5,1,234", "more cells"), ('5,"6', "quotation mark")])
def test_a_fault_in_a_later_piece_is_placed(opened, in_small_pieces, fault, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        opened(f"a,b\n{MANY}{fault}\n{MANY}")
    assert "ow 602 " in str(refusal.value)
