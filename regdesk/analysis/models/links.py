"""Between a linear predictor η and the mean μ that it stands for."""

from typing import assert_never

import numpy as np
from scipy.special import expit, logit

from regdesk.arrays import Floats
from regdesk.project.families import Link


def means(link: Link, eta: Floats) -> Floats:
    """The inverse of the link. A relative one has no mean, and stays as it is."""
    match link:
        case Link.IDENTITY | Link.RELATIVE:
            return eta
        case Link.LOGIT:
            return np.asarray(expit(eta))
        case Link.LOG:
            with np.errstate(over="ignore"):
                return np.exp(eta)
    assert_never(link)


def linked(link: Link, mean: Floats) -> tuple[Floats, Floats]:
    """η, and the slope dμ/dη there."""
    with np.errstate(divide="ignore"):
        match link:
            case Link.IDENTITY | Link.RELATIVE:
                return mean, np.ones_like(mean)
            case Link.LOGIT:
                return logit(mean), mean * (1 - mean)
            case Link.LOG:
                return np.log(mean), mean
    assert_never(link)
