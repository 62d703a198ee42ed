"""Time the best-subset search beside R's lmSubsets, if that is installed, and on one thread beside two.

    python benchmarks/search.py [--only PART]

Both sides start from the rows in memory, and their RSS must agree. `first` times the first search on a new
installation, and `reach` counts the sizes proven in a minute among many correlated candidates.
"""

import argparse
import math
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from inputs import correlated, linear, predictors, with_products
from measuring import command_seconds, has_r, plain_candidates, print_header, print_row, run_r_on
from regdesk.engine.linear.least_squares import factorize
from regdesk.engine.linear.subsets import kernel, search
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.records.criteria import Criterion
from regdesk.records.rules import SearchRules
from regdesk.records.selection import Search

INPUTS = {
    "50, correlated 0.7": linear(predictors(200, 50, 0.7)),
    "50, in a chain of 0.8": linear(predictors(200, 50, 0.8, chain=True)),
    "50, all noise": linear(predictors(200, 50, 0), true=0),
    "60, in a chain of 0.8": linear(predictors(500, 60, 0.8, chain=True)),
    "60, half of them true": linear(predictors(500, 60, 0.3), true=30),
}
# Ten measurements, with their squares and products.
HARD = linear(with_products(predictors(442, 10, 0.9, chain=True)))

EVERY_SIZE = SearchRules(best=1)
BIC = SearchRules(Criterion.BIC, winner_only=True)
LONG = {
    "AIC winner": SearchRules(Criterion.AIC, winner_only=True),
    "Best of every size": EVERY_SIZE,
    "Best three of every size": SearchRules(best=3),
}

# Each side repeats a search until this long has passed, and its fastest run counts.
REPEAT_SECONDS = 2

PEER = """
arguments <- commandArgs(TRUE)
data <- read.csv(arguments[1])
y <- data$y
x <- as.matrix(data[names(data) != "y"])
suppressMessages(library(lmSubsets))
times <- c()
while (sum(times) < {repeat_seconds}) {{
  started <- Sys.time()
  fit <- {call}
  times <- c(times, as.numeric(Sys.time() - started, units = "secs"))
}}
rss <- if (inherits(fit, "lmSelect")) deviance(fit) else na.omit(fit$submodel$RSS)
cat(format(c(min(times), rss), digits = 15))
"""

PACKAGING = Path(__file__).parents[1] / "packaging"
# The program, told where the user's cache and an installer's machine code are.
INSTALLED = """
import os, sys
from pathlib import Path
from regdesk.__main__ import main
from regdesk.engine.selection.subsets.kernel import shipped
os.environ["NUMBA_CACHE_DIR"] = sys.argv[1]
shipped.FOLDER = Path(sys.argv[2])
sys.exit(main(sys.argv[3:]))
"""


def time_peer(table: pd.DataFrame, rules: SearchRules) -> tuple[float, list[float]]:
    call = 'lmSelect(x, y, penalty = "BIC")' if rules.winner_only else "lmSubsets(x, y, nbest = 1)"
    script = PEER.format(call=call, repeat_seconds=REPEAT_SECONDS)
    seconds, *rss = run_r_on(table, script)
    return seconds, rss


def time_ours(table: pd.DataFrame, rules: SearchRules) -> tuple[float, Search]:
    *columns, y = table.to_numpy().T.copy()
    sample, candidates = ModelMatrix(tuple(columns), y), plain_candidates(len(columns))
    times: list[float] = []
    while sum(times) < REPEAT_SECONDS or len(times) < 3:
        started = time.perf_counter()
        *_, found = search(factorize(sample), candidates, rules)
        times.append(time.perf_counter() - started)
    assert found.proven
    return min(times), found


def compare(label: str, table: pd.DataFrame, rules: SearchRules, peer: bool) -> float:
    """Print one row beside the peer, and give its ratio."""
    ours, found = time_ours(table, rules)
    if not peer:
        print_row(label, "not installed", f"{ours:.4f}", "")
        return math.nan
    theirs, rss = time_peer(table, rules)
    np.testing.assert_allclose([model.deviance for model in found.subsets], rss, rtol=1e-7)
    print_row(label, f"{theirs:.3f}", f"{ours:.4f}", f"{theirs / ours:.0f}×")
    return theirs / ours


def first_search() -> None:
    print_header("Whole command, 300 × 25", "First, by installer", "First, by pip", "Later")
    with tempfile.TemporaryDirectory() as name:
        folder, table = Path(name), correlated(300, 25, 0.3)
        command_seconds(sys.executable, PACKAGING / "kernels.py", folder / "kernels")
        for family, y in {"linear": table.y, "logistic": (table.y > 0).astype(int)}.items():
            table.assign(y=y).to_csv(folder / "data.csv", index=False)
            asked = "select", folder / "data.csv", "-y", "y", "--model", family, "--method", "subsets"
            seconds = [
                command_seconds(sys.executable, "-c", INSTALLED, folder / family, folder / shipped, *asked)
                for shipped in ("kernels", "none", "none")
            ]
            print_row(family, *(f"{each:.1f} s" for each in seconds))


def reach() -> None:
    print_header("Candidates, correlated 0.7", "Sizes proven", "Seconds", "Processor seconds")
    for count in (80, 100):
        *columns, y = correlated(500, count, 0.7).to_numpy().T.copy()
        qr, started = factorize(ModelMatrix(tuple(columns), y)), time.process_time()
        *_, found = search(qr, plain_candidates(count), replace(EVERY_SIZE, time_limit=60))
        proven = len(found.proven_sizes - {0})
        print_row(count, proven, f"{found.seconds:.1f}", f"{time.process_time() - started:.1f}")


def beside_peer() -> None:
    peer = has_r("lmSubsets")
    print_header("Candidates", "lmSubsets (s)", "RegDesk (s)", "Ratio")
    ratios = [compare(label, table, EVERY_SIZE, peer) for label, table in INPUTS.items()]
    if peer:
        print_row("Geometric mean", "", "", f"{statistics.geometric_mean(ratios):.0f}×")
    compare("65 collinear, BIC winner (lmSelect)", HARD, BIC, peer)


def threads() -> None:
    print_header("65 collinear candidates", "One thread (s)", "Two threads (s)", "Ratio")
    for label, rules in LONG.items():
        (one, alone), (two, shared) = (time_ours(HARD, replace(rules, threads=n)) for n in (1, 2))
        assert alone.subsets == shared.subsets
        print_row(label, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parts = {"peer": beside_peer, "threads": threads, "first": first_search, "reach": reach}
    parser.add_argument("--only", choices=parts, help="run one part")
    only = parser.parse_args().only
    kernel.load().result()
    for part in [only] if only else parts:
        parts[part]()
        print()


if __name__ == "__main__":
    main()
