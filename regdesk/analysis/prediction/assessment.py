"""A prediction model's performance: apparent, corrected for optimism, and in the validation rows."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from regdesk.analysis.design.rows import RowUse
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction import cohorts
from regdesk.analysis.prediction.cohorts import Cohort, Mismatch
from regdesk.analysis.prediction.equation import Equation
from regdesk.errors import InputError
from regdesk.records.performance import Optimism, Performance

# With fewer events than this, a validation sample's figures are too uncertain to judge a model by.
ENOUGH_EVENTS = 100

_assessments: WeakKeyDictionary[Analysis, "Assessment"] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Validated:
    """`use` has the complete validation rows, of which the `cohort` has those that the model can predict."""

    use: RowUse
    mismatch: Mismatch
    cohort: Cohort
    performance: Performance

    @property
    def limiting_events(self) -> int:
        """The events, a yes/no outcome's rarer answer, or for a number the cases."""
        design = self.cohort.design
        return design.n if design.limiting_events is None else design.limiting_events

    @property
    def is_small(self) -> bool:
        return self.limiting_events < ENOUGH_EVENTS


@dataclass(frozen=True, eq=False)
class Assessment:
    """`problem` says why rows that were set aside have not `validated` it."""

    equation: Equation
    development: Cohort
    apparent: Performance
    optimism: Optimism | None
    validated: Validated | None = None
    problem: InputError | None = None

    @property
    def corrected(self) -> Performance | None:
        """None until the bootstrap has run, and if most of its resamples failed."""
        optimism = self.optimism
        return self.apparent.less(optimism) if optimism and 2 * optimism.failed < optimism.resamples else None

    @property
    def validation(self) -> Performance | None:
        return self.validated.performance if self.validated else None


def assessment_of(analysis: Analysis) -> Assessment:
    """Raises InputError for a model that cannot be assessed."""
    if analysis not in _assessments:
        _assessments[analysis] = _assess(analysis)
    return _assessments[analysis]


def _assess(analysis: Analysis) -> Assessment:
    equation, optimism, project = (
        cohorts.measurable(analysis),
        analysis.optimism,
        analysis.project,
    )
    asked = optimism.grid if optimism else cohorts.asked_of(equation, analysis.model.queries)
    development = cohorts.development(equation, asked.times, project.conventions.level)
    apparent = development.performance(asked if optimism else development.grid(asked))
    found = Assessment(equation, development, apparent, optimism)
    try:
        if not (aside := cohorts.validation(project, equation, asked.times)):
            return found
    except InputError as problem:
        return replace(found, problem=problem.with_traceback(None))
    use, mismatch, cohort = aside
    return replace(found, validated=Validated(use, mismatch, cohort, validated(cohort, apparent)))


def validated(cohort: Cohort, apparent: Performance) -> Performance:
    """At the development rows' cut-off and thresholds, with a calibration curve over its own predictions."""
    grid = apparent.grid
    return cohort.performance(replace(cohort.grid(grid), thresholds=grid.thresholds))
