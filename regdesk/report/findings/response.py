"""What a linear model's response is, where it is no measurement."""

from regdesk.analysis.findings.facts import BinaryResponse, CountResponse, OrdinalResponse, ResponseKind
from regdesk.i18n import _, listed
from regdesk.report.words import share


def statement(finding: ResponseKind, name: str) -> tuple[str, str]:
    match finding:
        case BinaryResponse():
            title = _("{name} has only two values")
            text = _(
                "{name} takes only two values ({values}), but is fitted as a measurement, so predictions can"
                " fall outside them. Logistic regression is the usual model of such an outcome, and gives"
                " odds ratios."
            ).format(name=name, values=listed(finding.values))
        case OrdinalResponse():
            title = _("{name} looks like ordered codes")
            text = _(
                "{name} takes only the whole numbers from {low} to {high}, and is fitted as a measurement"
                " with equal steps between them. If they are grades, ordinal regression is the usual model."
                " If they are groups in no order, these results mean nothing."
            ).format(name=name, low=finding.low, high=finding.high)
        case CountResponse():
            title = _("{name} looks like a count")
            text = _(
                "{name} holds whole numbers from 0 to {high}, and is 0 in {zeros} of the rows. A linear model"
                " gives differences in the mean count, and can predict one below zero. Poisson or negative"
                " binomial regression is the usual model of counts, and gives rate ratios."
            ).format(name=name, high=finding.high, zeros=share(finding.zeros))
    return title.format(name=name), text
