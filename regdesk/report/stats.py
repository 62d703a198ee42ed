"""The columns that several tables share, each with its header, format and help."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from regdesk.document.table import Format, TableColumn, Value
from regdesk.document.text import Text, rich
from regdesk.i18n import N_, _
from regdesk.records.criteria import AicForm, Scores
from regdesk.report.words import percent


@dataclass(frozen=True)
class Statistic:
    """Call it with values to make a column. The header is markup, and both texts are translated then."""

    header: str
    format: Format
    help: str = ""

    @property
    def name(self) -> Text:
        return rich(_(self.header))

    def __call__(self, values: Iterable[Value] | NDArray[Any], group: Text = "") -> TableColumn:
        column: Any = values if hasattr(values, "dtype") else list(values)
        return TableColumn(self.name, column, self.format, group, _(self.help) if self.help else "")


VARIABLE = Statistic(N_("Variable"), Format.TEXT)
ROW = Statistic(N_("Row"), Format.COUNT, N_("The row's number in the data table."))
N = Statistic(N_("<i>n</i>"), Format.COUNT, N_("The number of cases used."))
DF = Statistic(N_("<i>df</i>"), Format.COUNT, N_("Degrees of freedom."))
B = Statistic(
    N_("<i>B</i>"),
    Format.QUANTITY,
    N_("The change in the mean response for one more unit of this variable, with the others held fixed."),
)
SLOPE = replace(B, help=N_("The slope: the change in the mean response for one more unit of this variable."))
SE = Statistic(
    N_("<i>SE</i>"), Format.QUANTITY, N_("Standard error: how much the estimate would vary between samples.")
)
BETA = Statistic(
    N_("<i>β</i>"),
    Format.STATISTIC,
    N_("Standardized coefficient: the change in SDs of the response for one SD of this variable."),
)
SIMPLE_BETA = replace(BETA, help=N_("Standardized slope: the change in SDs of the response for one SD."))
T = Statistic(
    N_("<i>t</i>"), Format.STATISTIC, N_("How many standard errors the estimate lies from the value tested.")
)
F = Statistic(
    N_("<i>F</i>"),
    Format.STATISTIC,
    N_("The variation explained per degree of freedom, over the residual variation. Near 1 if nothing is."),
)
CHI2 = Statistic(
    N_("<i>χ</i><sup>2</sup>"),
    Format.STATISTIC,
    N_("The test's statistic. Where the hypothesis tested is true, it is near its degrees of freedom."),
)
OR = Statistic(
    N_("OR"),
    Format.RATIO,
    N_("Odds ratio: how many times the odds of the event grow for one more unit, or against the reference."),
)
HR = Statistic(
    N_("HR"),
    Format.RATIO,
    N_("Hazard ratio: how many times the rate of events grows for one more unit, or against the reference."),
)
RR = Statistic(
    N_("RR"),
    Format.RATIO,
    N_("Risk ratio: how many times the risk of the event grows for one more unit, or against the reference."),
)
IRR = Statistic(
    N_("IRR"),
    Format.RATIO,
    N_("Incidence rate ratio: how many times the rate grows for one more unit, or against the reference."),
)
CAUSE_SPECIFIC_HR = Statistic(
    N_("csHR"),
    Format.RATIO,
    N_(
        "Cause-specific hazard ratio: of the rate of the event among those who have had no event of any kind."
    ),
)
SUBDISTRIBUTION_HR = Statistic(
    N_("sHR"),
    Format.RATIO,
    N_(
        "Subdistribution hazard ratio: above 1, more have the event by any time, despite the competing"
        " events."
    ),
)
BONFERRONI = Statistic(
    N_("Bonferroni <i>P</i>"), Format.P, N_("P times the number of pairs, which allows for testing them all.")
)
LOG_RATIO = Statistic(N_("<i>B</i>"), Format.QUANTITY, N_("The natural logarithm of the ratio."))
EVENTS = Statistic(N_("Events"), Format.COUNT, N_("The number of events among the cases used."))
AUC = Statistic(
    N_("AUC"),
    Format.STATISTIC,
    N_("Area under the ROC curve: how often a case with the event has the higher risk. Chance gives 0.5."),
)
C_INDEX = Statistic(
    N_("<i>C</i> index"),
    Format.STATISTIC,
    N_("Harrell's concordance: how often the case that fails first has the higher risk. Chance gives 0.5."),
)
DEVIANCE = Statistic(
    N_("−2 ln <i>L</i>"),
    Format.STATISTIC,
    N_("The deviance: lack of fit. It always favours the larger model, so compare it only at equal size."),
)
P = Statistic(
    N_("<i>P</i>"),
    Format.P,
    N_("The chance of a result at least this extreme if the hypothesis tested were true."),
)
SS = Statistic(N_("<i>SS</i>"), Format.QUANTITY, N_("Sum of squares."))
SIZE = Statistic(N_("Size"), Format.COUNT, N_("The number of coefficients besides the constant."))
RSS = Statistic(
    N_("RSS"),
    Format.QUANTITY,
    N_("Residual sum of squares. It always favours the larger model, so compare it only at equal size."),
)
R2 = Statistic(
    N_("<i>R</i><sup>2</sup>"),
    Format.STATISTIC,
    N_("The share of the response's variation that the model explains. It rises with every term added."),
)
MSE = Statistic(
    N_("<i>MS</i><sub>res</sub>"),
    Format.QUANTITY,
    N_("Residual mean square: RSS over its degrees of freedom. Lower is better."),
)
ADJ_R2 = Statistic(
    N_("Adj. <i>R</i><sup>2</sup>"),
    Format.STATISTIC,
    N_("R² corrected for the number of coefficients. Higher is better."),
)
CP = Statistic(
    N_("<i>C</i><sub><i>p</i></sub>"),
    Format.STATISTIC,
    N_("Mallows' Cp estimates prediction error. Lower is better; up to size + 1, the model has little bias."),
)
AIC = Statistic(
    N_("AIC"), Format.STATISTIC, N_("Akaike's criterion: fit, less a penalty for size. Lower is better.")
)
BIC = Statistic(
    N_("BIC"), Format.STATISTIC, N_("The Bayesian criterion: like AIC, but harder on size. Lower is better.")
)
_LIMIT_HELP = N_(
    "A limit of the confidence interval: the range of true values that the data are compatible with."
)
LOWER = Statistic(N_("Lower"), Format.QUANTITY, _LIMIT_HELP)
UPPER = Statistic(N_("Upper"), Format.QUANTITY, _LIMIT_HELP)

VIF = Statistic(
    N_("VIF"),
    Format.STATISTIC,
    N_(
        "Variance inflation factor: how many times overlap with the others inflates the variance. 10 is high."
    ),
)
TOLERANCE = Statistic(
    N_("Tolerance"), Format.QUANTITY, N_("1/VIF: the share of this variable that the others do not explain.")
)

RISK = Statistic(N_("Predicted risk"), Format.SHARE, N_("The probability of the event for a case like this."))
EXPECTED = Statistic(
    N_("Expected count"), Format.QUANTITY, N_("The mean number of events for a case like this.")
)
PERSON_TIME = Statistic(N_("Person-time"), Format.QUANTITY, N_("The time in which the events were counted."))
DEVIANCE_EXPLAINED = Statistic(
    N_("Deviance explained"),
    Format.STATISTIC,
    N_("The share of the deviance of a model with no terms that the terms remove."),
)
THETA = Statistic(
    N_("<i>θ</i>"),
    Format.QUANTITY,
    N_("The negative binomial variance is μ + μ²/θ. The smaller θ, the more overdispersion."),
)
NAGELKERKE = Statistic(
    N_("Nagelkerke <i>R</i><sup>2</sup>"),
    Format.STATISTIC,
    N_("The gain in likelihood over a model with no terms, on a scale from 0 to 1."),
)
BRIER = Statistic(
    N_("Brier score"), Format.STATISTIC, N_("The mean squared error of the predicted risks. Lower is better.")
)
# By the keys of a fit's `measures`.
MEASURES = {
    "nagelkerke_r2": NAGELKERKE,
    "brier": BRIER,
    "theta": THETA,
    "deviance_explained": DEVIANCE_EXPLAINED,
}
CRITERIA = {
    "deviance": DEVIANCE,
    "rss": RSS,
    "r2": R2,
    "mse": MSE,
    "adj_r2": ADJ_R2,
    "cp": CP,
    "aic": AIC,
    "bic": BIC,
}


def confidence_interval(level: float) -> str:
    return _("{level} CI").format(level=percent(level))


def with_interval(name: Text, level: float) -> Text:
    """Such as "OR (95% CI)"."""
    return rich(_("{effect} ({interval})"), effect=name, interval=confidence_interval(level))


def limits(
    lows: Any, highs: Any, group: Text, format: Format = Format.QUANTITY
) -> tuple[TableColumn, TableColumn]:
    return replace(LOWER(lows, group), format=format), replace(UPPER(highs, group), format=format)


def criteria(scores: Sequence[Scores], keys: Iterable[str]) -> list[TableColumn]:
    return [CRITERIA[key](getattr(score, key) for score in scores) for key in keys]


def aic_note(form: AicForm) -> Text:
    notes = {
        AicForm.SPSS: _(
            "AIC = <i>n</i> ln(RSS/<i>n</i>) + 2<i>k</i> for <i>k</i> coefficients, as in SPSS and SAS."
        ),
        AicForm.TEXTBOOK: _(
            "AIC = <i>n</i> ln(RSS) + 2<i>m</i> for <i>m</i> coefficients besides the constant,"
            " as in textbooks."
        ),
        AicForm.LIKELIHOOD: _(
            "AIC = −2 ln <i>L</i> + 2(<i>k</i> + 1) for <i>k</i> coefficients, as in R, JASP and jamovi."
        ),
    }
    return rich(notes[form])
