import csv
import tempfile

import numpy as np
import openpyxl
import pytest

from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.data.source import Source
from regdesk.data.writing import write
from regdesk.errors import InputError

TEXTS = ("=1+1", "@SUM(A1)", "-2+3", "++", 'a,"b"\nc')
DATA = Dataset(
    (
        Column(
            "年龄", Kind.NUMERIC, np.array([-1.5, 999, np.nan, 1e-20, 3]), missing_codes=frozenset({"999"})
        ),
        Column("=1+1", Kind.FACTOR, np.full(5, np.nan), np.arange(5, dtype=np.int32), TEXTS),
        Column("R&D", Kind.FACTOR, np.array([1.0, 2, 1, 2, 3]), labels={"1": "男", "2": "女"}),
    )
)


def test_csv_keeps_numbers_and_disarms_formulas(tmp_path):
    write(DATA, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8", newline="") as stream:
        assert list(zip(*csv.reader(stream), strict=True)) == [
            ("\ufeff年龄", "-1.5", "", "", "1e-20", "3"),
            ("'=1+1", "'=1+1", "'@SUM(A1)", "'-2+3", "++", 'a,"b"\nc'),
            ("R&D", "男", "女", "男", "女", "3"),
        ]


def test_xlsx_holds_numbers_as_numbers_and_texts_unchanged(tmp_path):
    write(DATA, tmp_path / "a.XLSX")
    sheet = openpyxl.load_workbook(tmp_path / "a.XLSX").active
    assert list(sheet.iter_cols(values_only=True)) == [
        ("年龄", -1.5, None, None, 1e-20, 3),
        ("=1+1", *TEXTS),
        ("R&D", "男", "女", "男", "女", 3),
    ]
    assert {cell.data_type for cell in sheet["B"]} == {"s"}


def test_xlsx_keeps_text_that_looks_like_its_own_xml(tmp_path):
    write(Dataset((Column("<r>a & b</r>", Kind.NUMERIC, np.zeros(1)),)), tmp_path / "a.xlsx")
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["A1"].value == "<r>a & b</r>"


def test_the_source_file_is_never_overwritten_by_any_route(tmp_path):
    (tmp_path / "sub").mkdir()
    source = tmp_path / "a.csv"
    source.write_text("x\n1\n")
    with pytest.raises(InputError, match="never changed"):
        write(Dataset(DATA.columns, Source(str(source))), tmp_path / "sub" / ".." / "a.csv")
    assert source.read_text() == "x\n1\n"


def test_more_rows_than_a_sheet_holds_are_refused(tmp_path):
    with pytest.raises(InputError, match="Export as CSV"):
        write(Dataset((Column("x", Kind.NUMERIC, np.zeros(1_048_576)),)), tmp_path / "a.xlsx")


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.xlsx or \.csv"):
        write(DATA, tmp_path / "a.sav")


def test_a_cancelled_export_leaves_no_cells_behind(tmp_path, monkeypatch):
    def cancel(share):
        raise KeyboardInterrupt

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        write(DATA, tmp_path / "a.xlsx", cancel)
    assert list(tmp_path.iterdir()) == []
