"""The logistic model of a yes/no outcome."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from regdesk.analysis.design.building import Design
from regdesk.analysis.models.binary import BinaryModel
from regdesk.analysis.models.refusals import require_cutoff
from regdesk.caching import cached_property
from regdesk.engine.likelihood import calibration, concordance
from regdesk.engine.likelihood.logistic import Bernoulli
from regdesk.records.inference import Check
from regdesk.records.performance import Calibration, Classification, RocCurve


@dataclass(frozen=True, eq=False)
class LogisticModel(BinaryModel):
    @classmethod
    def likelihood_of(cls, design: Design) -> Bernoulli:
        return Bernoulli(design.has_event)

    @cached_property
    def roc(self) -> RocCurve:
        curve = concordance.roc_curve(self.result.eta, self.event)
        return replace(curve, cutoffs=expit(curve.cutoffs))

    @cached_property
    def calibration(self) -> Calibration:
        found = calibration.calibration(self.risks, self.event, self.level)
        return replace(found, hosmer_lemeshow=Check()) if self.is_saturated else found

    @cached_property
    def is_saturated(self) -> bool:
        """Whether it has a coefficient for each pattern of its predictors, and so cannot lack fit."""
        patterns = np.zeros(self.n, np.intp)
        for values in self.design.values.values():
            codes = np.unique(values, return_inverse=True)[1]
            patterns = np.unique(patterns * self.n + codes, return_inverse=True)[1]
            if patterns.max() > self.size:
                return False
        return True

    @property
    def measures(self) -> Mapping[str, float]:
        r2 = calibration.nagelkerke_r2(self.scores.deviance, self.null_deviance, self.n)
        return {"nagelkerke_r2": r2, **super().measures}

    def classification(self, cutoff: float | None) -> Classification:
        """With no cut-off, at the highest one that maximises Youden's sensitivity + specificity − 1."""
        require_cutoff(cutoff)
        if cutoff is None:
            cutoff = self.roc.best_cutoff
        tn, fn, fp, tp = np.bincount(2 * (self.risks >= cutoff) + self.event, minlength=4).tolist()
        return Classification(cutoff, tp, fp, tn, fn)
