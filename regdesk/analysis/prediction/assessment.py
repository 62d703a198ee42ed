"""A prediction model's performance: apparent, corrected for optimism, and in the validation rows."""

from dataclasses import dataclass, replace

import numpy as np

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction import cohorts
from regdesk.analysis.prediction.bootstrap import repeated_selection, validate
from regdesk.analysis.prediction.cohorts import Cohort, Mismatch, SetAside
from regdesk.analysis.prediction.equation import Equation
from regdesk.caching import cached_on_argument
from regdesk.errors import InputError
from regdesk.progress import listener
from regdesk.records.performance import Grid, Optimism, Performance

# With fewer events than this, a validation sample's figures are too uncertain to judge a model by.
ENOUGH_EVENTS = 100
# Resamples that keep no predictor add no optimism, so this share of them leaves the correction too small.
MANY_EMPTY = 0.2


@dataclass(frozen=True, eq=False)
class Validated:
    """The performance in the rows set `aside`, of which the `cohort` has those that can be predicted."""

    aside: SetAside
    cohort: Cohort
    performance: Performance

    @property
    def mismatch(self) -> Mismatch:
        return self.aside.mismatch

    @property
    def limiting_events(self) -> int:
        """The events, a yes/no outcome's rarer answer, or for a number the cases."""
        return self.cohort.design.limiting_sample_size

    @property
    def is_small(self) -> bool:
        return self.limiting_events < ENOUGH_EVENTS


@dataclass(frozen=True, eq=False)
class Assessment:
    """A model's performance in each set. `problem` says why rows set aside have not `validated` it."""

    equation: Equation
    development: Cohort
    apparent: Performance
    optimism: Optimism | None
    validated: Validated | None = None
    problem: InputError | None = None

    @property
    def corrected(self) -> Performance | None:
        """The performance less its optimism. None until the bootstrap has run, or if it mostly failed."""
        optimism = self.optimism
        return self.apparent.less(optimism) if optimism and 2 * optimism.failed < optimism.resamples else None

    @property
    def is_undercorrected(self) -> bool:
        """Whether many resamples kept no predictor."""
        return bool(self.optimism and self.optimism.empty >= MANY_EMPTY * self.optimism.resamples)

    @property
    def is_fragile(self) -> bool:
        """Whether it is undercorrected, and the optimism of the other resamples would leave only chance."""
        if not (self.is_undercorrected and (optimism := self.optimism)):
            return False
        usable = optimism.resamples - optimism.failed
        scale = usable / max(usable - optimism.empty, 1)
        of_the_others = replace(
            optimism, means={metric: scale * mean for metric, mean in optimism.means.items()}
        )
        return optimism.empty == usable or self.apparent.less(of_the_others).may_be_chance

    @property
    def validation(self) -> Performance | None:
        return self.validated.performance if self.validated else None


@cached_on_argument
def assessment_of(analysis: Analysis) -> Assessment:
    """The assessment of a prediction model. Raises InputError if it cannot have one."""
    equation, project = cohorts.measurable(analysis), analysis.project
    asked = cohorts.asked_of(equation, analysis)
    development = cohorts.development(analysis.fit, equation, asked.times)
    optimism = _optimism(analysis, asked)
    apparent = development.performance(optimism.grid if optimism else development.grid(asked))
    found = Assessment(equation, development, apparent, optimism)
    try:
        if not (aside := SetAside.of(project, equation)):
            return found
        cohort = aside.cohort(aside.predictable, asked.times, development.level)
    except InputError as problem:
        # Its traceback would keep the analysis alive.
        return replace(found, problem=InputError(str(problem), field="validation", cell=problem.cell))
    return replace(found, validated=Validated(aside, cohort, validated(cohort, apparent)))


def _optimism(analysis: Analysis, asked: Grid) -> Optimism | None:
    """The analysis's own, unless it is now on fewer rows or at other times, to stand beside other models.

    The bootstrap then runs again. A selection keeps its own rows.
    """
    if (optimism := analysis.optimism) is None:
        return None
    same_rows = repeated_selection(analysis) or optimism.n == analysis.fit.design.n
    if same_rows and np.array_equal(optimism.grid.times, asked.times):
        return optimism
    steps = validate(analysis)
    while not isinstance(step := next(steps), Optimism):
        listener.get()(step)
    return step


def validated(cohort: Cohort, apparent: Performance) -> Performance:
    """A cohort's performance at the development rows' cut-off and thresholds, with its own calibration."""
    grid = apparent.grid
    return cohort.performance(replace(cohort.grid(grid), thresholds=grid.thresholds))
