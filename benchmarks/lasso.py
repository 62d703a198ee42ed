"""The cross-validated lasso beside R's cv.glmnet and adelie, inside the bootstrap, and in memory.

    python benchmarks/lasso.py [--seed N] [--adelie PYTHON] [--alone]

Each seed gives other inputs. A peer is timed if it is installed: adelie needs an interpreter of its own, as
it holds numpy back. All have 100 steps and Breslow's ties, and cv.glmnet has our folds.
 `--alone` leaves the peers out.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise, product
from pathlib import Path

import numpy as np

from measuring import cpu_seconds, has_r, plain_candidates, print_header, print_row, run_r, timings
from regdesk.engine.blas import one_blas_thread
from regdesk.engine.lasso import kernel
from regdesk.engine.lasso.cross_validation import deal
from regdesk.engine.lasso.fitting import Lasso
from regdesk.engine.lasso.reselection import NarrowedReselection
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.reselection import Reselection
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.pausing import finished
from regdesk.engine.selection.resampling import bootstraps
from regdesk.records.rules import LassoRules, Ties

FAMILIES = ("Logistic", "Cox")
SIZES = ((500, 30), (500, 1000), (5000, 200))
# Each peer reads the folds, the events, the times and then x, and prints its CPU seconds on one thread.
GLMNET = """
suppressMessages(library(glmnet)); given <- commandArgs(TRUE); n <- as.integer(given[3])
d <- matrix(readBin(given[1], "double", file.size(given[1]) / 8), n); x <- d[, -(1:3)]
cox <- given[2] == "Cox"; y <- if (cox) cbind(time = d[, 3], status = d[, 2]) else d[, 2]
fit <- function() cv.glmnet(x, y, family = if (cox) "cox" else "binomial", foldid = d[, 1] + 1)
seconds <- system.time(found <- fit())[["user.self"]]
if (seconds < 2) seconds <- min(replicate(3, system.time(fit())[["user.self"]]))
cat(seconds, found$lambda.1se)
"""
ADELIE = """
import sys, time, adelie, numpy as np
d = np.fromfile(sys.argv[1]).reshape(-1, int(sys.argv[3])).T
x = np.asfortranarray((d[:, 3:] - d[:, 3:].mean(0)) / d[:, 3:].std(0))
event, end = d[:, 1].copy(), d[:, 2].copy()
cox, seconds = sys.argv[2] == "Cox", []
glm = adelie.glm.cox(0 * end, end, event, tie_method="breslow") if cox else adelie.glm.binomial(event)
depth = 1e-2 if x.shape[1] > len(x) else 1e-4
while len(seconds) < 4 and sum(seconds) < 2:
    started = time.process_time()
    adelie.cv_grpnet(x, glm, n_folds=10, min_ratio=depth, intercept=not cox, seed=1, progress_bar=False)
    seconds.append(time.process_time() - started)
print(min(seconds))
"""


def make_problem(family, rows, count, seed, ties=Ties.BRESLOW):
    """Neighbouring columns have a correlation of 0.5, and eight matter. About 40% of the rows are events."""
    random = np.random.default_rng([seed, rows, count])
    x = random.normal(size=(count, rows))
    for before, column in pairwise(x):
        column[:] = 0.5 * before + 0.75**0.5 * column
    eta = random.normal(size=8) @ x[random.permutation(count)[:8]]
    eta *= 1.2 / eta.std()
    if family == "Logistic":
        likelihood, y = Bernoulli(eta + random.logistic(size=rows) > 0.5), np.ones(rows)
    else:
        death, end = random.exponential(np.exp(-eta)), random.exponential(0.6, rows)
        likelihood = PartialLikelihood(RiskSets(y := np.minimum(death, end), death <= end, ties))
    return likelihood, ModelMatrix(tuple(x), y), plain_candidates(count)


def fit(problem, threads=None, folds=None):
    with one_blas_thread():
        return finished(Lasso(*problem, LassoRules(threads=threads), folds=folds).fit())


def peers(family, problem, folds, given):
    """The seconds of each, and glmnet's λ, which are NaN if it is not run."""
    likelihood, sample, _candidates = problem
    glmnet, penalty, adelie = np.nan, np.nan, np.nan
    with tempfile.TemporaryDirectory() as folder:
        np.array([folds, likelihood.event, sample.y, *sample.columns], float).tofile(
            path := Path(folder, "d")
        )
        if not given.alone and has_r("glmnet"):
            glmnet, penalty = run_r(GLMNET, path, family, sample.n)
        if given.adelie:
            command = [given.adelie, "-c", ADELIE, path, family, str(sample.n)]
            adelie = float(
                subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()[-1]
            )
    return glmnet, adelie, penalty


def cross_validation(given):
    print("Beside each peer: how many times as fast RegDesk is on every core, and on one thread.\n")
    print_header("Ten folds, seconds", "RegDesk", "One thread", "cv.glmnet", "adelie", "λ 1se", "glmnet's")
    ratios = []
    for (rows, count), family in product(SIZES, FAMILIES):
        problem = make_problem(family, rows, count, given.seed)
        folds = deal(problem[0].event, np.arange(rows), 10, given.seed)
        ours = min(timings(partial(fit, problem, None, folds), 5))
        one = min(cpu_seconds(partial(fit, problem, 1, folds)) for _run in range(3))
        glmnet, adelie, penalty = peers(family, problem, folds, given)
        ratios.append((glmnet / ours, glmnet / one))
        beside = (f"{each:.3g} ({each / ours:.1f}×, {each / one:.1f}×)" for each in (glmnet, adelie))
        found = f"{fit(problem, None, folds).penalty:.4g}", f"{penalty:.4g}"
        print_row(f"{family}, {rows:,} × {count:,}", f"{ours:.3g}", f"{one:.3g}", *beside, *found)
    print(
        "\nGeometric mean against cv.glmnet: {:.1f}×, {:.1f}×\n".format(*np.exp(np.log(ratios).mean(axis=0)))
    )


def reselection(problem, threads=None):
    likelihood, sample, candidates = problem

    def among(terms, rules):
        return Reselection(
            likelihood, sample.keep(candidates.columns_of(terms)), candidates.among(terms), rules
        )

    lasso = Lasso(*problem, LassoRules(threads=threads))
    return NarrowedReselection(sample, Reselection(*problem, None), among, None, lasso=lasso)


def bootstrap(given):
    print_header("500 resamples of 600 × 20, each with its refit", "Seconds", "CPU seconds")
    for family in FAMILIES:
        again = reselection(make_problem(family, 600, 20, given.seed, Ties.EFRON))
        started, used = time.perf_counter(), time.process_time()
        with one_blas_thread():
            for rows in bootstraps(again.n, 500, again.batch, np.random.default_rng(given.seed)):
                finished(again.run(rows))
        print_row(family, f"{time.perf_counter() - started:.2f}", f"{time.process_time() - used:.2f}")


def resident():
    """In megabytes, now and at most. Only Linux tells."""
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return [int(status[key].split()[0]) / 1024 for key in ("VmRSS", "VmHWM")]


def memory(family, seed):
    """In a process of its own, whose peak is this fit's."""
    problem = make_problem(family, 500, 4000, seed)
    before = resident()[0]
    kernel.loader.load().result()
    loaded = resident()[0]
    fit(problem)
    added, data = resident()[1] - loaded, 500 * 4000 * 8 / 2**20
    print_row(family, f"{data:.0f}", f"{added:.0f} ({added / data:.1f}×)", f"{loaded - before:.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--adelie", metavar="PYTHON")
    parser.add_argument("--alone", action="store_true")
    parser.add_argument("--memory", choices=FAMILIES, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.memory:
        memory(given.memory, given.seed)
        return
    kernel.loader.load().result()
    cross_validation(given)
    bootstrap(given)
    print()
    print_header("500 × 4,000", "Data, MB", "The lasso adds", "Loading numba adds")
    for family in FAMILIES:
        subprocess.run([sys.executable, __file__, "--memory", family, "--seed", str(given.seed)], check=True)


if __name__ == "__main__":
    main()
