import datetime
import struct
from functools import partial

import pandas as pd
import pyreadstat
import pytest

from regdesk.data.dataset import Kind
from regdesk.data.readers import read
from regdesk.data.readers.formats import labelled
from regdesk.data.source import ReadOptions
from regdesk.errors import InputError
from regdesk.i18n import language
from tests.data.readers.saved import table, told

FRAME = pd.DataFrame(
    {
        "年龄": [31, 999, None, 0.1 + 0.2],
        "smoke": [0, 1, 9, 1],
        "pain": [0, 3, 10, -2],
        "site": ["北京", "", "上海", "北京"],
        "seen": [datetime.date(2024, 1, 31)] * 4,
    }
)
PACKINGS = [{}, {"compress": True}, {"row_compress": True}]
LABELS = {"年龄": {999: "Not recorded"}, "smoke": {0: "No", 1: "Yes"}, "pain": {0: "None", 10: "Worst"}}


@pytest.mark.parametrize("packing", PACKINGS)
def test_spss_labels_measures_and_declared_gaps(tmp_path, packing):
    pyreadstat.write_sav(
        FRAME,
        tmp_path / "数据.sav",
        column_labels={"年龄": "Age of mother"},
        variable_value_labels=LABELS,
        missing_ranges={"年龄": [999], "smoke": [9], "pain": [{"lo": -9, "hi": -1}]},
        variable_measure={"年龄": "scale", "smoke": "nominal", "pain": "scale"},
        **packing,
    )
    data = read(tmp_path / "数据.sav")
    assert table(data) == {
        "年龄": [31, None, None, 0.1 + 0.2],
        "smoke": ["No", "Yes", None, "Yes"],
        "pain": [0, 3, 10, None],
        "site": ["北京", None, "上海", "北京"],
        "seen": ["2024-01-31"] * 4,
    }
    assert (data["年龄"].description, data["年龄"].cell(1), data["seen"].kind) == (
        "Age of mother",
        "999",
        Kind.DATE,
    )


def test_a_measurement_that_spss_calls_nominal_stays_numeric(tmp_path):
    frame = pd.DataFrame({"age": range(20, 60), "arm": [1, 2] * 20})
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_measure=dict.fromkeys(frame, "nominal"))
    assert [column.kind for column in read(tmp_path / "a.sav").columns] == [Kind.NUMERIC, Kind.FACTOR]


@pytest.mark.parametrize("version", [10, 13, 15])
def test_a_stata_column_is_a_factor_if_every_value_has_a_label(tmp_path, version):
    frame = pd.DataFrame({"smoke": [0, 1, 1], "pain": [0, 3, None]})
    labels = {name: LABELS[name] for name in frame}
    pyreadstat.write_dta(frame, tmp_path / "a.dta", variable_value_labels=labels, version=version)
    assert table(read(tmp_path / "a.dta")) == {"smoke": ["No", "Yes", "Yes"], "pain": [0, 3, None]}


@pytest.mark.parametrize(
    "write", [pyreadstat.write_dta, *(partial(pyreadstat.write_sav, **each) for each in PACKINGS)]
)
@pytest.mark.parametrize("rows", [20, 21])
def test_stretches_of_a_long_file_join_up(tmp_path, monkeypatch, write, rows):
    monkeypatch.setattr(labelled, "_CELLS_AT_ONCE", 10)
    write(pd.DataFrame({"x": range(rows)}), tmp_path / "a")
    assert table(read(tmp_path / "a")) == {"x": list(range(rows))}


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_a_file_cut_short_is_refused(tmp_path, write):
    path = tmp_path / "a"
    write(pd.DataFrame({"x": [0.5] * 500}), path)
    path.write_bytes(path.read_bytes()[:-2_000])
    with pytest.raises(InputError, match="damaged"):
        read(path)


WRITERS = [pyreadstat.write_sav, pyreadstat.write_dta]


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(
    ("labels", "levels"),
    [
        (["Some", "Much", "Some"], ["Some (1)", "Much", "Some (3)"]),
        (["Never", ".", "."], ["Never", "2", "3"]),
    ],
)
def test_codes_that_share_a_label_stay_apart(tmp_path, write, labels, levels):
    options = {"variable_value_labels": {"q": dict(enumerate(labels, 1))}}
    write(pd.DataFrame({"q": [1, 2, 3]}), tmp_path / "a", **options)
    assert table(read(tmp_path / "a")) == {"q": levels}


def test_a_label_that_spells_another_code_does_not_merge_with_it(tmp_path):
    options = {"variable_value_labels": {"q": {1: "2"}}, "variable_measure": {"q": "nominal"}}
    pyreadstat.write_sav(pd.DataFrame({"q": [1, 2]}), tmp_path / "a", **options)
    assert table(read(tmp_path / "a")) == {"q": ["2 (1)", "2"]}


def test_string_variables_hold_codes_unless_they_have_decimals(tmp_path):
    frame = pd.DataFrame({"ward": ["01", "02"], "dx": ["250", "4019"], "kg": ["52.5", "61"]})
    pyreadstat.write_sav(frame, tmp_path / "a", variable_value_labels={"ward": {"01": "A", "02": "B"}})
    assert table(read(tmp_path / "a")) == {"ward": ["A", "B"], "dx": ["250", "4019"], "kg": [52.5, 61]}


SPSS_DAY = (datetime.date(2024, 4, 1) - datetime.date(1582, 10, 14)).total_seconds()
STATA_DAY = (datetime.date(2024, 4, 1) - datetime.date(1960, 1, 1)).days


@pytest.mark.parametrize(
    ("form", "count", "text"),
    [
        *((form, SPSS_DAY, "2024-04-01") for form in ("MOYR8", "QYR8", "WKYR10", "ADATE10", "DATE11")),
        ("DATETIME20", SPSS_DAY + 3_661, "2024-04-01 01:01:01"),
        # The calendar repeats every 400 years, which have 146,097 days.
        ("DATE11", SPSS_DAY + 20 * 146_097 * 86_400, "10024-04-01"),
        ("TIME8", 30 * 3_600 + 60, "30:01:00"),
        *((form, STATA_DAY, "2024-04-01") for form in ("%tdDD/NN/CCYY", "%-td", "%dM_d,_CY")),
        ("%tcCCYY-NN-DD_HH:MM", (STATA_DAY * 86_400 + 60) * 1_000, "2024-04-01 00:01:00"),
        ("%tcHH:MM", 3_600_000, "1:00:00"),
        ("%tw", 65 * 52 + 2, "2025-01-15"),
        ("%tm", 64 * 12 + 3, "2024-04"),
        ("%tq", 64 * 4 + 1, "2024-04"),
        ("%th", -1, "1959-07"),
        ("%ty", 2024, "2024"),
    ],
)
def test_dates_in_every_display_format(tmp_path, form, count, text):
    write = WRITERS[form.startswith("%")]
    write(pd.DataFrame({"seen": [float(count), None]}), tmp_path / "a", variable_format={"seen": form})
    data = read(tmp_path / "a")
    assert (table(data), data["seen"].kind) == ({"seen": [text, None]}, Kind.DATE)


def respelled(path, texts):
    """The libraries write only UTF-8, so other bytes take the place of stand-ins of the same length."""
    raw = path.read_bytes()
    for old, new in texts.items():
        assert old in raw and len(old) == len(new)
        raw = raw.replace(old, new)
    path.write_bytes(raw)
    return path


def save_old_stata(path, frame, labels):
    pyreadstat.write_dta(frame, path, variable_value_labels=labels, version=12)


def save_old_spss(path, frame, labels):
    pyreadstat.write_sav(frame, path, variable_value_labels=labels)
    respelled(path, {struct.pack("<i", 65001): struct.pack("<i", 2)})


@pytest.mark.parametrize("save", [save_old_stata, save_old_spss])
@pytest.mark.parametrize(
    ("interface", "encoding", "word"),
    [("zh_CN", "gbk", "男"), ("zh_CN", "utf-8", "女"), ("en", "utf-8", "“no”"), ("en", "cp1252", "Genève")],
)
def test_a_file_that_declares_no_encoding(tmp_path, save, interface, encoding, word):
    stand_in = "z" * len(word.encode(encoding))
    frame = pd.DataFrame({"g": [1.0], "s": [stand_in]})
    save(tmp_path / "a", frame, {"g": {1: stand_in}})
    path = respelled(tmp_path / "a", {stand_in.encode(): word.encode(encoding)})
    with language(interface):
        data = read(path)
    assert table(data) == table(read(path, data.source.options)) == {"g": [word], "s": [word]}


@pytest.mark.parametrize("write", WRITERS)
def test_one_bad_byte_is_told_and_a_wrong_encoding_refused(tmp_path, write):
    write(pd.DataFrame({"s": ["très", "zzzz", "北京"]}), tmp_path / "a")
    data = read(respelled(tmp_path / "a", {b"zzzz": b"tr\xe8s"}))
    assert table(data) == {"s": ["très", r"tr\xe8s", "北京"]}
    assert told(data) == ["bytes that are not UTF-8 text are shown by their codes"]
    with pytest.raises(InputError, match="not ASCII text"):
        read(tmp_path / "a", ReadOptions(encoding="ascii"))


def test_stata_s_long_strings(tmp_path):
    pd.DataFrame({"s": ["é北京"]}).to_stata(
        tmp_path / "a", version=118, convert_strl=["s"], write_index=False
    )
    assert table(read(tmp_path / "a")) == {"s": ["é北京"]}
