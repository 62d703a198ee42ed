"""Selection repeated on resamples of logistic and Cox models, beside a loop over R's step().

    python benchmarks/likelihood_stability.py

R, if it is installed, runs only the first few resamples, and its time is scaled up. It has the same rows,
so the selected models are compared too. The second table times the whole of a stability analysis.
"""

import tempfile
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from measuring import has_r, plain_candidates, print_header, print_row, run_r, timings
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.likelihood_ratio import LikelihoodRatio
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.reselection import Reselection
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.resampling import bootstraps
from regdesk.engine.selection.stability import expected_seconds, resample
from regdesk.engine.selection.stepwise import step
from regdesk.records.rules import Direction, StepCriterion, StepRules, Ties

PREDICTORS = 20
SLOPES = [0.6, -0.5, 0.4, -0.3, 0.25, 0.2]
RESAMPLES = 1000
R_RESAMPLES = 30
R_STEP = """
given <- commandArgs(TRUE); d <- read.table(given[1]); rows <- as.matrix(read.table(given[2])) + 1
seconds <- system.time(chosen <- apply(rows, 1, function(own) {
  drawn <- d[own, ]
  names(d)[-1] %in% names(coef(step(glm(V1 ~ ., binomial, drawn), direction = "backward", trace = 0)))
}))[["elapsed"]]
cat(seconds, chosen + 0)
"""


def make_problem(family, rows, binary=False):
    """Correlated predictors, six of which matter. With `binary`, half are yes/no, from 1.5% to 50% yes."""
    random = np.random.default_rng(0)
    x = random.normal(size=(PREDICTORS, rows)) + 0.6 * random.normal(size=rows)
    if binary:
        x[1::2] = random.random((PREDICTORS // 2, rows)) < np.geomspace(0.5, 0.015, PREDICTORS // 2)[:, None]
    eta = SLOPES @ x[: len(SLOPES)]
    if family == "Logistic":
        likelihood = Bernoulli(eta + random.logistic(size=rows) > 1.5)
    else:
        death, censoring = random.exponential(1000 / np.exp(eta)), random.uniform(0, 600, rows)
        likelihood = PartialLikelihood(
            RiskSets(np.ceil(np.minimum(death, censoring)), death < censoring, Ties.EFRON)
        )
    return likelihood, ModelMatrix(tuple(x), likelihood.event.astype(float)), plain_candidates(PREDICTORS)


def our_bootstrap(problem):
    """The rows of each resample, and the terms chosen in it."""
    reselection = Reselection(*problem, StepRules(Direction.BACKWARD, StepCriterion.AIC))
    batches = list(bootstraps(reselection.n, RESAMPLES, reselection.batch, np.random.default_rng(1)))
    return np.vstack(batches), np.vstack([finish(reselection.run(rows)).terms for rows in batches])


def finish(work):
    try:
        while True:
            next(work)
    except StopIteration as finished:
        return finished.value


def r_bootstrap(sample, rows):
    with tempfile.TemporaryDirectory() as folder:
        data, draws = Path(folder) / "data", Path(folder) / "rows"
        np.savetxt(data, np.column_stack([sample.y, *sample.columns]))
        np.savetxt(draws, rows, "%d")
        seconds, *chosen = run_r(R_STEP, data, draws)
    return seconds * RESAMPLES / len(rows), np.reshape(chosen, (len(rows), PREDICTORS)) > 0


def main():
    problem = make_problem("Logistic", 500)
    # As when RegDesk resamples.
    with threadpool_limits(1, "blas"):
        ours, (rows, terms) = min(timings(lambda: our_bootstrap(problem), 2)), our_bootstrap(problem)
    print_header(f"{RESAMPLES:,} bootstrap repeats, backward by AIC, 500 × 20", "Time", "Ratio", "Same model")
    print_row("RegDesk", f"{ours:.2f} s", "", "")
    if has_r():
        theirs, chosen = r_bootstrap(problem[1], rows[:R_RESAMPLES])
        same = np.all(chosen == terms[:R_RESAMPLES], axis=1).sum()
        print_row(
            f"R's step(), scaled from {R_RESAMPLES}",
            f"{theirs:.0f} s",
            f"{theirs / ours:.0f}×",
            f"{same} of {R_RESAMPLES}",
        )

    print()
    print_header("Stepwise, 600 × 20", "Events", "Selection", "Stability", "Its forecast")
    for family in ("Logistic", "Cox"):
        for binary in (False, True):
            time_stability(
                family + ", half of the predictors yes/no" * binary, make_problem(family, 600, binary)
            )


def time_stability(name, problem):
    rules = StepRules(Direction.STEPWISE)
    reselection = Reselection(*problem, rules)
    selecting = min(timings(lambda: step(LikelihoodRatio.of(*problem), rules), 2))
    *_shares, stability = resample(reselection, (), RESAMPLES, seed=1)
    forecast = expected_seconds(reselection, RESAMPLES)
    print_row(
        name, problem[0].events, f"{selecting:.2f} s", f"{stability.seconds:.1f} s", f"{forecast:.1f} s"
    )


if __name__ == "__main__":
    main()
