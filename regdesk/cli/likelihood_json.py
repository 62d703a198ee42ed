"""What the JSON of a likelihood model has besides that of every model."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from regdesk.analysis.model_analysis import Analysis, AnalysisOf, CoxAnalysis, LogisticAnalysis
from regdesk.analysis.models.conditional import ConditionalModel
from regdesk.analysis.models.counts import CountModel
from regdesk.analysis.models.cox import CoxModel, FineGrayModel
from regdesk.analysis.models.likelihood import LikelihoodModel
from regdesk.analysis.models.logistic import LogisticModel
from regdesk.analysis.models.ordinal import OrdinalModel
from regdesk.analysis.observed_survival import stated_times
from regdesk.analysis.prediction.times import times_of
from regdesk.analysis.predictions import Predictions, level_chances
from regdesk.analysis.survival import observed_survival, predicted
from regdesk.cli import survival_json
from regdesk.cli.cases_json import likelihood_cases
from regdesk.cli.data_json import Json
from regdesk.cli.imputation_json import of_estimate
from regdesk.cli.records_json import chi2_test, measured, term_and_level
from regdesk.errors import InputError
from regdesk.project.terms import Term
from regdesk.records.inference import Check, Estimate


def fit(analysis: Analysis, with_cases: bool) -> Json:
    model = analysis.fit
    assert isinstance(model, LikelihoodModel)
    answer: Json = {
        **({"events": model.events} if model.events else {}),
        "deviance": model.scores.deviance,
        "null_deviance": model.null_deviance,
        "overall": chi2_test(model.overall),
    }
    answer |= model.measures
    if levels := model.design.outcome.events:
        answer |= {"event": ", ".join(levels), "event_levels": levels}
    if model.concordance:
        answer[model.family.performance] = measured(model.concordance)
    answer |= {"cases": likelihood_cases(model)} if with_cases else {}
    return answer | (own(analysis) if (own := _OWN.get(type(model.diagnosed))) else {})


def estimate(e: Estimate) -> Json:
    with np.errstate(over="ignore"):
        ratio, low, high = np.exp([e.value, e.low, e.high])
    answer = {"estimate": e.value, "se": e.se, "z": e.statistic, "p": e.p, "ci_low": e.low, "ci_high": e.high}
    return answer | {"ratio": ratio, "ratio_low": low, "ratio_high": high} | of_estimate(e)


def predictions(analysis: Analysis, found: Predictions) -> dict[str, Any] | None:
    """Where a case has several: its survival or risk at the stated times, or the chance of each level."""
    model, count = analysis.fit, len(found.rows)
    if isinstance(model, CoxModel):
        times = stated_times(model.design, times_of(analysis))
        cases = predicted(model, found.values, count, times, analysis.shrunken).swapaxes(0, 1)
        key = "risk" if model.design.competing_count else "survival"
        return {key: [survival_json.with_limits("time", times.tolist(), case) for case in cases]}
    if isinstance(model, OrdinalModel):
        cases = level_chances(model, found.values, count, analysis.shrunken).swapaxes(0, 1)
        return {
            "probabilities": [survival_json.with_limits("level", model.level_counts, case) for case in cases]
        }
    return None


def _count(analysis: AnalysisOf[CountModel]) -> Json:
    model = analysis.fit
    return {
        "person_time": model.spec.roles.get("person_time"),
        "checks": {"overdispersion": chi2_test(model.overdispersion)},
    }


def _logistic(analysis: LogisticAnalysis) -> Json:
    model = analysis.fit
    table = model.classification(analysis.model.queries.cutoff)
    return {
        "firth": model.firth,
        "classification": {
            "cutoff": table.cutoff,
            "sensitivity": table.sensitivity,
            "specificity": table.specificity,
        },
        "checks": {"hosmer_lemeshow": chi2_test(model.calibration.hosmer_lemeshow)},
    }


def _ordinal(analysis: AnalysisOf[OrdinalModel]) -> Json:
    model = analysis.fit
    return {
        "levels": [{"level": level, "n": n} for level, n in model.level_counts.items()],
        "thresholds": [
            {"level": level, "estimate": e.value, "se": e.se, "ci_low": e.low, "ci_high": e.high}
            for level, e in model.thresholds.items()
        ],
        "checks": {"proportional_odds": _by_term(model.proportional_odds, model.proportional_odds_by_term)},
    }


def _conditional(analysis: AnalysisOf[ConditionalModel]) -> Json:
    return {"matched": analysis.fit.spec.roles["matched"], "sets": sum(analysis.fit.set_shapes.values())}


def _cox(analysis: CoxAnalysis) -> Json:
    model = analysis.fit
    answer = survival_json.follow_up(model.design) | survival_json.observed(observed_survival(analysis))
    answer["ties"] = model.spec.ties
    answer["checks"] = {
        "proportional_hazards": _by_term(model.proportional_hazards, model.proportional_hazards_by_term)
    }
    if model.design.competing_count:
        key = "cause_specific" if isinstance(model, FineGrayModel) else "fine_gray"
        answer[key] = None
        with suppress(InputError):
            estimates = model.counterpart.estimates.items()
            answer[key] = [term_and_level(each) | estimate(e) for each, e in estimates]
    return answer


def _by_term(overall: Check, terms: Mapping[Term, Check]) -> Json:
    return chi2_test(overall) | {
        "terms": [{"term": str(term)} | chi2_test(each) for term, each in terms.items()]
    }


# What only one kind of model has.
_OWN: dict[type, Callable[[AnalysisOf[Any]], Json]] = {
    LogisticModel: _logistic,
    CountModel: _count,
    OrdinalModel: _ordinal,
    ConditionalModel: _conditional,
    CoxModel: _cox,
    FineGrayModel: _cox,
}
