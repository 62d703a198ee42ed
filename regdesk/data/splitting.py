"""A random split of the rows that is balanced in their strata and keeps clusters whole."""

import numpy as np

from regdesk.arrays import Indices, Mask


def random_split(strata: Indices, clusters: Indices, share: float, seed: int) -> Mask:
    """The rows set aside: a systematic sample of the clusters, in random order within their strata.

    A cluster belongs to the highest stratum among its rows.
    """
    rng, highest = np.random.default_rng(seed), np.zeros(clusters.max() + 1, np.intp)
    np.maximum.at(highest, clusters, strata)
    order = np.lexsort((rng.random(len(highest)), highest))
    aside = np.zeros(len(order), bool)
    aside[order] = np.diff(np.floor(np.arange(len(order) + 1) * share + rng.random())) > 0
    return aside[clusters]
