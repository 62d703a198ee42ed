"""The models of special designs, from a table in memory, beside R's crr and clm and a plain Cox fit.

    python benchmarks/designs.py [--only fine-gray ordinal risk-sets search]

A fit includes its standard errors. Times are the least of a few runs, but for crr, which runs once.
R is used if it is installed with cmprsk and ordinal.
"""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from inputs import predictors
from measuring import command_seconds, has_r, print_header, print_row, run_r_on, timings
from regdesk.analysis.design.building import build_design
from regdesk.analysis.models.families import IMPLEMENTATIONS
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.project.outcomes import Ordered, Survival
from regdesk.project.specification import Conventions, ModelSpec
from regdesk.project.terms import Term

R_SCRIPT = """
d <- read.csv(commandArgs(TRUE)[1]); x <- as.matrix(d[grep("^x", names(d))])
seconds <- replicate(RUNS, system.time(b <<- FIT)[["elapsed"]])
cat(min(seconds), sprintf("%.17g", tail(b, ncol(x))))
"""
CRR = "cmprsk::crr(d$time, d$cause, x)$coef", 1
CLM = "coef(summary(ordinal::clm(ordered(d$grade) ~ x)))[, 1]", 2
COX = Survival("event")
SEARCHES = {
    "Cox": "-y time --status event --no-entry",
    "Stratified": "-y time --status event --no-entry --strata centre",
    "Start and stop": "-y time --status event --entry begun",
    "Fine–Gray": "-y time --status cause --event 1 --no-entry --model fine-gray",
    "Ordinal": "-y grade --model ordinal",
    "Conditional": "-y case --matched set",
}


def make_table(rows, columns):
    """Five of the predictors have weak effects, which leaves a search many close rivals."""
    random, x = np.random.default_rng(1), predictors(rows, columns, 0.3)
    eta = x[:, :5] @ [0.3, -0.2, 0.2, -0.1, 0.1]
    times = random.exponential([np.full(rows, 2.0), np.exp(-eta), np.full(rows, 2.0)])
    noisy = (eta + random.gumbel(size=rows)).reshape(-1, 4)
    outcomes = {
        "time": times.min(axis=0),
        "begun": times.min(axis=0) * random.random(rows) * (random.random(rows) < 0.7),
        "cause": times.argmin(axis=0),
        "event": times.argmin(axis=0) == 1,
        "centre": random.integers(20, size=rows),
        "grade": np.digitize(eta + random.logistic(size=rows), [-1.5, -0.5, 0.5, 1.5]),
        "set": np.arange(rows) // 4,
        "case": (noisy == noisy.max(axis=1, keepdims=True)).ravel(),
    }
    return pd.DataFrame(outcomes | {f"x{j}": column for j, column in enumerate(x.T)}).astype(float)


def our_slopes(table, response, outcome):
    data = Dataset(tuple(Column(name, Kind.NUMERIC, each.to_numpy()) for name, each in table.items()))
    terms = tuple(Term.of(name) for name in table if name.startswith("x"))
    design = build_design(
        data, ModelSpec(Term.of(response), terms, outcome=outcome), terms, np.arange(data.rows)
    )
    fit = IMPLEMENTATIONS[design.family].model.fit(design, Conventions())
    return np.array([estimate.value for estimate in fit.estimates.values()])


def beside_r(table, response, outcome, package, peer):
    work = partial(our_slopes, table, response, outcome)
    ours, beside = min(timings(work, 3)), ("", "", "")
    if peer and has_r(package):
        theirs, *slopes = run_r_on(table, R_SCRIPT.replace("FIT", peer[0]).replace("RUNS", str(peer[1])))
        beside = f"{theirs:.2f} s", f"{theirs / ours:.1f}×", f"{np.abs(work() - slopes).max():.0e}"
    print_row(f"{len(table):,} × {len(work())}", f"{ours:.3f} s", *beside)


def fine_gray():
    print_header("Fine–Gray", "RegDesk", "crr", "Ratio", "Largest difference in a slope")
    for rows in (5000, 50_000, 500_000):
        outcome = Survival("cause", ("1",), fine_gray=True)
        beside_r(make_table(rows, 10), "time", outcome, "cmprsk", CRR if rows == 5000 else None)


def ordinal():
    print_header("Ordinal, five levels", "RegDesk", "clm", "Ratio", "Largest difference in a slope")
    beside_r(make_table(200_000, 20), "grade", Ordered(), "ordinal", CLM)


def risk_sets():
    print_header("Cox", "Plain", "20 strata", "Start and stop")
    outcomes = COX, Survival("event", strata=("centre",)), Survival("event", entry="begun")
    for rows in (600, 200_000):
        table = make_table(rows, 20)
        seconds = [min(timings(partial(our_slopes, table, "time", each), 4)) for each in outcomes]
        print_row(f"{rows:,} × 20", *(f"{each:.3f} s ({each / seconds[0]:.2f}×)" for each in seconds))


def search():
    print_header("Best subsets of 15, 600 rows", "Whole command")
    with tempfile.TemporaryDirectory() as folder:
        make_table(600, 15).to_csv(path := Path(folder) / "table.csv", index=False)
        command = sys.executable, "-m", "regdesk", "select", path, "--method", "subsets", "--json"
        for name, options in SEARCHES.items():
            seconds = command_seconds(*command, *options.split(), "-x", *(f"x{j}" for j in range(15)))
            print_row(name, f"{seconds:.1f} s")


def main():
    parts = {"fine-gray": fine_gray, "ordinal": ordinal, "risk-sets": risk_sets, "search": search}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    for name in parser.parse_args().only:
        parts[name]()
        print()


if __name__ == "__main__":
    main()
