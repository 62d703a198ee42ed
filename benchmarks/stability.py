"""The stability of a selection, beside the cross-products that it cannot do without, and beside R's step().

python benchmarks/stability.py
"""

from functools import partial
from statistics import median

import numpy as np

from inputs import linear, predictors
from measuring import cpu_seconds, has_r, plain_candidates, print_header, print_row, run_r_on, timings
from regdesk.engine.linear.reselection import Reselection
from regdesk.engine.model_matrix import ModelMatrix
from regdesk.engine.selection.stability import resample
from regdesk.records.rules import Candidates, Direction, StepCriterion, StepRules
from regdesk.records.selection import Stability

SMALL = linear(predictors(250, 13, 0.6))
REPEATS = 1000
# Rows, numeric candidates, and the levels of a factor.
GENERATED = {"30,000 × 25": (30_000, 25, 0), "3,000 × 25, one a factor of 50 levels": (3000, 24, 50)}

R_LOOP = """
given <- commandArgs(TRUE)
data <- read.csv(given[1])
names <- setdiff(names(data), "y")
full <- reformulate(names, "y")
set.seed(1)
seconds <- system.time(chosen <- replicate(as.integer(given[2]), {
  drawn <- data[sample(nrow(data), replace = TRUE), ]
  environment(full) <- environment()
  names %in% names(coef(step(lm(full, drawn), direction = "backward", trace = 0)))
}))[["elapsed"]]
cat(seconds, rowMeans(chosen))
"""


def ours() -> tuple[float, np.ndarray]:
    """The median of five runs. Each also does the subsamples and the cross-validation, which R does not."""
    *columns, y = SMALL.to_numpy().T.copy()
    sample, candidates = ModelMatrix(tuple(columns), y), plain_candidates(len(columns))
    rules = StepRules(Direction.BACKWARD, StepCriterion.AIC)

    def assess() -> Stability:
        *_shares, stability = resample(Reselection(sample, candidates, rules), (), REPEATS, seed=1)
        return stability

    return median(timings(assess, 5)), assess().inclusion_bootstrap


def generated(rows: int, numbers: int, levels: int) -> tuple[ModelMatrix, Candidates]:
    """Five of the numbers matter, and so does the factor."""
    random = np.random.default_rng(0)
    x, codes = random.normal(size=(numbers, rows)), random.integers(max(levels, 1), size=rows)
    y = x[:5].sum(axis=0) + codes % 3 + 2 * random.normal(size=rows)
    sample = ModelMatrix((*x, *(codes == level for level in range(1, levels))), y)
    terms = [(j,) for j in range(numbers)] + [tuple(range(numbers, len(sample.columns)))] * bool(levels)
    return sample, Candidates(tuple(terms), (frozenset(),) * len(terms), frozenset())


def cross_products(sample: ModelMatrix) -> None:
    """Of as many resamples as an assessment draws, and nothing else: their rows are drawn just once."""
    matrix, random = np.ascontiguousarray(sample.block()), np.random.default_rng(0)
    for count, share in ((REPEATS, 1), (REPEATS, 0.5), (100, 0.9)):
        rows = np.sort(random.choice(sample.n, int(share * sample.n), replace=share == 1))
        for _resample in range(count):
            drawn = matrix.take(rows, axis=0)
            drawn.T @ drawn


def beside_cross_products() -> None:
    print_header("Stepwise selection, 2,100 times", "RegDesk", "Cross-products alone", "Ratio")
    for label, shape in GENERATED.items():
        sample, candidates = generated(*shape)
        reselection = Reselection(sample, candidates, StepRules(Direction.STEPWISE, StepCriterion.P))
        whole = cpu_seconds(partial(list, resample(reselection, (), REPEATS, seed=1)))
        least = cpu_seconds(partial(cross_products, sample))
        print_row(label, f"{whole:.1f} s", f"{least:.1f} s", f"{whole / least:.1f}×")


def beside_r() -> None:
    """Backward selection by AIC."""
    seconds, inclusion = ours()
    print_header("Work", "RegDesk", "R's step()", "Ratio", "Largest gap in inclusion")
    peer = "not installed", "", ""
    if has_r():
        r_seconds, *r_inclusion = run_r_on(SMALL, R_LOOP, REPEATS)
        gap = np.abs(inclusion - r_inclusion).max()
        peer = f"{r_seconds:.1f} s", f"{r_seconds / seconds:.0f}×", f"{gap:.3f}"
    work = f"{REPEATS:,} bootstrap repeats (RegDesk adds {REPEATS:,} subsamples and 100 folds)"
    print_row(work, f"{seconds:.3f} s", *peer)


if __name__ == "__main__":
    beside_cross_products()
    print()
    beside_r()
