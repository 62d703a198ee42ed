"""A fit with standard errors and ANOVA on 50 predictors, in memory, beside R's lm and statsmodels.

    python benchmarks/fit.py

It also times every tab of the window, and shows how time and memory grow at ten times the rows.
R is used if it is installed.
"""

import tracemalloc

import numpy as np
import statsmodels.api as sm

from measuring import has_r, print_header, print_row, run_r, timings
from regdesk.analysis.model_analysis import analyse
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.project.specification import Model, ModelSpec, Project
from regdesk.project.terms import Term
from regdesk.report.entries import Subject
from regdesk.report.registry import TABS, tab

PREDICTORS = 50
REPEATS = 3
R_FIT = """
d <- as.data.frame(matrix(rnorm({rows} * {p}), {rows})); d$y <- rowSums(d) + rnorm({rows})
cat(min(replicate({repeats}, system.time({{m <- lm(y ~ ., d); summary(m); anova(m)}})[["elapsed"]])))
"""


def make_project(x, y):
    columns = [Column(f"x{j}", Kind.NUMERIC, column) for j, column in enumerate(x)]
    spec = ModelSpec(Term.of("y"), tuple(Term.of(column.name) for column in columns))
    return Project(Dataset((*columns, Column("y", Kind.NUMERIC, y))), (Model(spec),))


def our_fit(x, y):
    project = make_project(x, y)
    fit = analyse(project, project.models[0]).fit
    return fit.constant, fit.estimates, fit.overall, fit.tests


def every_tab(x, y):
    project = make_project(x, y)
    subject = Subject(project, project.models[0], analyse(project, project.models[0]))
    return [len(tab(key, subject).blocks) for key in TABS]


def statsmodels_fit(x, y):
    result = sm.OLS(y, sm.add_constant(x.T)).fit()
    return result.bse, result.pvalues, result.fvalue


def r_seconds(rows):
    return run_r(R_FIT.format(rows=rows, p=PREDICTORS, repeats=REPEATS))[0] if has_r() else np.nan


def seconds(work, x, y):
    return min(timings(lambda: work(x, y), REPEATS))


def peak_over_data(work, x, y):
    """The data themselves count as 1."""
    tracemalloc.start()
    work(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return 1 + peak / (x.nbytes + y.nbytes)


def main():
    print_header(
        "Rows", "RegDesk", "R's lm", "statsmodels", "Ratio", "Peak memory", "All tabs", "Their peak memory"
    )
    for rows in (100_000, 1_000_000):
        random = np.random.default_rng(0)
        x = random.normal(size=(PREDICTORS, rows))
        y = x.sum(axis=0) + random.normal(size=rows)
        ours, peers = seconds(our_fit, x, y), (r_seconds(rows), seconds(statsmodels_fit, x, y))
        print_row(
            f"{rows:,}",
            *(f"{each:.2f} s" for each in (ours, *peers)),
            f"{np.nanmin(peers) / ours:.1f}×",
            f"{peak_over_data(our_fit, x, y):.2f}× the data",
            f"{seconds(every_tab, x, y):.1f} s",
            f"{peak_over_data(every_tab, x, y):.1f}×",
        )


if __name__ == "__main__":
    main()
