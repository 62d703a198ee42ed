"""The weighted partial likelihood of subdistribution hazards (Fine and Gray 1999), as in R's cmprsk::crr."""

import numpy as np

from regdesk.arrays import Floats, Indices
from regdesk.engine.likelihood.cox import PartialLikelihood
from regdesk.engine.likelihood.interface import LARGEST_EXPONENT


class FineGray(PartialLikelihood):
    """The partial likelihood of subdistribution hazards.

    Its risk sets keep the competing cases, and have Breslow's ties and no entry times.
    """

    cost = 4

    def robust_scores(self, x: Floats, eta: Floats) -> Floats:
        """The score residuals, and what each case adds to the score through the censoring weights.

        That is ∫ q(u)/Y(u) dM(u), for the case's martingale M of censoring and the number Y at risk of it.
        """
        scores, censoring = self.score_residuals(x, eta), self.sets.censoring
        if censoring.event.any():
            at_risk = censoring.sizes()[:, None]
            jumps = self._weighted_scores(x, eta) / at_risk
            compensator = _running(jumps * censoring.tied[:, None] / at_risk)
            scores -= compensator[censoring.leaves] - compensator[censoring.enters]
            scores[censoring.event_rows] += jumps[censoring.tie]
        return scores

    def _weighted_scores(self, x: Floats, eta: Floats) -> Floats:
        """q(u) at each censoring time: Σ (x − x̄(t))·weight·risk·dΛ(t), over competing T < u and t ≥ u."""
        sets, censoring, risks = self.sets, self.sets.censoring, self.risks(eta)
        assert sets.competing is not None
        ones, censored = np.ones((self.n, 1)), censoring.event_rows[censoring.first]
        # A competing case is in the risk set of every event in its stratum, so this origin suits them all.
        hazards = sets.uncensored[sets.event_rows] / risks.totals
        origin = eta[sets.competing].max(initial=risks.origins.min())
        hazards *= np.exp((origin - risks.origins[sets.tie]).clip(max=LARGEST_EXPONENT / 2))
        by_event = np.hstack([ones[: self.events], self.means(x, risks)]) * hazards[:, None]
        later = _running(np.add.reduceat(by_event, sets.first)[::-1])[::-1]
        just_before = np.nextafter(sets.time, -np.inf)
        later = later[sets.positions(just_before)[censored]] - later[sets.positions(np.inf)[censored]]

        others: Indices = np.flatnonzero(sets.competing & (censoring.leaves < censoring.positions(np.inf)))
        by_case = (
            np.hstack([ones, x])[others] * (np.exp(eta[others] - origin) / sets.uncensored[others])[:, None]
        )
        by_time = np.zeros((len(censored), by_case.shape[1]))
        np.add.at(by_time, censoring.leaves[others], by_case)
        earlier = _running(by_time)
        earlier = earlier[1:] - earlier[censoring.enters[censored]]
        return np.asarray(earlier[:, 1:] * later[:, :1] - earlier[:, :1] * later[:, 1:])


def _running(values: Floats) -> Floats:
    """Running totals down the rows, after a row of zeros."""
    return np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
