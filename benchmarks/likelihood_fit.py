"""Logistic and Cox fits with standard errors on 50 predictors, in memory, beside other programs.

    python benchmarks/likelihood_fit.py

It also times what the window asks of such a fit, and shows how time grows with the rows.
glum, scikit-learn and R's survival are used if they are installed. Times are the least of a few runs.
"""

import tempfile
import tracemalloc
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import statsmodels.api as sm

from measuring import has_r, plain_candidates, print_header, print_row, run_r, timings
from regdesk.engine.likelihood.concordance import auc, harrell_c
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.fitting import fit
from regdesk.engine.likelihood.likelihood_ratio import LikelihoodRatio
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.proportional_hazards import ProportionalHazards
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.stepwise import step
from regdesk.records.rules import Direction, StepRules, Ties

ROWS = 200_000
PREDICTORS = 50
EFFECTS = 10
REPEATS = 3
CANDIDATES = plain_candidates(PREDICTORS)
R_COX = """
library(survival); given <- commandArgs(TRUE); n <- as.integer(given[2])
d <- matrix(readBin(given[1], "double", file.size(given[1]) / 8), n); x <- d[, -(1:2)]
seconds <- replicate(2, system.time(m <<- coxph(Surv(d[, 1], d[, 2]) ~ x))[["elapsed"]])
cat(min(seconds), coef(m))
"""


def make_data(rows):
    """Correlated predictors, by column; a yes/no outcome; and times in whole days, with their status."""
    random = np.random.default_rng(0)
    x = random.normal(size=(PREDICTORS, rows)) + 0.6 * random.normal(size=rows)
    eta = np.resize([0.4, -0.3], EFFECTS) @ x[:EFFECTS]
    death, censoring = random.exponential(1000 / np.exp(eta)), random.uniform(0, 3000, rows)
    return x, eta + random.logistic(size=rows) > 1, np.ceil(np.minimum(death, censoring)), death < censoring


def our_fit(likelihood, x):
    sample = ModelMatrix(tuple(x), likelihood.event.astype(float))
    fitted = fit(likelihood, sample, CANDIDATES.columns[: len(x)])[0]
    return fitted, [fitted.estimate(j, 0.95) for j in range(len(fitted.coefficients))]


def logistic_peers(x, event):
    """Each returns its slopes. Only statsmodels is asked for standard errors too."""
    by_row = np.ascontiguousarray(x.T)

    def with_errors():
        result = sm.Logit(event, sm.add_constant(by_row)).fit(disp=False)
        return result.params[1:] + 0 * result.bse[1:]

    peers = {"statsmodels": with_errors}
    if find_spec("glum"):
        from glum import GeneralizedLinearRegressor

        model = GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=1e-8)
        peers["glum"] = lambda: model.fit(by_row, event.astype(float)).coef_
    if find_spec("sklearn"):
        from sklearn.linear_model import LogisticRegression

        for solver in ("newton-cholesky", "lbfgs"):
            classifier = LogisticRegression(C=np.inf, solver=solver, tol=1e-8)
            peers[f"scikit-learn, {solver}"] = lambda each=classifier: each.fit(by_row, event).coef_[0]
    return peers


def seconds(work, repeats=REPEATS):
    return min(timings(work, repeats))


def peak_over_data(work, x):
    """The data themselves count as 1."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return 1 + peak / x.nbytes


def compare(name, work, x, peers):
    """`peers` gives each one's seconds and slopes."""
    ours, slopes = seconds(work), work()[0].coefficients[-PREDICTORS:]
    print_row(f"RegDesk, {name}", f"{ours:.2f} s", "", "", f"{peak_over_data(work, x):.2f}× the data")
    for peer, (theirs, their_slopes) in peers.items():
        print_row(
            peer, f"{theirs:.2f} s", f"{theirs / ours:.1f}×", f"{np.abs(their_slopes - slopes).max():.0e}", ""
        )


def r_cox(x, days, status):
    if not has_r("survival"):
        return {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data"
        np.vstack([days, status, x]).tofile(path)
        theirs, *slopes = run_r(R_COX, path, len(days))
    return {"R's coxph": (theirs, np.array(slopes))}


def window_work(likelihood, x):
    fitted, sample = our_fit(likelihood, x)[0], ModelMatrix(tuple(x), likelihood.event.astype(float))
    terms = [[j + likelihood.intercept] for j in range(PREDICTORS)]
    work = {
        "Tests of every term": lambda: fitted.tests([(term, None) for term in terms]),
        "A fit of one column": lambda: our_fit(likelihood, x[:1]),
        "Stepwise selection": lambda: step(
            LikelihoodRatio.of(likelihood, sample, CANDIDATES), StepRules(Direction.STEPWISE)
        ),
        "AUC or C": lambda: auc(fitted.eta, likelihood.event, 0.95),
    }
    if isinstance(likelihood, PartialLikelihood):
        work["AUC or C"] = lambda: harrell_c(fitted.eta, likelihood.sets, 0.95)
        work["Proportional hazards"] = lambda: [*map(ProportionalHazards(fitted, likelihood).test, terms)]
    return {name: seconds(each, repeats=1) for name, each in work.items()}


def cox_fit(x, days, status):
    return our_fit(PartialLikelihood(RiskSets(days, status, Ties.EFRON)), x)


def main():
    x, event, days, status = make_data(ROWS)
    print_header(f"{ROWS:,} × {PREDICTORS}", "Time", "Ratio", "Largest difference in a slope", "Peak memory")
    peers = {name: (seconds(work), work()) for name, work in logistic_peers(x, event).items()}
    compare("logistic", lambda: our_fit(Bernoulli(event), x), x, peers)
    compare("Cox", partial(cox_fit, x, days, status), x, r_cox(x, days, status))

    print()
    print_header("Work", "Logistic", "Cox")
    logistic, cox = (
        window_work(each, x)
        for each in (Bernoulli(event), PartialLikelihood(RiskSets(days, status, Ties.EFRON)))
    )
    for name in cox:
        print_row(name, *(f"{each[name]:.2f} s" if name in each else "" for each in (logistic, cox)))

    print()
    print_header("Rows", "Cox fit, no tied times", "For each 100,000 rows")
    for rows in (ROWS // 4, ROWS, 4 * ROWS):
        x, _event, days, status = make_data(rows)
        taken = seconds(partial(cox_fit, x, days + np.arange(rows) / rows, status), repeats=2)
        print_row(f"{rows:,}", f"{taken:.2f} s", f"{taken / rows * 1e5:.2f} s")


if __name__ == "__main__":
    main()
