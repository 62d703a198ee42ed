"""Random tables, saved in random mixes of forms, are read back equal."""

import csv
import io
import random
from decimal import Decimal

import pytest

from regdesk.data.readers import read
from regdesk.data.source import ReadOptions
from tests.data.readers.saved import save_workbook, table

NAMES = [
    "age",
    "Body weight",
    "sbp",
    "x1",
    "R&D",
    "age<65",
    "LDL (mmol/L)",
    "Größe",
    "年龄",
    "出生体重",
    "dose",
    "y",
]
LEVELS = [["Male", "Female"], ["AA", "Aa", "aa"], ["-", "+", "++"], ["None", "Mild", "a, b"], ["无", "有"]]
GAPS = ["", " ", "NA", "N/A", ".", "-", "#N/A", "#DIV/0!", "缺失"]
TITLES = [[], [["Table 1"]], [["Ward 3, spring"], ["Exported: 2024-03-01"], []], [["Operator", "Wang"], []]]
NOTES = [[], [["Note: made up"]], [[], ["注：数据来自病历"], ["Source: Lee (1965), p. 4"]]]
FULL_WIDTH = str.maketrans("0123456789.", "０１２３４５６７８９．")


def random_table(rng):
    rows = rng.choice([6, 12, 40, 300])
    names = rng.sample(NAMES, rng.randint(2, 6))
    columns = {name: random_column(rng, rows) for name in names}
    columns[names[-1]] = [round(rng.uniform(1, 99), 1) + 0.25 for _row in range(rows)]
    return columns


def random_column(rng, rows):
    levels = rng.choice(LEVELS)
    draw = rng.choice(
        [
            lambda: rng.choice(levels),
            lambda: float(rng.randint(0, 90)),
            lambda: round(rng.uniform(-5_000, 50_000), 2),
            lambda: rng.gauss(0, 1) * 10 ** rng.randint(-6, 6),
        ]
    )
    values = [None if rng.random() < 0.05 else draw() for _row in range(rows)]
    values[1] = draw()
    return [*levels, *values[len(levels) :]] if isinstance(values[1], str) else values


def written(rng, values, mark, in_workbook):
    if isinstance(values[1], str):
        return ["" if value is None else value + rng.choice(["", "", " "]) for value in values]
    form = rng.choice(["plain", "plain", "thousands", "spaces", "percent", "wide", "minus"])
    stored = in_workbook and form != "percent" and rng.random() < 0.6
    return [
        rng.choice(GAPS)
        if value is None
        else value
        if stored and is_short(value)
        else text(value, form, mark)
        for value in values
    ]


def is_short(number):
    """Workbooks are written with 16 digits."""
    return float(f"{number:.16g}") == number


def text(number, form, mark):
    exact = Decimal(repr(number))
    result = {
        "plain": repr(number).removesuffix(".0"),
        "thousands": f"{exact:,f}",
        "spaces": f"{exact:,f}".replace(",", "\xa0"),
        "percent": f"{exact.scaleb(2):f}%",
        "wide": f"{exact:f}",
        "minus": f"{exact:f}".replace("-", "−"),
    }[form]
    result = result.translate(str.maketrans(".,", ",.")) if mark == "," else result
    return result.translate(FULL_WIDTH) if form == "wide" else result


def laid_out(rng, columns, mark, in_workbook):
    names, numeric = list(columns), [not isinstance(values[1], str) for values in columns.values()]
    cases = [
        list(row) for row in zip(*(written(rng, v, mark, in_workbook) for v in columns.values()), strict=True)
    ]
    for _blank in range(rng.choice([0, 0, 2])):
        cases.insert(rng.randrange(len(cases)), [])
    header = [names]
    if rng.random() < 0.3:
        header.insert(0, ["Baseline", *[""] * (len(names) - 2), "Outcome"])
    if rng.random() < 0.3:
        header.append([rng.choice(["kg", "mmHg", "(years)", "%"]) if each else "" for each in numeric])
    if rng.random() < 0.4:
        sums = [
            sum(filter(None, v)) if each else None for v, each in zip(columns.values(), numeric, strict=True)
        ]
        totals = ["" if total is None else text(round(total, 2), "plain", mark) for total in sums]
        cases.append([rng.choice(["Total", "合计", "Mean"]), *totals[1:]])
    rows = [*rng.choice(TITLES), *header, *cases, *rng.choice(NOTES)]
    margin = [""] * rng.choice([0, 0, 2])
    return [margin + row if row else row for row in rows]


@pytest.mark.parametrize("seed", range(250))
def test_a_text_table_is_read_back_equal(tmp_path, seed):
    rng = random.Random(seed)
    columns = random_table(rng)
    separator, mark = rng.choice([",.", ",.", ";,", ";.", "\t.", "\t,", "|."])
    stream = io.StringIO()
    quoting, ending = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(stream, delimiter=separator, quoting=quoting, lineterminator=ending)
    writer.writerows(laid_out(rng, columns, mark, in_workbook=False))
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "gb18030"])
    path = tmp_path / "data.csv"
    path.write_bytes(stream.getvalue().encode(encoding))
    # A few letters are too little to tell one code page from another.
    assert table(read(path, ReadOptions(encoding=encoding if encoding == "gb18030" else None))) == columns


@pytest.mark.parametrize("seed", range(80))
def test_a_workbook_is_read_back_equal(tmp_path, seed):
    rng = random.Random(seed)
    columns = random_table(rng)
    cover = rng.choice([{}, {"Empty": []}, {"About": [["Study"], ["Version", 2]]}])
    sheets = cover | {"Data": laid_out(rng, columns, rng.choice(".,"), in_workbook=True)}
    assert table(read(save_workbook(tmp_path / "data.xlsx", sheets))) == columns
