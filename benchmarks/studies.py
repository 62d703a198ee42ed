"""The data on which every feature is timed: generated studies of any size, and real ones that R supplies."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from measuring import run_r


@dataclass(frozen=True)
class Study:
    """`outcomes` has each family's options. Commands name their columns by `roles`."""

    outcomes: dict[str, str]
    predictors: str
    roles: dict[str, str]


OUTCOMES = {
    "linear": "-y y",
    "logistic": "-y ill",
    "cox": "-y months --status died",
    "count": "-y visits --model count",
    "risk-ratio": "-y ill --model risk-ratio",
    "ordinal": "-y grade --model ordinal",
    "conditional": "-y case --model conditional --matched set",
    "fine-gray": "-y months --status cause --model fine-gray --event relapse --censored none",
    "strata": "-y months --status died --strata site",
}
_ROLES = ("first", "second", "extra", "factor", "binary", "cluster")

# R's expression for each, in package survival, and how it is analysed.
REAL = {
    "pbc": (
        "transform(pbc, died = +(status == 2), edema = factor(edema, labels = c('no', 'some', 'much')))",
        Study(
            {
                "linear": "-y albumin",
                "logistic": "-y died",
                "cox": "-y time --status died",
                "risk-ratio": "-y died --model risk-ratio",
                "ordinal": "-y stage --model ordinal",
                "fine-gray": "-y time --status status --model fine-gray --event 2 --censored 0",
            },
            "trt sex ascites hepato spiders edema bili chol copper alk.phos ast trig platelet protime",
            dict(zip(_ROLES, ("bili", "copper", "age", "edema", "died", "id"), strict=True)),
        ),
    ),
    "colon": (
        "transform(subset(colon, etype == 2), differ = letters[differ], extent = letters[extent])",
        Study(
            {
                "logistic": "-y status",
                "cox": "-y time --status status",
                "strata": "-y time --status status --strata node4",
            },
            "rx sex age obstruct perfor adhere nodes differ extent surg",
            dict(zip(_ROLES, ("age", "nodes", "id", "rx", "status", "id"), strict=True)),
        ),
    ),
    "rotterdam": (
        "transform(rotterdam, year = paste0('y', year))",
        Study(
            {"logistic": "-y recur", "cox": "-y dtime --status death", "count": "-y nodes --model count"},
            "year meno size grade pgr er hormon chemo",
            dict(zip(_ROLES, ("pgr", "er", "age", "size", "recur", "pid"), strict=True)),
        ),
    ),
}


def predictors(columns: int) -> list[str]:
    """Every fifth is a factor."""
    return [f"{'f' if j % 5 == 4 else 'x'}{j}" for j in range(1, columns + 1)]


def study_of(name: str) -> Study:
    """Of a real set's name, or of ROWSxCOLUMNS."""
    if name in REAL:
        return REAL[name][1]
    roles = dict(zip(_ROLES, ("x1", "x2", "x0", "f4", "ill", "ward"), strict=True))
    return Study(OUTCOMES, " ".join(predictors(int(name.split("x")[1]))), roles)


def write_study(folder: str, name: str) -> Path:
    path = Path(folder, f"{name}.csv")
    if name in REAL:
        run_r(f"library(survival); write.csv({REAL[name][0]}, commandArgs(TRUE), row.names = FALSE)", path)
    else:
        _generated(*map(int, name.split("x"))).round(2).to_csv(path, index=False)
    return path


def _generated(rows: int, columns: int) -> pd.DataFrame:
    """Correlated measurements, factors of two or three levels, gaps in five columns, and every outcome."""
    random = np.random.default_rng(1)
    x = 0.9 * random.normal(size=(rows, columns + 1)) + 0.4 * random.normal(size=(rows, 1))
    risk = x[:, :6] @ [0.3, 0.5, -0.4, 0.3, 0.3, 0.2]
    months, followed = random.exponential(30 * np.exp(-risk)), random.uniform(20, 90, rows)
    table = {
        "y": (120 + 10 * (risk + random.normal(size=rows))).round(1),
        "ill": (risk > random.logistic(size=rows)).astype(int),
        "months": np.minimum(months, followed).round(1) + 0.5,
        "died": (months < followed).astype(int),
        "ward": [f"W{ward}" for ward in random.integers(0, rows // 5, rows)],
    }
    for j, name in enumerate(["x0", *predictors(columns)]):
        levels = np.array(["low", "medium", "high"])[np.digitize(x[:, j], [0] if j % 2 else [-0.4, 0.4])]
        values = pd.Series(levels if name.startswith("f") else (50 + 10 * x[:, j]).round(2))
        table[name] = values.mask(random.random(rows) < 0.01) if 3 <= j < 8 else values
    sets, liability = np.arange(rows) // 3, pd.Series(risk + random.gumbel(size=rows))
    return pd.DataFrame(table).assign(
        visits=random.poisson(random.gamma(3, np.exp(risk / 2))),
        grade=1 + np.digitize(risk + random.logistic(size=rows), [-1, 0, 1.5]),
        set=sets,
        case=(liability == liability.groupby(sets).transform("max")).astype(int),
        cause=np.where(table["died"], random.choice(["relapse", "other"], rows, p=[0.7, 0.3]), "none"),
        site=random.choice(list("ABCD"), rows),
    )
