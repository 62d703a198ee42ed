"""Prediction models side by side, on the cases that they all have."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations

import numpy as np

from regdesk.analysis.comparison import Comparison
from regdesk.analysis.design.rows import shared_rows
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction import cohorts
from regdesk.analysis.prediction.assessment import assessment_of, validated
from regdesk.analysis.prediction.cohorts import Cohort
from regdesk.records.inference import Estimate
from regdesk.records.performance import Grid, Metric, Performance


@dataclass(frozen=True, eq=False)
class Contest:
    """Each model's performance in one set, and for each pair the later's measures less the earlier's."""

    performances: tuple[Performance, ...]
    differences: Mapping[tuple[int, int], Mapping[Metric, list[Estimate]]]


@dataclass(frozen=True, eq=False)
class SideBySide:
    """A model has no `corrected` figures until its bootstrap has run, or if that was at other times."""

    analyses: tuple[Analysis, ...]
    apparent: Contest
    corrected: tuple[Performance | None, ...]
    validation: Contest | None


def side_by_side(comparison: Comparison, shown: Analysis) -> SideBySide:
    """At the times of the model on show. Raises InputError if any model cannot be assessed."""
    times, level = assessment_of(shown).apparent.grid.times, shown.project.conventions.level
    analyses, equations, development, apparent, corrected = comparison.analyses, [], [], [], []
    for analysis, fit in zip(analyses, comparison.fits, strict=True):
        own = assessment_of(analysis if fit is analysis.fit else replace(analysis, fit=fit))
        cohort, agrees = (
            cohorts.development(own.equation, times, level),
            np.array_equal(own.apparent.grid.times, times),
        )
        equations.append(own.equation)
        development.append(cohort)
        apparent.append(own.apparent if agrees else cohort.performance(cohort.grid(Grid(times))))
        corrected.append(own.corrected if agrees else None)
    found = SideBySide(analyses, _contest(development, apparent), tuple(corrected), None)
    aside = [each.cohort.design.rows for analysis in analyses if (each := assessment_of(analysis).validated)]
    if len(aside) < len(analyses):
        return found
    rows = reduce(shared_rows, map(cohorts.predictable, equations, aside))
    tested = [cohorts.cohort_of(equation, rows, times, level) for equation in equations]
    return replace(found, validation=_contest(tested, list(map(validated, tested, apparent))))


def _contest(cases: list[Cohort], performances: list[Performance]) -> Contest:
    measures, grid = cases[0].measures, performances[0].grid
    differences = {
        (a, b): measures.differences(cases[b].predicted, cases[a].predicted, grid)
        for a, b in combinations(range(len(cases)), 2)
    }
    return Contest(tuple(performances), differences)
