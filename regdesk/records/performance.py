"""How well a model predicts, and the curves of survival and of cumulative incidence."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.records.inference import Check


@dataclass(frozen=True)
class Measured:
    """A measure with its standard error and its confidence limits."""

    estimate: float
    se: float
    low: float
    high: float


class Concordance(Measured):
    """The AUC, or Harrell's C."""


@dataclass(frozen=True, eq=False)
class RocCurve:
    cutoffs: Floats
    sensitivity: Floats
    specificity: Floats

    @property
    def best_place(self) -> int:
        """That of the highest cut-off that maximises Youden's sensitivity + specificity − 1."""
        return int(np.argmax((self.sensitivity + self.specificity).round(12)))

    @property
    def best_cutoff(self) -> float:
        return self.rounded_cutoff(self.best_place)

    def rounded_cutoff(self, place: int) -> float:
        """With few digits, but enough that a reader who applies it gets the same table."""
        exact, below = np.r_[self.cutoffs[place : place + 2], 0][:2].tolist()
        floors = (math.floor(exact * 10**digits) / 10**digits for digits in range(3, 16))
        return float(next((cutoff for cutoff in floors if below < cutoff <= exact), exact))


@dataclass(frozen=True)
class Classification:
    """The cases called positive, those whose risk is at least `cutoff`, against their outcomes."""

    cutoff: float
    true_positive: int
    false_positive: int
    true_negative: int
    false_negative: int

    @property
    def sensitivity(self) -> float:
        return self.true_positive / (self.true_positive + self.false_negative)

    @property
    def specificity(self) -> float:
        return self.true_negative / (self.true_negative + self.false_positive)


@dataclass(frozen=True, eq=False)
class Calibration:
    """By group of predicted risk: cases, events observed and expected, and limits of the observed share."""

    cases: Indices
    observed: Floats
    expected: Floats
    low: Floats
    high: Floats
    hosmer_lemeshow: Check


@dataclass(frozen=True, eq=False)
class StepCurve:
    """Survival or cumulative incidence, with its confidence limits.

    It is a step function that is `start` before the first time, and unknown after `end`.
    """

    times: Floats
    values: Floats
    low: Floats
    high: Floats
    end: float
    start: float = 1.0

    def at(self, times: Floats) -> Floats:
        """Its values and their two limits, as rows. A curve that has run its whole course stays there."""
        steps = np.c_[np.full(3, self.start), [self.values, self.low, self.high]]
        values = steps[:, np.searchsorted(self.times, times, "right")]
        return np.where((times <= self.end) | (values[0] == 1 - self.start), values, np.nan)

    @property
    def median(self) -> tuple[float, ...]:
        """Of survival, with its limits: the first time at which each is ½ or less, and NaN if never.

        Where it is exactly ½ on a stretch, the median is the middle of that.
        """

        def halfway(survival: Floats) -> float:
            reached, passed = (self.times[survival <= 0.5 + margin] for margin in (1e-9, -1e-9))
            if not len(reached):
                return math.nan
            return float((reached[0] + passed[0]) / 2 if len(passed) else reached[0])

        return tuple(map(halfway, (self.values, self.low, self.high)))


class Metric(StrEnum):
    """A measure of prediction. Those from the AUC on have a row for each time, or one for a yes/no outcome.

    CALIBRATION is the observed outcome at each point of its curve, and NET_BENEFIT is by threshold.
    """

    R2 = auto()
    RMSE = auto()
    CONCORDANCE = auto()
    SLOPE = auto()
    INTERCEPT = auto()
    AUC = auto()
    BRIER = auto()
    OBSERVED = auto()
    EXPECTED = auto()
    CALIBRATION = auto()
    NET_BENEFIT = auto()
    SENSITIVITY = auto()
    SPECIFICITY = auto()
    PPV = auto()
    NPV = auto()


@dataclass(frozen=True, eq=False)
class Grid:
    """Where performance is measured. With no `cutoff`, a yes/no outcome takes the best in its own cases.

    For each time, the `thresholds` of net benefit begin with those `stated`. Calibration is at the `points`
    of a spline with these `knots`, or for survival in the groups that each time's `cuts` make.
    """

    times: Floats = field(default_factory=lambda: np.empty(0))
    stated: tuple[float, ...] = ()
    cutoff: float | None = None
    thresholds: Floats = field(default_factory=lambda: np.empty((0, 0)))
    points: Floats = field(default_factory=lambda: np.empty(0))
    knots: tuple[float, ...] = ()
    cuts: Floats = field(default_factory=lambda: np.empty((0, 0)))


@dataclass(frozen=True, eq=False)
class Performance:
    """Every measure of a model's predictions for one set of cases.

    The last axis of each metric holds the four numbers of `Measured`. For each time there are the `predicted`
    outcomes at the points of calibration, and a ROC curve unless it is undefined. A yes/no outcome also has
    its `deciles`.
    """

    n: int
    events: int | None
    metrics: Mapping[Metric, Floats]
    grid: Grid
    predicted: Floats
    rocs: tuple[RocCurve | None, ...] = ()
    deciles: Calibration | None = None

    def of(self, metric: Metric, *place: int) -> Measured:
        return Measured(*self.metrics[metric][place].tolist())

    @property
    def discrimination(self) -> tuple[Metric, tuple[int, ...]]:
        """The one measure that sums it up, and its place."""
        overall = next((each for each in (Metric.R2, Metric.CONCORDANCE) if each in self.metrics), None)
        return (overall, ()) if overall else (Metric.AUC, (0,))

    @property
    def may_be_chance(self) -> bool:
        """Whether the interval of that measure holds the value of a model with no predictors."""
        metric, place = self.discrimination
        return self.of(metric, *place).low <= (0 if metric is Metric.R2 else 0.5)

    def range_of(self, metric: Metric) -> tuple[float, float]:
        """The least and the most that a measure can be."""
        if metric in (Metric.SLOPE, Metric.INTERCEPT) or (metric is Metric.CALIBRATION and not self.rocs):
            return -math.inf, math.inf
        ranges = {Metric.R2: (-math.inf, 1), Metric.NET_BENEFIT: (-math.inf, 1), Metric.RMSE: (0, math.inf)}
        return ranges.get(metric, (0, 1))

    def treating_all(self, time: int) -> Floats:
        """Its net benefit at each threshold."""
        thresholds = self.grid.thresholds[time]
        return np.asarray((self.of(Metric.OBSERVED, time).estimate - thresholds) / (1 - thresholds))

    def less(self, optimism: "Optimism") -> "Performance":
        """Each measure and its limits moved by its optimism, as far as its range allows."""
        moved = {
            metric: (self.metrics[metric] - np.multiply.outer(mean, [1, 0, 1, 1])).clip(
                *self.range_of(metric)
            )
            for metric, mean in optimism.means.items()
        }
        return replace(self, metrics={**self.metrics, **moved})


@dataclass(frozen=True, eq=False)
class Optimism:
    """By how much each measure is better on a resample's own rows than on the original ones, on average.

    Each resample was drawn from `n` cases. Those that `failed` are left out. Of the rest, so many had an
    infinite coefficient, lacked a level, or were left `empty` of predictors.
    """

    means: Mapping[Metric, Floats]
    grid: Grid
    n: int
    resamples: int
    failed: int
    separated: int
    lost_level: int
    empty: int
