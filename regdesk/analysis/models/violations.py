"""What a family finds wrong with its own fit, as facts."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

from regdesk.analysis.design.coding import Regressor
from regdesk.project.specification import ModelSpec
from regdesk.project.terms import Term
from regdesk.records.inference import Check

# Several checks are made of every model, so each needs more than the usual evidence.
CONVINCING_P = 0.01
NOTABLE_SHARE = 0.02
# The study is about its exposure, whose checks are held to the usual level whatever their size.
EXPOSURE_P = 0.05
# The terms share the usual level, which is what readers hold a test of proportionality to.
PROPORTIONAL_P = 0.05


class Fault(Enum):
    """What a model can be checked for."""

    REVERSED_SIGNS = auto()
    COLLINEARITY = auto()
    SEPARATION = auto()
    FEW_EVENTS = auto()
    INFLUENCE = auto()
    OUTLIERS = auto()
    CURVE = auto()
    UNEQUAL_VARIANCE = auto()
    NON_NORMALITY = auto()
    NON_PROPORTIONAL = auto()
    NON_PROPORTIONAL_ODDS = auto()
    OVERDISPERSION = auto()


def fails(check: Check, n: int, level: float = CONVINCING_P, share: float = NOTABLE_SHARE) -> bool:
    """It is significant, and explains this share more than chance would among n rows or events."""
    return check.p < level and check.share - check.df / n >= share


@dataclass(frozen=True)
class NotEstimable:
    """`term` lies in the span of `partners`: wholly, so that it was left out, or else in part."""

    code: ClassVar = "not_estimable"
    term: Term
    partners: tuple[Term, ...]
    whole: bool


@dataclass(frozen=True)
class SeparatedLevel:
    """None of these data rows had the event, or all did. `other_reference` would serve in its place."""

    term: Term
    level: str
    events: int
    rows: tuple[int, ...]
    is_reference: bool
    other_reference: str | None


@dataclass(frozen=True)
class Separation:
    """Each of `terms` separates by itself, or else they do so `jointly`. `infinite` have no estimate."""

    code: ClassVar = "separation"
    terms: tuple[Term, ...]
    jointly: bool
    levels: tuple[SeparatedLevel, ...]
    infinite: tuple[Regressor, ...]


@dataclass(frozen=True)
class Nonlinearity:
    """The test of adding `power`, which may be a log, or RESET where no one predictor is the cause."""

    code: ClassVar = "nonlinearity"
    check: Check
    power: Term | None


@dataclass(frozen=True)
class UnequalVariance:
    code: ClassVar = "unequal_variance"
    check: Check
    robust_possible: bool


@dataclass(frozen=True)
class NonNormal:
    """`check` is Shapiro–Wilk's, undefined for a large sample. Kurtosis is the excess over a normal's."""

    code: ClassVar = "non_normal"
    check: Check
    skewness: float
    kurtosis: float
    n: int


@dataclass(frozen=True)
class ChangingRatio:
    """The term's test, and the mean scaled Schoenfeld residual of the earlier and of the later events."""

    regressor: Regressor
    check: Check
    early: float
    late: float


@dataclass(frozen=True)
class NonProportionalHazards:
    """The earlier events are those up to the time `split`."""

    code: ClassVar = "non_proportional_hazards"
    changes: tuple[ChangingRatio, ...]
    split: float


@dataclass(frozen=True)
class ChangingOdds:
    """The term's test, and one of its coefficients with its margin of error at each cut."""

    regressor: Regressor
    check: Check
    values: tuple[float, ...]
    margins: tuple[float, ...]


@dataclass(frozen=True)
class NonProportionalOdds:
    """A cut lies above each of `levels`."""

    code: ClassVar = "non_proportional_odds"
    changes: tuple[ChangingOdds, ...]
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Overdispersion:
    """The counts of a Poisson model vary more than it allows, by the test against the negative binomial."""

    code: ClassVar = "overdispersion"
    check: Check


Violation = (
    Nonlinearity | UnequalVariance | NonNormal | NonProportionalHazards | NonProportionalOdds | Overdispersion
)


def has_exposure(term: Term, spec: ModelSpec) -> bool:
    return spec.exposure is not None and not set(spec.exposure.columns).isdisjoint(term.columns)


def concerns_exposure(violation: Violation, spec: ModelSpec) -> bool:
    if isinstance(violation, NonProportionalHazards | NonProportionalOdds):
        return any(has_exposure(each.regressor.term, spec) for each in violation.changes)
    return isinstance(violation, Nonlinearity) and bool(
        violation.power and has_exposure(violation.power, spec)
    )


def failing_terms(checks: Mapping[Term, Check], spec: ModelSpec, n: int, share: float) -> list[Term]:
    """The terms that fail a test of proportionality: the exposure's first, and then the clearest."""
    own = [term for term in checks if has_exposure(term, spec) and checks[term].p < EXPOSURE_P]
    failed = [term for term in checks if fails(checks[term], n, PROPORTIONAL_P / len(checks), share)]
    return sorted(dict.fromkeys((*own, *failed)), key=lambda term: (term not in own, checks[term].p))


def curves_found(
    checks: Mapping[Term, Check], strongest: Nonlinearity | None, spec: ModelSpec
) -> list[Nonlinearity]:
    """The exposure's own curve, and then the model's `strongest` if that is another variable's."""
    if strongest and concerns_exposure(strongest, spec):
        return [strongest]
    failed = [term for term, check in checks.items() if has_exposure(term, spec) and check.p < EXPOSURE_P]
    if not failed:
        return [strongest] if strongest else []
    power = min(failed, key=lambda term: checks[term].p)
    return [Nonlinearity(checks[power], power), *([strongest] if strongest and strongest.power else [])]
