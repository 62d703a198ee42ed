"""Count and risk-ratio fits with standard errors, from a table in memory, beside R's glm and glm.nb.

    python benchmarks/counts.py

Times are the least of a few runs. R is used if it is installed with MASS.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from inputs import predictors
from measuring import has_r, print_header, print_row, run_r, timings
from regdesk.analysis.design.building import build_design
from regdesk.analysis.models.families import IMPLEMENTATIONS
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.project.outcomes import stated
from regdesk.project.specification import Conventions, ModelSpec
from regdesk.project.terms import Term

ROWS, PREDICTORS = 200_000, 20
TERMS = tuple(Term.of(f"x{j}") for j in range(PREDICTORS))
R_FITS = {
    "poisson": "glm(y ~ x + offset(log(t)), poisson)",
    "count": "MASS::glm.nb(y ~ x + offset(log(t)))",
    "risk-ratio": "glm(y ~ x, poisson)",
}
R_SCRIPT = """
given <- commandArgs(TRUE)
d <- matrix(readBin(given[1], "double", file.size(given[1]) / 8), as.integer(given[2]))
y <- d[, 1]; t <- d[, 2]; x <- d[, -(1:2)]
seconds <- replicate(2, system.time(vcov(m <<- FIT))[["elapsed"]])
cat(min(seconds), sprintf("%.17g", coef(m)[-1]))
"""


def make_data(model):
    random, x = np.random.default_rng(1), predictors(ROWS, PREDICTORS, 0.3)
    time = random.uniform(0.5, 3, ROWS)
    rate = np.exp(x[:, :6] @ np.resize([0.3, -0.2], 6) - 1)
    y = random.poisson(rate * time * (random.gamma(2, 0.5, ROWS) if model == "count" else 1))
    return np.vstack([y > 0 if model == "risk-ratio" else y, time, x.T])


def our_slopes(model, table):
    names = ("y", "t", *map(str, TERMS))
    data = Dataset(tuple(Column(name, Kind.NUMERIC, each) for name, each in zip(names, table, strict=True)))
    spec = ModelSpec(Term.of("y"), TERMS, outcome=stated(model, person_time="t"))
    design = build_design(data, spec, TERMS, np.arange(ROWS))
    fit = IMPLEMENTATIONS[design.family].model.fit(design, Conventions())
    return np.array([estimate.value for estimate in fit.estimates.values()])


def main():
    print_header(f"{ROWS:,} × {PREDICTORS}", "RegDesk", "R", "Ratio", "Largest difference in a slope")
    for model, call in R_FITS.items():
        table = make_data(model)
        work = partial(our_slopes, model, table)
        ours, beside = min(timings(work, 3)), ("", "", "")
        if has_r("MASS"):
            with tempfile.TemporaryDirectory() as folder:
                table.tofile(path := Path(folder) / "data")
                theirs, *slopes = run_r(R_SCRIPT.replace("FIT", call), path, ROWS)
            beside = f"{theirs:.2f} s", f"{theirs / ours:.1f}×", f"{np.abs(work() - slopes).max():.0e}"
        print_row(model, f"{ours:.2f} s", *beside)


if __name__ == "__main__":
    main()
