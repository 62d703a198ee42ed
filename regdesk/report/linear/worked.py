"""The hand calculation of a straight line, with the numbers filled in for a student to check."""

from collections.abc import Iterator

import numpy as np

from regdesk.analysis.model_analysis import LinearAnalysis
from regdesk.analysis.models.linear import LinearModel
from regdesk.analysis.predictions import Origin
from regdesk.document.blocks import Block, Heading, Paragraph, Working
from regdesk.document.numbers import times_ten
from regdesk.document.text import Text, rich
from regdesk.i18n import _
from regdesk.report import names
from regdesk.report.linear.predictions import mean_weight_note
from regdesk.report.words import p_clause, percent, sentences

_LXX, _LXY, _LYY = (f"<i>l</i><sub><i>{pair}</i></sub>" for pair in ("xx", "xy", "yy"))
_SB = "<i>s</i><sub><i>b</i></sub>"
_X0, _Y0 = "<i>x</i><sub>0</sub>", "<i>ŷ</i><sub>0</sub>"
_T = "<i>t</i><sub>{tail}, {df}</sub>"
_LINES = (
    "<i>n</i> = {n},  Σ{w}<i>x</i> = {sum_x},  Σ{w}<i>y</i> = {sum_y}",
    "Σ{w}<i>x</i><sup>2</sup> = {sum_xx},  Σ{w}<i>xy</i> = {sum_xy},  Σ{w}<i>y</i><sup>2</sup> = {sum_yy}",
    "<i>x̄</i> = {sum_x} / {total} = {x_mean},  <i>ȳ</i> = {sum_y} / {total} = {y_mean}",
    _LXX + " = Σ{w}(<i>x</i> − <i>x̄</i>)<sup>2</sup> = {lxx}",
    _LXY + " = Σ{w}(<i>x</i> − <i>x̄</i>)(<i>y</i> − <i>ȳ</i>) = {lxy}",
    _LYY + " = Σ{w}(<i>y</i> − <i>ȳ</i>)<sup>2</sup> = {lyy}",
    "<i>b</i> = " + _LXY + " / " + _LXX + " = {lxy} / {lxx} = {b}",
    "<i>a</i> = <i>ȳ</i> − <i>b</i> <i>x̄</i> = {y_mean} − {b_factor} × {x_factor} = {a}",
    _LYY + " = <i>b</i><sup>2</sup> " + _LXX + " + RSS = {ess} + {rss} = {lyy}",
)
_TEST_LINES = (
    "<i>r</i> = " + _LXY + " / √(" + _LXX + " " + _LYY + ") = {lxy} / √({lxx} × {lyy}) = {r}",
    "<i>t</i> = <i>r</i> √((<i>n</i> − 2) / (1 − <i>r</i><sup>2</sup>))"
    " = {r} × √({df} / {unexplained}) = {t},  {p}",
    "<i>s</i> = √(RSS / (<i>n</i> − 2)) = √({rss} / {df}) = {s}",
    _SB + " = <i>s</i> / √" + _LXX + " = {s} / √{lxx} = {sb}",
    "<i>t</i> = <i>b</i> / " + _SB + " = {b} / {sb} = {t},  {p}",
    _T + " = {critical}",
    "<i>b</i> ± " + _T + " " + _SB + " = {b} ± {critical} × {sb} = ({b_low}, {b_high})",
)
_DISTANCE = "1/{count} + (" + _X0 + " − <i>x̄</i>)<sup>2</sup> / " + _LXX
_MEAN_LINES = (
    _Y0 + " = <i>a</i> + <i>b</i>" + _X0 + " = {a} + {b_factor} × {x0_factor} = {y0}",
    "<i>h</i> = " + _DISTANCE + " = 1/{total} + ({x0} − {x_factor})<sup>2</sup> / {lxx} = {h}",
    _Y0 + " ± " + _T + " <i>s</i> √<i>h</i> = {y0} ± {critical} × {s} × √{h} = ({mean_low}, {mean_high})",
)
_NEW_CASE_LINE = (
    _Y0 + " ± " + _T + " <i>s</i> √({own} + <i>h</i>) = {y0} ± {critical} × {s} × √({variance} + {h})"
    " = ({low}, {high})"
)


def worked_calculation(analysis: LinearAnalysis) -> Iterator[Block]:
    fit = analysis.fit
    if (sums := fit.sums_of_squares) is None:
        return
    (regressor,) = fit.positions
    x, y = fit.design.values_of(regressor).astype(float), fit.design.y
    w = np.ones(fit.n) if fit.design.weights is None else fit.design.weights
    a, b = fit.estimate(0).value, fit.estimate(1).value
    numbers = {**vars(sums), "a": a, "b": b, "ess": fit.anova.ess, "rss": fit.anova.rss, "total": w.sum()}
    numbers |= {"sum_x": w @ x, "sum_y": w @ y, "sum_xx": w @ x**2, "sum_xy": w @ (x * y), "sum_yy": w @ y**2}
    # An exact fit has no test, and robust errors do not follow from these sums.
    if tested := not (fit.exact or fit.has_wald_tests):
        x0 = _typed_x(analysis)
        numbers |= _inference(fit, numbers, float(np.quantile(x, 0.75, method="lower")) if x0 is None else x0)
    values: dict[str, Text] = {name: _digits(number) for name, number in numbers.items()}
    # The shortcut formulas subtract these from each other, which uses up digits.
    values |= {name: _digits(number, 12) for name, number in numbers.items() if name.startswith("sum_")}
    values |= {"b_factor": _factor(b), "x_factor": _factor(sums.x_mean), "n": str(fit.n)}
    symbols = ("<i>w</i>", "Σ<i>w</i>", "1/<i>w</i>") if fit.spec.weights else ("", "<i>n</i>", "1")
    values |= zip(("w", "count", "own"), map(rich, symbols), strict=True)
    yield Heading(_("Worked calculation"))
    yield Paragraph(_opening(fit))
    if not tested:
        yield Working(tuple(rich(line, **values) for line in _LINES))
        return
    values |= {"p": p_clause(fit.estimate(1).p), "x0_factor": _factor(numbers["x0"])}
    yield Working(tuple(rich(line, **values) for line in (*_LINES, *_TEST_LINES)))
    level = percent(fit.level)
    mean = _(
        "The last line is the {level} confidence interval of the slope. That of the mean of <i>y</i> at"
        " <i>x</i><sub>0</sub> = {x} is:"
    )
    yield Paragraph(rich(mean, level=level, x=values["x0"]))
    yield Working(tuple(rich(line, **values) for line in _MEAN_LINES))
    single = _("The {level} prediction interval for one new case there is:").format(level=level)
    yield Paragraph(sentences(mean_weight_note(float(w.mean())) if fit.spec.weights else "", single))
    yield Working((rich(_NEW_CASE_LINE, **values),))


def _opening(fit: LinearModel) -> Text:
    named = {"x": names.coefficient(fit.design, next(iter(fit.positions))), "y": names.response(fit.design)}
    line = (
        _("The line is <i>ŷ</i> = <i>a</i> + <i>bx</i>.")
        if all(name.casefold() == axis for axis, name in named.items())
        else _("The line is <i>ŷ</i> = <i>a</i> + <i>bx</i>, where <i>x</i> is {x} and <i>y</i> is {y}.")
    )
    weighted = rich(_("The means and sums use the weights <i>w</i>.")) if fit.spec.weights else ""
    return sentences(rich(line, **named), weighted)


def _typed_x(analysis: LinearAnalysis) -> float | None:
    """That of the user's first case that can be predicted."""
    for found in analysis.predictions:
        usable = np.flatnonzero(np.isfinite(found.prediction.fit))[:1]
        if found.origin is not Origin.BLANK and len(usable):
            case = {name: values[usable] for name, values in found.values.items()}
            return float(analysis.fit.design.coding.encode(case)[0][analysis.fit.kept[0]][0])
    return None


def _inference(fit: LinearModel, sums: dict[str, float], x0: float) -> dict[str, float]:
    slope, s = fit.estimate(1), fit.sigma
    critical = float(fit.combinations(np.array([[0.0, 1.0]]))[1][0]) / slope.se
    y0, h = sums["a"] + sums["b"] * x0, 1 / sums["total"] + (x0 - sums["x_mean"]) ** 2 / sums["lxx"]
    variance = fit.n / sums["total"]
    of_mean, of_case = critical * s * h**0.5, critical * s * (variance + h) ** 0.5
    return {
        "r": sums["lxy"] / sums["lxx"] ** 0.5 / sums["lyy"] ** 0.5,
        "unexplained": sums["rss"] / sums["lyy"],
        "s": s,
        "df": fit.residual_df,
        "sb": slope.se,
        "t": slope.statistic,
        "tail": fit.alpha / 2,
        "critical": critical,
        "b_low": slope.low,
        "b_high": slope.high,
        "x0": x0,
        "y0": y0,
        "h": h,
        "variance": variance,
        "mean_low": y0 - of_mean,
        "mean_high": y0 + of_mean,
        "low": y0 - of_case,
        "high": y0 + of_case,
    }


def _digits(number: float, count: int = 7) -> Text:
    """Seven significant digits: enough for each line to follow from those above it."""
    mantissa, _e, exponent = f"{number:z.{count}g}".partition("e")
    mantissa = mantissa.replace("-", "−")
    return times_ten(mantissa, int(exponent)) if exponent else mantissa


def _factor(number: float) -> Text:
    return rich("({number})", number=_digits(number)) if number < 0 else _digits(number)
