"""The kinds of outcome. Each has its family, and lists its columns besides the response by their fields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal

from regdesk.data.dataset import Column
from regdesk.data.outcomes import codes_of, is_censoring, is_harm
from regdesk.i18n import N_
from regdesk.project.families import (
    CONDITIONAL,
    COX,
    FINE_GRAY,
    LINEAR,
    LOGISTIC,
    NEGATIVE_BINOMIAL,
    ORDINAL,
    POISSON,
    RISK_RATIO,
    Family,
)
from regdesk.records.rules import Ties


@dataclass(frozen=True)
class Continuous:
    kind: Literal["continuous"] = field(default="continuous", kw_only=True)
    events: ClassVar[tuple[str, ...]] = ()
    family: ClassVar[Family] = LINEAR
    columns: ClassVar[Mapping[str, str]] = {}


@dataclass(frozen=True)
class Binary:
    """A yes/no response, of which `events` are levels."""

    kind: Literal["binary"] = field(default="binary", kw_only=True)
    events: tuple[str, ...] = ()
    risk_ratio: bool = False
    columns: ClassVar[Mapping[str, str]] = {}

    @property
    def family(self) -> Family:
        return RISK_RATIO if self.risk_ratio else LOGISTIC


@dataclass(frozen=True)
class Count:
    """A count. Unless it is held to the `poisson`, it is negative binomial where a fit is overdispersed."""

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
class Matched:
    """A yes/no response, compared within the sets that the column `matched` numbers."""

    kind: Literal["matched"] = field(default="matched", kw_only=True)
    matched: str | None = None
    events: tuple[str, ...] = ()
    family: ClassVar[Family] = CONDITIONAL

    @property
    def columns(self) -> Mapping[str, str]:
        return {"matched": self.matched} if self.matched else {}


@dataclass(frozen=True)
class Ordered:
    """The response's levels run from the lowest to the highest."""

    kind: Literal["ordered"] = field(default="ordered", kw_only=True)
    events: ClassVar[tuple[str, ...]] = ()
    family: ClassVar[Family] = ORDINAL
    columns: ClassVar[Mapping[str, str]] = {}


@dataclass(frozen=True)
class Survival:
    """The response is a time, and `events` and `censored` are levels of the status.

    `starts` pairs each predictor that starts during follow-up with the column of its times. `no_entry` is the
    user's word that no column is the entry.
    """

    kind: Literal["survival"] = field(default="survival", kw_only=True)
    status: str | None = None
    events: tuple[str, ...] = ()
    ties: Ties = Ties.EFRON
    fine_gray: bool = False
    censored: tuple[str, ...] = ()
    entry: str | None = None
    no_entry: bool = False
    subject: str | None = None
    strata: tuple[str, ...] = ()
    starts: tuple[tuple[str, str], ...] = ()

    @property
    def family(self) -> Family:
        return FINE_GRAY if self.fine_gray else COX

    @property
    def columns(self) -> Mapping[str, str]:
        named = {"status": self.status, "entry": self.entry, "subject": self.subject}
        return {role: name for role, name in named.items() if name}

    def competing(self, status: Column) -> tuple[str, ...] | None:
        """The levels that are neither the event nor censoring. None if the levels do not tell them apart."""
        others = [level for level in codes_of(status) if level not in self.events]
        rest = tuple(each for each in others if each not in self.censored and not is_censoring(status, each))
        if len(rest) < len(others) or all(map(is_harm, rest)):
            return rest
        return () if len(rest) == 1 else None


Outcome = Continuous | Binary | Matched | Ordered | Count | Survival
YesNo = Binary | Matched
# What the user chooses from, by the names of --model.
MODELS: Mapping[str, tuple[Outcome, str]] = {
    "linear": (Continuous(), N_("Continuous (linear)")),
    "logistic": (Binary(), N_("Yes/no (logistic)")),
    "risk-ratio": (Binary(risk_ratio=True), N_("Yes/no (risk ratios)")),
    "conditional": (Matched(), N_("Yes/no (matched sets)")),
    "ordinal": (Ordered(), N_("Ordered levels")),
    "count": (Count(), N_("Count")),
    "poisson": (Count(poisson=True), N_("Count (Poisson only)")),
    "cox": (Survival(), N_("Survival time (Cox)")),
    "fine-gray": (Survival(fine_gray=True), N_("Competing risks (Fine–Gray)")),
}
# What each of an outcome's columns is called.
ROLES = {
    "status": N_("Status"),
    "person_time": N_("Person-time"),
    "matched": N_("Matched sets"),
    "entry": N_("Entry time"),
    "subject": N_("Subject"),
    "strata": N_("Strata"),
    "starts": N_("Start time"),
}
# The roles of the columns that group the rows, and say nothing of how they fared.
GROUPING = frozenset({"matched", "subject", "strata"})


def roles_by_column(outcome: Outcome) -> dict[str, str]:
    """Each of its columns besides the response, with its role."""
    roles = {name: role for role, name in outcome.columns.items()}
    if isinstance(outcome, Survival):
        return (
            {time: "starts" for _name, time in outcome.starts}
            | dict.fromkeys(outcome.strata, "strata")
            | roles
        )
    return roles


def stated(model: str | None, **settings: Any) -> Outcome | None:
    """The outcome of that model, or else of the first that honours these settings, with those it has."""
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
    """Another model of the same response keeps its columns and its event, even those that it must refuse."""
    other = MODELS[model][0]
    if isinstance(outcome, Survival) and isinstance(other, Survival):
        return replace(outcome, fine_gray=other.fine_gray)
    if isinstance(outcome, Count) and isinstance(other, Count):
        return replace(outcome, poisson=other.poisson)
    if isinstance(outcome, YesNo) and isinstance(other, YesNo):
        return with_events(other, outcome.events)
    return other


def with_column(outcome: Outcome, role: str, name: str | None) -> Outcome:
    """The levels of another status are left to be decided."""
    changes: dict[str, Any] = {role: name} | ({"events": (), "censored": ()} if role == "status" else {})
    return replace(outcome, **changes)


def renamed(outcome: Outcome, rename: Callable[[str], str | None]) -> Outcome:
    """The event and the censoring go with the status whose levels they were."""
    names: dict[str, Any] = {role: rename(name) for role, name in outcome.columns.items()}
    if isinstance(outcome, Survival):
        pairs = ((rename(name), rename(time)) for name, time in outcome.starts)
        names |= {
            "strata": tuple(filter(None, map(rename, outcome.strata))),
            "starts": tuple(filter(all, pairs)),
        }
    if names.get("status", "") is None:
        names |= {"events": (), "censored": ()}
    return replace(outcome, **names)


def with_events(outcome: Outcome, events: tuple[str, ...]) -> Outcome:
    if isinstance(outcome, Survival):
        censored = tuple(level for level in outcome.censored if level not in events)
        return replace(outcome, events=events, censored=censored)
    return replace(outcome, events=events) if isinstance(outcome, YesNo) else outcome


def with_levels(outcome: Outcome, relabel: Callable[[str], str | None]) -> Outcome:
    """The outcome with its levels renamed. One that is gone stays, so that the user is told."""

    def follow(levels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(relabel(level) or level for level in levels))

    if isinstance(outcome, Survival):
        return replace(outcome, events=follow(outcome.events), censored=follow(outcome.censored))
    return with_events(outcome, follow(outcome.events))
