import pytest

from regdesk.errors import InputError
from tests.data.readers.saved import table, told

HEADER = "name,sex,age,weight\n"
CASES = "Ann,F,31,60.5\nBob,M,45,82\nCy,M,27,71.5\nDee,F,52,58\nEd,M,40,90\n"
CLEAN = {
    "name": ["Ann", "Bob", "Cy", "Dee", "Ed"],
    "sex": ["F", "M", "M", "F", "M"],
    "age": [31, 45, 27, 52, 40],
    "weight": [60.5, 82, 71.5, 58, 90],
}
PAIRS = "1,2.5\n4,3\n2,8\n7,1.5\n5,6\n"
XY = {"x": [1, 4, 2, 7, 5], "y": [2.5, 3, 8, 1.5, 6]}


def test_a_clean_file_needs_no_notes(opened):
    data = opened(HEADER + CASES)
    assert (table(data), told(data)) == (CLEAN, [])


@pytest.mark.parametrize(
    ("above", "note"),
    [
        ("Ward 3\n", "header on row 2"),
        ("Ward 3,,,\n,,,\n", "header on row 3"),
        ("Ward 3, spring\nExported: 2024-03-01\n\n", "header on row 4"),
        ("Exported,2024-03-01\nOperator,Wang\nRecords,5\n\n", "header on row 5"),
        ("Ward:,3,Date:,2024-03-01\n\n", "header on row 3"),
        ("Ward:,3,Date:,2024-03-01\n", "header on row 2"),
        ("# one\n# two, three\n" * 6, "header on row 13"),
        ("Patient,,Measures,\n", "header on rows 1 and 2"),
        ("Patient,Patient,Measures,Measures\n", "header on rows 1 and 2"),
        ("姓名,性别,年龄,体重\n", "header on rows 1 and 2"),
    ],
)
def test_rows_above_the_header_are_left_out(opened, above, note):
    data = opened(above + HEADER + CASES)
    assert (table(data), told(data)) == (CLEAN, [note])


@pytest.mark.parametrize("above", ["Study\n", "Operator,Wang\nRecords,5\n\n", "Records,5\nWard,3\nBed,4\n\n"])
def test_rows_above_a_narrow_table_are_left_out(opened, above):
    assert table(opened(above + "x,y\n" + PAIRS)) == XY


@pytest.mark.parametrize(
    "units",
    [
        ",,years,kg",
        "-,-,(y),[kg]",
        ",,岁,千克",
        ",,-,-",
        ",M/F,yr,kg/m2",
        "单位,,岁,kg",
        ",,,kg",
        ",,y,stone",
    ],
)
def test_a_row_of_units_is_no_case(opened, units):
    data = opened(f"{HEADER}{units}\n{CASES}")
    assert (table(data), told(data)) == (CLEAN, ["units on row 2 left out"])


def test_a_unit_describes_its_column(opened):
    assert opened(f"{HEADER},,years,kg\n{CASES}")["weight"].unit == "kg"


@pytest.mark.parametrize("header", ["name,sex,Measures,\n,,age,weight\n", "Who,,,weight\nname,sex,age,\n"])
def test_the_lower_header_cell_names_a_column_unless_it_is_blank(opened, header):
    assert table(opened(header + CASES)) == CLEAN


def test_names_that_look_like_units_are_still_names(opened):
    assert list(table(opened("Body,,Follow-up,\nname,sex,years,kg\n" + CASES))) == [
        "name",
        "sex",
        "years",
        "kg",
    ]


def test_groups_tell_repeated_names_apart(opened):
    data = opened("Before,,After,\nsbp,dbp,sbp,dbp\n1,2,3,4\n5,6,7,8\n")
    assert list(table(data)) == ["Before sbp", "Before dbp", "After sbp", "After dbp"]


def test_repeated_and_absent_names_are_made_distinct(opened):
    assert list(table(opened(",w,w,w (1)\n1,2,3,4\n"))) == ["V1", "w (2)", "w (3)", "w (1)"]


@pytest.mark.parametrize("above", ["", "Ward 3\n\n"])
def test_without_a_header_the_first_row_is_a_case(opened, above):
    data = opened(above + CASES)
    assert list(table(data).values()) == list(CLEAN.values())
    assert data.source.options.header_row == 0


@pytest.mark.parametrize(
    "header", ["country,2019,2020", "country,2024-01-01,2024-02-01", "id,0,5", "dose,0.5,1"]
)
def test_numbers_can_be_names(opened, header):
    first = "A" if header.startswith("country") else "1"
    data = opened(f"{header}\n{first},31,60\n{first},45,82\n{first},27,71\n")
    assert (list(table(data)), data.rows) == (header.split(","), 3)


@pytest.mark.parametrize("first", ["Al,M,refused,refused", "Al,M,NA,NA", "Al,,,", "Al,M,-,-", "Al,M,<18,?"])
def test_a_first_case_without_numbers_is_still_a_case(opened, first):
    data = opened(f"{HEADER}{first}\n{CASES}")
    assert table(data)["name"] == ["Al", *CLEAN["name"]]


def test_a_first_case_of_strays_is_not_taken_for_the_header(opened):
    assert table(opened("x,y\n1.2.3,12..5\n" + PAIRS))["x"] == ["1.2.3", *XY["x"]]


def test_a_table_of_words_has_a_header(opened):
    assert table(opened("List\n\nsex,arm\nF,a\nM,b\n")) == {"sex": ["F", "M"], "arm": ["a", "b"]}


def test_a_column_that_is_empty_at_first_keeps_its_numbers(opened):
    assert table(opened("x,y\n" + "1,\n" * 400 + "2,5\n"))["y"][-2:] == [None, 5]


@pytest.mark.parametrize(
    "below",
    [
        "Total,,195,362",
        "合 计：,,195,362",
        "Total (n=5),,,362",
        "Total,,1,2",
        "Mean,,39,72.4\nSD,,10.2,13.7\nMin,,27,58\nMax,,52,90\nN,,5,5",
        "Average,,39,72",
        "M,,39,72.4\nSD,,10.2,13.7\nRange,,25,32",
        "Min,,27,58\nMax,,52,90",
        "Mean ± SD,,39±10.2,72.4±13.7",
        ",Total,195,362",
        "Total,All,195,362",
        "Altogether,,195,362",
        ",,195,362",
        ",,,362",
        ",,39,72.4",
        ",,195,362\n,,39,72.4",
        "\nTotal,,195,362\n\nSource: ward records",
        "Note: weights in kg,,,",
        "Source: Brownlee (1965), p. 454",
        "注：体重单位为千克\n制表人：王",
        "* measured twice",
        "\nExported,2024-03-01",
        "(5 rows)",
    ],
)
def test_summaries_and_notes_below_are_left_out_and_told(opened, below):
    data = opened(f"{HEADER}{CASES}{below}\n")
    assert table(data) == CLEAN
    assert "left out" in told(data)[0]


@pytest.mark.parametrize("below", ["Total,21", "19,21", "Mean,4.2", "\nn =,5", "End of report"])
def test_summaries_below_a_table_of_numbers_are_left_out(opened, below):
    assert table(opened(f"x,y\n{PAIRS}{below}\n")) == XY


@pytest.mark.parametrize(
    "last", ["Max,M,33,70", "Max,,33,70", "Sum,F,33,70", ",,33,70", "Flo,F,,", "Flo,,NA,NA", "#12,F,33,70"]
)
def test_a_last_case_that_resembles_a_summary_is_kept(opened, last):
    assert opened(f"{HEADER}{CASES}{last}\n").rows == 6


def test_a_last_stray_is_kept(opened):
    assert table(opened("x\n1\n2\n3\nlost\n")) == {"x": [1, 2, 3, "lost"]}


def test_levels_called_total_and_average_are_cases(opened):
    rows = ["Subtotal,Good,3", "Total,Average,9", "Subtotal,Average,4", "Total,Poor,7", "Total,Average,5"]
    assert opened("\n".join(["resection,grade,days", *rows])).rows == 5


def test_a_level_that_happens_to_equal_a_mean_is_a_case(opened):
    assert opened("grade,a,b\nGood,2,2\nPoor,4,4\nAverage,3,3\nGood,1,5\nAverage,2,9\nN,4,9\n").rows == 6


def test_the_centre_point_of_a_design_is_a_case(opened):
    assert opened("a,b,y\n1,1,2\n1,3,4\n3,1,4\n3,3,6\n2,2,4\n").rows == 5


def test_subtotals_between_groups_are_left_out(opened):
    data = opened("arm,x,y\nA,1,2\nA,3,5\n小计,4,7\nB,2,2\nB,6,1\n小计,8,3\n合计,12,10\n")
    assert table(data) == {"arm": list("AABB"), "x": [1, 3, 2, 6], "y": [2, 5, 2, 1]}


def test_a_total_above_the_cases_is_left_out(opened):
    assert table(opened(f"{HEADER}Total,,195,362\n{CASES}")) == CLEAN


def test_a_header_repeated_on_each_page_is_left_out(opened):
    assert table(opened(f"x,y\n{PAIRS}\nx,y\n{PAIRS}")) == {name: 2 * XY[name] for name in XY}


def test_blank_rows_and_unnamed_blank_columns_are_left_out(opened):
    data = opened(",x,,y,z,\n,1,,2,,\n,,,,,\n   \n,3,,4,,\n,,,,,\n")
    assert table(data) == {"x": [1, 3], "y": [2, 4], "z": [None, None]}


def test_a_chosen_header_row_overrules_the_inferred_one(opened):
    text = "a,b\nx,y\n" + PAIRS
    assert table(opened(text, header_row=1))["a"][0] == "x"
    assert opened("x,y\n" + PAIRS, header_row=0).rows == 6
    with pytest.raises(InputError, match="Row 40 is empty"):
        opened(text, header_row=40)


def test_a_header_alone_is_refused(opened):
    with pytest.raises(InputError, match="no data"):
        opened(HEADER)


@pytest.mark.parametrize(
    "text",
    [
        "income,score\n>5000,10\n<3000,11\n3000-5000,32\n3000-5000,3\n<3000,4\n>5000,5\n<3000,9\n",
        "patient,y,x\nP0,left town,scale broken\nP1,2,3\nP2,4,5\nP3,6,8\n",
        "patient,y,x\nAl,left town,scale broken\nBo,2,3\nCy,4,5\nDi,6,8\n",
        "y,x\nwithdrew,not weighed\n2,3\n4,5\n6,8\n",
        "y,x\n1,2\nhaemolysed,spilt\n2,3\n4,5\n6,8\n",
        "y,x,z\n失访,未测量,拒绝\n2,3,1\n4,5,1\n6,8,2\n",
        "born,age\n1702-03-01,60\n0987-03-02,61\n1814-03-03,62\n1820-03-04,60\n1821-03-04,70\n",
        "name,y,x\nAl,2,3\nBo,4,5\nCy,6,8\nMary Ann Lee,withdrew,not weighed\n",
        "grade,y\nGood,2\nPoor,4\nGood,9\nAverage,3\n",
        "id,y\nP23,2\nP24,4\nP25,3\n",
        "bed,arm\n#1,a\n#2,b\n#3,c\n",
    ],
)
def test_a_rectangular_table_is_read_as_it_stands(opened, text):
    data, (header, *cases) = opened(text), text.splitlines()
    assert (list(data.by_name), data.rows) == (header.split(","), len(cases))


@pytest.mark.parametrize("rest", ["0,a\n1,b\n2,a\n", "p,a\nq,b\nr,a\n"])
def test_a_blank_name_over_row_names_is_told(opened, rest):
    data = opened(f",arm\n{rest}")
    assert (table(data)["arm"], told(data)) == (list("aba"), ["names given to columns that had none: V1"])


def test_a_first_case_of_words_does_not_fill_in_a_blank_name(opened):
    data = opened(",y,x\nAl,withdrew,not weighed\nBo,2,3\nCy,4,5\nDi,6,8\n")
    assert (list(data.by_name), data.rows) == (["V1", "y", "x"], 4)


def test_the_three_header_rows_of_a_qualtrics_export(opened):
    ids = ",".join(f'"{{""ImportId"":""QID{number}""}}"' for number in range(3))
    data = opened(f"Progress,Q1,Q2\nProgress,Score,Age\n{ids}\n100,2,31\n100,4,45\n50,3,27\n")
    assert table(data) == {"Progress": [100, 100, 50], "Score": [2, 4, 3], "Age": [31, 45, 27]}
    assert data["Age"].description == "Q2"
