"""Adjusted means: the mean prediction over the rows used, with a factor set to each level."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from regdesk.analysis.effects import contrasts
from regdesk.analysis.effects.contrasts import NO_ESTIMATE
from regdesk.analysis.effects.subgroups import MAX_LEVELS, MOST_CODES
from regdesk.analysis.models import links
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.predictions import predict_at
from regdesk.arrays import Floats
from regdesk.engine.distributions import t_critical, t_p
from regdesk.errors import InputError
from regdesk.i18n import _
from regdesk.project.families import Link
from regdesk.records.inference import Estimate

# The links under which a mean is a combination of the coefficients.
_STRAIGHT = (Link.IDENTITY, Link.RELATIVE)
# Under this share of the overall rate, a prediction is that of a diverging coefficient.
NONE_EXPECTED = 1e-8


@dataclass(frozen=True)
class Mean:
    """`value` is the level's position among those fitted, or one of a number's two values."""

    value: float
    n: int
    estimate: Estimate


@dataclass(frozen=True)
class Difference:
    """Of the later level less the earlier. `bonferroni` is its P times the number of pairs."""

    earlier: float
    later: float
    estimate: Estimate
    bonferroni: float


@dataclass(frozen=True)
class AdjustedMeans:
    """A factor's adjusted means, and their differences in pairs.

    Of the response, the risk or the rate. With a relative link, of the log ratio against the mean case.
    """

    column: str
    means: tuple[Mean, ...]
    differences: tuple[Difference, ...]


def adjusted_means(fit: FittedModel, name: str) -> AdjustedMeans:
    values, groups = np.unique(fit.design.values[name], return_inverse=True)
    counts = fit.design.subjects_by(groups)
    if not fit.design.is_grouping(name) and len(values) <= MOST_CODES:
        message = _("{name} is fitted as a number. Make it categorical to get its adjusted means.")
        raise InputError(message.format(name=name), field="means")
    if not fit.design.is_grouping(name) or len(values) > MAX_LEVELS:
        message = _(
            "Adjusted means need a categorical variable of at most {most} levels, which {name} is not."
        )
        raise InputError(message.format(name=name, most=MAX_LEVELS), field="means")
    levels = [*map(float, values)]
    found = [(each, {value: _mean_and_gradient(each, name, value) for value in levels}) for each in fit.fits]

    def mean(value: float) -> Estimate:
        return _within_range(fit, fit.pool([_delta_method(each, *own[value]) for each, own in found]))

    def difference(a: float, b: float) -> Estimate:
        return fit.pool(
            [_delta_method(each, own[b][0] - own[a][0], own[b][1] - own[a][1]) for each, own in found]
        )

    means = [Mean(value, n, mean(value)) for value, n in zip(levels, counts.tolist(), strict=True)]
    pairs = {pair: difference(*pair) for pair in combinations(levels, 2)}
    differences = (Difference(a, b, e, float(np.minimum(e.p * len(pairs), 1))) for (a, b), e in pairs.items())
    return AdjustedMeans(name, tuple(means), tuple(differences))


def _mean_and_gradient(fit: FittedModel, name: str, value: float) -> tuple[float, Floats]:
    """The gradient is with respect to the constant and each column's coefficient."""
    design = fit.design
    values = {**design.values, name: np.full(design.n, value)}
    columns = design.coding.encode(values)[0]
    gradient = np.array([1, *(column.mean() for column in columns)])
    if fit.family.link is Link.RELATIVE:
        gradient -= np.array([1, *(column.mean() for column in design.sample.columns)])
    if fit.family.link in _STRAIGHT:
        return float(fit.combinations(fit.weights_of(gradient[None, 1:], gradient[0]))[0][0]), gradient
    coefficients = fit.combinations(np.eye(fit.size + 1))[0]
    # A mean rate is weighted by person-time, so that it is the same however that is divided into rows.
    time = np.ones(design.n) if design.person_time is None else design.person_time
    if np.isnan(coefficients).any():
        # The rows of a level with no events are predicted none, whatever its coefficient.
        predicted = predict_at(fit, values, design.n).fit
        predicted = np.where(predicted < NONE_EXPECTED * fit.events / time.sum(), 0, predicted)
    else:
        effects = (b * columns[j] for b, j in zip(coefficients[1:], fit.kept, strict=True))
        predicted = links.means(fit.family.link, sum(effects, np.full(design.n, coefficients[0])))
    slopes = links.linked(fit.family.link, predicted)[1] * time / time.sum()
    mean = float(np.average(predicted, weights=design.person_time))
    return mean or math.nan, np.array([slopes.sum(), *(slopes @ column for column in columns)])


def _delta_method(fit: FittedModel, value: float, gradient: Floats) -> Estimate:
    linear = contrasts.combined(fit, gradient[1:], gradient[0])
    if math.isnan(linear.value + value):
        return NO_ESTIMATE
    if fit.family.link in _STRAIGHT:
        return linear
    margin, statistic = t_critical(fit.level, linear.df) * linear.se, value / linear.se
    p = float(t_p(statistic, linear.df))
    return replace(linear, value=value, statistic=statistic, p=p, low=value - margin, high=value + margin)


def _within_range(fit: FittedModel, mean: Estimate) -> Estimate:
    """The mean, with its interval made on the scale of the link."""
    if fit.family.link in _STRAIGHT or math.isnan(mean.value):
        return mean
    eta, slope = links.linked(fit.family.link, np.array(mean.value))
    margin = t_critical(fit.level, mean.df) * mean.se
    low, high = links.means(fit.family.link, eta + np.array([-1, 1]) * margin / slope).tolist()
    return replace(mean, low=low, high=high)
