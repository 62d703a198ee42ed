"""The kinds of outcome. Each has its family, and lists its columns besides the response by their fields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal

from regdesk.i18n import N_
from regdesk.project.families import COX, LINEAR, LOGISTIC, NEGATIVE_BINOMIAL, POISSON, RISK_RATIO, Family
from regdesk.records.rules import Ties


@dataclass(frozen=True)
class Continuous:
    kind: Literal["continuous"] = field(default="continuous", kw_only=True)
    events: ClassVar[tuple[str, ...]] = ()
    family: ClassVar[Family] = LINEAR
    columns: ClassVar[Mapping[str, str]] = {}


@dataclass(frozen=True)
class Binary:
    """`events` are levels of the response."""

    kind: Literal["binary"] = field(default="binary", kw_only=True)
    events: tuple[str, ...] = ()
    risk_ratio: bool = False
    columns: ClassVar[Mapping[str, str]] = {}

    @property
    def family(self) -> Family:
        return RISK_RATIO if self.risk_ratio else LOGISTIC


@dataclass(frozen=True)
class Count:
    """Unless it is held to the `poisson`, it is negative binomial wherever a fit is overdispersed."""

    kind: Literal["count"] = field(default="count", kw_only=True)
    person_time: str | None = None
    poisson: bool = False
    events: ClassVar[tuple[str, ...]] = ()

    @property
    def family(self) -> Family:
        return POISSON if self.poisson else NEGATIVE_BINOMIAL

    @property
    def columns(self) -> Mapping[str, str]:
        return {"person_time": self.person_time} if self.person_time else {}


@dataclass(frozen=True)
class Survival:
    """The response is a time, and `events` are levels of the status."""

    kind: Literal["survival"] = field(default="survival", kw_only=True)
    status: str | None = None
    events: tuple[str, ...] = ()
    ties: Ties = Ties.EFRON
    family: ClassVar[Family] = COX

    @property
    def columns(self) -> Mapping[str, str]:
        return {"status": self.status} if self.status else {}


Outcome = Continuous | Binary | Count | Survival

# What the user chooses from, by the names of --model.
MODELS: Mapping[str, tuple[Outcome, str]] = {
    "linear": (Continuous(), N_("As measured")),
    "logistic": (Binary(), N_("Yes/no (logistic)")),
    "risk-ratio": (Binary(risk_ratio=True), N_("Yes/no (risk ratios)")),
    "count": (Count(), N_("Count")),
    "poisson": (Count(poisson=True), N_("Count (Poisson only)")),
    "cox": (Survival(), N_("Survival time (Cox)")),
}
# What each of an outcome's columns is called.
ROLES = {"status": N_("Status"), "person_time": N_("Person-time")}


def stated(model: str | None, **settings: Any) -> Outcome | None:
    """That model, or else the first that honours these settings, with those of them that it has."""
    given = {name: value for name, value in settings.items() if value}
    if model is None and (telling := given.keys() - {"ties"}):
        model = max(MODELS, key=lambda name: len(telling & MODELS[name][0].family.settings))
    if model is None:
        return None
    outcome = MODELS[model][0]
    return replace(
        outcome, **{name: value for name, value in given.items() if name in outcome.family.settings}
    )


def model_of(outcome: Outcome) -> str:
    return next(name for name, (each, _label) in MODELS.items() if each.family is outcome.family)


def as_model(outcome: Outcome, model: str) -> Outcome:
    """Another model of the same kind of outcome keeps its columns and its event."""
    other = MODELS[model][0]
    kept: dict[str, Any] = {
        name: value for name, value in vars(outcome).items() if name in other.family.settings
    }
    return replace(other, **kept) if other.kind == outcome.kind else other


def with_column(outcome: Outcome, role: str, name: str | None) -> Outcome:
    """The event is left to be decided, since it may have been a level of the old column."""
    column: dict[str, Any] = {role: name}
    return with_events(replace(outcome, **column), ())


def renamed(outcome: Outcome, rename: Callable[[str], str | None]) -> Outcome:
    """An event goes with the status whose level it was."""
    names: dict[str, Any] = {role: rename(name) for role, name in outcome.columns.items()}
    if names.get("status", "") is None:
        names["events"] = ()
    return replace(outcome, **names)


def with_events(outcome: Outcome, events: tuple[str, ...]) -> Outcome:
    return replace(outcome, events=events) if isinstance(outcome, Binary | Survival) else outcome
