"""How often 95% intervals cover the truth when rows are clustered, and how often sound data raise a finding.

python benchmarks/clusters.py [RUNS]
"""

import sys

import numpy as np
from scipy.special import expit, log_ndtr, ndtr

from measuring import print_header, print_row
from regdesk.analysis.design.building import build_design
from regdesk.analysis.findings.dependence import repeated_rows
from regdesk.analysis.models.families import IMPLEMENTATIONS
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.engine.blas import one_blas_thread
from regdesk.project.outcomes import Survival
from regdesk.project.specification import Conventions, ModelSpec
from regdesk.project.terms import Term

FAMILIES = "linear", "logistic", "cox"
CORRELATION, EFFECT = 0.5, 0.5
TERMS = Term.of("arm"), Term.of("x")


def simulated(family, clusters, rng, correlation=CORRELATION):
    """Clusters of 2 to 10 rows. `arm` is the cluster's, and `x` the row's.

    Rows are joined by a normal copula, so that the model for one row, and with it the truth, is exact.
    """
    who = np.repeat(np.arange(clusters), rng.integers(2, 11, clusters))
    x, own = rng.normal(size=(2, len(who)))
    noise = correlation**0.5 * rng.normal(size=clusters)[who] + (1 - correlation) ** 0.5 * own
    eta = EFFECT * (who % 2 + x)
    table = {"unit": who, "arm": who % 2, "x": x, "y": eta + noise}
    if family == "logistic":
        table["y"] = ndtr(noise) < expit(eta - EFFECT / 2)
    elif family == "cox":
        time, end = -log_ndtr(noise) / np.exp(eta), rng.exponential(3, len(who))
        table |= {"y": np.minimum(time, end), "status": time <= end}
    return table


def fitted(table, cluster=None):
    data = Dataset(tuple(Column(name, Kind.NUMERIC, values.astype(float)) for name, values in table.items()))
    spec = ModelSpec(
        Term.of("y"), TERMS, outcome=Survival("status") if "status" in table else None, cluster=cluster
    )
    design = build_design(data, spec, TERMS, np.arange(data.rows))
    return IMPLEMENTATIONS[design.family].model.fit(design, Conventions())


def coverage(runs):
    print_header(
        "Model", "Clusters", "Between: ordinary", "Between: robust", "Within: ordinary", "Within: robust"
    )
    for family in FAMILIES:
        for clusters in 10, 20, 50:
            rng, covered = np.random.default_rng(clusters), np.zeros((2, 2))
            for _run in range(runs):
                table = simulated(family, clusters, rng)
                for j, cluster in enumerate((None, "unit")):
                    covered[:, j] += [
                        e.low <= EFFECT <= e.high for e in fitted(table, cluster).estimates.values()
                    ]
            print_row(family, clusters, *(f"{share:.1%}" for share in covered.ravel() / runs))


def findings(runs):
    """Beside `unit` stand an age that matters but is left out, a score, and a centre that does not matter."""
    print_header("Model", "Found in 30 clusters", "Raised for independent rows")
    for family in FAMILIES:
        rng, raised = np.random.default_rng(1), np.zeros(2)
        for _run in range(runs):
            for j, correlation in enumerate((CORRELATION, 0)):
                table = simulated(family, 30, rng, correlation)
                n, y = len(table["y"]), table["y"] * 1.0
                table["age"] = np.round(50 + 8 * (y - y.mean()) / y.std() + rng.normal(0, 8, n))
                table |= {"score": rng.integers(40, size=n), "centre": np.arange(n) * 12 // n}
                raised[j] += any(repeated_rows(fitted(table)))
        print_row(family, *(f"{share:.1%}" for share in raised / runs))


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    with one_blas_thread():
        coverage(count)
        print()
        findings(count // 4)
