"""Prediction models side by side, on the cases that they all have."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations

import numpy as np

from regdesk.analysis.comparison import Comparison
from regdesk.analysis.design.rows import shared_rows
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.prediction.assessment import Assessment, assessment_of, validated
from regdesk.analysis.prediction.cohorts import Cohort
from regdesk.arrays import Floats
from regdesk.records.inference import Estimate
from regdesk.records.performance import Metric, Performance


@dataclass(frozen=True, eq=False)
class Contest:
    """Each model's performance in one set, and for each pair the later's measures less the earlier's."""

    performances: tuple[Performance, ...]
    differences: Mapping[tuple[int, int], Mapping[Metric, list[Estimate]]]


@dataclass(frozen=True, eq=False)
class SideBySide:
    """The performance of several models. One has no `corrected` figures until its bootstrap has run."""

    analyses: tuple[Analysis, ...]
    apparent: Contest
    corrected: tuple[Performance | None, ...]
    validation: Contest | None


def side_by_side(comparison: Comparison, shown: Analysis) -> SideBySide:
    """Assess the models at the times of the one on show. Raises InputError if any cannot be assessed."""
    times = assessment_of(shown).apparent.grid.times
    assessed = [_assessed(*each, times) for each in zip(comparison.analyses, comparison.fits, strict=True)]
    apparent = _contest([each.development for each in assessed], [each.apparent for each in assessed])
    found = SideBySide(comparison.analyses, apparent, tuple(each.corrected for each in assessed), None)
    asides = [each.validated.aside for each in assessed if each.validated]
    if len(asides) < len(assessed):
        return found
    rows = reduce(shared_rows, (each.predictable for each in asides))
    tested = [each.cohort(rows, times, shown.fit.level) for each in asides]
    return replace(found, validation=_contest(tested, list(map(validated, tested, apparent.performances))))


def _assessed(analysis: Analysis, fit: FittedModel, times: Floats) -> Assessment:
    """The assessment with this fit and at these times."""
    if fit is analysis.fit and np.array_equal(assessment_of(analysis).apparent.grid.times, times):
        return assessment_of(analysis)
    model = replace(analysis.model, queries=replace(analysis.model.queries, times=tuple(times.tolist())))
    return assessment_of(replace(analysis, fit=fit, project=replace(analysis.project, models=(model,))))


def _contest(cases: list[Cohort], performances: list[Performance]) -> Contest:
    grid = performances[0].grid
    differences = {
        (a, b): cases[b].differences(cases[a], grid) for a, b in combinations(range(len(cases)), 2)
    }
    return Contest(tuple(performances), differences)
