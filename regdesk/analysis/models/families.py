"""How each family is fitted, selected and checked. All else is written once, against these interfaces."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from regdesk.analysis.design.building import Design
from regdesk.analysis.models import pooled_families
from regdesk.analysis.models.binary import RiskRatioModel
from regdesk.analysis.models.conditional import ConditionalModel
from regdesk.analysis.models.count_diagnostics import CountDiagnostics
from regdesk.analysis.models.counts import CountModel
from regdesk.analysis.models.cox import CoxModel, FineGrayModel
from regdesk.analysis.models.cox_diagnostics import CoxDiagnostics
from regdesk.analysis.models.diagnostics import Diagnostics
from regdesk.analysis.models.interface import FittedModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.likelihood_diagnostics import LikelihoodDiagnostics
from regdesk.analysis.models.likelihood_selector import LikelihoodSelector
from regdesk.analysis.models.linear import LinearModel
from regdesk.analysis.models.linear_diagnostics import LinearDiagnostics
from regdesk.analysis.models.linear_selector import LinearSelector
from regdesk.analysis.models.logistic import LogisticModel
from regdesk.analysis.models.ordinal import OrdinalModel
from regdesk.analysis.models.ordinal_diagnostics import OrdinalDiagnostics
from regdesk.analysis.models.pooled import Pooled
from regdesk.analysis.models.selector import SingleSelector
from regdesk.project.families import (
    CAUSE_SPECIFIC,
    CONDITIONAL,
    COX,
    FINE_GRAY,
    LINEAR,
    LOGISTIC,
    NEGATIVE_BINOMIAL,
    ORDINAL,
    POISSON,
    RISK_RATIO,
)
from regdesk.records.rules import Candidates


@dataclass(frozen=True)
class Implementation:
    model: type[FittedModel]
    pooled: type[Pooled[Any]]
    selector: Callable[[Design, Candidates], SingleSelector]
    diagnostics: Callable[[Any], Diagnostics]


def by_likelihood(
    model: type[LikelihoodModel],
    pooled: type[Pooled[Any]],
    diagnostics: Callable[[Any], Diagnostics] = LikelihoodDiagnostics,
) -> Implementation:
    return Implementation(model, pooled, partial(LikelihoodSelector, model), diagnostics)


IMPLEMENTATIONS = {
    LINEAR: Implementation(LinearModel, pooled_families.PooledLinear, LinearSelector, LinearDiagnostics),
    LOGISTIC: by_likelihood(LogisticModel, pooled_families.PooledLogistic),
    RISK_RATIO: by_likelihood(RiskRatioModel, pooled_families.PooledRiskRatio),
    POISSON: by_likelihood(CountModel, pooled_families.PooledCount, CountDiagnostics),
    NEGATIVE_BINOMIAL: by_likelihood(CountModel, pooled_families.PooledCount, CountDiagnostics),
    ORDINAL: by_likelihood(OrdinalModel, pooled_families.PooledOrdinal, OrdinalDiagnostics),
    CONDITIONAL: by_likelihood(ConditionalModel, pooled_families.PooledConditional),
    COX: by_likelihood(CoxModel, pooled_families.PooledCox, CoxDiagnostics),
    CAUSE_SPECIFIC: by_likelihood(CoxModel, pooled_families.PooledCox, CoxDiagnostics),
    FINE_GRAY: by_likelihood(FineGrayModel, pooled_families.PooledFineGray, CoxDiagnostics),
}


def diagnostics_of(fit: FittedModel) -> Diagnostics:
    return IMPLEMENTATIONS[fit.family].diagnostics(fit.diagnosed)
