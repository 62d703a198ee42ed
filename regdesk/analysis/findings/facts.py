"""Findings as facts. The report layer words them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from regdesk.analysis.design.coding import Regressor
from regdesk.analysis.models.diagnostics import Shifts
from regdesk.analysis.models.violations import NotEstimable, Separation, Violation
from regdesk.project.specification import Expectation
from regdesk.project.terms import Term
from regdesk.records.inference import Estimate

# A shift of this many of its own SEs is not put down to chance.
TELLING_SHIFT = 2.5


@dataclass(frozen=True)
class InfluentialRows:
    """`after` is the coefficient without these data rows, or None if it then cannot be estimated.

    `cases` is how many the rows stand for.
    """

    code: ClassVar = "influential_rows"
    rows: tuple[int, ...]
    cases: int
    regressor: Regressor | None
    before: Estimate
    after: Estimate | None
    sigma_before: float
    sigma_after: float
    # Where the rows are named for their residuals alone: the most extreme one, and its Bonferroni P.
    residual_test: tuple[float, float] | None = None

    @property
    def is_beyond_chance(self) -> bool:
        """Hausman's test: the shift's variance is what leaving the rows out adds to the estimate's."""
        before, after = self.before, self.after
        if after is None:
            return False
        chance = after.se**2 - (before.se * self.sigma_after / (self.sigma_before or math.nan)) ** 2
        return (after.value - before.value) ** 2 > TELLING_SHIFT**2 * max(chance, after.se**2 / 4)


@dataclass(frozen=True)
class Collinearity:
    """`term` overlaps with `partners`. `vif` is per degree of freedom, so its root inflates the SE."""

    code: ClassVar = "collinearity"
    term: Term
    partners: tuple[Term, ...]
    vif: float
    affected: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Confounding:
    """Adjusting for `terms` turns `crude` into `adjusted`. If `omitted`, the model lacks those terms."""

    code: ClassVar = "confounding"
    regressor: Regressor
    terms: tuple[Term, ...]
    crude: float
    adjusted: float
    shifts: Shifts
    omitted: bool = False


@dataclass(frozen=True)
class NarrowRange:
    """Either all rows but `others` share one value, or the values run only from `low` to `high`.

    `cost` is the SE over what it would be with two equal groups, or with an SD of a tenth of the mean.
    """

    code: ClassVar = "narrow_range"
    regressor: Regressor
    low: float
    high: float
    cost: float
    n: int
    others: int | None = None


@dataclass(frozen=True)
class SmallSample:
    """`size` counts the coefficients besides the intercept, or the candidates for them.

    `needed` counts rows. `events` is what the family counts in their place, if it does.
    """

    code: ClassVar = "small_sample"
    n: int
    size: int
    candidates: bool
    needed: int
    events: int | None = None


Cause = InfluentialRows | Collinearity | Confounding | NarrowRange | SmallSample


@dataclass(frozen=True)
class Unexpected:
    """`by_chance` says that the estimate's interval reaches the expected values."""

    regressor: Regressor
    estimate: Estimate
    expectation: Expectation
    by_chance: bool
    causes: tuple[Cause, ...]

    @property
    def code(self) -> str:
        return "unexpected_sign" if self.expectation.is_sign else "unexpected_size"


@dataclass(frozen=True)
class SignReversed:
    """In a linear model, crude − adjusted is the sum of the shifts."""

    code: ClassVar = "sign_reversed"
    regressor: Regressor
    crude: Estimate
    adjusted: Estimate
    shifts: Shifts
    causes: tuple[Cause, ...]


@dataclass(frozen=True)
class NothingSignificant:
    code: ClassVar = "no_coefficient_significant"
    overall_p: float
    smallest_p: float
    causes: tuple[Cause, ...]


@dataclass(frozen=True)
class NotSelected:
    """`p` is what the term would have if it were added."""

    code: ClassVar = "important_not_selected"
    term: Term
    p: float
    causes: tuple[Cause, ...]


@dataclass(frozen=True)
class Difference:
    """A column's mean or `median`, or the share of one of its levels, in the rows left out and in those used.

    For a `censored` time they are the events for each unit of time, and P is the log-rank test's.
    """

    column: str
    level: str | None
    left_out: float
    used: float
    p: float
    censored: bool = False
    median: bool = False


@dataclass(frozen=True)
class MissingData:
    """`gaps` counts each column's missing values, most first. `regained` rows lack only the first column.

    `compared` columns have values in enough of the rows left out to show `differences`, if there are any.
    """

    code: ClassVar = "missing_data"
    rows: tuple[int, ...]
    total: int
    gaps: tuple[tuple[str, int], ...]
    regained: int
    compared: tuple[str, ...]
    differences: tuple[Difference, ...]


@dataclass(frozen=True)
class RepeatedRows:
    """`correlation` is the residuals' intraclass correlation within the column's `groups` values."""

    code: ClassVar = "repeated_rows"
    column: str
    groups: int
    correlation: float
    p: float


@dataclass(frozen=True)
class FewClusters:
    """`few` says that `count` is too low in itself. The clusters leave the `untested` terms with no test."""

    code: ClassVar = "few_clusters"
    column: str
    count: int
    few: bool
    untested: tuple[Term, ...]


@dataclass(frozen=True)
class UnusedStrata:
    """`count` of `total` strata have no event, or `matched` sets have one outcome. `labels` name some."""

    columns: tuple[str, ...]
    matched: bool
    count: int
    total: int
    labels: tuple[str, ...]
    rows: tuple[int, ...]

    @property
    def code(self) -> str:
        return "sets_with_one_outcome" if self.matched else "strata_with_no_event"


@dataclass(frozen=True)
class CompetingCodes:
    """Bare numbers in the status are taken for competing events, though they may be censoring."""

    code: ClassVar = "competing_events"
    column: str
    levels: tuple[str, ...]


@dataclass(frozen=True)
class IgnoredCensoring:
    """The data have a follow-up `time` with its `status`, and the model takes only one of them."""

    code: ClassVar = "ignored_censoring"
    time: str
    status: str


@dataclass(frozen=True)
class BinaryResponse:
    code: ClassVar = "binary_response"
    values: tuple[str, ...]


@dataclass(frozen=True)
class OrdinalResponse:
    code: ClassVar = "ordinal_response"
    low: int
    high: int


@dataclass(frozen=True)
class CountResponse:
    """`zeros` is their share of the rows."""

    code: ClassVar = "count_response"
    high: int
    zeros: float


ResponseKind = BinaryResponse | OrdinalResponse | CountResponse
Anomaly = Unexpected | SignReversed | NothingSignificant | NotSelected
Finding = (
    Anomaly
    | Violation
    | InfluentialRows
    | Collinearity
    | SmallSample
    | NotEstimable
    | Separation
    | MissingData
    | RepeatedRows
    | FewClusters
    | UnusedStrata
    | CompetingCodes
    | IgnoredCensoring
    | ResponseKind
)


def causes_of(finding: Finding) -> tuple[Cause, ...]:
    return finding.causes if isinstance(finding, Anomaly) else ()


def with_causes(findings: Iterable[Finding]) -> list[Finding | Cause]:
    return [each for finding in findings for each in (finding, *causes_of(finding))]


def rows_named(findings: Iterable[Finding]) -> set[int]:
    """The data rows that they, or their causes, name as influential."""
    return {row for each in with_causes(findings) if isinstance(each, InfluentialRows) for row in each.rows}
