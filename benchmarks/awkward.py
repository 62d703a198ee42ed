"""Small jobs that rare levels, separation or sheer number make slow, as whole commands.

    python benchmarks/awkward.py [--jobs NAME ...] [--runs N] [--program PATH]

Each cell has the seconds (CPU seconds) and the peak memory of the quickest run.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from measuring import REGDESK, cost_of, print_header, print_row
from studies import study_of, write_study


def written(folder: str, table: pd.DataFrame) -> Path:
    table.to_csv(path := Path(folder, "table.csv"), index=False)
    return path


def measurements(rows: int, columns: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(50, 10, (rows, columns)).round(2)
    return pd.DataFrame(values).add_prefix("x")


def factors(rows: int, columns: int, levels: int) -> pd.DataFrame:
    """Each level is two thirds as common as the one before."""
    shares = (2 / 3) ** np.arange(levels)
    codes = np.random.default_rng(0).choice(levels, (rows, columns), p=shares / shares.sum())
    return pd.DataFrame(np.array([*"abcdefghij"])[codes]).add_prefix("f")


def selection(folder: str, name: str, family: str, *options: object) -> list[object]:
    study = study_of(name)
    model = *study.outcomes[family].split(), "-x", *study.predictors.split()
    return ["select", write_study(folder, name), *model, "--method", "stepwise", *options]


def firth(folder: str) -> list[object]:
    table = factors(250, 3, 10).assign(ill=1 * (np.random.default_rng(1).random(250) < 0.15))
    return ["fit", written(folder, table), "-y", "ill"]


def table_1(folder: str) -> list[object]:
    table = factors(500, 25, 8).assign(arm=np.resize([*"ABC"], 500))
    return ["table", written(folder, table), "--by", "arm"]


def chained_formulas(folder: str, count: int) -> list[object]:
    formulas = (word for j in range(count) for word in ("--compute", f"x{j + 2}=x{j + 1}+x0"))
    return ["fit", written(folder, measurements(60, 2)), *formulas, "-y", "x1", "-x", f"x{count + 1}"]


def long_sum(folder: str, opening: str, between: str) -> list[object]:
    total = opening + between.join(f"x0*{j}" for j in range(1000)) + ")"
    return [
        "fit",
        written(folder, measurements(200_000, 2)),
        "--compute",
        f"s={total}",
        "-y",
        "x1",
        "-x",
        "s",
    ]


# A job, and what it takes after the folder.
JOBS = {
    "start": (chained_formulas, 1),
    "stability-colon": (selection, "colon", "cox", "--resamples", 1000),
    "stability-logistic": (selection, "30000x25", "logistic", "--resamples", 100),
    "stability-cox": (selection, "30000x25", "cox", "--resamples", 100),
    "wide-logistic": (selection, "300x250", "logistic"),
    "wide-cox": (selection, "300x250", "cox"),
    "firth": (firth,),
    "table": (table_1,),
    "formulas-125": (chained_formulas, 125),
    "formulas-500": (chained_formulas, 500),
    "sum": (long_sum, "sum(", ","),
    "plus": (long_sum, "(", "+"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--program", nargs=1, default=REGDESK, help="an installed regdesk")
    given = parser.parse_args()
    print_header("Job", "Whole command")
    with tempfile.TemporaryDirectory() as folder:
        for name in given.jobs:
            job, *details = JOBS[name]
            arguments = job(folder, *details)
            print_row(name, min(cost_of(*given.program, *arguments) for _run in range(given.runs)))


if __name__ == "__main__":
    main()
