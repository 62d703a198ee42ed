"""Bootstrap validation beside R's rms::validate, the whole Prediction tab, and the growth with the rows.

    python benchmarks/validation.py [--seed N]

RegDesk corrects every measure and curve, for survival at three times. Its backward selection refits every
step, where that of rms approximates them all from the full model. Times are by the clock, with CPU seconds
in brackets.
"""

import argparse
import time
import tracemalloc
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

import inputs
from measuring import has_r, print_header, print_row, run_r_on
from regdesk.analysis.model_analysis import Analysis, analyse
from regdesk.analysis.prediction.assessment import assessment_of
from regdesk.analysis.prediction.bootstrap import validate
from regdesk.project.outcomes import Binary, Survival
from regdesk.project.specification import Aim, Method, Model, ModelSpec, Project, SelectionSpec
from regdesk.project.terms import Term
from regdesk.records.rules import StepCriterion
from regdesk.report.prediction import tab

RESAMPLES = 500
FAMILIES = {"Logistic": inputs.logistic, "Cox": inputs.cox}
BACKWARD = SelectionSpec(Method.BACKWARD, step_criterion=StepCriterion.AIC)
R_VALIDATE = """
suppressMessages(library(rms)); given <- commandArgs(TRUE); d <- read.csv(given[1])
terms <- grep("^x", names(d), value = TRUE)
fit <- if ("y" %in% names(d)) lrm(reformulate(terms, "y"), d, x = TRUE, y = TRUE) else
  cph(reformulate(terms, "Surv(time, status)"), d, x = TRUE, y = TRUE)
seconds <- system.time(capture.output(
  found <- validate(fit, B = as.integer(given[2]), bw = given[3] == "True", type = "individual")))
cat(seconds[["elapsed"]], 0.5 + abs(found["Dxy", "index.corrected"]) / 2)
"""


def table_of(family: str, rows: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    return FAMILIES[family](random.normal(size=(rows, 20)) + 0.5 * random.normal(size=(rows, 1)))


def analysed(table: pd.DataFrame, selection: SelectionSpec, resamples: int = RESAMPLES) -> Analysis:
    """With the aim of predicting y, or else the time."""
    terms = tuple(Term.of(name) for name in table if name.startswith("x"))
    response, outcome = ("y", Binary(("1",))) if "y" in table else ("time", Survival("status", ("1",)))
    spec = ModelSpec(Term.of(response), terms, selection=selection, outcome=outcome)
    project = Project(inputs.dataset(table), (Model(spec, bootstraps=resamples),), aim=Aim.PREDICT)
    return analyse(project, project.models[0])


def validated(analysis: Analysis) -> Analysis:
    return replace(analysis, optimism=deque(validate(analysis), maxlen=1)[0])


def timed(work: Callable[[], object], repeats: int = 3) -> tuple[float, str]:
    """The quickest run."""
    runs = []
    for _run in range(repeats):
        clock, cpu = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - clock, time.process_time() - cpu))
    return min(runs)[0], "{:.2f} s ({:.2f})".format(*min(runs))


def beside_rms(family: str, selection: SelectionSpec, seed: int) -> None:
    table, backward = table_of(family, 500, seed), selection is BACKWARD
    analysis = analysed(table, selection)
    seconds, ours = timed(lambda: validated(analysis))
    theirs, c = run_r_on(table, R_VALIDATE, RESAMPLES, backward) if has_r("rms") else (np.nan, np.nan)
    corrected = assessment_of(validated(analysis)).corrected
    metric, place = corrected.discrimination
    both = f"{corrected.of(metric, *place).estimate:.3f}, {c:.3f}"
    print_row(
        family + ", backward by AIC" * backward, ours, f"{theirs:.1f} s", f"{theirs / seconds:.1f}×", both
    )


def whole_tab(family: str, seed: int) -> None:
    table, lasso = table_of(family, 600, seed), SelectionSpec(Method.LASSO)
    analysis = analysed(table, lasso)
    first = timed(lambda: list(tab.blocks(analysed(table, lasso), 3)))[1]
    print_row(family, first, timed(lambda: list(tab.blocks(validated(analysis), 3)), 2)[1])


def with_rows(family: str, rows: int, seed: int) -> None:
    analysis = analysed(table_of(family, rows, seed), SelectionSpec(), resamples := 20)
    apparent, seconds = (
        timed(lambda: assessment_of(replace(analysis)), 1)[1],
        timed(lambda: validated(analysis), 1)[0],
    )
    tracemalloc.start()
    validated(analysis)
    megabytes = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    print_row(
        f"{family}, {rows:,} × 20", apparent, f"{1000 * seconds / resamples:.0f} ms", f"{megabytes:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    print_header(
        f"{RESAMPLES} validations, 500 × 20", "RegDesk", "rms", "Ratio", "Corrected AUC or C of each"
    )
    for selection in (SelectionSpec(), BACKWARD):
        for family in FAMILIES:
            beside_rms(family, selection, seed)
    print()
    print_header("The tab, 600 × 20, with the lasso", "Selection and apparent figures", "The rest")
    for family in FAMILIES:
        whole_tab(family, seed)
    print()
    print_header("Rows", "Apparent figures", "One resample", "The bootstrap's memory")
    for family in FAMILIES:
        for rows in (20_000, 200_000):
            with_rows(family, rows, seed)


if __name__ == "__main__":
    main()
