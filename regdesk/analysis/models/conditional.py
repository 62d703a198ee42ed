"""Conditional logistic regression, of a yes/no outcome within matched sets."""

from dataclasses import dataclass

import numpy as np

from regdesk.analysis.design.building import Design
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.caching import cached_property
from regdesk.engine.likelihood.concordance import harrell_c
from regdesk.engine.likelihood.conditional import ConditionalLikelihood
from regdesk.i18n import _
from regdesk.records.performance import Concordance


@dataclass(frozen=True, eq=False)
class ConditionalModel(LikelihoodModel):
    @classmethod
    def likelihood_of(cls, design: Design) -> ConditionalLikelihood:
        assert design.observed.strata is not None
        return ConditionalLikelihood(design.has_event, design.observed.strata)

    @property
    def likelihood(self) -> ConditionalLikelihood:
        assert isinstance(self.result.likelihood, ConditionalLikelihood)
        return self.result.likelihood

    @cached_property
    def set_shapes(self) -> dict[tuple[int, int], int]:
        """How many sets have each number of events and of non-events, the commonest first."""
        sets, event = self.likelihood.strata, self.likelihood.event
        shapes = np.column_stack([np.bincount(sets, each) for each in (event, ~event)]).astype(int)
        distinct, counts = np.unique(shapes, axis=0, return_counts=True)
        order = np.argsort(-counts, kind="stable")
        return dict(zip(map(tuple, distinct[order].tolist()), counts[order].tolist(), strict=True))

    @cached_property
    def concordance(self) -> Concordance:
        """Within the sets."""
        return harrell_c(self.result.eta, self.likelihood.sets, self.level, self.clusters)

    @property
    def why_no_predictions(self) -> str:
        return _(
            "A conditional logistic model predicts no risks: the matching fixed how many in each set had the"
            " event. It gives only odds ratios."
        )
