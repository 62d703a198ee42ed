"""Performance in several imputed sets, as one."""

from collections.abc import Sequence
from dataclasses import astuple, replace

import numpy as np

from regdesk.arrays import Floats
from regdesk.engine.imputation.pooling import pooled_concordance, pooled_r2, rubin
from regdesk.records.performance import Concordance, Metric, Performance, RocCurve


def pooled(sets: Sequence[Performance], complete_df: float, level: float) -> Performance:
    """The sets' performance pooled by Rubin's rules: the AUC and C on the logit scale, and R by Fisher's z.

    The deciles are the first set's.
    """
    if len(sets) == 1:
        return sets[0]
    first, metrics = sets[0], dict(sets[0].metrics)
    for metric in first.metrics:
        values = np.array([each.metrics[metric] for each in sets])
        if metric in (Metric.AUC, Metric.CONCORDANCE):
            metrics[metric] = _on_logit_scale(values, complete_df, level)
            continue
        found = rubin(values[..., 0], values[..., 1], complete_df)
        if metric is Metric.R2 and (values[:, 0] > 0).all():
            found = replace(found, value=np.asarray(pooled_r2(values[:, 0])))
        estimate, low, high = found.limits(level)
        metrics[metric] = np.stack([estimate, found.se, low, high], axis=-1).clip(*first.range_of(metric))
    rocs = tuple(map(mean_curve, zip(*(each.rocs for each in sets), strict=True)))
    return replace(
        first, metrics=metrics, predicted=np.mean([each.predicted for each in sets], axis=0), rocs=rocs
    )


def mean_curve(curves: Sequence[RocCurve | None]) -> RocCurve | None:
    """The mean sensitivity and specificity at each cut-off that any of them has."""
    if not (known := [*filter(None, curves)]):
        return None
    cutoffs, places = np.unique(-np.concatenate([each.cutoffs for each in known]), return_inverse=True)

    def mean(rates: list[Floats]) -> Floats:
        steps = np.concatenate([np.diff(each, prepend=0) for each in rates])
        return np.asarray(np.bincount(places, steps).cumsum() / len(known))

    return RocCurve(
        -cutoffs,
        mean([each.sensitivity for each in known]),
        1 - mean([1 - each.specificity for each in known]),
    )


def _on_logit_scale(values: Floats, complete_df: float, level: float) -> Floats:
    by_place = values.reshape(len(values), -1, 4).swapaxes(0, 1).tolist()
    found = [pooled_concordance([Concordance(*each) for each in own], complete_df, level) for own in by_place]
    return np.reshape([astuple(each) for each in found], values.shape[1:])
