"""The families of model, as the facts that every layer may ask of one."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from regdesk.i18n import N_
from regdesk.records.criteria import Criterion


class Link(Enum):
    """What the linear predictor is of the mean. A relative one is the log of a ratio between cases."""

    IDENTITY = auto()
    LOGIT = auto()
    LOG = auto()
    RELATIVE = auto()


@dataclass(frozen=True)
class Family:
    """A family of models.

    `name` and `performance` are as in JSON, and `noun` begins a refusal.

    `settings` names those that it honours, of the ones that not every family does. The first of the
    `criteria` is the default. Where it `predicts_risks`, its mean is a probability.
    """

    name: str
    noun: str
    link: Link
    settings: frozenset[str]
    performance: str
    criteria: tuple[Criterion, ...] = (Criterion.AIC, Criterion.BIC)
    predicts_risks: bool = False
    # Its joint tests are F tests, and its fit is told by sums of squares.
    least_squares: bool = False

    @property
    def is_ratio(self) -> bool:
        """Whether a coefficient is the log of a ratio, and not a difference."""
        return self.link is not Link.IDENTITY


LINEAR = Family(
    "linear",
    N_("A linear model"),
    Link.IDENTITY,
    frozenset({"transform", "weights", "robust", "intercept", "aic_form"}),
    "r2",
    tuple(Criterion),
    least_squares=True,
)
LOGISTIC = Family(
    "logistic",
    N_("A logistic model"),
    Link.LOGIT,
    frozenset({"events", "cutoff"}),
    "auc",
    predicts_risks=True,
)
RISK_RATIO = Family(
    "risk-ratio", N_("A model of risk ratios"), Link.LOG, frozenset({"events"}), "auc", predicts_risks=True
)
POISSON = Family("count", N_("A Poisson model"), Link.LOG, frozenset({"person_time"}), "deviance_explained")
NEGATIVE_BINOMIAL = replace(POISSON, noun=N_("A count model"))
ORDINAL = Family("ordinal", N_("An ordinal model"), Link.RELATIVE, frozenset(), "concordance")
CONDITIONAL = Family(
    "conditional",
    N_("A conditional logistic model"),
    Link.RELATIVE,
    frozenset({"events", "matched"}),
    "concordance",
)
FINE_GRAY = Family(
    "fine-gray",
    N_("A Fine–Gray model"),
    Link.RELATIVE,
    frozenset({"status", "events", "censored", "strata", "times", "no_entry"}),
    "concordance",
)
COX = replace(
    FINE_GRAY,
    name="cox",
    noun=N_("A Cox model"),
    settings=FINE_GRAY.settings | {"ties", "entry", "subject", "starts"},
)
# What a Cox model is where other events compete.
CAUSE_SPECIFIC = replace(COX, noun=N_("A cause-specific Cox model"))
