"""Bias and coverage of multiple imputation in simulated studies, beside complete cases and mice's defaults.

python benchmarks/imputation_coverage.py [STUDIES [STUDIES FOR MICE]]

A study takes about half a second, and as long again in mice.
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit

from inputs import dataset
from measuring import has_r, print_header, print_row, run_r_on
from regdesk.analysis.design.rows import use_rows
from regdesk.analysis.imputation.fitting import fit_model
from regdesk.engine.blas import one_blas_thread
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Imputation, Model, ModelSpec, Project
from regdesk.project.terms import Term, parse_term

FAMILIES = "linear", "logistic", "cox"
ROWS, INCOMPLETE = 500, 0.3
TERMS = "z", "g", "skewed", "yes", "kind", "x", "x:g", "x^2"
# By R's names.
TRUTH = {"z": 0.3, "g": 0.3, "skewed": 0.3, "yes": 0.5, "kindb": 0.5, "kindc": -0.4}
TRUTH |= {"x": 0.3, "g:x": 0.6, "I(x^2)": -0.3}
SHOWN = "Complete, z", "Complete, g"
SHOWN += "Skewed", "Yes/no", "Unordered, b", "Unordered, c", "Line", "Interaction", "Curve"
MICE = """
suppressMessages({library(mice); library(survival)})
arguments <- commandArgs(TRUE)
studies <- read.csv(arguments[1], stringsAsFactors = TRUE, na.strings = "")
studies$yes <- factor(studies$yes)
terms <- "~ z + g + skewed + yes + kind + x + x:g + I(x^2)"
fit <- switch(arguments[2],
  linear = function(d) lm(paste("y", terms), d),
  logistic = function(d) glm(paste("y", terms), binomial, d),
  cox = function(d) coxph(as.formula(paste("Surv(y, status)", terms)), d))
wanted <- sub("yes", "yes1", arguments[-(1:2)])
for (study in split(studies[-1], studies$study)) {
  fits <- lapply(complete(mice(study, printFlag = FALSE, seed = 1), "all"), fit)
  size <- if (arguments[2] == "cox") fits[[1]]$nevent else nrow(study)
  for (name in wanted) {
    variances <- sapply(fits, function(f) vcov(f)[name, name])
    pooled <- pool.scalar(sapply(fits, function(f) coef(f)[name]), variances,
                          n = size, k = length(coef(fits[[1]])))
    cat(pooled$qbar, sqrt(pooled$t), qt(0.975, pooled$df) * sqrt(pooled$t), "\\n")
  }
}
"""


def simulated(family, seed, incomplete=INCOMPLETE):
    """Whether a row has gaps depends on its outcome and on z, which are always known."""
    rng = np.random.default_rng([FAMILIES.index(family), seed])
    z, g = rng.normal(size=ROWS), rng.integers(2, size=ROWS)
    x = 0.4 * z + 0.9 * rng.normal(size=ROWS)
    skewed = np.exp(0.3 * z + 0.6 * rng.normal(size=ROWS))
    yes = rng.random(ROWS) < expit(0.5 * z + 0.4 * x - 0.4)
    kind = (np.array([0 * z, 0.6 * z, 0.5 * x - 0.3]) + rng.gumbel(size=(3, ROWS))).argmax(axis=0)
    eta = np.dot([*TRUTH.values()], [z, g, skewed, yes, kind == 1, kind == 2, x, g * x, x * x]) - 0.7
    table = {"z": z, "g": g, "skewed": skewed, "yes": yes * 1.0, "kind": np.array([*"abc"])[kind], "x": x}
    if family == "linear":
        table["y"] = worse = eta + rng.normal(size=ROWS)
    elif family == "logistic":
        table["y"] = worse = (rng.random(ROWS) < expit(eta)) * 1.0
    else:
        time, end = rng.exponential(np.exp(-eta)), rng.exponential(2, ROWS)
        table |= {"y": np.minimum(time, end), "status": (worse := (time <= end) * 1.0)}
    worse = (worse - worse.mean()) / worse.std()
    urge = worse + 0.5 * z + 0.5 * worse * z + rng.logistic(size=ROWS)
    # An incomplete row lacks any one or more of the four variables.
    patterns = rng.integers(1, 16, ROWS) * (urge > np.quantile(urge, 1 - incomplete))
    table = pd.DataFrame(table)
    for bit, name in enumerate(("skewed", "yes", "kind", "x")):
        table[name] = table[name].mask(patterns >> bit & 1 == 1)
    return table


def by_mice(family, studies):
    """The estimate, its SE and its margin of error, by [study, coefficient, which]."""
    tables = pd.concat({seed: simulated(family, seed) for seed in studies}, names=["study", "row"])
    found = run_r_on(tables.reset_index("study"), MICE, family, *TRUTH)
    return np.reshape(found, (len(studies), len(TRUTH), 3))


def by_regdesk(family, studies, impute=False, incomplete=INCOMPLETE):
    """As `by_mice`. With no imputation, of the complete cases."""
    found = []
    for seed in studies:
        data = dataset(simulated(family, seed, incomplete))
        terms = tuple(parse_term(text, data.by_name) for text in TERMS)
        outcome = Survival("status") if family == "cox" else None
        spec = ModelSpec(
            Term.of("y"), terms, outcome=outcome, imputation=Imputation(seed=seed) if impute else None
        )
        project = Project(data, (Model(spec),))
        fit = fit_model(project, spec, terms, use_rows(project, spec, terms).rows)
        found.append([(e.value, e.se, e.high - e.value) for e in fit.estimates.values()])
    return np.array(found)


def summary(found):
    """For each coefficient, the bias in SDs of the estimates, and the share of intervals that cover."""
    errors = found[..., 0] - [*TRUTH.values()]
    bias, coverage = errors.mean(axis=0) / errors.std(axis=0), (abs(errors) <= found[..., 2]).mean(axis=0)
    return [f"{b:+z.2f}, {c:.1%}" for b, c in zip(bias, coverage, strict=True)]


def print_family(family, *results):
    for name, *cells in zip(SHOWN, *map(summary, results), strict=True):
        print_row(family, name, *cells)


if __name__ == "__main__":
    count, for_mice = (*map(int, sys.argv[1:]), *(1000, 500)[len(sys.argv) - 1 :])
    with_mice = for_mice and has_r("mice")
    print_header(
        "Model", "Coefficient", "Before deletion", "RegDesk", "Complete cases", *["mice"] * bool(with_mice)
    )
    with one_blas_thread():
        for each in FAMILIES:
            own = [by_regdesk(each, range(count), **how) for how in ({"incomplete": 0}, {"impute": True}, {})]
            print_family(each, *own, *([by_mice(each, range(for_mice))] if with_mice else []))
