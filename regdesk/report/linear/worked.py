"""The hand calculation of a straight line, with the numbers filled in for a student to check."""

from collections.abc import Iterator

from regdesk.analysis.model_analysis import LinearAnalysis
from regdesk.document.blocks import Block, Heading, Paragraph, Working
from regdesk.document.numbers import times_ten
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.report.words import regressor_name, sentences

_LXX, _LXY, _LYY = (f"<i>l</i><sub><i>{pair}</i></sub>" for pair in ("xx", "xy", "yy"))
_SB = "<i>s</i><sub><i>b</i></sub>"
_LINES = (
    "<i>n</i> = {n},  <i>x̄</i> = {x_mean},  <i>ȳ</i> = {y_mean}",
    _LXX + " = Σ{w}(<i>x</i> − <i>x̄</i>)<sup>2</sup> = {lxx}",
    _LXY + " = Σ{w}(<i>x</i> − <i>x̄</i>)(<i>y</i> − <i>ȳ</i>) = {lxy}",
    _LYY + " = Σ{w}(<i>y</i> − <i>ȳ</i>)<sup>2</sup> = {lyy}",
    "<i>b</i> = " + _LXY + " / " + _LXX + " = {lxy} / {lxx} = {b}",
    "<i>a</i> = <i>ȳ</i> − <i>b</i> <i>x̄</i> = {y_mean} − {b_factor} × {x_factor} = {a}",
    _LYY + " = <i>b</i><sup>2</sup> " + _LXX + " + RSS = {ess} + {rss} = {lyy}",
)
_TEST_LINES = (
    "<i>r</i> = " + _LXY + " / √(" + _LXX + " " + _LYY + ") = {lxy} / √({lxx} × {lyy}) = {r}",
    "<i>s</i> = √(RSS / (<i>n</i> − 2)) = √({rss} / {df}) = {s}",
    _SB + " = <i>s</i> / √" + _LXX + " = {s} / √{lxx} = {sb}",
    "<i>t</i> = <i>b</i> / " + _SB + " = {b} / {sb} = {t}",
)


def worked_calculation(analysis: LinearAnalysis) -> Iterator[Block]:
    fit = analysis.fit
    if (sums := fit.sums_of_squares) is None:
        return
    a, b = fit.estimate(0).value, fit.estimate(1).value
    numbers = {**vars(sums), "a": a, "b": b, "ess": fit.anova.ess, "rss": fit.anova.rss}
    lines: tuple[str, ...] = _LINES
    # An exact fit has no test, and robust errors do not follow from these sums.
    if not (fit.exact or fit.robust):
        slope = fit.estimates[next(iter(fit.positions))]
        numbers |= {"r": sums.lxy / sums.lxx**0.5 / sums.lyy**0.5, "s": fit.sigma}
        numbers |= {"df": fit.residual_df, "sb": slope.se, "t": slope.statistic}
        lines += _TEST_LINES
    values: dict[str, Text] = {name: _digits(number) for name, number in numbers.items()}
    values |= {"b_factor": _factor(b), "x_factor": _factor(sums.x_mean), "n": str(fit.n)}
    values["w"] = rich("<i>w</i>") if fit.spec.weights else ""
    names = {"x": regressor_name(next(iter(fit.positions))), "y": str(fit.design.response)}
    yield Heading(_("Worked calculation"))
    line = (
        _("The line is <i>ŷ</i> = <i>a</i> + <i>bx</i>.")
        if all(name.casefold() == axis for axis, name in names.items())
        else _("The line is <i>ŷ</i> = <i>a</i> + <i>bx</i>, where <i>x</i> is {x} and <i>y</i> is {y}.")
    )
    yield Paragraph(
        sentences(
            rich(line, **names),
            rich(_("The means and sums use the weights <i>w</i>.")) if fit.spec.weights else "",
        )
    )
    yield Working(tuple(rich(line, **values) for line in lines))


def _digits(number: float) -> Text:
    """Seven significant digits: enough for each line to follow from those above it."""
    mantissa, _e, exponent = f"{number:z.7g}".partition("e")
    mantissa = mantissa.replace("-", "−")
    return times_ten(mantissa, int(exponent)) if exponent else mantissa


def _factor(number: float) -> Text:
    return rich("({number})", number=_digits(number)) if number < 0 else _digits(number)
