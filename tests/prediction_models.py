"""Prediction models of every shape that a nomogram, an equation and a calculator must serve."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from regdesk.analysis.design.coding import back_transformed
from regdesk.analysis.predictions import predict_at
from regdesk.analysis.survival import predicted
from regdesk.project.outcomes import Survival
from tests.projects import analyse, example, project

BIRTHS, VETERANS = example("birthwt"), example("veteran")
LIVERS = example("pbc").assign(stage=lambda table: table.stage.map({1: "I", 2: "II", 3: "III", 4: "IV"}))
LONG = "Highest concentration of C-reactive protein in the week before admission"
LONG_CHINESE = "入院前一周内血清超敏C反应蛋白的最高浓度测定结果"
AWKWARD = ["age<65", "R&D", "=1+1", "#x_1 $", "年龄", "</script><b>"]


def _generated():
    """Twenty numbers of all magnitudes and effects, forty levels, and long levels that nearly coincide."""
    random, n = np.random.default_rng(5), 800
    table = {f"x{j}": random.normal(3, size=n) * 10.0 ** (j % 11 - 5) for j in range(20)}
    table["y"] = (
        sum(x / x.std() * (-0.6) ** j for j, x in enumerate(table.values())) + random.normal(size=n) / 99
    )
    table["site"] = np.resize([f"Hospital {j}" for j in range(40)], n)
    table["told"] = random.choice([LONG, LONG_CHINESE, LONG + " again", "a", "b"], n)
    table["year"] = random.integers(2001, 2020, n)
    table["wave"] = np.sin(table["year"] / 3) + random.normal(size=n) / 9
    return table | {
        name: random.choice(AWKWARD, n) if j % 2 else random.normal(size=n) for j, name in enumerate(AWKWARD)
    }


def labelled(made, **labels):
    data = made.data
    for name, (label, unit) in labels.items():
        data = data.with_column(replace(data[name], description=label, unit=unit))
    return replace(made, data=data)


def _survival(table, formula, event, times, **outcome):
    return project(table, formula, outcome=Survival(status="status", events=(event,), **outcome), times=times)


PROJECTS = {
    "logistic": lambda: project(BIRTHS, "low ~ spline(age) + log(lwt) + race + smoke"),
    "interactions": lambda: project(
        BIRTHS, "low ~ spline(age,3) + race + smoke + lwt + spline(age,3):race + race:smoke + lwt:smoke"
    ),
    "numbers interact": lambda: project(BIRTHS, "log(bwt) ~ age + age^2 + sqrt(lwt) + age:sqrt(lwt) + ptl"),
    "few values": lambda: project(BIRTHS.assign(ftv=BIRTHS.ftv.clip(0, 3)), "bwt ~ ptl + ftv + ptl:ftv"),
    "no main effect": lambda: project(BIRTHS, "sqrt(bwt) ~ race + lwt:smoke", intercept=False),
    "cox": lambda: _survival(VETERANS, "time ~ karno + celltype + age", "1", (30, 90, 365)),
    "strata": lambda: _survival(VETERANS, "time ~ karno + age", "1", (90, 365), strata=("celltype", "trt")),
    "competing": lambda: _survival(
        LIVERS, "time ~ spline(log(platelet),5) + stage + edema", "death", (365, 1826)
    ),
    "twenty": lambda: labelled(
        project(_generated(), "y ~ " + " + ".join(f"x{j}" for j in range(20))),
        x0=(LONG, "mg/dL"),
        x1=(LONG_CHINESE, "mg/L"),
        y=(LONG, ""),
    ),
    "levels": lambda: project(_generated(), "y ~ x0 + site + told"),
    "crossed levels": lambda: project(_generated(), "y ~ site + told + site:told"),
    "powers": lambda: project(_generated(), "wave ~ year + year^2 + year^3"),
    "awkward": lambda: project(_generated(), "y ~ " + " + ".join(AWKWARD)),
}
EVERY_MODEL = pytest.mark.parametrize("model", PROJECTS)


@cache
def analysis_of(model):
    return analyse(PROJECTS[model]())


def predictions(analysis, rows):
    """As the Intervals tab gives them for these of the fitted cases, by [case, time]."""
    fit, times = analysis.fit, analysis.model.queries.times
    values = {name: each[rows] for name, each in fit.design.inputs.items()}
    if times:
        return predicted(fit, values, len(rows), np.array(times, float))[0]
    return back_transformed(predict_at(fit, values, len(rows)).fit, fit.design.response_transform)[:, None]
