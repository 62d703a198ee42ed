"""The smoke test's data: a small table in every format, searches too large to enumerate, and models."""

import csv
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import xlwt

from product import ROOT

NAMES = ["体重", "肺活量"]
# There are rows enough for the readers to call on pandas.
# The deviations from the line cancel, so least squares gives this slope exactly.
SLOPE = 3
_ROWS = [[x, SLOPE * x + deviation] for x, deviation in enumerate([1, -1, -1, 1] * 75, start=30)]

RESPONSE = "收缩压"
CANDIDATES = [f"指标{number}" for number in range(1, 31)]
PLANTED = [CANDIDATES[place] for place in (2, 11, 24)]
# The options that choose each outcome of `save_outcomes`.
FAMILIES = {
    "linear": ["-y", "size"],
    "logistic": ["-y", "ill", "--independent"],
    "conditional": ["-y", "ill", "--matched", "pair"],
    "ordinal": ["-y", "grade", "--model", "ordinal"],
    "Poisson": ["-y", "visits", "--model", "poisson"],
    "negative binomial": ["-y", "visits", "--model", "count"],
    "Cox": ["-y", "time", "--status", "status", "--event", "1", "--censored", "2"],
    "Fine-Gray": ["-y", "time", "--status", "status", "--event", "1", "--model", "fine-gray"],
}

EXAMPLES = ROOT / "resources" / "examples"
# The example, the options, and the first term's coefficient by R's glm, coxph, lm, and lm with splines::ns,
# and by statsmodels' Poisson and OrderedModel.
MODELS = {
    "logistic": ("birthwt", ["-y", "low", "-x", "age", "smoke"], -0.04977927426),
    "Cox": ("veteran", ["-y", "time", "--status", "status", "-x", "karno", "age"], -0.03370683485),
    "a formula": ("cars", ["--compute", "s = speed^2 / 10", "-y", "dist", "-x", "s"], 1.289686704),
    "a spline": ("birthwt", ["-y", "bwt", "-x", "age", "spline(lwt)"], 7.533159595),
    "Poisson": ("birthwt", ["-y", "ftv", "-x", "age", "smoke", "--model", "poisson"], 0.04903427507),
    "ordinal": ("pbc", ["-y", "stage", "-x", "albumin", "age", "--model", "ordinal"], -1.384901436),
}
# The logistic model's nomogram, from statsmodels' coefficients. The ages span 31 years, and get 100 points.
POINTS = {"age": 100, "smoke": 100 * 0.6918486769 / (31 * 0.04977927426)}


def save_in_every_format(folder: Path) -> list[Path]:
    folder.mkdir()
    frame = pd.DataFrame(_ROWS, columns=NAMES, dtype=float)
    frame.to_csv(folder / "utf-8.csv", index=False)
    frame.to_csv(folder / "gbk.csv", index=False, encoding="gbk")
    frame.to_csv(folder / "utf-16.txt", index=False, sep="\t", encoding="utf-16")
    frame.to_csv(folder / "tabs.tsv", index=False, sep="\t")
    frame.to_excel(folder / "excel.xlsx", index=False, engine="xlsxwriter")
    (folder / "web-page.xls").write_text(frame.to_html(index=False), encoding="utf-8")
    frame.to_stata(folder / "stata.dta", write_index=False, version=118)
    pyreadstat.write_sav(frame, folder / "spss.sav")
    pyreadstat.write_sav(frame, folder / "spss.zsav", compress=True)
    _save_xls(folder / "excel-97.xls")
    _save_ods(folder / "calc.ods")
    return sorted(folder.iterdir())


def save_search_problem(path: Path) -> None:
    """The noise is made orthogonal to every candidate, so the planted ones win by any criterion."""
    random = np.random.default_rng(1)
    x, noise = random.normal(size=(200, len(CANDIDATES))), random.normal(size=200)
    design = np.column_stack([np.ones(len(x)), x])
    noise -= design @ np.linalg.lstsq(design, noise)[0]
    y = x[:, np.isin(CANDIDATES, PLANTED)].sum(axis=1) + noise
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([[RESPONSE, *CANDIDATES], *np.column_stack([y, x]).round(2).tolist()])


def save_outcomes(path: Path) -> None:
    """An outcome of each family, which the planted candidates alone decide."""
    random, rows = np.random.default_rng(1), 400
    frame = pd.DataFrame(random.normal(size=(rows, len(CANDIDATES))), columns=CANDIDATES)
    risk = frame[PLANTED].sum(axis=1)
    latent = risk + random.logistic(size=rows)
    frame["size"] = risk + random.normal(size=rows)
    frame["pair"] = np.arange(rows) // 2
    frame["ill"] = (latent == latent.groupby(frame["pair"]).transform("max")).astype(int)
    frame["grade"] = np.digitize(latent, [-2, 0, 2])
    frame["visits"] = random.poisson(np.exp(risk / 2) * random.gamma(2, size=rows))
    frame["time"] = 1 + 100 * random.exponential(np.exp(-risk))
    frame["status"] = random.choice([0, 1, 2], rows, p=[0.1, 0.8, 0.1])
    frame.round(2).to_csv(path, index=False)


def _save_xls(path: Path) -> None:
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, cells in enumerate([NAMES, *_ROWS]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(str(path))


def _save_ods(path: Path) -> None:
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = [map(text.format, NAMES), *(map(number.format, row) for row in _ROWS)]
    table = "".join(f"<table:table-row>{''.join(cells)}</table:table-row>" for cells in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="data">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
