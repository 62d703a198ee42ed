"""The CPU time of 20 imputations of 10 rounds, beside mice and miceFast where R has them, and how it grows.

python benchmarks/imputation.py
"""

import numpy as np
import pandas as pd

from inputs import dataset
from measuring import cpu_seconds, has_r, print_header, print_row, run_r_on
from regdesk.analysis.imputation.chained import chained
from regdesk.analysis.imputation.plan import Plan
from regdesk.analysis.model_analysis import analyse
from regdesk.project.specification import Imputation, Model, ModelSpec, Project
from regdesk.project.terms import Term, parse_term

NUMBERS, ANSWERS, FACTORS, GAPS = 12, 5, 3, 0.15
_READ = 'd <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE, na.strings = "")\n'
MICE = """
suppressMessages(library(mice))
cat(sum(system.time(mice(d, m = 20, maxit = 10, printFlag = FALSE, seed = 1))[1:2]))
"""
# It fills one variable at a time, so the chain is ours: matching for numbers, and discriminants for levels.
MICEFAST = """
suppressMessages(library(miceFast))
gaps <- lapply(d, function(column) which(is.na(column)))
indicators <- function(codes, count) outer(codes, 2:count, "==") * 1
cat(sum(system.time(for (imputation in 1:20) {
  values <- Map(function(v, at) replace(v, at, sample(na.omit(v), length(at))), lapply(d, as.numeric), gaps)
  coded <- Map(function(v, column) if (is.factor(column)) indicators(v, nlevels(column)) else v, values, d)
  for (round in 1:10) for (j in which(lengths(gaps) > 0)) {
    x <- do.call(cbind, c(list(as.numeric(d[[j]]), 1), coded[-j]))
    levels <- nlevels(d[[j]])
    filled <- if (levels) fill_NA(x, "lda", 1, 3:ncol(x)) else fill_NA_N(x, "pmm", 1, 2:ncol(x), k = 5)
    coded[[j]] <- if (levels) indicators(as.vector(filled), levels) else filled
  }
})[1:2]))
"""


def mixed(rows):
    """Twenty correlated predictors with gaps: normal, skewed, yes/no and of four levels. y has none."""
    rng = np.random.default_rng(1)
    latent = 0.5 * rng.normal(size=rows) + 0.85 * rng.normal(size=(NUMBERS + ANSWERS + FACTORS, rows))
    columns = [np.exp(each / 2) if j % 3 == 0 else each for j, each in enumerate(latent[:NUMBERS])]
    columns += [np.where(each > 0.3, "yes", "no") for each in latent[NUMBERS:-FACTORS]]
    columns += [np.array([*"abcd"])[np.digitize(each, [-0.6, 0, 0.8])] for each in latent[-FACTORS:]]
    table = pd.DataFrame({f"x{j}": each for j, each in enumerate(columns)})
    table = table.mask(rng.random(table.shape) < GAPS)
    return table.assign(y=0.2 * latent.sum(axis=0) + rng.normal(size=rows))


def project_of(table, m, seed, further=()):
    data = dataset(table)
    terms = tuple(parse_term(text, data.by_name) for text in (*table.columns[:-1], *further))
    return Project(data, (Model(ModelSpec(Term.of("y"), terms, imputation=Imputation(m, seed=seed))),))


def seconds(table, m=20, further=(), runs=3):
    """The median of a few runs, each with its own seed so that none is remembered."""
    projects = (project_of(table, m, seed, further) for seed in range(runs))
    return float(np.median([cpu_seconds(lambda p=p: chained(Plan(p, p.models[0].spec))) for p in projects]))


if __name__ == "__main__":
    usual = mixed(1000)
    own = seconds(usual)
    print_header("1,000 rows × 20, m = 20", "CPU seconds", "Times RegDesk's")
    print_row("RegDesk", f"{own:.2f}", "")
    for package, script in ("miceFast", MICEFAST), ("mice", MICE):
        if has_r(package):
            (peer,) = run_r_on(usual, _READ + script)
            print_row(package, f"{peer:.1f}", f"{peer / own:.1f}")
    print()
    print_header("RegDesk", "CPU seconds")
    study = project_of(usual, 20, seed=10)
    for label in "Imputed, fitted and pooled", "Fitted and pooled again":
        print_row(label, f"{cpu_seconds(lambda: analyse(study, study.models[0]).fit.estimates):.2f}")
    print_row("With an interaction and a spline", f"{seconds(usual, further=('x1:x12', 'spline(x2)')):.2f}")
    print_row("m = 100", f"{seconds(usual, 100, runs=1):.2f}")
    for count in 10_000, 30_000:
        print_row(f"{count:,} rows", f"{seconds(mixed(count), runs=1):.1f}")
