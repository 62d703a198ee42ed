"""An ordinal model's thresholds, and the chance of each level that they give."""

import numpy as np
from scipy.special import expit, logit

from regdesk.arrays import Floats, Indices, spans
from regdesk.engine.likelihood.fitting import LikelihoodFit
from regdesk.engine.likelihood.ordinal import CumulativeLogit
from regdesk.engine.sandwich import group_totals, meat_root

# In a diverging fit, a threshold with a larger SE than this is infinite.
LARGEST_SE = 100


class FittedThresholds:
    """θ, and its covariance with the coefficients b: the inverse information, or with clusters a sandwich."""

    def __init__(self, fit: LikelihoodFit, likelihood: CumulativeLogit, clusters: Indices | None) -> None:
        at, root = likelihood.best_for(fit.eta), fit.covariance_root
        self._fit, self._values = fit, at.values[0]
        own = np.linalg.inv(np.linalg.cholesky(at.information[0])).T
        slopes = likelihood.slopes(fit.z, at)[0]
        # S with SSᵀ = the covariance of (θ, b).
        self._root = np.block([[own, slopes @ root], [np.zeros((len(root), len(own))), root]])
        if clusters is not None:
            scores = likelihood.threshold_scores(at) @ own, likelihood.score_residuals(fit.z, fit.eta) @ root
            self._root = self._root @ meat_root(group_totals(np.hstack(scores), clusters))

    def at(self, z: Floats) -> tuple[Floats, Floats]:
        """θⱼ − η and its standard error, by [case, threshold]."""
        values, roots = self._cumulative_logits(z)
        errors = np.linalg.norm(roots, axis=2)
        lost = np.where(self._fit.ordinary.diverges & (errors > LARGEST_SE), np.nan, 0)
        return values + lost, errors + lost

    def chances(self, z: Floats, critical: float) -> Floats:
        """Each level's, and its limits by the delta method on its logit, by [which, case, level]."""
        found = np.empty((3, len(z), len(self._values) + 1))
        for cases in spans(len(z)):
            logits, roots = self._cumulative_logits(z[cases])
            chances = np.diff(expit(logits), prepend=0, append=1)
            changes = np.diff(
                (expit(logits) * expit(-logits))[..., None] * roots, axis=1, prepend=0, append=0
            )
            with np.errstate(divide="ignore", invalid="ignore"):
                margins = critical * np.linalg.norm(changes, axis=2) / (chances * (1 - chances))
                found[:, cases] = chances, expit(logit(chances) - margins), expit(logit(chances) + margins)
        return found

    def _cumulative_logits(self, z: Floats) -> tuple[Floats, Floats]:
        count = len(self._values)
        values = self._values - (z @ self._fit.reported.coefficients)[:, None]
        return values, self._root[:count] - (z @ self._root[count:])[:, None]
