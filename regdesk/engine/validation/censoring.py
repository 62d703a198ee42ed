"""Who has had the event by a time, weighted by the inverse of the chance of being uncensored."""

import numpy as np

from regdesk.arrays import Floats, Mask


class FollowUp:
    """The cases' follow-up, and their censoring weights.

    They are in order of time, with the censored last among ties. A competing event is no censoring. Kaplan
    and Meier's estimate of staying uncensored is then a running product over the cases.
    """

    def __init__(self, time: Floats, event: Mask, censored: Mask) -> None:
        self.time, self.event, self.censored = time, event, censored

    def inverse_chances(self, counts: Floats) -> Floats:
        """1/G just before each case, and after the last, in samples with these counts of the cases."""
        left = counts.sum(axis=-1, keepdims=True) - counts.cumsum(axis=-1)
        inverse = np.ones((*counts.shape[:-1], len(self.time) + 1))
        # Where the last case of a sample is censored, there is nobody to take its weight.
        np.cumprod(1 + counts * self.censored / np.maximum(left, 1), axis=-1, out=inverse[..., 1:])
        return inverse

    def weights(self, counts: Floats, inverse: Floats, time: float) -> tuple[Floats, Floats]:
        """The weights of the cases with the event by this time, and of the controls.

        Those censored before it have none. The cases' weights sum to n times the Kaplan–Meier risk, or the
        cumulative incidence.
        """
        ended = self._ended(time)
        known = counts * inverse[..., ended, None]
        known[..., :ended] = counts[..., :ended] * inverse[..., :ended] * ~self.censored[:ended]
        cases = known * (self.event & (self.time <= time))
        return cases, known - cases

    def through_censoring(self, terms: Floats, counts: Floats, time: float) -> Floats:
        """Each case's influence on a sum of `terms` that hold those weights, by way of the estimate of G."""
        later = (terms.sum() - terms.cumsum()) * (self.censored & (self.time <= time))
        left = counts.sum() - counts.cumsum()
        before, after = (later / np.maximum(each, 1) for each in (left + counts, left))
        return np.asarray(counts * (np.cumsum(before - after) + after))

    def shares_of_risk(self, members: Mask, time: float) -> Floats:
        """Each case's part of the risk among these cases alone."""
        counts = members.astype(float)
        return np.asarray(self.weights(counts, self.inverse_chances(counts), time)[0] / max(counts.sum(), 1))

    def risk(self, members: Mask, time: float) -> tuple[float, Floats]:
        """The risk by this time among these cases alone, and each case's influence on it."""
        counts, terms = members.astype(float), self.shares_of_risk(members, time)
        risk = float(terms.sum())
        direct = terms - risk * counts / max(counts.sum(), 1)
        return risk, direct + self.through_censoring(terms, counts, time)

    def _ended(self, time: float) -> int:
        return int(np.searchsorted(self.time, time, side="right"))
