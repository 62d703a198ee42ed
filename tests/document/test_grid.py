import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from regdesk.document.grid import Grid
from regdesk.document.layout import fit_columns
from regdesk.document.measure import printed_width
from regdesk.document.table import Format, Linked, Table, TableColumn
from regdesk.document.text import plain


def column(values, **options):
    table = Table("", (TableColumn("x", values, Format.QUANTITY),), **options)
    return [plain(row[0].text) for row in Grid(table, 3).rows(range(len(values)))]


def test_a_small_value_widens_no_other():
    assert column([10.706, 0.0703]) == ["10.706", "0.070"]
    assert column([12.5, -0.00423]) == ["12.500", "−0.00423"]
    assert column([24267338.817, 415947.9]) == ["24267339", "415948"]


def test_a_tiny_coefficient_keeps_its_digits_without_stretching_the_others():
    assert column([2837.2641, 0.000123, 4e-9]) == ["2837.264", "0.000123", "4.000×10⁻⁹"]


def test_a_residual_near_zero_is_rounded_like_its_neighbours():
    assert column(np.array([12.5, -3.25, -1e-9]), data_rows=np.arange(3)) == ["12.500", "−3.250", "0.000"]


def test_the_ends_of_an_interval_share_their_decimals():
    estimate = 0.023, 0.00123, 0.045
    ends = (
        TableColumn("Low", [Linked(0.00123, estimate)], Format.QUANTITY, "CI"),
        TableColumn("High", [Linked(0.045, estimate)], Format.QUANTITY, "CI"),
    )
    assert [cell.text for cell in Grid(Table("", ends), 3).rows([0])[0]] == ["0.001", "0.045"]


def test_padding_lines_up_the_decimal_points():
    table = Table("", (TableColumn("x", [2837.2641, 0.000123, 7], Format.QUANTITY),))
    assert [row[0].pad for row in Grid(table, 3).rows(range(3), lambda text: len(str(text)))] == [3, 0, 7]


@given(st.lists(st.sampled_from([1.0, 2.0, -3.0, math.nan]), min_size=1), st.booleans(), st.data())
def test_a_sorted_page_is_that_stretch_of_the_fully_sorted_table(values, descending, data):
    start = data.draw(st.integers(0, len(values) - 1))
    stop = data.draw(st.integers(start + 1, len(values)))
    keys = [math.inf if math.isnan(value) else -value if descending else value for value in values]
    grid = Grid(Table("", (TableColumn("x", values, Format.QUANTITY),)), 3)
    expected = sorted(range(len(values)), key=keys.__getitem__)[start:stop]
    assert list(grid.sorted_rows(0, descending, start, stop)) == expected


@given(st.lists(st.integers(1, 200), min_size=1, max_size=25))
def test_a_wide_table_splits_into_parts_that_fit_and_lose_no_column(lengths):
    grid = Grid(Table("", tuple(TableColumn("h", ["w" * length]) for length in lengths)), 3)
    parts = fit_columns(grid.headers, grid.rows([0]), 48, printed_width, 1)
    assert all(part.columns[0] == 0 and sum(part.widths) <= 48.001 for part in parts)
    assert [column for part in parts for column in part.columns[1:]] == list(range(1, len(lengths)))
