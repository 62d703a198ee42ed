"""How near the bootstrap's corrected AUC comes to the true one, by simulation.

    python benchmarks/optimism.py [STUDIES]

Each study has 200 cases, about a third with the event, and 20 candidates that are correlated by 0.2. With
noise none matters; with signal five do. A model's true AUC is that in 20,000 new cases. The figures are means
over the studies in which a predictor was selected.
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit

from measuring import print_header, print_row
from regdesk.analysis.prediction.assessment import assessment_of
from regdesk.engine.likelihood.concordance import auc
from regdesk.project.specification import LambdaRule, Method, SelectionSpec
from regdesk.records.performance import Metric
from validation import analysed, validated

CASES, NEW_CASES, CANDIDATES, RESAMPLES = 200, 20_000, 20, 100
TRUTHS = {"Noise": [0.0] * 5, "Signal": [0.6, 0.5, 0.4, 0.3, 0.2]}
METHODS = {
    "All 20 entered": SelectionSpec(),
    "Screening at 0.05": SelectionSpec(screen=0.05),
    "Forward": SelectionSpec(Method.FORWARD),
    "Backward": SelectionSpec(Method.BACKWARD, overall_test=False),
    "Stepwise": SelectionSpec(Method.STEPWISE),
    "Best subset by AIC": SelectionSpec(Method.SUBSETS, winner_only=True),
    "Lasso, λ within one SE": SelectionSpec(Method.LASSO),
    "Lasso, least loss, shrunken": SelectionSpec(Method.LASSO, penalty=LambdaRule.MIN, shrunk=True),
}


def drawn(cases: int, slopes: list[float], seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    x = 0.8**0.5 * random.normal(size=(cases, CANDIDATES)) + 0.2**0.5 * random.normal(size=(cases, 1))
    event = random.random(cases) < expit(x[:, : len(slopes)] @ slopes - 0.8)
    return pd.DataFrame(x).add_prefix("x").assign(y=event.astype(int))


def study(table: pd.DataFrame, selection: SelectionSpec, new: pd.DataFrame) -> list[float] | None:
    """The apparent, corrected and true AUC, and whether the corrected interval holds the last."""
    if not (analysis := analysed(table, selection, RESAMPLES)).terms:
        return None
    found = assessment_of(validated(analysis))
    eta = found.equation.eta_at(
        {name: new[name].to_numpy() for name in found.equation.design.inputs}, len(new)
    )
    true, corrected = auc(eta, new.y.to_numpy() == 1, 0.95).estimate, found.corrected.of(Metric.AUC, 0)
    return [
        found.apparent.of(Metric.AUC, 0).estimate,
        corrected.estimate,
        true,
        corrected.low <= true <= corrected.high,
    ]


def summary(results: list[list[float]]) -> list[str]:
    apparent, corrected, true, covered = np.array(results).T
    figures = apparent.mean(), corrected.mean(), true.mean(), np.sqrt(np.mean((corrected - true) ** 2))
    return [*(f"{each:.3f}" for each in figures), f"{covered.mean():.0%}"]


def main() -> None:
    studies = int(sys.argv[1]) if sys.argv[1:] else 80
    print_header(
        "Truth", "Selection", "Studies with a model", "Apparent", "Corrected", "True", "RMS error", "Covered"
    )
    for truth, slopes in TRUTHS.items():
        new = drawn(NEW_CASES, slopes, 0)
        for name, selection in METHODS.items():
            found = [study(drawn(CASES, slopes, seed), selection, new) for seed in range(1, studies + 1)]
            results = [each for each in found if each]
            print_row(
                truth, name, f"{len(results)} of {studies}", *(summary(results) if results else [""] * 5)
            )


if __name__ == "__main__":
    main()
