"""Whether the linear predictor curves along a predictor."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from regdesk.arrays import Floats
from regdesk.engine.distributions import chi2_p
from regdesk.engine.likelihood.fitting import NO_INFORMATION, LikelihoodFit
from regdesk.records.inference import Check

# So many columns are tested in one pass, which bounds the memory.
AT_ONCE = 32


def score_tests(fit: LikelihoodFit, columns: Iterable[Floats], events: int) -> Iterator[Check]:
    """For each column, Rao's test of adding it: U²/I, with I the information that the model leaves it.

    The size of the effect is χ² for each of these `events`. A column that adds nothing has no test.
    """
    waiting, k = iter(columns), fit.z.shape[1]
    while added := [_unit(column) for column in islice(waiting, AT_ONCE)]:
        # A Firth fit's score is not zero, so the test starts from the ordinary one.
        start = np.r_[fit.ordinary.coefficients, np.zeros(len(added))]
        at = fit.likelihood.derivatives(np.hstack([fit.z, np.array(added).T]), start)
        values, vectors = np.linalg.eigh(at.information[:k, :k])
        finite = values > NO_INFORMATION
        shared = at.information[k:, :k] @ vectors[:, finite] / np.sqrt(values[finite])
        left = at.information.diagonal()[k:] - np.vecdot(shared, shared)
        for score, information in zip(at.score[k:].tolist(), left.tolist(), strict=True):
            if information <= NO_INFORMATION:
                yield Check()
            else:
                chi2 = score**2 / information
                yield Check(chi2, chi2_p(chi2, 1), 1, chi2 / events)


def binned_means(x: Floats, residuals: Floats, variances: Floats, bins: int) -> tuple[Floats, Floats, Floats]:
    """In about so many equal groups by x, with ties kept together: the mean x, mean residual and its SE."""
    _distinct, which, counts = np.unique(x, return_inverse=True, return_counts=True)
    middles = counts.cumsum() - counts / 2
    which = np.unique(middles * bins // len(x), return_inverse=True)[1][which]
    sizes = np.bincount(which)
    centres, means = (np.bincount(which, values) / sizes for values in (x, residuals))
    return centres, means, np.sqrt(np.bincount(which, variances)) / sizes


def _unit(column: Floats) -> Floats:
    centred: Floats = column - column.mean()
    return centred / (np.linalg.norm(centred) or 1)
