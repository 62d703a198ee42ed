"""An equation as points: 100 for the widest range of any term's contribution over the development rows."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.design.coding import Values
from regdesk.analysis.effects.contrasts import Setting, round_quantiles
from regdesk.analysis.prediction.equation import Equation
from regdesk.arrays import Floats, Mask
from regdesk.caching import cached_property
from regdesk.project.terms import Term, columns_of

WIDEST = 100
# A number that modifies another's effect gets an axis at each of so many values.
_MOST_VALUES = 5
_FEW_VALUES = 4
_GRID = np.linspace(0, 1, 501)
# In points. Between the rows, a curve may pass a little beyond what any of them has.
_OVERSHOOT = 0.5
# In points too. A smaller bend gets no axis of its own.
_LEAST_TURN = 1.0


@dataclass(frozen=True, eq=False)
class Contribution:
    """What the terms that share an axis add to the linear predictor."""

    equation: Equation
    terms: tuple[Term, ...]

    def at(self, values: Values) -> Floats:
        coding = self.equation.design.coding
        slopes = self.equation.slopes[[j for term in self.terms for j in coding.columns[term]]]
        return np.asarray(sum(map(np.multiply, slopes, coding.encode(values, self.terms)[0])))

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest in the development rows."""
        found = self.at(self.equation.design.values)
        return float(found.min()), float(found.max())

    @property
    def range(self) -> float:
        return self.limits[1] - self.limits[0]


@dataclass(frozen=True, eq=False)
class PointScale:
    """The points along one column, with those that it interacts with `at` these values."""

    contribution: Contribution
    per_point: float
    column: str
    at: Setting

    def points(self, values: Floats) -> Floats:
        fixed = {name: np.full(len(values), value) for name, value in self.at.items()}
        found = self.contribution.at({**fixed, self.column: values})
        return (found - self.contribution.limits[0]) / self.per_point

    @cached_property
    def values(self) -> Floats:
        """The column's distinct values in the development rows that are in this scale's groups."""
        design = self.contribution.equation.design
        own: Mask = np.ones(design.n, bool)
        for name in (name for name in self.at if is_discrete(design, name)):
            own &= design.values[name] == self.at[name]
        return np.unique(design.values[self.column][own]).astype(float)

    @cached_property
    def is_discrete(self) -> bool:
        return is_discrete(self.contribution.equation.design, self.column)

    @cached_property
    def is_whole(self) -> bool:
        return bool(np.all(self.values % 1 == 0))

    @cached_property
    def stretches(self) -> list[tuple[float, float]]:
        """The ranges of a number over which its points only rise, only fall or stay, from 0 to 100."""
        low, high = self.values[[0, -1]].tolist()
        grid = np.r_[np.linspace(low, high, len(_GRID)), np.quantile(self.values, _GRID, method="nearest")]
        grid = np.array([_rounded(each, low, high) for each in grid.tolist()])
        grid = np.unique(grid.round() if self.is_whole else grid)
        points = self.points(grid)
        within = np.abs(points - WIDEST / 2) <= WIDEST / 2 + _OVERSHOOT
        runs = np.flatnonzero(np.diff(within, prepend=False, append=False)).reshape(-1, 2)
        return [
            (float(grid[first + a]), float(grid[first + b]))
            for first, stop in runs
            for a, b in itertools.pairwise(_turns(points[first:stop]))
        ]


@dataclass(frozen=True, eq=False)
class Nomogram:
    """The linear predictor is `origin` + `per_point` × the total points."""

    equation: Equation

    @cached_property
    def contributions(self) -> list[Contribution]:
        """The contributions that vary. A term joins the first of the largest interactions of its columns.

        So a × b and a × c stay apart, and need no axes for the pairs of b and c.
        """
        terms = dict.fromkeys(regressor.term for regressor in self.equation.coefficients)
        sets = list(dict.fromkeys(frozenset(term.columns) for term in terms))
        largest = [own for own in sets if not any(own < other for other in sets)]
        shared: dict[frozenset[str], list[Term]] = {}
        for term in terms:
            shared.setdefault(next(own for own in largest if own >= set(term.columns)), []).append(term)
        found = (Contribution(self.equation, tuple(each)) for each in shared.values())
        return [each for each in found if each.range > 0]

    @cached_property
    def per_point(self) -> float:
        return max((each.range for each in self.contributions), default=math.nan) / WIDEST

    @cached_property
    def origin(self) -> float:
        design = self.equation.design
        first = {name: values[:1] for name, values in design.values.items()}
        return float(self.equation.eta[0] - sum(c.at(first)[0] - c.limits[0] for c in self.contributions))

    def greatest_points(self, contribution: Contribution) -> float:
        return contribution.range / self.per_point

    @property
    def greatest_total(self) -> float:
        return sum(map(self.greatest_points, self.contributions))

    def eta(self, totals: Floats) -> Floats:
        return self.origin + self.per_point * totals

    def totals(self, eta: Floats) -> Floats:
        return (eta - self.origin) / self.per_point

    @cached_property
    def total_range(self) -> tuple[float, float]:
        """The development rows' total points and a tenth more on each side, as far as points can add up."""
        totals = self.totals(self.equation.eta)
        margin = float(np.ptp(totals)) / 10
        return max(float(totals.min()) - margin, 0), min(float(totals.max()) + margin, self.greatest_total)

    @cached_property
    def scales(self) -> list[PointScale]:
        return [scale for each in self.contributions for scale in self._scales(each)]

    def _scales(self, contribution: Contribution) -> Iterator[PointScale]:
        """Along the column with most values, which is a number if any is, at each setting of the others."""
        design = self.equation.design
        distinct = {name: np.unique(design.values[name]) for name in columns_of(contribution.terms)}
        along = max(distinct, key=lambda name: (not design.is_grouping(name), len(distinct[name])))
        others = {name: values for name, values in distinct.items() if name != along}
        for at in self._settings(others):
            if len((scale := PointScale(contribution, self.per_point, along, at)).values):
                yield scale

    def _settings(self, distinct: Mapping[str, Floats]) -> Iterator[Setting]:
        design = self.equation.design
        choices = (
            values.tolist()
            if design.is_grouping(name) or len(values) <= _MOST_VALUES
            else round_quantiles(design.values[name], np.linspace(0, 1, _MOST_VALUES).tolist())
            for name, values in distinct.items()
        )
        return (dict(zip(distinct, values, strict=True)) for values in itertools.product(*choices))


def is_discrete(design: Design, name: str) -> bool:
    """Whether a column has levels, or so few numbers that only those are shown."""
    return design.is_grouping(name) or len(np.unique(design.values[name])) <= _FEW_VALUES


def _turns(points: Floats) -> list[int]:
    """The first position, the last, and those between at which the points turn back by enough to tell."""
    turns, extreme, direction = [0], 0, 0.0
    for place, value in enumerate(points):
        change = value - points[extreme]
        if change * direction > 0:
            extreme = place
        elif abs(change) > _LEAST_TURN:
            turns += [extreme] if direction else []
            extreme, direction = place, change
    return [*turns, len(points) - 1]


def _rounded(value: float, low: float, high: float) -> float:
    """To two digits of its distance from the nearer end, so that a turning point is a number to print."""
    nearer = min(value - low, high - value)
    return round(value, 1 - math.floor(math.log10(nearer))) if nearer > 0 else value
