"""Time the logistic best-subset search beside R's BranchGLM, if that is installed, and the Cox search.

    python benchmarks/likelihood_search.py [--only PART]

Both sides start from the rows in memory, and the winners must agree.
"""

import argparse
import math
import statistics
import time
from dataclasses import replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from inputs import cox, logistic, predictors
from measuring import has_r, plain_candidates, print_header, print_row, run_r_on
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.interface import Likelihood
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.engine.likelihood.risk_sets import RiskSets
from regdesk.engine.likelihood.subsets import kernel, search
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.records.criteria import Criterion
from regdesk.records.rules import SearchRules, Ties
from regdesk.records.selection import Search

LOGISTIC = {
    "500 × 25": logistic(predictors(500, 25, 0.3)),
    "500 × 40": logistic(predictors(500, 40, 0.3)),
    "2,000 × 30": logistic(predictors(2000, 30, 0.3)),
    "2,000 × 40": logistic(predictors(2000, 40, 0.3)),
    "200 × 30, in a chain of 0.9": logistic(predictors(200, 30, 0.9, chain=True)),
}
COX = {"Cox, 500 × 25": cox(predictors(500, 25, 0.3)), "Cox, 1,000 × 30": cox(predictors(1000, 30, 0.3))}
CRITERIA = Criterion.AIC, Criterion.BIC

# Our side repeats a search until this long has passed, and its fastest run counts.
REPEAT_SECONDS = 0.5

PEER = """
arguments <- commandArgs(TRUE)
data <- na.omit(read.csv(arguments[1]))
suppressMessages(library(BranchGLM))
used <- system.time(found <- VariableSelection(y ~ ., data = data, family = "binomial", link = "logit",
  type = "switch branch and bound", metric = arguments[2], bestmodels = 1, showprogress = FALSE))
cat(format(c(used[["user.self"]] + used[["sys.self"]], found$bestmetrics[1]), digits = 15))
"""


def problem(table: pd.DataFrame, as_logistic: bool = False) -> tuple[Likelihood, ModelMatrix]:
    """With `as_logistic`, survival data become the outcome of an event before the median follow-up."""
    table = table.astype(float)
    likelihood: Likelihood
    if "y" in table:
        likelihood = Bernoulli(table.pop("y").to_numpy() == 1)
    else:
        follow_up, event = table.pop("time").to_numpy(), table.pop("status").to_numpy() == 1
        early = event & (follow_up <= np.median(follow_up))
        likelihood = (
            Bernoulli(early) if as_logistic else PartialLikelihood(RiskSets(follow_up, event, Ties.EFRON))
        )
    return likelihood, ModelMatrix(tuple(np.array(table).T.copy()), np.zeros(len(table)))


def time_ours(likelihood: Likelihood, sample: ModelMatrix, rules: SearchRules) -> tuple[float, Search]:
    """CPU seconds on one thread, and seconds by the clock on more."""
    clock = time.process_time if rules.threads == 1 else time.perf_counter
    times: list[float] = []
    while sum(times) < REPEAT_SECONDS or len(times) < 3:
        started = clock()
        *_, found = search(likelihood, sample, plain_candidates(len(sample.columns)), rules)
        times.append(clock() - started)
    assert found.proven
    return min(times), found


def winner_rules(criterion: Criterion) -> SearchRules:
    return SearchRules(criterion, winner_only=True, threads=1)


def beside_peer() -> None:
    peer, ratios = has_r("BranchGLM"), []
    print_header("Winner", "BranchGLM (s)", "RegDesk (s)", "Ratio")
    for name, table in LOGISTIC.items():
        likelihood, sample = problem(table)
        for criterion in CRITERIA:
            label = f"{name}, {criterion.name}"
            ours, found = time_ours(likelihood, sample, winner_rules(criterion))
            if not peer:
                print_row(label, "not installed", f"{ours:.4f}", "")
                continue
            (theirs, value), best = run_r_on(table, PEER, criterion.name), found.winners[criterion]
            cost = 2 if criterion is Criterion.AIC else math.log(sample.n)
            np.testing.assert_allclose(best.deviance + cost * (best.size + 1), value, rtol=1e-6)
            ratios.append(theirs / ours)
            print_row(label, f"{theirs:.2f}", f"{ours:.4f}", f"{ratios[-1]:.0f}×")
    if ratios:
        print_row(f"Geometric mean of {len(ratios)}", "", "", f"{statistics.geometric_mean(ratios):.0f}×")


def cox_beside_logistic() -> None:
    print_header("Winner", "Logistic (s)", "Cox (s)", "Ratio")
    for name, table in COX.items():
        for criterion in CRITERIA:
            binary, own = (
                time_ours(*problem(table, each), winner_rules(criterion))[0] for each in (True, False)
            )
            print_row(f"{name}, {criterion.name}", f"{binary:.4f}", f"{own:.4f}", f"{own / binary:.1f}×")


def lists() -> None:
    print_header("Best three of every size", "One thread (s)", "Two threads (s)", "Ratio")
    for name, table in (LOGISTIC | COX).items():
        data, rules = problem(table), SearchRules(Criterion.AIC)
        (one, alone), (two, shared) = (time_ours(*data, replace(rules, threads=n)) for n in (1, 2))
        assert alone.subsets == shared.subsets
        print_row(name, f"{one:.3f}", f"{two:.3f}", f"{one / two:.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parts = {"peer": beside_peer, "cox": cox_beside_logistic, "lists": lists}
    parser.add_argument("--only", choices=parts, help="run one part")
    arguments = parser.parse_args()
    kernel.load().result()
    with threadpool_limits(1):
        for part in [arguments.only] if arguments.only else parts:
            parts[part]()
            print()


if __name__ == "__main__":
    main()
