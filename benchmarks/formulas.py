"""Adding a computed column, beside the same expression in numpy, and how long an edit of its source takes.

    python benchmarks/formulas.py [--rows 1000000]

Times are the best of several, in processor time. Each run starts from columns with nothing cached.
"""

import argparse
import time
from dataclasses import replace

import numpy as np

from measuring import print_header, print_row
from regdesk.data.dataset import Column, Dataset, Kind
from regdesk.project.edits.data_edits import set_cells
from regdesk.project.edits.formula_edits import add_variable
from regdesk.project.specification import Project


def best(work):
    times = []
    for _ in range(9):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows, random = parser.parse_args().rows, np.random.default_rng(0)
    weight, height, age = (random.normal(mean, 10, rows) for mean in (70, 168, 55))
    for values in (weight, height, age):
        values[random.random(rows) < 0.05] = np.nan
    calendar = np.datetime64("2010-01-01") + np.arange(3650)
    texts, (start, end) = (
        tuple(calendar.astype(str).tolist()),
        random.integers(3650, size=(2, rows), dtype=np.int32),
    )
    columns = [
        Column(name, Kind.NUMERIC, x) for name, x in {"weight": weight, "height": height, "age": age}.items()
    ]
    columns += [
        Column(name, Kind.DATE, np.full(rows, np.nan), x, texts)
        for name, x in {"start": start, "end": end}.items()
    ]

    def fresh():
        return Project(Dataset(tuple(map(replace, columns))))

    def grouped(points, side):
        return np.where(np.isnan(age), -1, np.searchsorted(points, age, side))

    def days():
        parsed = np.array(texts, "datetime64[D]").astype(float)
        return (parsed[end] - parsed[start]) / 365.25

    expressions = {
        "weight / (height / 100)^2": lambda: weight / (height / 100) ** 2,
        "log(weight) + sqrt(abs(age))": lambda: np.log(weight) + np.sqrt(np.abs(age)),
        "sum(weight, 6 - height, age)": lambda: weight + (6 - height) + age,
        "if(age >= 60, weight, height)": lambda: np.where(
            np.isnan(age), np.nan, np.where(age >= 60, weight, height)
        ),
        "cut(age, 45, 60)": lambda: grouped([45, 60], "right"),
        "ntile(age, 4)": lambda: grouped(np.nanquantile(age, [0.25, 0.5, 0.75], method="weibull"), "left"),
        "z(age)": lambda: (age - np.nanmean(age)) / np.nanstd(age, ddof=1),
        "years(start, end)": days,
    }
    print_header("Formula", "RegDesk, ms", "numpy, ms", "Ratio")
    for formula, expression in expressions.items():
        ours, theirs = best(lambda formula=formula: add_variable(fresh(), "new", formula)), best(expression)
        print_row(f"`{formula}`", f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.1f}")
    project = fresh()
    for number, formula in enumerate(expressions):
        project = add_variable(project, f"new{number}", formula)
    edit = best(lambda: set_cells(project, np.array([0]), {2: ["40"]}))
    print(f"\nEditing a cell of age, with all these columns in the project: {edit:.0f} ms")


if __name__ == "__main__":
    main()
