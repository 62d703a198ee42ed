"""Table 1 of 30 variables against a pandas groupby of the same summaries, which makes no tests.

python benchmarks/describing.py [ROWS]
"""

import sys
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from measuring import print_header, print_row
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.project.specification import Project
from regdesk.project.tables import TableSpec
from regdesk.report.dataset.describing import blocks


def patients(rows: int) -> pd.DataFrame:
    """Ten symmetric, ten skewed, five yes/no and five categorical variables. The numbers have 2% gaps."""
    rng = np.random.default_rng(1)
    numbers = {f"mean{j}": rng.normal(50, 10, rows).round(1) for j in range(10)}
    numbers |= {f"median{j}": rng.lognormal(0, 1, rows) for j in range(10)}
    numbers |= {f"count{j}": rng.integers(0, 2, rows).astype(float) for j in range(5)}
    for values in numbers.values():
        values[rng.random(rows) < 0.02] = np.nan
    sizes = {f"count{j}": 4 for j in range(5, 10)} | {"arm": 2}
    factors = {
        name: pd.Categorical.from_codes(rng.integers(0, size, rows), pd.Index(list("abcd"[:size])))
        for name, size in sizes.items()
    }
    return pd.DataFrame({**numbers, **factors})


def project_of(frame: pd.DataFrame) -> Project:
    def column(name: str) -> Column:
        if frame[name].dtype == float:
            return Column(name, Kind.NUMERIC, frame[name].to_numpy())
        codes, texts = frame[name].cat.codes.to_numpy(np.int32), tuple(frame[name].cat.categories)
        return Column(name, Kind.FACTOR, np.full(len(frame), np.nan), codes, texts)

    return Project(Dataset(tuple(map(column, frame.columns))), table=TableSpec(by="arm"))


def by_pandas(frame: pd.DataFrame) -> None:
    groups = frame.groupby("arm", observed=True)
    for name in frame.columns[:-1]:
        for values in (frame[name], groups[name]):
            if name.startswith("count"):
                values.value_counts(dropna=False)
            elif name.startswith("mean"):
                values.agg(["count", "mean", "std"])
            else:
                values.count()
                values.quantile(np.array([0.25, 0.5, 0.75]))


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def main(rows: int) -> None:
    frame = patients(rows)
    project, theirs = project_of(frame), min(seconds(lambda: by_pandas(frame)) for _run in range(2))
    print_header("Table 1", "RegDesk, s", "pandas, s", "Ratio")
    for run in ("First", "After a change of option"):
        ours = seconds(lambda: list(blocks(project)))
        print_row(run, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
