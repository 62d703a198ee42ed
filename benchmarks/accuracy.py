"""Correct digits on NIST's linear reference sets, beside R's lm and statsmodels.

    python benchmarks/accuracy.py

nist/ holds the data and certified values of NIST's Statistical Reference Datasets, a work of the United
States government. A set scores its worst estimate or standard error. R is used if it is installed.
"""

import contextlib
import io
import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from measuring import has_r, print_header, print_row, run_r
from regdesk.__main__ import main as regdesk

NIST = Path(__file__).with_name("nist")
R_FIT = """
given <- commandArgs(TRUE)
m <- lm(as.formula(given[2]), read.csv(given[1]))
cat(sprintf("%.17g", c(coef(m), sqrt(diag(vcov(m))))))
"""


def formula(arguments):
    terms = [f"I({term})" for term in arguments[arguments.index("-x") + 1 :] if not term.startswith("--")]
    return "y ~ " + " + ".join(["0", *terms] if "--no-intercept" in arguments else terms)


def ours(arguments):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        regdesk([*arguments, "--json"])
    coefficients = json.loads(printed.getvalue())["coefficients"]
    return [c[part] for part in ("estimate", "se") for c in coefficients]


def r(arguments):
    return run_r(R_FIT, arguments[1], formula(arguments))


def statsmodels(arguments):
    table = pd.read_csv(arguments[1], dtype=float)
    with warnings.catch_warnings(action="ignore"):
        result = smf.ols(formula(arguments).replace("^", "**"), table).fit()
    return [*result.params, *result.bse]


def digits(found, certified):
    """The log relative error, from 0 to the 15 digits that NIST certifies."""
    found, certified = np.array(found, float), np.array(certified, float)
    if np.isnan(found[~np.isnan(certified)]).any():
        return "drops a term"
    worst = np.nanmax(np.abs(found / certified - 1))
    return f"{np.clip(-np.log10(max(worst, 1e-15)), 0, 15):.1f}"


def main():
    programs = {"RegDesk": ours, **({"R": r} if has_r() else {}), "statsmodels": statsmodels}
    print_header("Set", *programs)
    for name, case in json.loads((NIST / "certified.json").read_text("utf-8")).items():
        arguments = ["fit", str(NIST / f"{name}.csv"), "-y", "y", "-x", *case["model"]]
        certified = [*case["estimates"], *case["errors"]]
        print_row(
            name.capitalize(), *(digits(program(arguments), certified) for program in programs.values())
        )


if __name__ == "__main__":
    main()
